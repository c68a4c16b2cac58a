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
# directory. The library's PMNS_MANIFEST property is the path of the manifest.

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
  # `auto` means the architecture of the machine that runs pmns.
  if(NOT DEFINED arg_TARGET AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
      set(arg_TARGET aarch64)
    elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
      set(arg_TARGET x86-64)
    else()
      message(FATAL_ERROR "pmns_add_library(${library}): no target for '${CMAKE_SYSTEM_PROCESSOR}'")
    endif()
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
  foreach(key CURVE FIELD NAME REPR TARGET DEGREE NONRESIDUE PARAMS TUNED INPUTS OUTPUTS PIPELINE WITH
      ONLY PRIMITIVE_ROOT SCALAR_PRIMITIVE_ROOT)
    if(DEFINED arg_${key})
      string(TOLOWER "${key}" flag)
      string(REPLACE _ - flag "${flag}")
      list(JOIN arg_${key} "," value)
      list(APPEND words "--${flag}=${value}")
    endif()
  endforeach()
  list(TRANSFORM arg_CONSTANTS PREPEND "--const=")

  set(directory "${CMAKE_CURRENT_BINARY_DIR}/pmns/${library}")
  set(stem "${directory}/${arg_NAME}")
  file(MAKE_DIRECTORY "${directory}")
  add_custom_command(
    OUTPUT "${stem}.o" "${stem}.h" "${stem}.json"
    COMMAND "${PMNS_EXECUTABLE}" compile ${words} ${arg_CONSTANTS} ${arg_OPTIONS} -o "${directory}"
    DEPENDS ${sources} "${PMNS_EXECUTABLE}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Compiling ${arg_NAME} with pmns"
    VERBATIM)

  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if("C" IN_LIST languages)
    set(language C)
  else()
    set(language CXX)
  endif()
  add_library(${library} STATIC "${stem}.o" "${stem}.h")
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE ${language} PMNS_MANIFEST "${stem}.json")
  target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${directory}>")
endfunction()

cmake_policy(POP)
