if(ANYCL_BUILD_COMPILER)
    set(compiler $<TARGET_FILE:AnyCL::anycl>)
endif()
anycl_add_test(compatibility stored.c LIBRARIES AnyCL::static ARGUMENTS ${compiler} ENVIRONMENT ANYCL_COMPILER=none)
if(TEST compatibility)
    set_tests_properties(compatibility PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endif()

anycl_add_script_test(compatibility_interface interface.sh)
