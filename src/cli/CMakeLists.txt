# The anycl command.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/devices/[^/]*$")
add_executable(anycl_command ${sources})
set_target_properties(anycl_command PROPERTIES OUTPUT_NAME anycl)
add_executable(AnyCL::anycl ALIAS anycl_command)
set_property(SOURCE main.c APPEND PROPERTY COMPILE_DEFINITIONS ANYCL_COMMAND_VERSION="${PROJECT_VERSION}")

target_include_directories(anycl_command SYSTEM PRIVATE ${ANYCL_CJSON_FOLDER})
target_link_libraries(anycl_command PRIVATE anycl_compiler anycl_static anycl_vec_generator ${ANYCL_CJSON_LIBRARY})
add_dependencies(anycl_command anycl_loader anycl_watchers)

# `anycl devices` hands over to this, which has the runtime and no LLVM.
add_executable(anycl_devices devices/main.c command.c)
set_target_properties(anycl_devices PROPERTIES OUTPUT_NAME anycl-devices
                                               RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/anycl)
target_include_directories(anycl_devices SYSTEM PRIVATE ${ANYCL_CJSON_FOLDER})
target_link_libraries(anycl_devices PRIVATE anycl_static ${ANYCL_CJSON_LIBRARY})
