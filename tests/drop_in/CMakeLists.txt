if(NOT ANYCL_BUILD_COMPILER)
    return()
endif()

# The run path makes the system's loader win over LD_LIBRARY_PATH.
find_library(ANYCL_SYSTEM_LOADER OpenCL REQUIRED)
cmake_path(GET ANYCL_SYSTEM_LOADER PARENT_PATH loader_folder)
add_executable(drop_in_opening client.c)
add_executable(drop_in_linked client.c)
target_link_libraries(drop_in_linked PRIVATE ${ANYCL_SYSTEM_LOADER})
target_link_options(drop_in_linked PRIVATE LINKER:--no-as-needed,--disable-new-dtags,-rpath,${loader_folder})
foreach(client drop_in_opening drop_in_linked)
    target_compile_definitions(${client} PRIVATE _GNU_SOURCE)
    target_link_libraries(${client} PRIVATE ${CMAKE_DL_LIBS})
endforeach()

anycl_add_script_test(drop_in_run run.sh ${ANYCL_SYSTEM_LOADER})
anycl_add_script_test(drop_in_record record.sh)
anycl_add_script_test(drop_in_private private.sh)
anycl_add_script_test(drop_in_guises guises.sh)
anycl_add_script_test(drop_in_sealing sealing.sh "gcc -O2 -g" "clang-22 -O2")
anycl_add_script_test(drop_in_sealing_compilers sealing.sh "gcc -O0 -no-pie" "gcc -O3 -flto" "clang-22 -O0"
                      "clang-22 -Os -fuse-ld=lld" "gcc -Os -fuse-ld=gold" SLOW)
anycl_add_script_test(drop_in_same_program same_program.sh)
