# One executable with its kernel inside, from C++ with Khronos's bindings. This is a project of its own:
#   cmake -B build && cmake --build build && build/powers
cmake_minimum_required(VERSION 3.20)
project(powers LANGUAGES CXX)

find_package(AnyCL 0.1 REQUIRED)

add_executable(powers powers.cpp)
target_link_libraries(powers PRIVATE AnyCL::static)
anycl_add_kernels(powers powers.clcpp)
