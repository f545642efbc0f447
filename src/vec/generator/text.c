/* Growing text. The runtime's buffer is not part of the public API, on which alone this library stands. */
#include "vec/generator/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEAST_ROOM = 8192 };

static bool make_room(struct vec_text *text, size_t added)
{
    if (added < text->capacity - text->length)
        return true;
    size_t capacity = 2 * (text->length + added) + LEAST_ROOM;
    char *data = realloc(text->data, capacity);
    if (!data)
        return false;
    text->data = data;
    text->capacity = capacity;
    return true;
}

/* Most additions fit in the room that there is, and are then formatted only once. */
void anycl__vec_print(struct vec_text *text, const char *format, ...)
{
    for (size_t added = 0; !text->failed && make_room(text, added);) {
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(text->data + text->length, text->capacity - text->length, format, arguments);
        va_end(arguments);
        if (length < 0)
            break;
        added = (size_t)length;
        if (added < text->capacity - text->length) {
            text->length += added;
            return;
        }
    }
    text->failed = true;
}
