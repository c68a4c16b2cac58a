# Defines llvm_static. Debian's static MLIR archives name the shared libLLVM;
# with the static components in its place, a wheel needs no LLVM to run.
set(parts passes frontendopenmp coroutines irreader bitwriter linker jitlink)
# Each folder of lib/Target is an architecture, and has the name of LLVM's back end for it.
file(GLOB folders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/Target/*)
foreach(folder ${folders})
  if(IS_DIRECTORY ${folder})
    cmake_path(GET folder FILENAME name)
    list(APPEND parts ${name}codegen ${name}asmparser ${name}disassembler)
  endif()
endforeach()
llvm_map_components_to_libnames(components ${parts})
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

# LLVMSupport names the shared zstd even if zstd_LIBRARY is the archive.
if(TARGET zstd::libzstd_static AND NOT TARGET zstd::libzstd_shared)
  add_library(zstd::libzstd_shared ALIAS zstd::libzstd_static)
endif()
