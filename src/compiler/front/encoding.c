/* Converts files with iconv. */
#include "compiler/front/encoding.h"

#include "bundle/source/text.h"
#include "bundle/source/unicode.h"
#include "compiler/support/memory.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void convert(const struct wide_encoding *encoding, struct bytes file, struct buffer *text)
{
    size_t left = file.size - file.size % encoding->unit_size, room = 2 * left; /* less a terminator of one byte */
    char *input = (char *)file.data, *converted = allocate(room, 1), *output = converted;
    iconv_t converter = iconv_open("UTF-8", encoding->name);
    bool is_open = (intptr_t)converter != -1;
    if (is_open && iconv(converter, &input, &left, &output, &room) != (size_t)-1)
        anycl__text_tidy(converted, (size_t)(output - converted), text);
    else
        anycl__buffer_printf(text, "#error this file has the mark of %s, and iconv stops at byte %zu: %s\n",
                             encoding->name, (size_t)(input - (const char *)file.data), strerror(errno));
    if (is_open)
        iconv_close(converter);
    free(converted);
}

void read_source_text(struct bytes file, struct buffer *text)
{
    const struct wide_encoding *encoding = anycl__marked_encoding(file.data, file.size);
    if (encoding)
        convert(encoding, file, text);
    else
        anycl__text_tidy(file.data, file.size, text);
    if (text->failed)
        out_of_memory();
}
