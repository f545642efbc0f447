# Lets shared libraries that are built on a new glibc run on one as old as 2.28. Version 2.34 moved these functions
# into libc under new symbol versions. Linking against empty stand-ins for their old homes asks for the old versions,
# which every later glibc still has.

if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    set(oldest_glibc GLIBC_2.17)
else()
    set(oldest_glibc GLIBC_2.2.5)
endif()

function(anycl_add_glibc_stand_in name version)
    set(stem ${PROJECT_BINARY_DIR}/old-glibc/${name})
    list(TRANSFORM ARGN REPLACE ".+" "void \\0(void) {}" OUTPUT_VARIABLE definitions)
    list(JOIN definitions "\n" definitions)
    file(GENERATE OUTPUT ${stem}.c CONTENT "${definitions}\n")
    file(GENERATE OUTPUT ${stem}.map CONTENT "${oldest_glibc} { global: *; };\n")
    add_custom_command(OUTPUT ${stem}.so
                       COMMAND ${CMAKE_C_COMPILER} -w -shared -nostdlib ${stem}.c -o ${stem}.so
                               -Wl,-soname,lib${name}.so.${version},--version-script=${stem}.map
                       DEPENDS ${stem}.c ${stem}.map VERBATIM)
    add_custom_target(anycl_old_${name} DEPENDS ${stem}.so)
endfunction()

anycl_add_glibc_stand_in(dl 2 dladdr dlclose dlerror dlsym)
anycl_add_glibc_stand_in(pthread 0 pthread_attr_getstack pthread_attr_setstacksize pthread_create pthread_getattr_np
                         pthread_join pthread_sigmask)

include(CheckFunctionExists)
check_function_exists(dladdr ANYCL_HAS_DLADDR_IN_LIBC)

function(anycl_link_for_old_glibc)
    # An old glibc has the real libraries, which the stand-ins would hide.
    if(NOT ANYCL_HAS_DLADDR_IN_LIBC)
        return()
    endif()
    foreach(target IN LISTS ARGN)
        add_dependencies(${target} anycl_old_dl anycl_old_pthread)
        set(folder ${PROJECT_BINARY_DIR}/old-glibc)
        target_link_options(${target} PRIVATE
                            "LINKER:--push-state,--no-as-needed,${folder}/dl.so,${folder}/pthread.so,--pop-state")
    endforeach()
endfunction()
