# Compiles a shader for both targets, and again whenever a file that it includes changes.
#
#     cmake -G Ninja -S examples/cmake -B build -D HLSLC=/path/to/hlslc
#     cmake --build build

cmake_minimum_required(VERSION 3.20)
project(shaders NONE)
find_program(HLSLC hlslc REQUIRED)

function(add_shader output source)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${HLSLC}" ${ARGN} -Fo "${output}" -MD -MF "${output}.d" "${CMAKE_CURRENT_SOURCE_DIR}/${source}"
    DEPENDS "${source}"
    DEPFILE "${output}.d"
    VERBATIM)
endfunction()

add_shader(glow.dxil shaders/glow.hlsl -T ps_6_0)
add_shader(glow.spv shaders/glow.hlsl -T ps_6_0 -spirv)
add_custom_target(shaders ALL DEPENDS glow.dxil glow.spv)
