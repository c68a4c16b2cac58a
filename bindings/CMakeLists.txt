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
# The bindings search the import path again for each op whose dialect has no module.
file(GLOB names RELATIVE ${PROJECT_SOURCE_DIR}/include/pmns/Dialect CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/include/pmns/Dialect/*)
list(REMOVE_ITEM names ModArith)
list(APPEND names ${PMNS_REPRESENTATIONS})
list(TRANSFORM names TOLOWER)
foreach(name ${names})
  file(CONFIGURE OUTPUT ${dialects}/${name}.py CONTENT "\"\"\"Python builds no op of this dialect.\"\"\"\n")
endforeach()
pmns_tablegen(generated ${PROJECT_SOURCE_DIR}/include/pmns/Dialect/ModArith/ModArith.td
  ${dialects}/_modarith_ops_gen.py -gen-python-op-bindings -bind-dialect=modarith)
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
