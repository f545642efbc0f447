foreach(name build files headers languages limits macros secrets)
    anycl_add_script_test(cli_${name} ${name}.sh)
endforeach()
anycl_add_test(cli_compiler compiler.c LIBRARIES anycl_bundle_static anycl_os_static
               ARGUMENTS $<TARGET_FILE:AnyCL::anycl> ONCE)

if(ANYCL_BUILD_COMPILER)
    add_test(NAME cli_cases COMMAND run_cases many-kernels.cl wide-literals.cl WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    anycl_set_test_environment(cli_cases ANYCL_PLAN=scalar)
endif()
