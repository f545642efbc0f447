# The benchmark needs fork and dlopen, and the compiler.
if(NOT ANYCL_BUILD_COMPILER)
    return()
endif()

add_library(bench_device STATIC harness/device.c harness/failure.c)
target_include_directories(bench_device PUBLIC .)
target_compile_definitions(bench_device PUBLIC _GNU_SOURCE)
target_link_libraries(bench_device PUBLIC ${CMAKE_DL_LIBS})

# Adds the target bench_NAME, whose file is bench-NAME. Building the harness builds them all.
function(add_bench_program name)
    add_executable(bench_${name} ${ARGN})
    string(REPLACE _ - file bench_${name})
    set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${file})
    target_link_libraries(bench_${name} PRIVATE bench_device)
    if(NOT name STREQUAL harness)
        add_dependencies(bench_harness bench_${name})
    endif()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS harness/*.c kernels/*.c kernels/*/*.c kernels/*/large/*.c)
list(FILTER sources EXCLUDE REGEX "harness/(device|failure)\\.c$")
add_bench_program(harness ${sources})
target_link_libraries(bench_harness PRIVATE m)
add_bench_program(first_result first_result.c)
add_bench_program(scheduler scheduler.c)
target_link_libraries(bench_scheduler PRIVATE AnyCL::static)

find_library(ANYCL_CLBLAST_LIBRARY clblast)
if(ANYCL_CLBLAST_LIBRARY)
    add_bench_program(clblast programs/clblast_client.c)
    target_link_libraries(bench_clblast PRIVATE ${ANYCL_CLBLAST_LIBRARY} m)
endif()

anycl_add_subdirectories()
