# check-pmns builds the compiler and runs lit. No other target needs lit or FileCheck.
cmake_path(GET Python_EXECUTABLE PARENT_PATH python_programs)
find_program(PMNS_LIT NAMES lit llvm-lit NAMES_PER_DIR HINTS ${python_programs} ${LLVM_TOOLS_BINARY_DIR})
find_program(PMNS_FILECHECK FileCheck HINTS ${LLVM_TOOLS_BINARY_DIR})
set(PMNS_LIT_ARGS -sv CACHE STRING "The options that check-pmns gives lit")

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

if(PMNS_LIT AND PMNS_FILECHECK)
  separate_arguments(arguments UNIX_COMMAND "${PMNS_LIT_ARGS}")
  add_custom_target(check-pmns COMMAND ${PMNS_LIT} ${arguments} ${CMAKE_CURRENT_BINARY_DIR}
    COMMENT "Running lit" USES_TERMINAL VERBATIM)
  add_dependencies(check-pmns pmns-opt _pmns)
else()
  add_custom_target(check-pmns VERBATIM
    COMMAND ${CMAKE_COMMAND} -E echo
      "check-pmns needs lit (pip install lit) and FileCheck (Debian: llvm-19-tools). Install them and run CMake again."
    COMMAND ${CMAKE_COMMAND} -E false)
endif()
