/* Reads decoded source line by line, with just enough of a preprocessor's view to find its directives. */
#ifndef ANYCL_COMPILER_FRONT_LINES_H
#define ANYCL_COMPILER_FRONT_LINES_H

#include "bundle/containers/buffer.h"

/* Start from {.end = text}, where the text ends with a NUL. */
struct line {
    const char *start, *end; /* the end is after the newline */
    const char *directive;   /* what follows the '#', or NULL */
    int depth;               /* how many conditions are open after this line */
    bool ends_in_comment;
};

/* Returns false at the end of the text. */
bool read_line(struct line *line);

/* The word after a directive of that name, as in "#undef WORD", or no data for any other line. */
struct bytes directive_argument(const struct line *line, const char *name);

bool is_pragma_once(const struct line *line);
bool has_pragma_once(const char *text);

/* The macro of an #ifndef and a #define that enclose all of the text, or no data. */
struct bytes include_guard(const char *text);

#endif
