if(NOT ANYCL_INSTALL)
    return()
endif()

anycl_add_script_test(packaging_installed installed.sh)
if(ANYCL_TEST_TARGETS STREQUAL x86-64)
    anycl_add_script_test(packaging_old_glibc old-glibc.sh
                          ${PROJECT_BINARY_DIR}/conda/sysroot_linux-64/x86_64-conda-linux-gnu/sysroot)
endif()
anycl_add_script_test(packaging_llvm_layouts llvm-layouts.sh ${ANYCL_LLVM_CONFIG} ${ANYCL_LLD} SLOW)
anycl_add_script_test(packaging_help help.sh)
anycl_add_script_test(packaging_python python.sh)
anycl_add_script_test(packaging_cpp examples.sh cpp)
anycl_add_script_test(packaging_rust examples.sh rust)

# All but the last test what `./dev release` has put in out/.
foreach(name deb tarball cross msvc wheel runtime-wheels fetched)
    string(REPLACE - _ test packaging_${name})
    anycl_add_script_test(${test} ${name}.sh SLOW)
endforeach()

if(WIN32)
    anycl_find_command(command)
    add_test(NAME packaging_windows COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/windows.sh)
    anycl_set_test_environment(packaging_windows ANYCL=${command} ANYCL_BUILD_DIR=${PROJECT_BINARY_DIR})
endif()
