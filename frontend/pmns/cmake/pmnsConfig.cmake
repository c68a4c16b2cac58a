# find_package(pmns CONFIG) reads this file. `pmns --cmake-dir` prints its directory.
#
#   pmns_add_library(<library> [CURVE <name or file> | FIELD <prime>]
#                    [FORMULAS <file>...] [NAME <prefix>] [REPR <representation>] [TARGET <target>]
#                    [CONSTANTS <name>=<value>...] [INPUTS <name>...] [OUTPUTS <name>...]
#                    [DEGREE <m>] [NONRESIDUE <b>] [PARAMS <file>] [TUNED <manifest>]
#                    [PIPELINE <step>...] [WITH <feature>...] [ONLY <function>...] [PRIMITIVE_ROOT <g>]
#                    [SCALAR_PRIMITIVE_ROOT <g>] [OPTIONS <argument of pmns compile>...])
#
# Adds a static library that `pmns compile` makes during the build. Whatever links it can include
# <prefix>.h. The prefix defaults to the library's name. Files are relative to the current source
# directory. The library's PMNS_MANIFEST property is the path of the manifest; a universal build has two.
#
# The toolchain decides the system and the processor. Where pmns has no object for them, it writes C.

if(CMAKE_VERSION VERSION_LESS 3.18)
  set(pmns_FOUND FALSE)
  set(pmns_NOT_FOUND_MESSAGE "pmns needs CMake 3.18 or later.")
  return()
endif()

# An installed package lies in <prefix>/lib/python3.x/site-packages, and its command in <prefix>/bin.
# A checkout has its command in .venv.
find_program(PMNS_EXECUTABLE pmns
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../.venv/bin" "${CMAKE_CURRENT_LIST_DIR}/../../../../../bin"
  DOC "The pmns command" NO_CMAKE_FIND_ROOT_PATH)
if(NOT PMNS_EXECUTABLE)
  set(pmns_FOUND FALSE)
  set(pmns_NOT_FOUND_MESSAGE "The pmns command is not on PATH: set PMNS_EXECUTABLE.")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.18...3.25)

include("${CMAKE_CURRENT_LIST_DIR}/pmnsPlatform.cmake")

# One object for a universal build, and a header that picks each processor's own: their types differ in size.
function(_pmns_join directory name)
  get_filename_component(tools "${CMAKE_AR}" DIRECTORY)
  find_program(PMNS_LIPO NAMES lipo llvm-lipo HINTS "${tools}" DOC "The lipo command" REQUIRED
    NO_CMAKE_FIND_ROOT_PATH)
  set(objects "${directory}/x86_64/${name}.o" "${directory}/arm64/${name}.o")
  add_custom_command(
    OUTPUT "${directory}/${name}.o"
    COMMAND "${PMNS_LIPO}" -create ${objects} -output "${directory}/${name}.o"
    DEPENDS ${objects}
    VERBATIM)
  file(CONFIGURE OUTPUT "${directory}/${name}.h" @ONLY CONTENT [[
#ifdef __x86_64__
#include "x86_64/@name@.h"
#else
#include "arm64/@name@.h"
#endif
]])
endfunction()

function(pmns_add_library library)
  cmake_parse_arguments(PARSE_ARGV 1 arg ""
    "CURVE;FIELD;NAME;REPR;TARGET;DEGREE;NONRESIDUE;PARAMS;TUNED;PRIMITIVE_ROOT;SCALAR_PRIMITIVE_ROOT"
    "FORMULAS;CONSTANTS;INPUTS;OUTPUTS;PIPELINE;WITH;ONLY;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "pmns_add_library(${library}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "pmns_add_library(${library}): no value for ${arg_KEYWORDS_MISSING_VALUES}")
  elseif((DEFINED arg_CURVE AND DEFINED arg_FIELD) OR NOT (DEFINED arg_CURVE OR DEFINED arg_FIELD
      OR DEFINED arg_PARAMS OR "${arg_FORMULAS}" MATCHES "\\.[mM][lL][iI][rR](;|$)"))
    message(FATAL_ERROR "pmns_add_library(${library}): give either CURVE or FIELD")
  endif()
  if(NOT DEFINED arg_NAME)
    string(MAKE_C_IDENTIFIER "${library}" arg_NAME)
  endif()
  if(NOT DEFINED arg_TARGET)
    set(arg_TARGET auto)
  endif()

  set(words "")
  set(sources "")
  foreach(formula IN LISTS arg_FORMULAS)
    get_filename_component(formula "${formula}" ABSOLUTE)
    list(APPEND words "${formula}")
    list(APPEND sources "${formula}")
  endforeach()
  foreach(key PARAMS TUNED)
    if(DEFINED arg_${key})
      get_filename_component(arg_${key} "${arg_${key}}" ABSOLUTE)
      set(file "${arg_${key}}")
      if(NOT EXISTS "${file}" AND file MATCHES "^(.*):[^:/]*$") # FILE:NAME picks one set of several.
        set(file "${CMAKE_MATCH_1}")
      endif()
      list(APPEND sources "${file}")
    endif()
  endforeach()
  foreach(step IN LISTS arg_PIPELINE)
    if(step MATCHES "^([^,]*\\.[pP][yY]):[^,]*$")
      get_filename_component(file "${CMAKE_MATCH_1}" ABSOLUTE)
      list(APPEND sources "${file}")
    endif()
  endforeach()
  foreach(key CURVE FIELD)
    if("${arg_${key}}" MATCHES "^(.*\\.([jJ][sS][oO][nN]|[pP][eE][mM]|[dD][eE][rR]))(:.*|\\.order)?$")
      get_filename_component(file "${CMAKE_MATCH_1}" ABSOLUTE)
      list(APPEND sources "${file}")
    endif()
  endforeach()
  foreach(key CURVE FIELD NAME REPR DEGREE NONRESIDUE PARAMS TUNED INPUTS OUTPUTS PIPELINE WITH ONLY
      PRIMITIVE_ROOT SCALAR_PRIMITIVE_ROOT)
    if(DEFINED arg_${key})
      string(TOLOWER "${key}" flag)
      string(REPLACE _ - flag "${flag}")
      list(JOIN arg_${key} "," value)
      list(APPEND words "--${flag}=${value}")
    endif()
  endforeach()
  list(TRANSFORM arg_CONSTANTS PREPEND "--const=")

  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if("C" IN_LIST languages)
    set(language C)
  else()
    set(language CXX)
  endif()
  _pmns_platform(targets os "${arg_TARGET}" ${language})
  if(targets MATCHES "^c(32|64)$")
    if(NOT "C" IN_LIST languages)
      message(FATAL_ERROR "pmns_add_library(${library}): pmns writes C for this toolchain or TARGET: "
        "add C to the languages of project()")
    endif()
    set(suffix c)
  else()
    set(suffix o)
    if(os STREQUAL "windows")
      set(suffix obj)
    endif()
    if(NOT os STREQUAL "linux" OR NOT CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
      list(APPEND words "--os=${os}")
    endif()
  endif()

  set(directory "${CMAKE_CURRENT_BINARY_DIR}/pmns/${library}")
  set(stem "${directory}/${arg_NAME}")
  list(LENGTH targets count)
  set(manifests "")
  foreach(target IN LISTS targets)
    set(output "${directory}")
    if(count GREATER 1 AND target STREQUAL "aarch64")
      string(APPEND output /arm64)
    elseif(count GREATER 1)
      string(APPEND output /x86_64)
    endif()
    file(MAKE_DIRECTORY "${output}")
    add_custom_command(
      OUTPUT "${output}/${arg_NAME}.${suffix}" "${output}/${arg_NAME}.h" "${output}/${arg_NAME}.json"
      COMMAND "${PMNS_EXECUTABLE}" compile ${words} "--target=${target}" ${arg_CONSTANTS} ${arg_OPTIONS}
        -o "${output}"
      DEPENDS ${sources} "${PMNS_EXECUTABLE}"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      COMMENT "Compiling ${arg_NAME} with pmns"
      VERBATIM)
    list(APPEND manifests "${output}/${arg_NAME}.json")
  endforeach()
  if(count GREATER 1)
    _pmns_join("${directory}" "${arg_NAME}")
  endif()

  add_library(${library} STATIC "${stem}.${suffix}" "${stem}.h")
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE ${language} PMNS_MANIFEST "${manifests}")
  target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${directory}>")
  if(suffix STREQUAL "c" AND CMAKE_C_BYTE_ORDER STREQUAL "LITTLE_ENDIAN") # Some compilers do not say so.
    target_compile_definitions(${library} PRIVATE PMNS_LITTLE_ENDIAN)
  endif()
  get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
  if(suffix STREQUAL "c" AND has_shared_libraries) # An object can go into one, so the C must too.
    set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endfunction()

cmake_policy(POP)
