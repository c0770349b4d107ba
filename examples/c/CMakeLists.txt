cmake_minimum_required(VERSION 3.21)
project(glkiln_example C)

find_package(glkiln REQUIRED)
add_executable(example main.c)
target_link_libraries(example glkiln::static)
