#!/usr/bin/env bash
# anycl_add_kernels() in a user's project: a C++ program with a kernel file, whose expressions are in a C library, under
# link-time optimisation and in a folder with a space.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/a project" && cd "$scratch/a project"

sed 's/int main(/int run(/' "$ANYCL_SOURCE_DIR/tests/vec/design_example.c" >solver.c
echo 'extern "C" int run(int, char **); int main(int count, char **words) { return run(count, words); }' >app.cpp
echo 'kernel void nothing(void) {}' >nothing.cl
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(App C CXX)
include($ENV{ANYCL_SOURCE_DIR}/cmake/AnyCLKernels.cmake)
add_library(AnyCL::vec INTERFACE IMPORTED)
target_include_directories(AnyCL::vec INTERFACE $ENV{ANYCL_SOURCE_DIR}/include)
target_link_libraries(AnyCL::vec INTERFACE $ENV{ANYCL_BUILD_DIR}/lib/libanycl-vec.a $ENV{ANYCL_BUILD_DIR}/lib/libanycl.a)

set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
string(APPEND CMAKE_CXX_FLAGS " -std=c++11 -Wall -Werror")
add_executable(app app.cpp)
anycl_add_kernels(app nothing.cl PRIVATE TARGETS host)
add_library(solver STATIC solver.c)
target_link_libraries(solver PRIVATE AnyCL::vec)
target_link_libraries(app PRIVATE solver)
END

# builds_and_prints ANSWER
builds_and_prints() {
    cmake --build build
    [ "$(ANYCL_COMPILER=none build/app)" = "$1" ]
    if grep -aoE 'gain \* sin|square|kernel void' build/app; then return 1; fi
}

cmake -B build
builds_and_prints 3693.629767
for bundle in build/app.kernels/{nothing,vector_expressions}.c; do
    [ "$(anycl inspect "$bundle" --json | jq -c '[.programs[].private] | unique')" = '[true]' ]
done
sed -i 's/square(y - x)/square(2)/' solver.c
builds_and_prints 4096.000000
