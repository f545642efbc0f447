# CPack's settings for the .deb, which depends on Debian's LLVM and headers, and registers the ICD.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME anycl)
set(CPACK_PACKAGE_VENDOR "The AnyCL project")
set(CPACK_PACKAGE_CONTACT "The AnyCL project")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
foreach(component anycl command debian)
    list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} AnyCL ${component} /)
endforeach()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, lld-22, opencl-c-headers, opencl-clhpp-headers")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-spirv-15")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(CONCAT CPACK_DEBIAN_PACKAGE_DESCRIPTION
       "AnyCL compiles OpenCL kernels into one bundle that holds no source. Its\n"
       "static runtime runs the bundle on a vendor's driver, or on its own CPU device.")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/conffiles)
install(FILES debian/anycl.icd DESTINATION /etc/OpenCL/vendors COMPONENT debian EXCLUDE_FROM_ALL)
install(FILES ${PROJECT_SOURCE_DIR}/NOTICES DESTINATION share/doc/anycl RENAME copyright
        COMPONENT debian EXCLUDE_FROM_ALL)
include(CPack)
