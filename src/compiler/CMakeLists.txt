# The compiler: the only code that links LLVM. It is not an archive, in which two definitions of a name pass unseen.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/compiler/library/[^/]*$") # those are in anycl_builtins
add_library(anycl_compiler OBJECT ${sources})
target_link_libraries(anycl_compiler PUBLIC anycl_builtins anycl_bundle_static anycl_os_static anycl_llvm m)
set_property(SOURCE support/tool.c front/clang.c APPEND PROPERTY COMPILE_DEFINITIONS ${ANYCL_LLVM_DEFINITIONS})
if(ANYCL_SANITIZE)
    set_property(SOURCE support/heap.c support/resources.c APPEND PROPERTY COMPILE_DEFINITIONS ANYCL_SANITIZED)
endif()
