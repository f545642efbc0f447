anycl_add_subdirectories()
