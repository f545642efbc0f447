/* Comparing and reading ASCII text, in the same way under every locale of the host. */
#ifndef ANYCL_OS_ASCII_H
#define ANYCL_OS_ASCII_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static inline bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static inline int ascii_lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static inline bool starts_ignoring_case(const char *text, const char *start)
{
    while (*start && ascii_lower(*text) == ascii_lower(*start)) {
        text++;
        start++;
    }
    return !*start;
}

static inline bool equals_ignoring_case(const char *left, const char *right)
{
    return strlen(left) == strlen(right) && starts_ignoring_case(left, right);
}

static inline bool contains_ignoring_case(const char *text, const char *part)
{
    while (!starts_ignoring_case(text, part))
        if (!*text++)
            return false;
    return true;
}

/* Whether a file's name ends in an extension such as ".cl", in any case. */
static inline bool has_extension(const char *name, const char *extension)
{
    const char *dot = strrchr(name, '.');
    return dot && equals_ignoring_case(dot, extension);
}

/* The value of a text of one to nine digits and nothing else. -1 for any other text, and for NULL. */
static inline long read_count(const char *text)
{
    enum { MOST_DIGITS = 9 };
    size_t digits = text ? strspn(text, "0123456789") : 0;
    return digits > 0 && digits <= MOST_DIGITS && !text[digits] ? strtol(text, NULL, 10) : -1;
}

#endif
