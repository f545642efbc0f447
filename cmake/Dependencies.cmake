# Finds the headers and libraries that the build needs besides LLVM. All that is missing is reported at once.

# anycl_need(FOUND WHAT DEBIAN FEDORA ARCH CONDA): notes WHAT as missing unless the variable FOUND is true.
function(anycl_need found what debian fedora arch conda)
    if(NOT ${found})
        set_property(GLOBAL APPEND_STRING PROPERTY anycl_missing
                     "  - ${what}\n      Debian and Ubuntu: ${debian}; Fedora: ${fedora}; Arch: ${arch}; conda-forge: ${conda}\n")
    endif()
endfunction()

function(anycl_stop_if_missing)
    get_property(missing GLOBAL PROPERTY anycl_missing)
    if(missing)
        message(FATAL_ERROR "AnyCL cannot be built without these. Each is followed by the package that has it.\n"
                            "${missing}docs/building.md says how to name one that is in an unusual place.")
    endif()
endfunction()

# These two are portable headers, so a cross build takes this machine's.
find_path(ANYCL_OPENCL_HEADERS CL/cl.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
find_file(ANYCL_XXHASH_HEADER xxhash.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
anycl_need(ANYCL_OPENCL_HEADERS "Khronos's CL/cl.h" opencl-c-headers opencl-headers opencl-headers opencl-headers)
anycl_need(ANYCL_XXHASH_HEADER xxhash.h libxxhash-dev xxhash-devel xxhash xxhash)

if(ANYCL_BUILD_COMPILER)
    include(${CMAKE_CURRENT_LIST_DIR}/Llvm.cmake)
    find_path(ANYCL_SPIRV_HEADERS spirv/unified1/spirv.h)
    find_path(ANYCL_CJSON_FOLDER cjson/cJSON.h)
    find_library(ANYCL_CJSON_LIBRARY cjson)
    anycl_need(ANYCL_SPIRV_HEADERS "Khronos's spirv.h" spirv-headers spirv-headers-devel spirv-headers spirv-headers)
    anycl_need(ANYCL_CJSON_FOLDER "cJSON's header" libcjson-dev cjson-devel cjson none)
    anycl_need(ANYCL_CJSON_LIBRARY "cJSON's library" libcjson-dev cjson-devel cjson none)
endif()

# Debian has cmocka for the build machine alone.
if(ANYCL_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
    find_library(ANYCL_CMOCKA_LIBRARY cmocka)
    find_library(ANYCL_SYSTEM_LOADER OpenCL)
    find_package(PNG QUIET)
    anycl_need(ANYCL_CMOCKA_LIBRARY "cmocka, for the tests" libcmocka-dev libcmocka-devel cmocka cmocka)
    anycl_need(ANYCL_SYSTEM_LOADER "libOpenCL, for the tests" ocl-icd-opencl-dev ocl-icd-devel ocl-icd ocl-icd)
    anycl_need(PNG_FOUND "libpng, for the examples" libpng-dev libpng-devel libpng libpng)
endif()

anycl_stop_if_missing()
if(ANYCL_BUILD_COMPILER)
    anycl_add_llvm_library()
endif()

# A copy of Khronos's headers alone keeps this machine's other headers from a cross compiler.
set(ANYCL_KHRONOS_DIR ${PROJECT_BINARY_DIR}/include)
file(GLOB khronos_headers ${ANYCL_OPENCL_HEADERS}/CL/cl*.h ${ANYCL_OPENCL_HEADERS}/CL/opencl.h
                          ${ANYCL_OPENCL_HEADERS}/CL/opencl.hpp)
file(COPY ${khronos_headers} DESTINATION ${ANYCL_KHRONOS_DIR}/CL)
include_directories(SYSTEM ${ANYCL_KHRONOS_DIR})
