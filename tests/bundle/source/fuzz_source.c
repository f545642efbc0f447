/* Decoding any bytes gives text that decodes to itself, and the searches for its directives come to an end. */
#include "bundle/source/device_macros.h"
#include "bundle/source/includes.h"
#include "bundle/source/text.h"
#include "compiler/front/lines.h"
#include "support/fuzz.h"

#include <string.h>

/* Every file with a short name that ends in 'h' is the source itself. */
static bool read_file(void *context, const char *path, struct buffer *bytes)
{
    const struct buffer *text = context;
    size_t length = strlen(path);
    bool exists = length < sizeof "./a/b.h" && path[length - 1] == 'h';
    if (exists)
        anycl__buffer_append(bytes, text->data, text->size);
    return exists;
}

static void visit(void *context, const struct include_attempt *attempt)
{
    const struct buffer *text = context;
    ENSURE(strstr(attempt->path, attempt->name));
    ENSURE(!attempt->text || attempt->text->size == text->size);
}

static void read_lines(const char *text)
{
    struct line line = {.end = text};
    while (read_line(&line))
        ENSURE(!is_pragma_once(&line) || strstr(line.start, "once") < line.end);
    ENSURE(*line.end == '\0');
    ENSURE(!include_guard(text).size || strstr(text, "endif"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer text = {0}, again = {0};
    anycl__text_decode(data, size, &text);
    anycl__text_tidy(text.data, text.size, &again);
    ENSURE(strlen(anycl__buffer_text(&text)) == text.size && !strchr(anycl__buffer_text(&text), '\r'));
    ENSURE(strcmp(anycl__buffer_text(&text), anycl__buffer_text(&again)) == 0);
    read_lines(anycl__buffer_text(&text));
    const struct build_options options = {.include_folder_count = 1, .include_folders = (const char *[]){"i"}};
    struct include_walk walk = {text.data, text.size, NULL, &options, read_file, visit, &text, false};
    ENSURE(anycl__includes_walk(&walk) != WALK_OUT_OF_MEMORY);
    struct assumptions assumptions = {.pool = &(struct pool){0}};
    struct bundle_image image;
    anycl__assume_own_values(&assumptions, (struct bytes){text.data, text.size}, &options);
    anycl__give_assumptions(&assumptions, &image);
    for (uint32_t i = 0; i < image.assumption_count; i++)
        ENSURE(image.assumptions[i].least <= image.assumptions[i].most);
    anycl__pool_free(assumptions.pool);
    anycl__buffer_free(&text);
    anycl__buffer_free(&again);
    return 0;
}

void make_seeds(void)
{
    static const char utf16[] = "\xff\xfe/\0/\0\x3d\xd8\x00\xde\r\0\n\0", utf32[] = "\0\0\0a\0\0\0b\0\1\xf6\0";
    add_seed(utf16, sizeof utf16 - 1);
    add_seed(utf32, sizeof utf32 - 1);
    add_text_seed("\xef\xbb\xbf// caf\xc3\xa9 caf\xe9 \xf0\x9f\x98\x80\r\n\r\r\nkernel void k() {}\x1a");
    add_text_seed("#include \"a.h\"\n # include <b/../c.h>\n#if __has_include(\"d.h\")\n#embed \"e\"\n");
    add_text_seed("/* a */\n#ifndef A\n#define A '\"'\n#pragma once\n#if B\n#else\n#endif\n#endif // A\n");
    add_text_seed("#if __OPENCL_VERSION__ >= CL_VERSION_1_2\nR\"x(\n)x\"\n#elif defined cl_khr_fp16\n#error\n#endif");
    add_text_seed("#define NAME \"a.h\"\n#define BARE b.h\n#include \\\nNAME\n#include Q(F/c.h)");
}
