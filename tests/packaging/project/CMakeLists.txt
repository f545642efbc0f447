# A user's project. It takes AnyCL from the git repository ANYCL_URL if that is set, and else from an installation.
cmake_minimum_required(VERSION 3.20)
project(scale LANGUAGES C)

if(ANYCL_URL)
    include(FetchContent)
    FetchContent_Declare(AnyCL GIT_REPOSITORY ${ANYCL_URL} GIT_TAG main)
    FetchContent_MakeAvailable(AnyCL)
else()
    find_package(AnyCL 0.1 REQUIRED)
endif()

add_executable(scale scale.c)
target_link_libraries(scale PRIVATE AnyCL::static)
install(TARGETS scale)

# Where there is no anycl command, the bundle was made beforehand.
if(EXISTS ${PROJECT_SOURCE_DIR}/kernels.c)
    target_sources(scale PRIVATE kernels.c)
    return()
endif()
anycl_add_kernels(scale scale.cl)
