# Options, compiler flags and output folders that every part of the project shares.

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" ANYCL_IS_TOP_LEVEL)
if(NOT CMAKE_BUILD_TYPE AND ANYCL_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
cmake_dependent_option(ANYCL_BUILD_COMPILER "Build the anycl command, which needs LLVM" ON "NOT CMAKE_CROSSCOMPILING" OFF)
option(ANYCL_BUILD_TESTS "Build the tests, examples and benchmarks" OFF)
option(ANYCL_WERROR "Treat warnings as errors" OFF)
option(ANYCL_INSTALL "Generate the rules to install and package" ${ANYCL_IS_TOP_LEVEL})
set(ANYCL_SANITIZE "" CACHE STRING "Sanitizers for everything, such as address,undefined or thread")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an installed one, so files find each other in the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -ffunction-sections -fdata-sections
                    $<$<BOOL:${ANYCL_WERROR}>:-Werror>)
add_compile_definitions(CL_TARGET_OPENCL_VERSION=300)
include_directories(${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)

if(ANYCL_FOR_MSVC)
    # Enumerations are signed in that ABI, and MinGW-w64's intrin.h includes a header that clang has deprecated.
    add_compile_options("SHELL:-include os/windows/msvc_stdio.h" -Wno-sign-compare -Wbitfield-enum-conversion -Wno-cpp)
elseif(MINGW)
    # MinGW's own printf is the standard one, but GCC checks our formats against Microsoft's.
    add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
    add_compile_options(-Wno-format)
endif()

# Away from a Mac, CMake does not learn that the linker knows run paths, and would name libraries by absolute paths.
if(APPLE)
    set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,)
endif()

# A project that fetches this one, and has chosen no build type, should not get a slow runtime.
add_compile_options($<$<CONFIG:>:-O2>)

if(ANYCL_SANITIZE)
    add_compile_options(-fsanitize=${ANYCL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -Og)
    add_link_options(-fsanitize=${ANYCL_SANITIZE})
endif()
if(ANYCL_SANITIZE MATCHES fuzzer)
    add_compile_options(-O2)
endif()

# What a program that holds the runtime links besides libc. Since glibc 2.34 both are empty.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(ANYCL_SYSTEM_LIBRARIES pthread dl)
endif()

# Adds each subfolder of the current one that has a CMakeLists.txt.
function(anycl_add_subdirectories)
    file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()
