anycl_add_test(gpu_arguments arguments_test.c LIBRARIES AnyCL::static ONCE)
anycl_add_kernels(test_gpu_arguments arguments.cl TARGETS ${ANYCL_TEST_TARGETS} ptx spirv OPTIONS -cl-kernel-arg-info)

foreach(name ptx spirv amdgpu secrecy failures growth target_macros)
    anycl_add_script_test(gpu_${name} ${name}.sh ${ANYCL_LLVM_PREFIX})
endforeach()
anycl_add_script_test(gpu_drivers drivers.sh ${ANYCL_LLVM_PREFIX} $<TARGET_FILE:test_gpu_arguments>)
anycl_add_script_test(gpu_builtins builtins.sh ${ANYCL_LLVM_PREFIX} quick)
anycl_add_script_test(gpu_builtins_all builtins.sh ${ANYCL_LLVM_PREFIX} all SLOW)
