if(ANYCL_BUILD_COMPILER)
    anycl_add_test(builtins_library library_test.c LIBRARIES anycl_compiler ONCE)
    target_compile_definitions(test_builtins_library PRIVATE OPENCL_HEADER="${ANYCL_CLANG_HEADERS}/opencl-c.h")
endif()

# The rest test generated code, so among the other builds only the one for another processor would add anything.
if(NOT TARGET AnyCL::static OR NOT (ANYCL_BUILD_COMPILER OR ANYCL_TEST_TARGETS STREQUAL aarch64))
    return()
endif()

add_library(builtins_test_support STATIC device.c expressions.c)
target_compile_definitions(builtins_test_support PRIVATE _GNU_SOURCE)
target_link_libraries(builtins_test_support PUBLIC AnyCL::static anycl_test_support m)

anycl_add_test(builtins_math math_test.c math_functions.c LIBRARIES builtins_test_support UNIX)
anycl_add_test(builtins_halves halves_test.c math_functions.c LIBRARIES builtins_test_support UNIX)
foreach(name conversions integers memory images)
    anycl_add_test(builtins_${name} ${name}_test.c LIBRARIES builtins_test_support UNIX)
endforeach()
target_compile_definitions(test_builtins_images PRIVATE KERNEL_FILE="${CMAKE_CURRENT_SOURCE_DIR}/images.cl")
if(ANYCL_BUILD_COMPILER)
    add_dependencies(builtins_test_support anycl_command)
endif()

if(NOT ANYCL_TEST_TARGETS STREQUAL x86-64)
    return()
endif()

# x86-64-v1 has neither FMA nor rounding instructions.
foreach(name math conversions)
    add_test(NAME builtins_${name}_v1 COMMAND test_builtins_${name})
    anycl_set_test_environment(builtins_${name}_v1 ANYCL_ISA=x86-64-v1)
endforeach()

add_test(NAME builtins_halves_v1 COMMAND test_builtins_halves 20000)
anycl_set_test_environment(builtins_halves_v1 ANYCL_ISA=x86-64-v1)

# Vectors of 3 stand for all widths, which share their source. The scalar plan is the quickest to compile.
foreach(name math conversions integers halves)
    add_test(NAME builtins_${name}_vectors COMMAND test_builtins_${name} 2000 3)
    anycl_set_test_environment(builtins_${name}_vectors ANYCL_PLAN=scalar)
endforeach()
