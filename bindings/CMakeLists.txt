# Upstream's Python bindings, compiled into the private package pmns._mlir.
set(PMNS_LLVM_SOURCE_DIR "$ENV{PMNS_LLVM_SOURCE_DIR}" CACHE PATH
  "An llvm-project 19.1 source tree. If empty, the bindings come from Debian's source package.")
set(upstream ${PMNS_LLVM_SOURCE_DIR})
if(NOT upstream)
  if(DEFINED ENV{XDG_CACHE_HOME})
    set(upstream $ENV{XDG_CACHE_HOME}/pmns/mlir-19.1.7)
  else()
    set(upstream $ENV{HOME}/.cache/pmns/mlir-19.1.7)
  endif()
  execute_process(COMMAND sh ${PROJECT_SOURCE_DIR}/cmake/fetch-bindings.sh ${upstream} COMMAND_ERROR_IS_FATAL ANY)
endif()
set(upstream_python ${upstream}/mlir/python/mlir)

function(pmns_extension name)
  pybind11_add_module(${name} NO_EXTRAS ${ARGN}) # NO_EXTRAS: no LTO.
  target_compile_definitions(${name} PRIVATE MLIR_PYTHON_PACKAGE_PREFIX=pmns._mlir.)
  target_link_libraries(${name} PRIVATE PMNS LLVMSupport)
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${name} PROPERTIES OPTIMIZE_DEPENDENCIES ON LINK_DEPENDS_NO_SHARED ON)
  install(TARGETS ${name} DESTINATION ${PMNS_INSTALL_DIR})
endfunction()

set(core IRCore IRAttributes IRAffine IRTypes IRInterfaces IRModule MainModule Pass Rewrite)
list(TRANSFORM core REPLACE ".+" "${upstream}/mlir/lib/Bindings/Python/\\0.cpp")
pmns_extension(_mlir ${core})
file(GLOB own CONFIGURE_DEPENDS *.cpp)
pmns_extension(_pmns ${own})

foreach(file ir.py passmanager.py rewrite.py _mlir_libs/__init__.py extras/types.py extras/meta.py
    dialects/_ods_common.py dialects/builtin.py dialects/func.py dialects/arith.py dialects/scf.py)
  configure_file(${upstream_python}/${file} ${PMNS_PACKAGE_DIR}/${file} COPYONLY)
endforeach()
configure_file(${upstream}/mlir/LICENSE.TXT ${PMNS_PACKAGE_DIR}/LICENSE.TXT COPYONLY)
foreach(file dialects/modarith.py _mlir_libs/_site_initialize_0.py)
  configure_file(overlay/${file} ${PMNS_PACKAGE_DIR}/${file} COPYONLY)
endforeach()

set(dialects ${PMNS_PACKAGE_DIR}/dialects)
file(GLOB names RELATIVE ${PROJECT_SOURCE_DIR}/include/pmns/Dialect CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/include/pmns/Dialect/*)
foreach(name ${names} ${PMNS_REPRESENTATIONS})
  string(TOLOWER ${name} dialect)
  set(definitions ${PROJECT_SOURCE_DIR}/include/pmns/Dialect/${name}/${name}.td)
  if(name IN_LIST PMNS_REPRESENTATIONS)
    set(definitions ${PROJECT_SOURCE_DIR}/lib/Dialect/${name}/${name}.td)
  endif()
  pmns_tablegen(generated ${definitions} ${dialects}/_${dialect}_ops_gen.py
    -gen-python-op-bindings -bind-dialect=${dialect})
  pmns_tablegen(generated ${definitions} ${dialects}/_${dialect}_enum_gen.py -gen-python-enum-bindings)
  # The bindings import this module on meeting one of the dialect's ops, or search the import path again for
  # each op if there is none. It is empty, so that only the users of pmns.mlir wait for the classes.
  if(NOT name STREQUAL ModArith)
    file(CONFIGURE OUTPUT ${dialects}/${dialect}.py CONTENT "\"\"\"See pmns.mlir.${dialect}.\"\"\"\n")
  endif()
endforeach()
foreach(name Builtin Func Arith SCF)
  string(TOLOWER ${name} dialect)
  pmns_tablegen(generated ${upstream_python}/dialects/${name}Ops.td ${dialects}/_${dialect}_ops_gen.py
    -gen-python-op-bindings -bind-dialect=${dialect})
endforeach()
pmns_tablegen(generated ${upstream_python}/dialects/ArithOps.td ${dialects}/_arith_enum_gen.py
  -gen-python-enum-bindings)
add_custom_target(pmns_python ALL DEPENDS ${generated})

install(DIRECTORY ${PMNS_PACKAGE_DIR}/ DESTINATION pmns/_mlir
  FILES_MATCHING PATTERN *.py PATTERN *.TXT PATTERN __pycache__ EXCLUDE)
