# SPIR-V images hold these too, so that they need no extension of a driver.
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cl)
anycl_add_builtins(SOURCES ${sources} TARGETS CPU PTX AMDGPU OPTIONS -Xclang -cl-ext=+cl_khr_fp16)
anycl_add_builtins(SOURCES ${sources} TARGETS SPIRV TRIPLE spirv64-unknown-unknown OPTIONS -Xclang -cl-ext=+cl_khr_fp16)
