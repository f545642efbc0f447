/* Findings go to the command as lines of JSON, which it merges by their "place". A process describes a place once, and
 * from then on sends only what to add to its "count". docs/checking.md lists the other keys. */
#ifndef ANYCL_WATCH_CHECK_FINDINGS_H
#define ANYCL_WATCH_CHECK_FINDINGS_H

#include "bundle/containers/buffer.h"
#include "watch/check/choices.h"

#include <stdint.h>

bool is_chosen(enum choice choices); /* any of them */

/* A hash of the text, which starts with the finding's kind. */
uint64_t place_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* If the place is new, starts its description and returns true. Otherwise adds to its count. */
bool begin_finding(struct buffer *finding, uint64_t place, const char *kind, int64_t count);
void add_text(struct buffer *finding, const char *key, const char *format, ...) __attribute__((format(printf, 3, 4)));
void add_number(struct buffer *finding, const char *key, int64_t number);
void add_ids(struct buffer *finding, const char *key, const uint64_t ids[3]);
void add_caller(struct buffer *finding, const void *return_address);
void begin_part(struct buffer *finding, const char *key);
void end_part(struct buffer *finding);
void send_finding(struct buffer *finding); /* and frees it */

void send_count(uint64_t place, int64_t count);

#endif
