# AnyCL's static runtime for Visual Studio on x86-64, built without Microsoft's tools. clang compiles for MSVC's ABI, and
# MinGW-w64's headers declare Windows and the Universal C Runtime. Nothing is linked, so this builds no other project.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(ANYCL_FOR_MSVC ON)

find_program(CMAKE_C_COMPILER NAMES clang-22 clang REQUIRED)
find_program(CMAKE_AR NAMES llvm-ar-22 llvm-ar REQUIRED)
find_program(CMAKE_RANLIB NAMES llvm-ranlib-22 llvm-ranlib REQUIRED)
find_program(CMAKE_RC_COMPILER NAMES llvm-rc-22 llvm-rc)
find_path(ANYCL_MINGW_HEADERS _mingw.h PATHS /usr/x86_64-w64-mingw32 PATH_SUFFIXES include sys-root/mingw/include
          NO_CMAKE_FIND_ROOT_PATH REQUIRED)

# Those headers expect GNU C. With _CRTIMP empty, one library serves both the static C runtime and the DLL.
string(JOIN " " CMAKE_C_FLAGS_INIT --target=x86_64-pc-windows-msvc -fno-ms-compatibility -fno-ms-extensions
       -fms-compatibility-version=0 -fgnuc-version=12 -fdeclspec -nostdlibinc -idirafter ${ANYCL_MINGW_HEADERS}
       -D__MINGW32__ -D__MINGW64__ -D__MSVCRT__ -D_UCRT -D_CRTIMP= -D_SECIMP=)

include(${CMAKE_CURRENT_LIST_DIR}/search-rules.cmake)
