# Installs the anycl command and the manual.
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

install(CODE "set(source [[${PROJECT_SOURCE_DIR}]])
              include([[${CMAKE_CURRENT_SOURCE_DIR}/install-manual.cmake]])")

set(help ${CMAKE_CURRENT_BINARY_DIR}/help)
install(CODE "execute_process(COMMAND sh [[${CMAKE_CURRENT_SOURCE_DIR}/help/generate.sh]] [[$<TARGET_FILE:anycl_command>]]
                                      [[${help}]] COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${help}/anycl.1 DESTINATION share/man/man1)
install(FILES ${help}/anycl DESTINATION share/bash-completion/completions)
install(FILES ${help}/_anycl DESTINATION share/zsh/site-functions)
