if(NOT ANYCL_BUILD_COMPILER)
    return()
endif()

# The first opens whichever libOpenCL.so.1 it is given, so Oclgrind can run it too.
add_executable(check_kernels kernels.c)
target_link_libraries(check_kernels PRIVATE anycl_loader)
add_executable(check_scenes scenes.c)
target_link_libraries(check_scenes PRIVATE AnyCL::static)
target_compile_options(check_scenes PRIVATE -g -O0)

anycl_add_script_test(check_kernels kernels.sh)
anycl_add_script_test(check_scenes scenes.sh)
anycl_add_script_test(check_generated silence.sh 10 500 SLOW)
anycl_add_script_test(check_cases silence.sh cases SLOW)
anycl_add_script_test(check_benchmark silence.sh benchmark SLOW)
anycl_add_script_test(check_oclgrind oclgrind.sh SLOW)
