# Sets `result` to the name of the system that the project is compiled for, such as windows-x86_64. It asks the
# compiler, because CMAKE_SYSTEM_PROCESSOR is often unset or spelt otherwise, and no variable tells musl from glibc.
function(anycl_identify_system result)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    set(source "${CMAKE_BINARY_DIR}/CMakeFiles/anycl_system.c")
    if(NOT C IN_LIST languages)
        string(APPEND source pp)
    endif()
    if(NOT ANYCL_SYSTEM AND (C IN_LIST languages OR CXX IN_LIST languages))
        file(WRITE "${source}" [[
#include <limits.h>
#if defined(_WIN32)
#define SYSTEM "windows"
#elif defined(__APPLE__)
#define SYSTEM "macos"
#elif defined(__linux__) && defined(__GLIBC__)
#define SYSTEM "linux"
#elif defined(__linux__) && !defined(__ANDROID__)
#define SYSTEM "linux-musl"
#else
#define SYSTEM "other"
#endif
#if defined(__x86_64__) || defined(_M_X64)
#define PROCESSOR "x86_64"
#elif defined(__aarch64__) || defined(_M_ARM64)
#define PROCESSOR "aarch64"
#else
#define PROCESSOR "other"
#endif
extern const char anycl_system[];
const char anycl_system[] = "anycl_system<" SYSTEM "-" PROCESSOR ">";
]])
        set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
        try_compile(anycl_system_is_compiled "${CMAKE_BINARY_DIR}" "${source}" COPY_FILE "${source}.out")
        if(anycl_system_is_compiled)
            file(STRINGS "${source}.out" found REGEX "anycl_system<" LIMIT_COUNT 1)
        endif()
        # An object for link-time optimisation may hide the text, which leaves the package's own system.
        if(found MATCHES "anycl_system<([^>]+)>")
            set(ANYCL_SYSTEM ${CMAKE_MATCH_1} CACHE STRING "The system whose AnyCL runtime is linked" FORCE)
        endif()
    endif()
    set(${result} "${ANYCL_SYSTEM}" PARENT_SCOPE)
endfunction()
