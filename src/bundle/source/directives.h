/* Reads decoded text in the lines that a preprocessor sees: joined after a backslash, and without comments. */
#ifndef ANYCL_BUNDLE_SOURCE_DIRECTIVES_H
#define ANYCL_BUNDLE_SOURCE_DIRECTIVES_H

#include "bundle/containers/buffer.h"

/* Start from {.rest = text}, and free `code` afterwards. If that has failed, lines were missed. */
struct logical_line {
    struct bytes rest;
    struct bytes text;     /* as it stands, with its newline */
    struct buffer code;    /* without that, nor blanks at its end; each comment is a blank */
    const char *directive; /* the part of the code after the '#' and its blanks, or NULL */
    unsigned number;       /* of its first line, from 1 */
    unsigned height;       /* its newlines */
    unsigned depth;        /* how many conditions are open after it */
};

/* Returns false at the end of the text. */
bool anycl__read_logical_line(struct logical_line *line);

/* Whether the line is a directive whose name starts so, as "ifdef" does with "if". */
bool anycl__starts_directive(const struct logical_line *line, const char *start);

/* Reads "#define NAME VALUE". Returns false for any other line, and for a macro that takes arguments. */
bool anycl__read_definition(const struct logical_line *line, struct bytes *name, const char **value);

/* Whether the word stands in the code, other than as part of a longer one. */
bool anycl__has_word(const char *code, const char *word);

#endif
