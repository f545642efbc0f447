/* Splits a string of build options into words. anycl__options_append_word does the reverse. */
#ifndef ANYCL_BUNDLE_SOURCE_WORDS_H
#define ANYCL_BUNDLE_SOURCE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* Writes the words to `words`, each followed by a NUL. That takes at most strlen(text) + 1 bytes. Returns false if a
 * double quote is not closed. */
bool anycl__split_words(const char *text, char *words, size_t *count);

#endif
