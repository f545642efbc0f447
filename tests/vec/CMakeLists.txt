# These compile their expressions as they run.
anycl_add_test(vec_properties properties.c fixture.c LIBRARIES AnyCL::vec m ENVIRONMENT ANYCL_THREADS=2 ONCE)
anycl_add_test(vec_language language.c fixture.c LIBRARIES AnyCL::vec m ONCE)
anycl_add_test(vec_precision precision.c fixture.c LIBRARIES AnyCL::vec m ONCE)
anycl_add_test(vec_order order.c fixture.c LIBRARIES AnyCL::vec ENVIRONMENT ANYCL_THREADS=2 ONCE)
foreach(topic complex grids combining fft)
    anycl_add_test(vec_${topic} ${topic}.c fixture.c LIBRARIES AnyCL::vec m ENVIRONMENT ANYCL_THREADS=2 ONCE)
endforeach()
anycl_add_script_test(vec_thorough thorough.sh SLOW)
anycl_add_test(vec_errors errors.c fixture.c LIBRARIES AnyCL::vec NATIVE)
anycl_add_test(vec_sharing sharing.c fixture.c LIBRARIES AnyCL::vec NATIVE)

# These are sealed, and so run on every system.
anycl_add_test(vec_random random.c fixture.c LIBRARIES AnyCL::vec m ENVIRONMENT ANYCL_COMPILER=none)
anycl_add_test(vec_faults faults.c LIBRARIES AnyCL::vec FAULTS ENVIRONMENT ANYCL_COMPILER=none)
anycl_add_test(vec_design_example design_example.c LIBRARIES AnyCL::vec ENVIRONMENT ANYCL_COMPILER=none)
# With a pattern to pass by, CTest ignores the exit status, which is how a sanitizer fails a test.
set_tests_properties(vec_design_example PROPERTIES PASS_REGULAR_EXPRESSION "(^|\n)3693\\.629767\r?\n"
                                                   FAIL_REGULAR_EXPRESSION "Sanitizer|runtime error")
anycl_add_kernels(test_vec_random TARGETS ${ANYCL_TEST_TARGETS})
anycl_add_kernels(test_vec_design_example TARGETS ${ANYCL_TEST_TARGETS})
string(REPLACE x86-64 x86-64-v1 oldest_target ${ANYCL_TEST_TARGETS})
anycl_add_kernels(test_vec_faults TARGETS ${oldest_target})

# Transforms are slow to compile, so the variants go without this one.
anycl_add_test(vec_sealed sealed.c LIBRARIES AnyCL::vec FAULTS ENVIRONMENT ANYCL_COMPILER=none ONCE)
if(TARGET test_vec_sealed)
    anycl_add_kernels(test_vec_sealed TARGETS host)
endif()

anycl_add_test(vec_stored stored/program.c LIBRARIES AnyCL::vec NATIVE
               ENVIRONMENT ANYCL_COMPILER=none ANYCL_BUNDLES=${CMAKE_CURRENT_SOURCE_DIR}/stored/release-1.clb)

anycl_add_script_test(vec_shipping shipping.sh)
anycl_add_script_test(vec_cmake_project cmake_project.sh)
anycl_add_script_test(vec_examples examples.sh)

file(GLOB object_readers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cli/expressions/*.c
                                           ${PROJECT_SOURCE_DIR}/src/cli/sealing/*.c)
list(FILTER object_readers EXCLUDE REGEX "/compile\\.c$")
anycl_add_fuzzer(objects fuzz_objects.c ${object_readers} ${PROJECT_SOURCE_DIR}/src/compiler/support/memory.c
                 LIBRARIES anycl_vec_generator anycl_bundle_static)
