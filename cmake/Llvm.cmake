# Finds LLVM 22, the programs that the compiler runs, and libclc's bitcode.

find_program(ANYCL_LLVM_CONFIG NAMES llvm-config-22 REQUIRED)
execute_process(COMMAND ${ANYCL_LLVM_CONFIG} --prefix OUTPUT_VARIABLE ANYCL_LLVM_PREFIX OUTPUT_STRIP_TRAILING_WHITESPACE)

find_path(ANYCL_LLVM_INCLUDE_DIR llvm-c/Core.h PATHS ${ANYCL_LLVM_PREFIX}/include NO_DEFAULT_PATH REQUIRED)
find_program(ANYCL_CLANG NAMES clang-22 HINTS ${ANYCL_LLVM_PREFIX}/bin REQUIRED)
find_program(ANYCL_LLD NAMES ld.lld-22 ld.lld NAMES_PER_DIR HINTS ${ANYCL_LLVM_PREFIX}/bin REQUIRED)
find_path(ANYCL_LIBCLC_DIR nvptx64--.bc PATHS ${ANYCL_LLVM_PREFIX}/share/clc /usr/lib/clc /usr/share/clc REQUIRED)

add_library(anycl_llvm INTERFACE)
target_include_directories(anycl_llvm SYSTEM INTERFACE ${ANYCL_LLVM_INCLUDE_DIR})

# Every source build and every `anycl run` starts the command afresh, and relocating the shared LLVM takes longer than
# all else that a start does. So LLVM is linked statically, at a fixed address, and by lld, which needs only a second.
execute_process(COMMAND ${ANYCL_LLVM_CONFIG} --link-static --libfiles --system-libs
                        bitreader bitwriter linker passes x86 aarch64 amdgpu nvptx spirv
                OUTPUT_VARIABLE llvm_libraries COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_libraries UNIX_COMMAND "${llvm_libraries}")
target_link_libraries(anycl_llvm INTERFACE ${llvm_libraries} -l:libstdc++.a)
target_link_options(anycl_llvm INTERFACE -B${ANYCL_LLVM_PREFIX}/bin -fuse-ld=lld -no-pie
                                         LINKER:--as-needed,--gc-sections)
