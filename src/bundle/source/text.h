/* Source text as people save it, brought to the form that every compiler takes. */
#ifndef ANYCL_BUNDLE_SOURCE_TEXT_H
#define ANYCL_BUNDLE_SOURCE_TEXT_H

#include "bundle/containers/buffer.h"

/* Appends the text with LF for each line end, and without UTF-8's mark or any NUL. Every literal keeps its value, and
 * other bytes pass unchanged. Text that lacks its mark gives an #error that says so, for whichever compiler reads
 * it. Tidying twice changes nothing. It fails only as `text` does. */
void anycl__text_tidy(const void *data, size_t size, struct buffer *text);

/* The same, but text with the mark of UTF-16 or UTF-32 is converted first. */
void anycl__text_decode(const void *data, size_t size, struct buffer *text);

/* Whether the text starts as UTF-16 or UTF-32 without a mark would. */
bool anycl__text_lacks_mark(const void *data, size_t size);

enum span_kind { SPAN_CODE, SPAN_COMMENT, SPAN_LITERAL };

/* The end of the comment, the literal or the run of other code that starts at `at`, which is before `end`. */
const char *anycl__text_span(const char *at, const char *end, enum span_kind *kind);

#endif
