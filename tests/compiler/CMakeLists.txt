if(ANYCL_BUILD_COMPILER)
    anycl_add_subdirectories()
endif()
anycl_add_test(compiler_abi support/abi.c LIBRARIES anycl_compiler ONCE)
