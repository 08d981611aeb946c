# Installs the command and the package that `find_package(hlslc)` finds.
#
#     cmake -S packages/cmake -B build && cmake --build build && cmake --install build --prefix <folder>

cmake_minimum_required(VERSION 3.21)
project(hlslc NONE)

set(HLSLC_EXECUTABLE "" CACHE FILEPATH "A command that is already built, to install instead of building one")
if(NOT HLSLC_EXECUTABLE)
  find_program(CARGO cargo REQUIRED)
  set(HLSLC_EXECUTABLE "${CMAKE_CURRENT_BINARY_DIR}/release/hlslc")
  if(CMAKE_HOST_WIN32)
    string(APPEND HLSLC_EXECUTABLE ".exe")
  endif()
  add_custom_target(command ALL
    COMMAND "${CARGO}" build --locked --release --package hlslc --target-dir "${CMAKE_CURRENT_BINARY_DIR}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/../.."
    USES_TERMINAL VERBATIM)
endif()

install(PROGRAMS "${HLSLC_EXECUTABLE}" DESTINATION bin)
install(DIRECTORY hlslc DESTINATION share/cmake)
