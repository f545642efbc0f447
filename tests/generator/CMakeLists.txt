if(NOT ANYCL_BUILD_COMPILER)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(generate_case ${sources})
set_target_properties(generate_case PROPERTIES OUTPUT_NAME generate-case)
target_compile_definitions(generate_case PRIVATE _GNU_SOURCE GENERATOR_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(generate_case PRIVATE ${CMAKE_DL_LIBS})

anycl_add_script_test(generator_opencl_1_2 run --rotate --batch 2 0 14)
anycl_add_script_test(generator_opencl_3_0 run --rotate --batch 1 100 7)
anycl_add_script_test(generator_small run --small --rotate --batch 5 180 35)
anycl_add_script_test(generator_itself test.sh)
