# How tests are declared. Each runs with no vendor driver, a cache folder of its own, and the compiler verifying its passes.
#
# The main build has the compiler. The others have the libraries alone, and borrow its anycl command: those with
# ANYCL_SANITIZE, and those for other systems. A folder of tests that link the compiler must check ANYCL_BUILD_COMPILER.
#
# anycl_add_test(NAME SOURCE... [LIBRARIES LIBRARY...] [KERNELS FILE...] [OPTIONS OPTION...] [ARGUMENTS ARGUMENT...]
#                [ENVIRONMENT NAME=VALUE...] [FAULTS] [UNIX | NATIVE | ONCE])
#   A cmocka program, the target test_NAME, which includes "support/test.h". KERNELS are embedded, built with OPTIONS
#   for the CPU under test. FAULTS provides support/faults.h. It is part of every build, except that
#     UNIX    leaves out Windows, where there is no fork and no compiler to run;
#     NATIVE  leaves out all other systems, and so keeps the main build and the sanitizers;
#     ONCE    keeps the main build alone.
#
# anycl_add_script_test(NAME SCRIPT [ARGUMENT...] [SLOW])
#   A shell script, for the main build. It has ANYCL (the command, also first on PATH), ANYCL_SOURCE_DIR,
#   ANYCL_BUILD_DIR, CC, CLANG and CLANG_HEADERS, and exits with 77 to be skipped. One that is SLOW is left to `./dev release`.
#
# anycl_add_fuzzer(NAME SOURCE... [LIBRARIES LIBRARY...])
#   The target and test fuzz_NAME, for native builds: see support/fuzz.h.
#
# anycl_set_test_environment(NAME [NAME=VALUE...])
#   Gives the same surroundings to a test made with add_test().

set(ANYCL_TEST_SUPPORT ${PROJECT_SOURCE_DIR}/tests/support)
set(ANYCL_WRAP_ALLOCATION LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

# zig takes -O0 to ask for a sanitizer.
if(ANYCL_ZIG)
    add_compile_options(-fno-sanitize=undefined)
endif()

# Debian has cmocka for the build machine alone.
if(CMAKE_CROSSCOMPILING)
    add_library(anycl_test_support STATIC ${ANYCL_TEST_SUPPORT}/cross/cmocka.c)
    target_include_directories(anycl_test_support SYSTEM PUBLIC ${ANYCL_TEST_SUPPORT}/cross)
else()
    add_library(anycl_test_support INTERFACE)
    target_link_libraries(anycl_test_support INTERFACE ${ANYCL_CMOCKA_LIBRARY})
endif()
target_include_directories(anycl_test_support INTERFACE ${PROJECT_SOURCE_DIR}/tests)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(ANYCL_TEST_TARGETS aarch64)
else()
    set(ANYCL_TEST_TARGETS x86-64)
endif()

function(anycl_set_test_environment name)
    set(environment ANYCL_VERIFY=1 ANYCL_VENDORS=none ANYCL_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/${name}
                    XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache/${name})
    if(WIN32)
        # Wine encodes the names of files as the locale says.
        list(APPEND environment WINEPREFIX=${PROJECT_BINARY_DIR}/wine WINEDEBUG=-all LC_ALL=C.UTF-8)
    elseif(NOT ANYCL_BUILD_COMPILER)
        anycl_find_command(command)
        list(APPEND environment ANYCL_COMPILER=${command})
    endif()
    if(ANYCL_SANITIZE)
        list(APPEND environment ASAN_OPTIONS=allocator_may_return_null=1
                                TSAN_OPTIONS=allocator_may_return_null=1:die_after_fork=0:atexit_sleep_ms=0)
    endif()
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment};${ARGN}" SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

function(anycl_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "FAULTS;UNIX;NATIVE;ONCE" ""
                          "LIBRARIES;KERNELS;OPTIONS;ARGUMENTS;ENVIRONMENT")
    if((arg_UNIX AND WIN32) OR (arg_NATIVE AND CMAKE_CROSSCOMPILING) OR (arg_ONCE AND NOT ANYCL_BUILD_COMPILER))
        return()
    endif()
    set(target test_${name})
    add_executable(${target} ${arg_UNPARSED_ARGUMENTS})
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
    # Optimising the tests' own code would cost more time than it saves.
    target_compile_options(${target} PRIVATE -O0)
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} anycl_test_support)
    if(arg_FAULTS)
        target_sources(${target} PRIVATE ${ANYCL_TEST_SUPPORT}/faults.c)
        target_link_options(${target} PRIVATE ${ANYCL_WRAP_ALLOCATION})
    endif()
    if(arg_KERNELS)
        anycl_add_kernels(${target} ${arg_KERNELS} TARGETS ${ANYCL_TEST_TARGETS} OPTIONS ${arg_OPTIONS})
    endif()
    add_test(NAME ${name} COMMAND ${target} ${arg_ARGUMENTS})
    anycl_set_test_environment(${name} ${arg_ENVIRONMENT})
    # `./dev export-tests` leaves out those that may run the compiler, and Apple's linker cannot wrap a function.
    if(arg_UNIX OR (arg_FAULTS AND APPLE))
        set_tests_properties(${name} PROPERTIES LABELS unexported)
    endif()
endfunction()

function(anycl_add_script_test name script)
    if(NOT ANYCL_BUILD_COMPILER)
        return()
    endif()
    cmake_path(ABSOLUTE_PATH script)
    cmake_parse_arguments(PARSE_ARGV 2 arg SLOW "" "")
    set(condition)
    if(arg_SLOW)
        set(condition CONFIGURATIONS Slow)
    endif()
    add_test(NAME ${name} ${condition} COMMAND bash ${script} ${arg_UNPARSED_ARGUMENTS})
    anycl_set_test_environment(${name} ANYCL=${PROJECT_BINARY_DIR}/bin/anycl "PATH=${PROJECT_BINARY_DIR}/bin:$ENV{PATH}"
                               ANYCL_SOURCE_DIR=${PROJECT_SOURCE_DIR} ANYCL_BUILD_DIR=${PROJECT_BINARY_DIR}
                               CC=${CMAKE_C_COMPILER} CLANG=${ANYCL_CLANG} CLANG_HEADERS=${ANYCL_CLANG_HEADERS})
    if(arg_SLOW)
        set_tests_properties(${name} PROPERTIES LABELS slow TIMEOUT 3600)
    endif()
endfunction()

function(anycl_add_fuzzer name)
    if(CMAKE_CROSSCOMPILING)
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES")
    set(target fuzz_${name})
    add_executable(${target} ${arg_UNPARSED_ARGUMENTS} ${ANYCL_TEST_SUPPORT}/fuzz.c)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} anycl_test_support)
    if(ANYCL_SANITIZE MATCHES fuzzer)
        target_compile_definitions(${target} PRIVATE WITH_LIBFUZZER)
        target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    endif()
    add_test(NAME ${target} COMMAND ${target})
    anycl_set_test_environment(${target})
endfunction()
