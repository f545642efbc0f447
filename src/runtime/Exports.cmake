# Export lists for the shared libraries. A name is written as NAME, or as VERSION:NAME to give it an ELF symbol version.

# Sets `result` to the entry points of the table, with the versions that OpenCL loaders give them, and the functions
# of anycl.h.
function(anycl_read_public_names result)
    set(table ${PROJECT_SOURCE_DIR}/src/runtime/core/entry_points.def)
    set(header ${PROJECT_SOURCE_DIR}/include/anycl/anycl.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table} ${header})

    file(STRINGS ${table} rows REGEX "^(STATUS|OBJECT|CUSTOM)\\(")
    list(TRANSFORM rows REPLACE "^[A-Z]+\\(([0-9])_([0-9]),.* (cl[A-Z][A-Za-z0-9]+),.*" "OPENCL_\\1.\\2:\\3")

    file(READ ${header} text)
    string(REGEX MATCHALL "\nANYCL_API [^(]+" functions "${text}")
    list(TRANSFORM functions REPLACE "^.*[ *](anycl_[a-z0-9_]+)$" "\\1")
    set(${result} ${rows} ${functions} PARENT_SCOPE)
endfunction()

function(anycl_version_script result)
    set(names ${ARGN})
    set(versions ${names})
    list(FILTER versions INCLUDE REGEX ":")
    list(TRANSFORM versions REPLACE ":.*" "")
    list(REMOVE_DUPLICATES versions)

    set(script "")
    foreach(version IN LISTS versions)
        set(members ${names})
        list(FILTER members INCLUDE REGEX "^${version}:")
        list(TRANSFORM members REPLACE "^.*:" "")
        string(APPEND script "${version} { global: ${members}; };\n")
    endforeach()

    list(FILTER names EXCLUDE REGEX ":")
    if(versions)
        string(APPEND script "ANYCL_1.0 ")
    endif()
    set(${result} "${script}{ global: ${names}; local: *; };\n" PARENT_SCOPE)
endfunction()

# Makes a shared library export these names and no others, and bind its own references to itself.
function(anycl_export_names target)
    set(path ${CMAKE_CURRENT_BINARY_DIR}/${target}.exports)
    list(TRANSFORM ARGN REPLACE "^.*:" "" OUTPUT_VARIABLE names)
    if(WIN32)
        set(path ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
        list(JOIN names "\n" names)
        set(text "EXPORTS\n${names}\n")
        target_sources(${target} PRIVATE ${path})
    elseif(APPLE)
        # zig takes no export list, so there the visibility of the symbols alone decides.
        target_link_options(${target} PRIVATE LINKER:-dead_strip)
        return()
    else()
        anycl_version_script(text ${ARGN})
        target_link_options(${target} PRIVATE "LINKER:--version-script=${path}" LINKER:-Bsymbolic LINKER:--gc-sections)
    endif()
    file(GENERATE OUTPUT ${path} CONTENT "${text}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${path})
endfunction()
