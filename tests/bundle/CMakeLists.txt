set(libraries anycl_bundle_static anycl_os_static)
anycl_add_test(bundle_format format.c sample.c LIBRARIES ${libraries} FAULTS)
anycl_add_test(bundle_options options.c LIBRARIES ${libraries} FAULTS)
anycl_add_test(bundle_source source.c LIBRARIES ${libraries} FAULTS)
anycl_add_test(bundle_device_macros device_macros.c LIBRARIES ${libraries})

anycl_add_fuzzer(bundle fuzz_bundle.c sample.c LIBRARIES anycl_bundle_static)
anycl_add_fuzzer(options fuzz_options.c LIBRARIES anycl_bundle_static)
anycl_add_fuzzer(source fuzz_source.c ${PROJECT_SOURCE_DIR}/src/compiler/front/lines.c LIBRARIES anycl_bundle_static)
