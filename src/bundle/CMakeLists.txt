# What the compiler and the runtime share: as objects for the runtime's libraries, and as an archive for the rest.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(anycl_bundle OBJECT ${sources})
add_library(anycl_bundle_static STATIC $<TARGET_OBJECTS:anycl_bundle>)

# xxHash is one portable header. A copy of it alone keeps the host's other headers from a cross compiler.
configure_file(${ANYCL_XXHASH_HEADER} xxhash/xxhash.h COPYONLY)
target_include_directories(anycl_bundle SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/xxhash)

# The paths through a hash teach a fuzzer nothing, and tracing them would take most of its time.
if(ANYCL_SANITIZE MATCHES fuzzer)
    set_property(SOURCE containers/hash.c APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link,undefined)
endif()
