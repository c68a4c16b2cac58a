# pmns_dialect(<root> <Name> <kind>...) generates Dialect/<Name>/<Name>-<kind>.{h,cpp}.inc.
macro(pmns_dialect root name)
  string(TOLOWER ${name} dialect)
  set(input ${root}/Dialect/${name}/${name}.td)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/Dialect/${name}/${name})
  set(flags -dialect=${dialect} -typedefs-dialect=${dialect} -attrdefs-dialect=${dialect})
  foreach(kind ${ARGN})
    pmns_tablegen(generated ${input} ${stem}-${kind}.h.inc -gen-${kind}-decls ${flags})
    pmns_tablegen(generated ${input} ${stem}-${kind}.cpp.inc -gen-${kind}-defs ${flags})
  endforeach()
endmacro()

# pmns_passes(<root> <folder> <Group>) generates <folder>/Passes.h.inc.
macro(pmns_passes root folder group)
  pmns_tablegen(generated ${root}/${folder}/Passes.td ${CMAKE_CURRENT_BINARY_DIR}/${folder}/Passes.h.inc
    -gen-pass-decls -name ${group})
endmacro()

pmns_dialect(${CMAKE_CURRENT_SOURCE_DIR} ModArith dialect attrdef typedef op)
pmns_dialect(${CMAKE_CURRENT_SOURCE_DIR} Limb dialect enum op)
pmns_dialect(${CMAKE_CURRENT_SOURCE_DIR} Word dialect typedef op)
pmns_passes(${CMAKE_CURRENT_SOURCE_DIR} Transforms Shared)
pmns_passes(${CMAKE_CURRENT_SOURCE_DIR} Conversion Conversion)
pmns_passes(${CMAKE_CURRENT_SOURCE_DIR} Interpreter Interpreter)
pmns_passes(${PROJECT_SOURCE_DIR}/lib CoxRower CoxRower)

# A representation's headers are its own, so they lie beside its sources.
foreach(representation ${PMNS_REPRESENTATIONS})
  pmns_dialect(${PROJECT_SOURCE_DIR}/lib ${representation} dialect enum attrdef typedef op)
  pmns_passes(${PROJECT_SOURCE_DIR}/lib Dialect/${representation} ${representation})
  string(APPEND registrations "PMNS_REPRESENTATION(${representation})\n")
endforeach()
file(CONFIGURE OUTPUT Representations.inc CONTENT "${registrations}")

set(input ${CMAKE_CURRENT_SOURCE_DIR}/Dialect/ModArith/Interfaces.td)
foreach(kind attr type op)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/Dialect/ModArith/Interfaces-${kind})
  pmns_tablegen(generated ${input} ${stem}.h.inc -gen-${kind}-interface-decls)
  pmns_tablegen(generated ${input} ${stem}.cpp.inc -gen-${kind}-interface-defs)
endforeach()

add_custom_target(pmns_headers DEPENDS ${generated})
