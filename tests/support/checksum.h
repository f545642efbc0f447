/* Mends the checksum of a changed bundle, request or reply, so that the change reaches the code behind that check. */
#ifndef ANYCL_TESTS_SUPPORT_CHECKSUM_H
#define ANYCL_TESTS_SUPPORT_CHECKSUM_H

#include "bundle/format/encoding.h"

/* The body keeps the size that it states, if it has that many bytes. */
static inline void mend_checksum(unsigned char *data, size_t size)
{
    if (size < ENVELOPE_SIZE)
        return;
    enum bundle_status status = BUNDLE_OK;
    struct cursor envelope = {data + MAGIC_SIZE, data + ENVELOPE_SIZE, &status, NULL};
    anycl__take_number(&envelope);
    size_t body_size = anycl__take_number(&envelope);
    size_t end = body_size < size - ENVELOPE_SIZE ? ENVELOPE_SIZE + body_size : size;
    anycl__end_envelope(&(struct buffer){.data = (char *)data, .size = end}, 0, size - end);
}

#endif
