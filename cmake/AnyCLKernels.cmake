# anycl_add_kernels(TARGET [FILE...] [PRIVATE] [TARGETS TARGET...] [PARAMETERS NAME:TYPE...] [OPTIONS OPTION...]
#                   [NAME NAME])
#
# Compiles kernel files into a bundle that is linked into TARGET and registers itself. The bundle is built again when
# a kernel, a header that it includes, or the compiler changes.
#
#   PRIVATE      builds with --private, so that the program gives no source to a driver, a compiler or a cache.
#   TARGETS      what `anycl build -t` takes. Default: ANYCL_KERNEL_TARGETS if that is set, else every target.
#   PARAMETERS   macros whose values the program gives when it runs, as for --param.
#   OPTIONS      passed to `anycl build`, such as -DTILE=16. Relative paths start at the current source folder.
#   NAME         the bundle's bytes are anycl_bundle_NAME and anycl_bundle_NAME_size. Default: the first file's stem,
#                after TARGET_ in a static or object library, and before a number if TARGET has that name already.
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
        cmake_path(ABSOLUTE_PATH file NORMALIZE OUTPUT_VARIABLE input)
        cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE made)
        get_source_file_property(is_made "${made}" GENERATED)
        if(is_made AND NOT EXISTS "${input}")
            set(input "${made}")
        endif()
        list(APPEND inputs "${input}")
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
    if(NOT type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
        return()
    elseif(MSVC OR CMAKE_C_SIMULATE_ID STREQUAL MSVC OR CMAKE_CXX_SIMULATE_ID STREQUAL MSVC)
        target_link_options(${target} INTERFACE LINKER:/INCLUDE:${symbol})
    elseif(APPLE)
        target_link_options(${target} INTERFACE LINKER:-u,_${symbol})
    else()
        target_link_options(${target} INTERFACE LINKER:-u,${symbol})
    endif()
endfunction()

# Bundles that end up in one program need different names, or the linker would take only one of them.
function(anycl_name_bundle result target name first_file)
    get_property(type TARGET ${target} PROPERTY TYPE)
    get_property(taken TARGET ${target} PROPERTY ANYCL_BUNDLE_NAMES)
    set(stem "${name}")
    if(NOT name)
        cmake_path(GET first_file STEM LAST_ONLY stem)
        if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
            string(PREPEND stem ${target}_)
        endif()
    endif()
    string(MAKE_C_IDENTIFIER "${stem}" stem)
    if(stem IN_LIST taken AND name)
        message(FATAL_ERROR "${target} already has a bundle with the NAME ${name}.")
    elseif(stem IN_LIST taken)
        list(LENGTH taken count)
        string(APPEND stem _${count})
    endif()
    set_property(TARGET ${target} APPEND PROPERTY ANYCL_BUNDLE_NAMES ${stem})
    set(${result} ${stem} PARENT_SCOPE)
endfunction()

# Each of these would build without a word, and leave the program without its kernels.
function(anycl_check_kernel_arguments target files options)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type STREQUAL INTERFACE_LIBRARY)
        message(FATAL_ERROR "${target} is an interface library, which cannot hold kernels. Make it a static one.")
    elseif(options AND NOT files)
        message(FATAL_ERROR "There are OPTIONS for ${target}, but no kernel files. Put the files before OPTIONS.")
    elseif(options MATCHES "(^|;)--symbol")
        message(FATAL_ERROR "Name the bundle of ${target} with NAME, not with --symbol.")
    endif()
endfunction()

function(anycl_add_kernels target)
    cmake_parse_arguments(PARSE_ARGV 1 arg PRIVATE NAME "TARGETS;PARAMETERS;OPTIONS")
    list(TRANSFORM arg_PARAMETERS PREPEND --param=)
    list(APPEND arg_OPTIONS ${arg_PARAMETERS})
    set(files ${arg_UNPARSED_ARGUMENTS})
    anycl_check_kernel_arguments(${target} "${files}" "${arg_OPTIONS}")
    if(NOT arg_TARGETS)
        set(arg_TARGETS ${ANYCL_KERNEL_TARGETS})
    endif()
    anycl_find_command(command)
    anycl_ship_expressions(${target} "${arg_TARGETS}" "${command}" "${files}")
    if(arg_PRIVATE)
        list(APPEND arg_OPTIONS --private)
        set_property(TARGET ${target} APPEND PROPERTY ANYCL_EXPRESSION_OPTIONS --private)
    endif()
    if(NOT files)
        return()
    endif()

    list(GET files 0 first)
    anycl_name_bundle(name ${target} "${arg_NAME}" "${first}")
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
