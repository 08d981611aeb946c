# Gives the target `hlslc::hlslc`, and the function `hlslc_add_shader`. See docs/cmake.md.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

find_program(HLSLC_EXECUTABLE hlslc
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" "${CMAKE_CURRENT_LIST_DIR}/../../../Scripts"
  NO_CMAKE_FIND_ROOT_PATH REQUIRED)
if(NOT TARGET hlslc::hlslc)
  add_executable(hlslc::hlslc IMPORTED GLOBAL)
  set_target_properties(hlslc::hlslc PROPERTIES IMPORTED_LOCATION "${HLSLC_EXECUTABLE}")
endif()

# Adds a word to the caller's `row` of a batch file.
function(_hlslc_append_word word)
  string(REPLACE "\"" "\\\"" word "${word}")
  set(row "${row} \"${word}\"" PARENT_SCOPE)
endfunction()

function(hlslc_add_shader target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE;PROFILE;ENTRY;OUTPUT" "PERMUTATIONS;DEFINES;INCLUDE_DIRECTORIES;FLAGS")
  if(NOT arg_SOURCE OR NOT arg_PROFILE OR NOT arg_OUTPUT OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "hlslc_add_shader needs SOURCE, PROFILE and OUTPUT, and does not know '${arg_UNPARSED_ARGUMENTS}'")
  endif()
  cmake_path(ABSOLUTE_PATH arg_SOURCE)
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  set(row "")
  set(outputs "${arg_OUTPUT}")
  foreach(permutation IN LISTS arg_PERMUTATIONS)
    if(NOT permutation MATCHES "^([A-Za-z_0-9]+)=(.+)$")
      message(FATAL_ERROR "'${permutation}' is not a permutation such as SHADOWS=0,1")
    endif()
    set(name "${CMAKE_MATCH_1}")
    string(REPLACE "," ";" values "${CMAKE_MATCH_2}")
    _hlslc_append_word("-D${name}={${CMAKE_MATCH_2}}")
    string(FIND "${arg_OUTPUT}" "{${name}}" position)
    if(position EQUAL -1)
      message(FATAL_ERROR "OUTPUT needs {${name}}, so that each permutation has a file of its own")
    endif()
    set(patterns "${outputs}")
    set(outputs "")
    foreach(value IN LISTS values)
      string(REPLACE "{${name}}" "${value}" named "${patterns}")
      list(APPEND outputs ${named})
    endforeach()
  endforeach()
  foreach(directory IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH directory)
    _hlslc_append_word("-I${directory}")
  endforeach()
  list(TRANSFORM arg_DEFINES PREPEND "-D")

  string(MD5 name "${arg_OUTPUT}")
  set(batch "${CMAKE_CURRENT_BINARY_DIR}/hlslc/${name}.batch")
  foreach(word IN LISTS arg_DEFINES arg_FLAGS ITEMS -T "${arg_PROFILE}" -E "${arg_ENTRY}" -Fo "${arg_OUTPUT}" -MF "${batch}.d" "${arg_SOURCE}")
    _hlslc_append_word("${word}")
  endforeach()
  file(GENERATE OUTPUT "${batch}" CONTENT "${row}\n")

  # The build tool has found these out of date by their times, and would keep finding so if they were left untouched.
  cmake_path(GET arg_SOURCE FILENAME shown)
  add_custom_command(OUTPUT ${outputs}
    COMMAND hlslc::hlslc --batch "${batch}" --force
    DEPENDS "${arg_SOURCE}" "${batch}" "${HLSLC_EXECUTABLE}"
    DEPFILE "${batch}.d"
    COMMENT "Compiling ${shown}"
    VERBATIM)
  if(NOT TARGET ${target})
    add_custom_target(${target} ALL)
  endif()
  set_source_files_properties(${outputs} PROPERTIES HEADER_FILE_ONLY ON)
  target_sources(${target} PRIVATE ${outputs})
  set_property(TARGET ${target} APPEND PROPERTY HLSLC_OUTPUTS ${outputs})
endfunction()

cmake_policy(POP)
