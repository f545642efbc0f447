# What is installed, by component. An ordinary installation has the first three, in which no file holds a path into the
# tree, so it can be moved. release.sh makes the packages from them.
#   anycl    the runtime
#   khronos  Khronos's headers
#   command  the anycl command and the manual
#   debian   the listing of the ICD, and the copyright file

# The target anycl_installed builds what is installed, and no tests.
add_custom_target(anycl_installed)
if(ANYCL_FOR_MSVC)
    add_dependencies(anycl_installed anycl_static)
    install(FILES $<TARGET_FILE:anycl_static> DESTINATION lib RENAME anycl-static.lib)
    return()
endif()

include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME anycl)
set(package_folder lib/cmake/AnyCL)

set_target_properties(anycl_static PROPERTIES EXPORT_NAME static)
set_target_properties(anycl_shared PROPERTIES EXPORT_NAME shared)
install(TARGETS anycl_static anycl_shared anycl_vec EXPORT libraries INCLUDES DESTINATION include
        ARCHIVE DESTINATION lib LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
install(EXPORT libraries NAMESPACE AnyCL:: FILE AnyCLLibraries.cmake DESTINATION ${package_folder})
install(TARGETS anycl_icd LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
install(TARGETS anycl_loader DESTINATION lib/anycl)
if(WIN32)
    include(ImportLibrary.cmake)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
    install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/anycl/anycl.icd ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/anycl/libanycl-run.so
            DESTINATION lib/anycl)
endif()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/anycl DESTINATION include)
install(DIRECTORY ${ANYCL_KHRONOS_DIR}/CL DESTINATION include COMPONENT khronos)
install(FILES ${PROJECT_SOURCE_DIR}/NOTICES DESTINATION share/anycl)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/cmake/toolchains DESTINATION share/anycl)

write_basic_package_version_file(AnyCLConfigVersion.cmake COMPATIBILITY SameMajorVersion)
include(AnyCLSystem.cmake)
anycl_identify_system(own_system)
configure_file(AnyCLConfig.cmake.in AnyCLConfig.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/AnyCLConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/AnyCLConfigVersion.cmake
              AnyCLSystem.cmake
              ${PROJECT_SOURCE_DIR}/cmake/AnyCLKernels.cmake ${PROJECT_SOURCE_DIR}/cmake/AnyCLExpressions.cmake
        DESTINATION ${package_folder})

function(install_pkg_config_file name description requires libraries)
    configure_file(module.pc.in ${name}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

# -lanycl would take the shared library, which lies beside the static one.
if(APPLE)
    set(static_flags "\${libdir}/libanycl.a")
else()
    list(TRANSFORM ANYCL_SYSTEM_LIBRARIES PREPEND -l OUTPUT_VARIABLE static_flags)
    list(PREPEND static_flags -l:libanycl.a)
    list(JOIN static_flags " " static_flags)
endif()
install_pkg_config_file(anycl "The OpenCL runtime, linked into the program" "" "${static_flags}")
install_pkg_config_file(anycl-vec "Vector expressions" "anycl = ${PROJECT_VERSION}" -lanycl-vec)
install_pkg_config_file(anycl-shared "The OpenCL runtime, as a shared library" "" -lanycl)

if(ANYCL_BUILD_COMPILER)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME command)
    include(Command.cmake)
    include(Debian.cmake)
endif()

get_directory_property(folders DIRECTORY ${PROJECT_SOURCE_DIR} SUBDIRECTORIES)
while(folders)
    list(POP_FRONT folders folder)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
    list(APPEND folders ${subfolders})
    list(REMOVE_ITEM targets anycl_installed)
    foreach(target IN LISTS targets)
        add_dependencies(anycl_installed ${target})
    endforeach()
endwhile()
