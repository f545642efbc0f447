# What OpenCL C 1.2 lacks. The extensions come from the archives for SPIR-V.
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cl)
anycl_add_builtins(SOURCES ${sources} portable/atomics.cl portable/short_forms.cl TARGETS OPENCL_C
                   TRIPLE spirv64-unknown-unknown OPTIONS -fconvergent-functions)
