# Each subfolder is a watcher, lib/anycl/libanycl-NAME.so, which is loaded into a program under `anycl NAME` alone.
add_custom_target(anycl_watchers)
file(GLOB all_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
list(TRANSFORM all_sources REPLACE "/.*" "" OUTPUT_VARIABLE names)
list(REMOVE_DUPLICATES names)
set(exports_of_check anycl_find_checker) # see runtime/core/checker.h

foreach(name IN LISTS names)
    set(target anycl_watch_${name})
    file(GLOB sources ${name}/*.c)
    add_library(${target} MODULE watcher.c ${sources})
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
    target_link_libraries(${target} PRIVATE anycl_bundle_static anycl_os_static)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME anycl-${name}
                                               LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/anycl)
    # Some loaders close their layers at exit, while drivers' threads may still call back.
    target_link_options(${target} PRIVATE LINKER:-z,nodelete LINKER:--no-undefined)
    anycl_export_names(${target} clGetLayerInfo clInitLayer ${exports_of_${name}})
    if(ANYCL_HAS_GLIBC AND NOT ANYCL_SANITIZE)
        anycl_link_for_old_glibc(${target})
    endif()
    add_dependencies(anycl_watchers ${target})
endforeach()
