cmake_minimum_required(VERSION 3.24)
project(pmns NONE)
include(cmake/Prerequisites.cmake)
enable_language(C CXX) # LLVMConfig.cmake runs C checks.

# Each is a folder of lib/Dialect.
set(PMNS_REPRESENTATIONS Mont PMNS RNS PAFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN")
add_link_options(LINKER:--as-needed LINKER:--gc-sections)

find_package(MLIR 19.1 REQUIRED CONFIG HINTS ${PMNS_LLVM_HINTS}/lib/cmake/mlir)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.13 REQUIRED CONFIG)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS} ${PROJECT_BINARY_DIR}/include)
include_directories(include)

# The build tree holds the importable package pmns._mlir.
set(PMNS_PACKAGE_DIR ${PROJECT_BINARY_DIR}/_mlir)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PMNS_PACKAGE_DIR}/_mlir_libs)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PMNS_PACKAGE_DIR}/_mlir_libs)
set(PMNS_INSTALL_DIR pmns/_mlir/_mlir_libs)

include(cmake/StaticLLVM.cmake)
include(cmake/TableGen.cmake)

add_subdirectory(include/pmns)
add_subdirectory(lib)
add_subdirectory(tools/pmns-opt)
add_subdirectory(bindings)
if(NOT SKBUILD) # A wheel holds no tests.
  add_subdirectory(test)
endif()
