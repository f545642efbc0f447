add_executable(compare_builds vector/compare.c)
target_compile_definitions(compare_builds PRIVATE _GNU_SOURCE)
target_link_libraries(compare_builds PRIVATE AnyCL::static anycl_test_support)

anycl_add_script_test(vector_idioms_int vector/idioms.sh $<TARGET_FILE:compare_builds> int x86-64-v3 x86-64-v4)
anycl_add_script_test(vector_idioms_uint vector/idioms.sh $<TARGET_FILE:compare_builds> uint x86-64-v3)
anycl_add_script_test(vector_idioms_long vector/idioms.sh $<TARGET_FILE:compare_builds> long aarch64)
anycl_add_script_test(vector_report strategy/report.sh)
anycl_add_script_test(vector_size strategy/size.sh)

file(GLOB_RECURSE expectations CONFIGURE_DEPENDS *passes.cl)
anycl_add_script_test(compiler_passes check-passes ${expectations})
anycl_add_script_test(compiler_switches switches.sh $<TARGET_FILE:run_cases>)
