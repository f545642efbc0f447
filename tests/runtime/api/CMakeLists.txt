anycl_add_test(api_routing routing.c LIBRARIES AnyCL::static)
anycl_add_test(api_suggestion suggestion.c LIBRARIES AnyCL::static KERNELS shapes.cl)
anycl_add_script_test(api_exports exports.sh)
