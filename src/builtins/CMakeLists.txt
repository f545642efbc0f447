# Compiles the built-ins to bitcode, packs that into archives and embeds those in anycl_builtins.

add_executable(anycl-pack ../compiler/library/pack.c)
target_link_libraries(anycl-pack PRIVATE anycl_llvm)
set_target_properties(anycl-pack PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Packs BITCODE after running the LLVM pipeline PASSES on it. The remaining arguments are the targets that it serves:
# CPU, PTX, AMDGPU, SPIRV or OPENCL_C. An archive that is added earlier overrides later ones, function by function.
function(anycl_add_builtin_bitcode name bitcode passes)
    set(archive ${CMAKE_CURRENT_BINARY_DIR}/${name}.archive)
    add_custom_command(OUTPUT ${archive} COMMAND anycl-pack ${passes} ${bitcode} ${archive}
                       DEPENDS anycl-pack ${bitcode} COMMENT "Packing built-ins ${name}" VERBATIM)
    list(TRANSFORM ARGN PREPEND "1U << BUILTINS_" OUTPUT_VARIABLE bits)
    list(JOIN bits " | " bits)
    set_property(DIRECTORY APPEND PROPERTY builtin_archives ${archive})
    set_property(DIRECTORY APPEND_STRING PROPERTY builtin_list "    ARCHIVE(${name}, ${bits}) \\\n")
endfunction()

# anycl_add_builtins(SOURCES file.cl... TARGETS CPU|PTX|AMDGPU... [TRIPLE triple] [OPTIONS clang option...])
# Only light passes run here, since the rest is better done once a function is inlined into its kernel.
function(anycl_add_builtins)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" TRIPLE "SOURCES;TARGETS;OPTIONS")
    if(NOT arg_TRIPLE)
        set(arg_TRIPLE nvptx64--)
    endif()
    set(tidy sroa,instsimplify,simplifycfg)
    set(unroll "function(${tidy},loop(loop-unroll-full),${tidy},early-cse)")
    set(passes "function(lower-expect,${tidy}),always-inline,${unroll}")
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
        string(MAKE_C_IDENTIFIER "${name}_${arg_TARGETS}" name)
        set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
        add_custom_command(
            OUTPUT ${bitcode}
            COMMAND ${ANYCL_CLANG} --target=${arg_TRIPLE} -cl-std=CL3.0 -Xclang -cl-ext=+all,-cl_khr_fp16
                    -O2 -Xclang -disable-llvm-passes -fno-strict-aliasing -fno-convergent-functions -fno-ident
                    -ffreestanding -fomit-frame-pointer -cl-fp32-correctly-rounded-divide-sqrt
                    -Wall -Wno-bitwise-instead-of-logical -Wno-parentheses $<$<BOOL:${ANYCL_WERROR}>:-Werror>
                    -I ${PROJECT_SOURCE_DIR}/src ${arg_OPTIONS} -MD -MF ${bitcode}.d -emit-llvm -c ${source} -o ${bitcode}
            DEPENDS ${source} DEPFILE ${bitcode}.d COMMENT "Compiling built-ins ${name}" VERBATIM COMMAND_EXPAND_LISTS)
        anycl_add_builtin_bitcode(${name} ${bitcode} ${passes} ${arg_TARGETS})
    endforeach()
endfunction()

file(GLOB gpu_lists CONFIGURE_DEPENDS */builtins.cmake)
foreach(list IN LISTS gpu_lists)
    include(${list})
endforeach()

file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.cl)
file(GLOB portable_sources CONFIGURE_DEPENDS portable/*.cl math/*.cl)
anycl_add_builtins(SOURCES ${cpu_sources} TARGETS CPU)
anycl_add_builtins(SOURCES ${portable_sources} TARGETS CPU PTX AMDGPU)

set(with_halves -Xclang -cl-ext=+cl_khr_fp16)
file(GLOB half_sources CONFIGURE_DEPENDS fp16/*.cl)
file(GLOB extension_sources CONFIGURE_DEPENDS extensions/*.cl)
anycl_add_builtins(SOURCES ${half_sources} ${extension_sources} TARGETS CPU PTX AMDGPU OPTIONS ${with_halves})
# With these SPIR-V and OpenCL C need no extension of a driver. Intel's CPU runtime crashes on collectives of halves.
anycl_add_builtins(SOURCES ${extension_sources} fp16/collectives.cl TARGETS SPIRV OPENCL_C
                   TRIPLE spirv64-unknown-unknown OPTIONS ${with_halves})

anycl_add_builtin_bitcode(libclc ${ANYCL_LIBCLC_DIR}/nvptx64--.bc no-op-module CPU PTX AMDGPU)

get_directory_property(archives builtin_archives)
get_directory_property(archive_list builtin_list)
configure_file(../compiler/library/embedded.c.in embedded.c @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.c PROPERTIES OBJECT_DEPENDS "${archives}")

add_library(anycl_builtins STATIC ../compiler/library/link.c ${CMAKE_CURRENT_BINARY_DIR}/embedded.c ${archives})
target_compile_definitions(anycl_builtins PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(anycl_builtins PUBLIC anycl_llvm)
set_target_properties(anycl_builtins PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                                                C_COMPILER_LAUNCHER "") # a cache would miss changes to the archives
