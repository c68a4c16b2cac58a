# pmns_tablegen(<list> <input> <output> <flags>...) generates <output> and appends it to <list>.
function(pmns_tablegen list input output)
  cmake_path(GET output PARENT_PATH directory)
  cmake_path(GET output FILENAME name)
  file(MAKE_DIRECTORY ${directory})
  string(MD5 unique ${output})
  set(depfile ${CMAKE_CURRENT_BINARY_DIR}/${name}.${unique}.d)
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(OUTPUT ${output} DEPENDS ${input} DEPFILE ${depfile}
    COMMAND mlir-tblgen ${ARGN} ${includes} -I${PROJECT_SOURCE_DIR}/include ${input}
            -o ${output} -d ${depfile} --write-if-changed)
  set(${list} ${${list}} ${output} PARENT_SCOPE)
endfunction()
