# libanycl-vec.a: vector expressions, on the runtime's public API alone.
file(GLOB sources CONFIGURE_DEPENDS *.c combining/*.c fft/*.c)
file(GLOB_RECURSE generator_sources CONFIGURE_DEPENDS generator/*.c)

# Each list of kernels is an object of its own, so that a program links only those that it uses.
function(embed_templates list)
    file(GLOB kernels CONFIGURE_DEPENDS ${ARGN})
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${list}.c)
    add_custom_command(OUTPUT ${output}
                       COMMAND ${CMAKE_COMMAND} "-DKERNELS=${kernels}" -DLIST=anycl__vec_${list} -DOUTPUT=${output}
                               -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_templates.cmake
                       DEPENDS ${kernels} embed_templates.cmake
                       VERBATIM)
    set(templates ${templates} ${output} PARENT_SCOPE)
endfunction()
embed_templates(templates kernels/expressions/*.cl kernels/complex/*.cl kernels/algorithms/*.cl kernels/combining/*.cl)
embed_templates(fft_templates kernels/fft/*.cl)

# The part that turns descriptors into OpenCL C, which the command shares.
add_library(anycl_vec_generator OBJECT ${generator_sources} ${templates})

add_library(anycl_vec STATIC ${sources} $<TARGET_OBJECTS:anycl_vec_generator>)
add_library(AnyCL::vec ALIAS anycl_vec)
set_target_properties(anycl_vec PROPERTIES OUTPUT_NAME anycl-vec EXPORT_NAME vec)
# Drivers of OpenCL 1.2 have only clCreateCommandQueue.
target_compile_definitions(anycl_vec PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(anycl_vec PUBLIC anycl_static)
