# The anycl command under the address and undefined-behaviour sanitizers, for `./dev variant compiler`. It is part of
# the main build so that it shares the built-ins, which take long to compile. Its objects take the place of the
# archives' own.
set(sources ${PROJECT_SOURCE_DIR}/src/compiler/library/link.c)
set(originals anycl_command anycl_compiler anycl_bundle)
add_executable(anycl_sanitized EXCLUDE_FROM_ALL ${sources})
foreach(original IN LISTS originals)
    target_sources(anycl_sanitized PRIVATE $<TARGET_PROPERTY:${original},SOURCES>)
    target_include_directories(anycl_sanitized SYSTEM PRIVATE $<TARGET_PROPERTY:${original},INCLUDE_DIRECTORIES>)
endforeach()
set_target_properties(anycl_sanitized PROPERTIES OUTPUT_NAME anycl-sanitized)
target_compile_definitions(anycl_sanitized PRIVATE ANYCL_SANITIZED ${ANYCL_LLVM_DEFINITIONS}
                                                   ANYCL_COMMAND_VERSION="${PROJECT_VERSION}")
set_property(SOURCE ${sources} PROPERTY COMPILE_DEFINITIONS _POSIX_C_SOURCE=200809L)
target_link_libraries(anycl_sanitized PRIVATE anycl_builtins anycl_static anycl_vec_generator ${ANYCL_CJSON_LIBRARY} m)

set(sanitizers -fsanitize=address,undefined)
target_compile_options(anycl_sanitized PRIVATE ${sanitizers} -fno-sanitize-recover=all -g1 -O0)
# GCC's two shared libraries do not agree on where reports go.
target_link_options(anycl_sanitized PRIVATE ${sanitizers} $<$<C_COMPILER_ID:GNU>:-static-libasan -static-libubsan>)
add_dependencies(anycl_sanitized generate_case)

# The GPU back ends have most of their code in common, so they share the cases out.
set(targets x86-64-v3 ptx spirv opencl-c gfx1030)
set(steps 1 4 4 4 4)
set(firsts 1 1 2 3 4)
foreach(target step first IN ZIP_LISTS targets steps firsts)
    add_test(NAME sanitized_${target} CONFIGURATIONS Sanitized
             COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/build.sh $<TARGET_FILE:anycl_sanitized> ${target} ${step} ${first})
    anycl_set_test_environment(sanitized_${target} ANYCL_SOURCE_DIR=${PROJECT_SOURCE_DIR}
                               ANYCL_BUILD_DIR=${PROJECT_BINARY_DIR} ANYCL_VERIFY=)
    set_tests_properties(sanitized_${target} PROPERTIES LABELS sanitized)
endforeach()
