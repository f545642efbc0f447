# Installs the anycl command, and as the component `llvm` the copy of LLVM that makes it independent of the machine.
set_target_properties(anycl_command PROPERTIES EXPORT_NAME anycl
                                               INSTALL_RPATH "$ORIGIN/../lib/anycl/llvm/lib;${ANYCL_LLVM_LIBRARY_DIR}")
set_target_properties(anycl_devices PROPERTIES INSTALL_RPATH $ORIGIN/llvm/lib)
# Otherwise CMake pads the built programs' run paths with empty entries, which mean the working folder.
set_target_properties(anycl_command anycl_devices PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS anycl_command EXPORT command DESTINATION bin)
install(TARGETS anycl_devices DESTINATION lib/anycl)
get_property(watchers TARGET anycl_watchers PROPERTY MANUALLY_ADDED_DEPENDENCIES)
foreach(watcher IN LISTS watchers)
    install(TARGETS ${watcher} DESTINATION lib/anycl)
endforeach()
install(EXPORT command NAMESPACE AnyCL:: FILE AnyCLCommand.cmake DESTINATION ${package_folder})

install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/anycl OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/anycl OPTIONAL)

install(CODE "set(llvm_root [[${ANYCL_LLVM_PREFIX}]])
              set(command [[$<TARGET_FILE:anycl_command>]])
              include([[${CMAKE_CURRENT_SOURCE_DIR}/carry-llvm.cmake]])"
        COMPONENT llvm EXCLUDE_FROM_ALL)
