# Defines llvm_static. Debian's static MLIR archives name the shared libLLVM;
# with the static components in its place, a wheel needs no LLVM to run.
llvm_map_components_to_libnames(components passes frontendopenmp coroutines irreader bitwriter linker
  jitlink
  x86codegen x86asmparser x86disassembler aarch64codegen aarch64asmparser aarch64disassembler)
add_library(llvm_static INTERFACE IMPORTED)
target_link_libraries(llvm_static INTERFACE ${components})

foreach(target ${MLIR_EXPORTED_TARGETS})
  if(TARGET ${target})
    get_target_property(libraries ${target} INTERFACE_LINK_LIBRARIES)
    if(libraries)
      list(TRANSFORM libraries REPLACE "^LLVM$" llvm_static)
      set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${libraries}")
    endif()
  endif()
endforeach()
