# The examples compile their expressions on first use. To ship one, add anycl_add_kernels(TARGET).
if(NOT ANYCL_BUILD_COMPILER)
    return()
endif()
find_package(PNG REQUIRED)

foreach(example conjugate_gradient monte_carlo heat k_means spectral)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE AnyCL::vec m)
endforeach()
target_link_libraries(heat PRIVATE PNG::PNG)
target_link_libraries(spectral PRIVATE PNG::PNG)
