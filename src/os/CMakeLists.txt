# anycl_os holds the objects, for libraries that embed them; programs link anycl_os_static.
if(WIN32)
    set(folders common windows)
elseif(APPLE)
    set(folders common posix macos)
else()
    set(folders common posix linux)
endif()
list(TRANSFORM folders APPEND /*.c)
file(GLOB sources CONFIGURE_DEPENDS ${folders})

add_library(anycl_os OBJECT ${sources})
target_compile_definitions(anycl_os PRIVATE _GNU_SOURCE _DARWIN_C_SOURCE)
target_link_libraries(anycl_os INTERFACE ${ANYCL_SYSTEM_LIBRARIES})

add_library(anycl_os_static STATIC $<TARGET_OBJECTS:anycl_os>)
target_link_libraries(anycl_os_static INTERFACE ${ANYCL_SYSTEM_LIBRARIES})
