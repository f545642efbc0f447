# Writes OUTPUT, a C file with each of KERNELS as a descriptor in LIST, so that `anycl seal` can remove the text.

foreach(kernel IN LISTS KERNELS)
    cmake_path(GET kernel STEM name)
    file(READ ${kernel} text)
    # The opening comment is for those who read the library, not its output.
    string(FIND "${text}" "*/\n\n" comment_end)
    math(EXPR start "${comment_end} + 4")
    string(SUBSTRING "${text}" ${start} -1 text)
    string(HEX "${name}" name_digits)
    string(HEX "${text}" text_digits)
    set(digits "${name_digits}0000${text_digits}00")
    string(LENGTH "${digits}" size)
    math(EXPR size "${size} / 2")
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    string(APPEND definitions "static const struct {\n    struct anycl__descriptor head;\n    char text[${size}];\n"
           "} ${name}_template = {ANYCL__HEAD(ANYCL__TEMPLATE, 0, ${size}, 0, 0), {${bytes}}};\n\n")
    string(APPEND list "&${name}_template.head, ")
endforeach()
file(WRITE ${OUTPUT} "#include \"vec/generator/descriptor.h\"\n\n${definitions}"
     "template_list ${LIST} = {${list}NULL};\n")
