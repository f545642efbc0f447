/* The bytes are a list of numbers, because MSVC limits the length of a string. */
#include "cli/bundles/embedding.h"

#include "os/ascii.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_LINE "/* OpenCL kernels, compiled by `anycl build`. Do not edit. */"

enum { BYTES_PER_LINE = 28 };

/* In these, '@' stands for the symbol. */
static const char opening[] = FIRST_LINE
    "\n"
    "/* This file registers its bundle while it is loaded. A linker drops a member of a static library that nothing\n"
    " * refers to: there, call anycl_register_bundle(@, @_size) yourself. */\n"
    "#include <stddef.h>\n"
    "\n"
    "#ifdef __cplusplus\n"
    "extern \"C\" {\n"
    "#endif\n"
    "\n"
    "int anycl_register_bundle(const void *data, size_t size);\n"
    "#ifdef __ELF__\n"
    "__attribute__((weak))\n"
    "#endif\n"
    "int anycl_register_linked_bundle(const void *data, size_t size);\n"
    "int anycl_unregister_bundle(const void *data);\n"
    "extern const unsigned char @[];\n"
    "extern const size_t @_size;\n"
    "\n"
    "const unsigned char @[] = {";

static const char closing[] = "\n"
                              "};\n"
                              "const size_t @_size = sizeof @;\n"
                              "\n"
                              "/* Another shared library's bytes of that name must not stand in for these. */\n"
                              "#ifdef __ELF__\n"
                              "extern const unsigned char @_own[sizeof @]\n"
                              "    __attribute__((alias(\"@\"), visibility(\"hidden\")));\n"
                              "#else\n"
                              "#define @_own @\n"
                              "#endif\n"
                              "\n"
                              "#ifndef _MSC_VER\n"
                              "__attribute__((destructor(101)))\n"
                              "#endif\n"
                              "static void @_unregister(void)\n"
                              "{\n"
                              "    (void)anycl_unregister_bundle(@_own);\n"
                              "}\n"
                              "\n"
                              "#ifdef _MSC_VER\n"
                              "int __cdecl atexit(void (__cdecl *)(void));\n"
                              "#else\n"
                              "__attribute__((constructor(101)))\n"
                              "#endif\n"
                              "static void @_register(void)\n"
                              "{\n"
                              "#ifdef __ELF__\n"
                              "    if (!anycl_register_linked_bundle)\n"
                              "        (void)anycl_register_bundle(@_own, sizeof @);\n"
                              "    else\n"
                              "#endif\n"
                              "        (void)anycl_register_linked_bundle(@_own, sizeof @);\n"
                              "#ifdef _MSC_VER\n"
                              "    (void)atexit(@_unregister);\n"
                              "#endif\n"
                              "}\n"
                              "\n"
                              "#ifdef _MSC_VER\n"
                              "#pragma section(\".CRT$XCT\", read)\n"
                              "extern void (*const @_initializer)(void);\n"
                              "__declspec(allocate(\".CRT$XCT\")) void (*const @_initializer)(void) = @_register;\n"
                              "#ifdef _M_IX86\n"
                              "#pragma comment(linker, \"/include:_@_initializer\")\n"
                              "#else\n"
                              "#pragma comment(linker, \"/include:@_initializer\")\n"
                              "#endif\n"
                              "#endif\n"
                              "\n"
                              "#ifdef __cplusplus\n"
                              "}\n"
                              "#endif\n";

static void append_with_symbol(struct buffer *text, const char *pattern, const char *symbol)
{
    for (const char *mark; (mark = strchr(pattern, '@')); pattern = mark + 1) {
        anycl__buffer_append(text, pattern, (size_t)(mark - pattern));
        anycl__buffer_append_text(text, symbol);
    }
    anycl__buffer_append_text(text, pattern);
}

static void append_line(struct buffer *text, const unsigned char *bytes, size_t count)
{
    char line[1 + BYTES_PER_LINE * sizeof "255"] = "\n", *end = line + 1;
    for (size_t i = 0; i < count; i++) {
        if (bytes[i] >= 100)
            *end++ = (char)('0' + bytes[i] / 100);
        if (bytes[i] >= 10)
            *end++ = (char)('0' + bytes[i] / 10 % 10);
        *end++ = (char)('0' + bytes[i] % 10);
        *end++ = ',';
    }
    anycl__buffer_append(text, line, (size_t)(end - line));
}

void embed_bundle(struct bytes bundle, const char *symbol, struct buffer *text)
{
    append_with_symbol(text, opening, symbol);
    for (size_t i = 0; i < bundle.size; i += BYTES_PER_LINE)
        append_line(text, (const unsigned char *)bundle.data + i,
                    bundle.size - i < BYTES_PER_LINE ? bundle.size - i : BYTES_PER_LINE);
    append_with_symbol(text, closing, symbol);
}

bool is_embedding(const char *text)
{
    return starts_with(text, FIRST_LINE);
}

bool recover_bundle(const char *text, struct buffer *bundle)
{
    const char *at = is_embedding(text) ? strstr(text, "= {") : NULL;
    if (!at)
        return false;
    at += strlen("= {");
    for (char *end;; at = end + 1) {
        unsigned char byte = (unsigned char)strtoul(at, &end, 10);
        if (end == at || *end != ',')
            return true;
        anycl__buffer_append(bundle, &byte, 1);
    }
}
