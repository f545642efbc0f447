# The sanitizers do not see into kernels.
if(NOT ANYCL_BUILD_COMPILER AND NOT CMAKE_CROSSCOMPILING)
    return()
endif()
include(CheckCSourceRuns)

file(GLOB sources CONFIGURE_DEPENDS runner/*.c)
add_executable(run_cases ${sources})
set_target_properties(run_cases PROPERTIES OUTPUT_NAME run-cases)
target_link_libraries(run_cases PRIVATE AnyCL::static m)

# Those in subfolders also run on other devices.
file(GLOB cases CONFIGURE_DEPENDS *.cl */*.cl)
anycl_find_command(anycl)

# Adds a test that builds every case into the folder `bundles`, with the options that follow.
function(build_cases bundles)
    list(JOIN ARGN " " options)
    add_test(NAME cases_build_${bundles}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build-bundles ${anycl} ${bundles} ${options} ${cases})
    set_tests_properties(cases_build_${bundles} PROPERTIES FIXTURES_SETUP cases_${bundles} ENVIRONMENT ANYCL_VERIFY=1)
endfunction()

# Adds a test that runs those bundles, with the variables that follow.
function(run_cases name bundles)
    add_test(NAME cases_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/each-alternative ${CMAKE_CROSSCOMPILING_EMULATOR}
                                        $<TARGET_FILE:run_cases> --bundles ${bundles} ${cases})
    anycl_set_test_environment(cases_${name} ANYCL_COMPILER=none ${ARGN})
    set_tests_properties(cases_${name} PROPERTIES FIXTURES_REQUIRED cases_${bundles})
endfunction()

if(CMAKE_CROSSCOMPILING)
    # Every system runs the very files that the main build made, where there is one.
    if(ANYCL_MAIN_BUILD)
        run_cases(portable ${ANYCL_MAIN_BUILD}/tests/cases/levels)
    else()
        build_cases(levels -t x86-64,aarch64)
        run_cases(portable levels)
    endif()
    return()
endif()

build_cases(levels -t x86-64,aarch64)
if(ANYCL_TEST_TARGETS STREQUAL x86-64)
    run_cases(x86-64-v1 levels ANYCL_ISA=x86-64-v1)
    set(levels 2 3 4)
    set(features sse4.2 avx2 avx512vl)
    foreach(level feature IN ZIP_LISTS levels features)
        run_cases(x86-64-v${level} levels ANYCL_ISA=x86-64-v${level})
        set(CMAKE_REQUIRED_QUIET ON)
        check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"${feature}\"); }" ANYCL_HOST_V${level})
        if(NOT ANYCL_HOST_V${level})
            set_tests_properties(cases_x86-64-v${level} PROPERTIES DISABLED ON)
        endif()
    endforeach()
else()
    run_cases(aarch64 levels)
endif()

# The AArch64 plan runs as itself, in that variant.
foreach(plan scalar x86-64-v4)
    build_cases(plan_${plan} -t host --plan ${plan})
    run_cases(plan_${plan} plan_${plan})
endforeach()

anycl_add_script_test(cases_runner runner/test.sh $<TARGET_FILE:run_cases>)
anycl_add_script_test(cases_printed printed.sh $<TARGET_FILE:run_cases>)
anycl_add_script_test(cases_short_rows short-rows.sh $<TARGET_FILE:run_cases>)
