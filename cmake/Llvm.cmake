# Finds LLVM 22, the programs that the compiler runs, and libclc's bitcode, however the distribution lays them out.
set(llvm_version 22)

# Caches in `result` the first program with one of these names whose --version shows LLVM's version. One that the user
# has named must show it too.
function(anycl_find_llvm_program result)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "NAMES;FIRST;LAST")
    set(candidates "${${result}}")
    if(NOT ${result})
        cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST prefixes)
        cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST path)
        list(PREPEND prefixes ${CMAKE_PREFIX_PATH})
        list(TRANSFORM prefixes APPEND /bin)
        foreach(folder IN LISTS arg_FIRST prefixes path arg_LAST)
            list(TRANSFORM arg_NAMES PREPEND "${folder}/" OUTPUT_VARIABLE paths)
            list(APPEND candidates ${paths})
        endforeach()
    endif()
    set(others)
    foreach(candidate IN LISTS candidates)
        execute_process(COMMAND "${candidate}" --version OUTPUT_VARIABLE text ERROR_QUIET)
        string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${text}")
        if(version MATCHES "^${llvm_version}\\.")
            set(${result} "${candidate}" CACHE FILEPATH "A program of LLVM ${llvm_version}" FORCE)
            return()
        elseif(version)
            list(APPEND others "${candidate} is ${version}")
        elseif("${candidate}" STREQUAL "${${result}}")
            list(APPEND others "${result} is ${candidate}, which does not run")
        endif()
    endforeach()
    list(JOIN others ", " others)
    if(others)
        set(${result}_OTHERS " (${others})" PARENT_SCOPE)
    endif()
    set(${result} ${result}-NOTFOUND PARENT_SCOPE)
endfunction()

# Sets `result` to the line that a program prints, or to nothing if it fails.
function(anycl_ask result)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE text RESULT_VARIABLE status
                    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    if(NOT status EQUAL 0)
        set(text)
    endif()
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Where Debian, Fedora, Arch and Alpine, Gentoo, and Homebrew keep a version that is not their default.
set(llvm_folders /usr/lib/llvm-@ /usr/lib64/llvm@ /usr/lib/llvm@ /usr/lib/llvm/@ $ENV{HOMEBREW_PREFIX}/opt/llvm)
list(TRANSFORM llvm_folders REPLACE @ ${llvm_version})
list(TRANSFORM llvm_folders APPEND /bin)
anycl_find_llvm_program(ANYCL_LLVM_CONFIG NAMES llvm-config-${llvm_version} llvm-config LAST ${llvm_folders})
if(ANYCL_LLVM_CONFIG)
    anycl_ask(ANYCL_LLVM_PREFIX ${ANYCL_LLVM_CONFIG} --prefix)
    anycl_ask(ANYCL_LLVM_LIBRARY_DIR ${ANYCL_LLVM_CONFIG} --libdir)
    anycl_ask(llvm_programs ${ANYCL_LLVM_CONFIG} --bindir)
    anycl_ask(llvm_headers ${ANYCL_LLVM_CONFIG} --includedir)
    anycl_ask(llvm_targets ${ANYCL_LLVM_CONFIG} --targets-built)
    find_path(ANYCL_LLVM_INCLUDE_DIR llvm-c/Core.h PATHS ${llvm_headers} NO_DEFAULT_PATH)
    foreach(target X86 AArch64 AMDGPU NVPTX SPIRV)
        string(REGEX MATCH ${target} has_target "${llvm_targets}")
        anycl_need(has_target "An LLVM with the target ${target}, which that of ${ANYCL_LLVM_CONFIG} lacks"
                   llvm-22-dev llvm-devel llvm llvmdev=22)
    endforeach()
endif()

anycl_find_llvm_program(ANYCL_CLANG NAMES clang-${llvm_version} clang FIRST ${llvm_programs} LAST ${llvm_folders})
anycl_find_llvm_program(ANYCL_LLD NAMES ld.lld ld.lld-${llvm_version} FIRST ${llvm_programs} LAST ${llvm_folders})
if(ANYCL_CLANG)
    anycl_ask(clang_resources ${ANYCL_CLANG} -print-resource-dir)
    find_path(ANYCL_CLANG_HEADERS opencl-c-base.h PATHS ${clang_resources}/include NO_DEFAULT_PATH)
    anycl_need(ANYCL_CLANG_HEADERS "clang's headers, in ${clang_resources}/include"
               libclang-common-22-dev clang-resource-filesystem clang clang-22)
endif()

set(libclc_folders ${ANYCL_LLVM_PREFIX} /usr/local /usr)
find_path(ANYCL_LIBCLC_DIR nvptx64--.bc HINTS ${CMAKE_PREFIX_PATH} ${libclc_folders}
          PATH_SUFFIXES share/clc lib/clc lib64/clc)

if(NOT ANYCL_LLVM_CONFIG)
    set(ANYCL_LLVM_INCLUDE_DIR)
endif()
anycl_need(ANYCL_LLVM_INCLUDE_DIR "LLVM 22, with llvm-config and its headers${ANYCL_LLVM_CONFIG_OTHERS}"
           llvm-22-dev llvm-devel llvm llvmdev=22)
anycl_need(ANYCL_CLANG "clang 22${ANYCL_CLANG_OTHERS}" clang-22 clang clang clang-22)
anycl_need(ANYCL_LLD "ld.lld 22${ANYCL_LLD_OTHERS}" lld-22 lld lld lld=22)
anycl_need(ANYCL_LIBCLC_DIR "libclc's nvptx64--.bc, which is the same for every system" libclc-22 libclc libclc none)

find_program(ANYCL_SPIRV_TRANSLATOR llvm-spirv-15 NO_CMAKE_PATH NO_CMAKE_SYSTEM_PATH)
if(NOT ANYCL_SPIRV_TRANSLATOR)
    message(STATUS "AnyCL will take SPIR-V as input once llvm-spirv-15 is on PATH. Debian 12 and conda-forge have it.")
endif()

# What the compiler falls back on when it does not carry its own LLVM.
set(ANYCL_LLVM_DEFINITIONS "ANYCL_CLANG=\"${ANYCL_CLANG}\"" "ANYCL_LLD=\"${ANYCL_LLD}\""
                           "ANYCL_CLANG_HEADERS=\"${ANYCL_CLANG_HEADERS}\"")

# Sets `result` to what links LLVM in that way: `static`, with its C++ library too, `archives`, without, or `shared`.
function(anycl_llvm_libraries result linkage)
    set(components bitreader bitwriter linker passes x86 aarch64 amdgpu nvptx spirv)
    if(linkage STREQUAL shared)
        anycl_ask(libraries ${ANYCL_LLVM_CONFIG} --link-shared --libfiles ${components})
    else()
        anycl_ask(libraries ${ANYCL_LLVM_CONFIG} --link-static --libfiles --system-libs ${components})
    endif()
    separate_arguments(libraries UNIX_COMMAND "${libraries}")
    if(libraries AND linkage STREQUAL static)
        list(APPEND libraries -l:libstdc++.a)
    elseif(libraries AND linkage STREQUAL archives)
        list(APPEND libraries -lstdc++)
    endif()
    set(${result} ${libraries} PARENT_SCOPE)
endfunction()

# Every source build and every `anycl run` starts the command afresh, and relocating the shared LLVM takes longer than
# all else that a start does. So LLVM is linked statically where that works, at a fixed address, and by lld, which needs
# only a second.
function(anycl_add_llvm_library)
    set(folder ${PROJECT_BINARY_DIR}/llvm)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${ANYCL_LLD} ${folder}/ld.lld SYMBOLIC)
    set(options -B${folder} -fuse-ld=lld -no-pie -Wl,--as-needed,--gc-sections)

    set(linkages static shared archives)
    if(NOT ANYCL_LLVM_LINKAGE)
        set(calls LLVMInitializeX86Target LLVMInitializeAMDGPUTarget LLVMLinkModules2 LLVMRunPasses)
        list(TRANSFORM calls REPLACE ".+" "void \\0(void); \\0()")
        file(WRITE ${folder}/trial.c "int main(void) { ${calls}; }\n")
        foreach(linkage IN LISTS linkages)
            anycl_llvm_libraries(libraries ${linkage})
            try_compile(anycl_links_llvm ${folder} ${folder}/trial.c LINK_OPTIONS ${options} LINK_LIBRARIES ${libraries} m
                        OUTPUT_VARIABLE messages)
            file(WRITE ${folder}/${linkage}.log "${messages}")
            if(anycl_links_llvm)
                set(ANYCL_LLVM_LINKAGE ${linkage} CACHE STRING "How LLVM is linked: static, shared or archives" FORCE)
                break()
            endif()
        endforeach()
    endif()
    if(NOT ANYCL_LLVM_LINKAGE)
        message(FATAL_ERROR "The LLVM of ${ANYCL_LLVM_CONFIG} links neither statically nor as a shared library. "
                            "The logs in ${folder} say why.")
    elseif(NOT ANYCL_LLVM_LINKAGE IN_LIST linkages)
        message(FATAL_ERROR "ANYCL_LLVM_LINKAGE is ${ANYCL_LLVM_LINKAGE}, and must be static, shared or archives.")
    endif()
    anycl_llvm_libraries(libraries ${ANYCL_LLVM_LINKAGE})
    if(NOT libraries)
        message(FATAL_ERROR "${ANYCL_LLVM_CONFIG} lists no libraries for ANYCL_LLVM_LINKAGE=${ANYCL_LLVM_LINKAGE}.")
    endif()
    message(STATUS "LLVM: ${ANYCL_LLVM_CONFIG}, ${ANYCL_LLVM_LINKAGE}")

    # Their neighbours must stay out of sight: conda-forge has an iconv.h there that would hide the C library's.
    file(MAKE_DIRECTORY ${folder}/include)
    foreach(headers ${ANYCL_LLVM_INCLUDE_DIR}/llvm ${ANYCL_LLVM_INCLUDE_DIR}/llvm-c ${ANYCL_SPIRV_HEADERS}/spirv)
        cmake_path(GET headers FILENAME name)
        file(CREATE_LINK ${headers} ${folder}/include/${name} SYMBOLIC)
    endforeach()

    add_library(anycl_llvm INTERFACE)
    target_include_directories(anycl_llvm SYSTEM INTERFACE ${folder}/include)
    target_link_libraries(anycl_llvm INTERFACE ${libraries})
    target_link_options(anycl_llvm INTERFACE ${options})
endfunction()
