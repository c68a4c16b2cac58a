# Builds against the old glibc of the environment that toolchain.txt describes, and links all else statically.
set(prefix $ENV{PMNS_TOOLCHAIN})
set(CMAKE_SYSROOT ${prefix}/x86_64-conda-linux-gnu/sysroot)
list(PREPEND CMAKE_PREFIX_PATH ${prefix})
set(MLIR_DIR ${prefix}/lib/cmake/mlir CACHE PATH "")

# Clang, as in ./dev: GCC evaluates arguments in another order, which could reorder the operations that we emit.
set(CMAKE_C_COMPILER ${prefix}/bin/clang)
set(CMAKE_CXX_COMPILER ${prefix}/bin/clang++)

set(ZLIB_LIBRARY ${prefix}/lib/libz.a CACHE FILEPATH "")
set(zstd_LIBRARY ${prefix}/lib/libzstd.a CACHE FILEPATH "")
# libgcc_s stays shared, since an exception that passes from one library to another needs a single unwinder.
foreach(kind EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -static-libstdc++")
endforeach()
