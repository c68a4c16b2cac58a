# One shared library holds the only copy of MLIR, LLVM and the dialects.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(PMNS SHARED ${sources})
add_dependencies(PMNS pmns_headers)
# Contraction would let a host's FMA change the constants that PMNS derives in doubles.
target_compile_options(PMNS PRIVATE -Wall -ffp-contract=off)
target_precompile_headers(PMNS PRIVATE Precompiled.h)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_options(PMNS PRIVATE -fpch-instantiate-templates)
endif()

# Each becomes a string literal.
foreach(name IN ITEMS cpu.ll c/common.h c/c32.h c/c64.h c/derived.h cox-rower/core.v cox-rower/cox.v
    cox-rower/rower.v cox-rower/sequencer.v)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/${name})
  file(READ ${PROJECT_SOURCE_DIR}/runtime/${name} text)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/runtime/${name}.inc CONTENT "R\"ll(@text@)ll\"" @ONLY)
endforeach()

set(capi MLIRCAPIIR MLIRCAPIDebug MLIRCAPIInterfaces MLIRCAPIFunc MLIRCAPITransforms)
target_link_libraries(PMNS PRIVATE ${capi} MLIROptLib MLIRSCFToControlFlow MLIRControlFlowToLLVM
  MLIRArithToLLVM MLIRFuncToLLVM MLIRReconcileUnrealizedCasts MLIRBuiltinToLLVMIRTranslation
  MLIRLLVMToLLVMIRTranslation llvm_static)
# Not $<LINK_LIBRARY:WHOLE_ARCHIVE>: CMake repeats the archives, giving duplicate symbols.
list(TRANSFORM capi REPLACE ".+" "$<TARGET_FILE:\\0>")
target_link_options(PMNS PRIVATE -Wl,--whole-archive ${capi} -Wl,--no-whole-archive
  LINKER:-z,defs LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/CAPI/exports.map)
install(TARGETS PMNS DESTINATION ${PMNS_INSTALL_DIR})
