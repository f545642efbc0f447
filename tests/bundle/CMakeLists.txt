set(libraries anycl_bundle_static anycl_os_static)
anycl_add_test(bundle_format format/format.c format/sample.c LIBRARIES ${libraries} FAULTS)
anycl_add_test(bundle_options source/options.c LIBRARIES ${libraries} FAULTS)
anycl_add_test(bundle_source source/source.c LIBRARIES ${libraries} FAULTS)
anycl_add_test(bundle_device_macros source/device_macros.c LIBRARIES ${libraries})

anycl_add_fuzzer(bundle format/fuzz_bundle.c format/sample.c LIBRARIES anycl_bundle_static)
anycl_add_fuzzer(options source/fuzz_options.c LIBRARIES anycl_bundle_static)
anycl_add_fuzzer(source source/fuzz_source.c ${PROJECT_SOURCE_DIR}/src/compiler/front/lines.c LIBRARIES anycl_bundle_static)
