# The runtime, compiled once and linked four ways:
#   anycl_static  lib/libanycl.a
#   anycl_shared  lib/libanycl.so
#   anycl_icd     lib/libanycl-icd.so, the built-in device for the system's loader
#   anycl_loader  lib/anycl/libOpenCL.so.1, the drop-in loader, kept where it shadows nothing by accident

include(CheckSymbolExists)
include(${CMAKE_CURRENT_SOURCE_DIR}/Exports.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/api/icd\\.c$")
add_library(anycl_runtime OBJECT ${sources})
target_compile_definitions(anycl_runtime PRIVATE ANYCL_VERSION="${PROJECT_VERSION}")

# Khronos's cl_half.h shifts an int into its sign bit, which GCC and clang define.
if(ANYCL_SANITIZE)
    set_property(SOURCE cpu/memory/image_format.c cpu/launch/code/print.c
                 APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=shift-base)
endif()

set(objects $<TARGET_OBJECTS:anycl_runtime> $<TARGET_OBJECTS:anycl_bundle> $<TARGET_OBJECTS:anycl_os>)

add_library(anycl_static STATIC ${objects})
add_library(anycl_shared SHARED ${objects})
add_library(anycl_loader SHARED ${objects})
add_library(anycl_icd SHARED api/icd.c)

target_link_libraries(anycl_static PUBLIC ${ANYCL_SYSTEM_LIBRARIES})
target_link_libraries(anycl_shared PRIVATE ${ANYCL_SYSTEM_LIBRARIES})
target_link_libraries(anycl_loader PRIVATE ${ANYCL_SYSTEM_LIBRARIES})
target_link_libraries(anycl_icd PRIVATE anycl_static)

add_library(AnyCL::static ALIAS anycl_static)
add_library(AnyCL::shared ALIAS anycl_shared)

set_target_properties(anycl_static PROPERTIES OUTPUT_NAME anycl)
set_target_properties(anycl_shared PROPERTIES OUTPUT_NAME anycl SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(anycl_icd PROPERTIES OUTPUT_NAME anycl-icd)
set_target_properties(anycl_loader PROPERTIES OUTPUT_NAME OpenCL SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/anycl
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/anycl
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/anycl)
if(WIN32)
    set_target_properties(anycl_shared anycl_icd anycl_loader PROPERTIES PREFIX "")
endif()

# `anycl run` needs a name for the drop-in that no other loader has, and a folder that lists it as the only driver.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/anycl)
    file(GENERATE OUTPUT ${folder}/anycl.icd CONTENT "libanycl-run.so\n")
    add_custom_command(TARGET anycl_loader POST_BUILD
                       COMMAND ${CMAKE_COMMAND} -E create_symlink libOpenCL.so.1 ${folder}/libanycl-run.so VERBATIM)
endif()

# A debugger finds kernels through two static names, so an installation that is stripped keeps them.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_STRIP)
    file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/strip
         CONTENT "#!/bin/sh\nexec '${CMAKE_STRIP}' -K __jit_debug_descriptor -K __jit_debug_register_code \"$@\"\n"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    set(CMAKE_STRIP ${CMAKE_CURRENT_BINARY_DIR}/strip)
endif()

check_symbol_exists(__GLIBC__ stdio.h ANYCL_HAS_GLIBC)
if(ANYCL_HAS_GLIBC AND NOT ANYCL_SANITIZE)
    include(${PROJECT_SOURCE_DIR}/cmake/OldGlibc.cmake)
    anycl_link_for_old_glibc(anycl_shared anycl_loader anycl_icd)
endif()

anycl_read_public_names(public_names)
if(WIN32)
    list(APPEND public_names anycl_trial) # see os/trial.h
endif()
anycl_export_names(anycl_shared ${public_names})
anycl_export_names(anycl_loader ${public_names})
anycl_export_names(anycl_icd clIcdGetPlatformIDsKHR clGetExtensionFunctionAddress clGetPlatformInfo)

foreach(target anycl_static anycl_shared)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                   $<BUILD_INTERFACE:${ANYCL_KHRONOS_DIR}>)
endforeach()
