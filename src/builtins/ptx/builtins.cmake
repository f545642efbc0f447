file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cl)
set(warps ${CMAKE_CURRENT_LIST_DIR}/warps.cl)
list(REMOVE_ITEM sources ${warps})
# Otherwise LLVM could copy its inline assembly into both arms of a branch.
anycl_add_builtins(SOURCES ${warps} TARGETS PTX OPTIONS -fconvergent-functions)
anycl_add_builtins(SOURCES ${sources} TARGETS PTX OPTIONS -Xclang -cl-ext=+cl_khr_fp16)
