# The sub-group functions, on the primitives that each target defines.
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cl)
anycl_add_builtins(SOURCES ${sources} TARGETS CPU PTX AMDGPU OPTIONS -Xclang -cl-ext=+cl_khr_fp16)
