# anycl_add_kernels(TARGET [FILE...] [TARGETS TARGET...] [OPTIONS OPTION...] [NAME NAME])
#
# Compiles kernel files into a bundle that is linked into TARGET and registers itself. The bundle is built again when
# a kernel, a header that it includes, or the compiler changes.
#
#   TARGETS      what `anycl build -t` takes. Default: ANYCL_KERNEL_TARGETS if that is set, else every target.
#   OPTIONS      passed to `anycl build`, such as -DTILE=16. Relative paths start at the current source folder.
#   NAME         the bundle's bytes are anycl_bundle_NAME and anycl_bundle_NAME_size. Default: the first file's stem.
#
# If TARGET links AnyCL::vec, or there is no FILE, its vector expressions are compiled and sealed too.
#
# The compiler is ANYCL_COMMAND if that is set, else the one that came with this file, else `anycl` on PATH.

include_guard(GLOBAL)
cmake_policy(VERSION 3.20)
include(${CMAKE_CURRENT_LIST_DIR}/AnyCLExpressions.cmake)

function(anycl_find_command result)
    if(NOT ANYCL_COMMAND AND TARGET AnyCL::anycl)
        set(${result} $<TARGET_FILE:AnyCL::anycl> PARENT_SCOPE)
        return()
    endif()
    find_program(ANYCL_COMMAND anycl NO_CMAKE_FIND_ROOT_PATH DOC "The anycl command that compiles kernels")
    if(NOT ANYCL_COMMAND)
        message(FATAL_ERROR "Kernels need a native anycl command. Put one on PATH, or set ANYCL_COMMAND.")
    endif()
    set(${result} "${ANYCL_COMMAND}" PARENT_SCOPE)
endfunction()

# Adds the rule that writes `output`, which is a .clb or a .c file.
function(anycl_add_bundle_rule output files targets options)
    anycl_find_command(command)
    set(inputs)
    foreach(file IN LISTS files)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        list(APPEND inputs "${file}")
    endforeach()
    if(targets)
        list(JOIN targets "," targets)
        list(PREPEND options -t ${targets})
    endif()
    cmake_path(GET output PARENT_PATH folder)
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(OUTPUT "${output}"
                       COMMAND "${command}" build ${inputs} -o "${output}" --depfile "${output}.d" ${options}
                       DEPENDS ${inputs} "${command}"
                       DEPFILE "${output}.d"
                       WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
                       COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# A linker takes from a static library only what is referred to, so whatever links it asks for the bundle by name.
function(anycl_keep_bundle target symbol)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(NOT type STREQUAL STATIC_LIBRARY)
        return()
    elseif(MSVC OR CMAKE_C_SIMULATE_ID STREQUAL MSVC OR CMAKE_CXX_SIMULATE_ID STREQUAL MSVC)
        target_link_options(${target} INTERFACE LINKER:/INCLUDE:${symbol})
    elseif(APPLE)
        target_link_options(${target} INTERFACE LINKER:-u,_${symbol})
    else()
        target_link_options(${target} INTERFACE LINKER:-u,${symbol})
    endif()
endfunction()

function(anycl_add_kernels target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" NAME "TARGETS;OPTIONS")
    set(files ${arg_UNPARSED_ARGUMENTS})
    if(NOT arg_TARGETS)
        set(arg_TARGETS ${ANYCL_KERNEL_TARGETS})
    endif()
    anycl_find_command(command)
    anycl_ship_expressions(${target} "${arg_TARGETS}" "${command}" "${files}")
    if(NOT files)
        return()
    endif()

    if(NOT arg_NAME)
        list(GET files 0 first)
        cmake_path(GET first STEM LAST_ONLY arg_NAME)
    endif()
    string(MAKE_C_IDENTIFIER "${arg_NAME}" name)
    # A project that enables C++ alone would skip a .c file without a word.
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels/${name}.c")
    if(NOT CMAKE_C_COMPILER_LOADED)
        set_source_files_properties("${output}" TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CXX)
    endif()
    anycl_add_bundle_rule("${output}" "${files}" "${arg_TARGETS}" "${arg_OPTIONS}")
    target_sources(${target} PRIVATE "${output}")
    anycl_keep_bundle(${target} anycl_bundle_${name})

    # A rule is seen only by the targets of its own folder.
    get_property(home TARGET ${target} PROPERTY BINARY_DIR)
    if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
        set_source_files_properties("${output}" TARGET_DIRECTORY ${target} PROPERTIES GENERATED TRUE)
        add_custom_target(${target}_kernels_${name} DEPENDS "${output}")
        add_dependencies(${target} ${target}_kernels_${name})
    endif()
endfunction()
