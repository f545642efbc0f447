# CPack's settings: a tarball, and where there is the command a .deb too. per-generator.cmake says what differs.
string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_SYSTEM_NAME)
set(CPACK_PACKAGE_NAME anycl)
set(CPACK_PACKAGE_VENDOR "The AnyCL project")
set(CPACK_PACKAGE_CONTACT "The AnyCL project")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/per-generator.cmake)
set(CPACK_ANYCL_BUILD_DIR ${PROJECT_BINARY_DIR})
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR TGZ)

if(ANYCL_BUILD_COMPILER)
    list(APPEND CPACK_GENERATOR DEB)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION devel)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, lld-22, opencl-c-headers, opencl-clhpp-headers")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-spirv-15")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
        "AnyCL compiles OpenCL kernels into one bundle that holds no source. Its\n"
        "static runtime runs the bundle on a vendor's driver, or on its own CPU device.")
    string(REPLACE ";" "" CPACK_DEBIAN_PACKAGE_DESCRIPTION "${CPACK_DEBIAN_PACKAGE_DESCRIPTION}")
    set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/conffiles)
    install(FILES debian/anycl.icd DESTINATION /etc/OpenCL/vendors COMPONENT debian EXCLUDE_FROM_ALL)
    install(FILES ${PROJECT_SOURCE_DIR}/NOTICES DESTINATION share/doc/anycl RENAME copyright
            COMPONENT debian EXCLUDE_FROM_ALL)
endif()
include(CPack)
