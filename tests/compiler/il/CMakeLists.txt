anycl_add_script_test(il_modules modules.sh ${ANYCL_LLVM_PREFIX} $<TARGET_FILE:run_cases>)
