cmake_minimum_required(VERSION 3.21)
project(glkiln_example C)

find_program(GLKILN glkiln REQUIRED)

# The index comes first, because it is the target that the depfile names.
set(COOKED ${CMAKE_CURRENT_BINARY_DIR}/cooked)
add_custom_command(
    OUTPUT ${COOKED}/index.json ${COOKED}/shaders.h ${COOKED}/shaders.c
    COMMAND ${GLKILN} cook ${CMAKE_CURRENT_SOURCE_DIR}/shaders/kiln.toml -o ${COOKED} --depfile ${COOKED}.d
    DEPENDS ${GLKILN}
    DEPFILE ${COOKED}.d
    VERBATIM)

add_executable(example main.c ${COOKED}/shaders.c)
target_include_directories(example PRIVATE ${COOKED})
target_compile_features(example PRIVATE c_std_11)
