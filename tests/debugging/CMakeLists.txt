if(NOT ANYCL_BUILD_COMPILER)
    return()
endif()

foreach(name debugged debugged_beside_jit)
    add_executable(${name} host.c)
    target_link_libraries(${name} PRIVATE AnyCL::static)
endforeach()
target_compile_definitions(debugged_beside_jit PRIVATE WITH_NEIGHBOUR)
target_compile_options(debugged_beside_jit PRIVATE -O0)

add_executable(profiled profiled.c)
target_link_libraries(profiled PRIVATE AnyCL::static)
add_executable(profiled_with_loader profiled.c)
target_link_libraries(profiled_with_loader PRIVATE OpenCL)

foreach(name gdb perf bundles profile)
    anycl_add_script_test(debugging_${name} ${name}.sh)
endforeach()
