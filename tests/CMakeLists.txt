anycl_add_subdirectories()
anycl_add_script_test(lint_layers lint.sh)
