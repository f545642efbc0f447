file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cl)
anycl_add_builtins(SOURCES ${sources} TARGETS CPU PTX AMDGPU OPTIONS -Xclang -cl-ext=+cl_khr_fp16)
# Intel's CPU runtime crashes on SPIR-V's collectives of halves.
anycl_add_builtins(SOURCES ${CMAKE_CURRENT_LIST_DIR}/collectives.cl TARGETS SPIRV TRIPLE spirv64-unknown-unknown
                   OPTIONS -Xclang -cl-ext=+cl_khr_fp16)
