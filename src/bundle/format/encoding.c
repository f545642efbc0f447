/* Numbers, strings, records and envelopes. */
#include "bundle/format/encoding.h"

#include "bundle/limits.h"

#include <string.h>

enum { NUMBER_SIZE = 4, VERSION_OFFSET = 8, BODY_SIZE_OFFSET = 12, TOTAL_SIZE_OFFSET = 16, CHECKSUM_OFFSET = 24 };

static void store(void *place, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)place)[i] = (unsigned char)(number >> 8 * i);
}

static uint64_t load(const unsigned char *place, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number |= (uint64_t)place[i] << 8 * i;
    return number;
}

void anycl__put_number(struct buffer *output, uint32_t number)
{
    unsigned char bytes[NUMBER_SIZE];
    store(bytes, number, sizeof bytes);
    anycl__buffer_append(output, bytes, sizeof bytes);
}

void anycl__put_hash(struct buffer *output, struct hash hash)
{
    anycl__buffer_append(output, hash.bytes, HASH_SIZE);
}

void anycl__put_bytes(struct buffer *output, struct bytes bytes)
{
    output->failed |= bytes.size > LIMIT_BUNDLE_SIZE;
    anycl__put_number(output, (uint32_t)bytes.size);
    anycl__buffer_append(output, bytes.data, bytes.size);
}

void anycl__put_text(struct buffer *output, const char *text)
{
    text = text ? text : "";
    anycl__put_bytes(output, (struct bytes){text, strlen(text) + 1});
}

size_t anycl__begin_record(struct buffer *output)
{
    anycl__put_number(output, 0);
    return output->size;
}

void anycl__end_record(struct buffer *output, size_t start)
{
    if (!output->failed)
        store(output->data + start - NUMBER_SIZE, output->size - start, NUMBER_SIZE);
}

static struct hash envelope_checksum(const unsigned char *envelope, size_t body_size)
{
    return anycl__hash_extend(anycl__hash(envelope, CHECKSUM_OFFSET), envelope + ENVELOPE_SIZE, body_size);
}

size_t anycl__begin_envelope(struct buffer *output, const char *magic, uint32_t version)
{
    size_t start = output->size;
    unsigned char envelope[ENVELOPE_SIZE] = {0};
    memcpy(envelope, magic, MAGIC_SIZE);
    store(envelope + VERSION_OFFSET, version, NUMBER_SIZE);
    anycl__buffer_append(output, envelope, sizeof envelope);
    return start;
}

void anycl__end_envelope(struct buffer *output, size_t start, size_t following_size)
{
    if (output->failed)
        return;
    unsigned char *envelope = (unsigned char *)output->data + start;
    size_t body_size = output->size - start - ENVELOPE_SIZE;
    store(envelope + BODY_SIZE_OFFSET, body_size, NUMBER_SIZE);
    store(envelope + TOTAL_SIZE_OFFSET, (uint64_t)ENVELOPE_SIZE + body_size + following_size, sizeof(uint64_t));
    memcpy(envelope + CHECKSUM_OFFSET, envelope_checksum(envelope, body_size).bytes, HASH_SIZE);
}

uint64_t anycl__envelope_total_size(struct bytes data)
{
    return data.size < ENVELOPE_SIZE ? 0 : load((const unsigned char *)data.data + TOTAL_SIZE_OFFSET, sizeof(uint64_t));
}

static enum bundle_status check_envelope(const unsigned char *data, size_t size, const char *magic, uint32_t version)
{
    if (!data || !size || memcmp(data, magic, size < MAGIC_SIZE ? size : MAGIC_SIZE) != 0)
        return BUNDLE_NOT_A_BUNDLE;
    if (size > LIMIT_BUNDLE_SIZE)
        return BUNDLE_TOO_LARGE;
    if (size < ENVELOPE_SIZE)
        return BUNDLE_TRUNCATED;
    uint64_t body_size = load(data + BODY_SIZE_OFFSET, NUMBER_SIZE);
    uint64_t total_size = load(data + TOTAL_SIZE_OFFSET, sizeof total_size);
    if (body_size > size - ENVELOPE_SIZE)
        return total_size > size ? BUNDLE_TRUNCATED : BUNDLE_DAMAGED;
    if (memcmp(data + CHECKSUM_OFFSET, envelope_checksum(data, body_size).bytes, HASH_SIZE) != 0)
        return BUNDLE_DAMAGED;
    if (total_size != size)
        return total_size > size ? BUNDLE_TRUNCATED : BUNDLE_DAMAGED;
    return load(data + VERSION_OFFSET, NUMBER_SIZE) > version ? BUNDLE_TOO_NEW : BUNDLE_OK;
}

void anycl__open_envelope(struct bytes data, const char *magic, uint32_t version, struct cursor *body)
{
    const unsigned char *envelope = data.data;
    *body->status = check_envelope(envelope, data.size, magic, version);
    if (*body->status != BUNDLE_OK)
        return;
    body->at = envelope + ENVELOPE_SIZE;
    body->end = body->at + load(envelope + BODY_SIZE_OFFSET, NUMBER_SIZE);
}

void anycl__cursor_fail(struct cursor *cursor, enum bundle_status status)
{
    if (*cursor->status == BUNDLE_OK)
        *cursor->status = status;
}

static bool has_room(struct cursor *cursor, uint64_t size)
{
    if (*cursor->status == BUNDLE_OK && size > (size_t)(cursor->end - cursor->at))
        *cursor->status = BUNDLE_DAMAGED;
    return *cursor->status == BUNDLE_OK;
}

static const unsigned char *take(struct cursor *cursor, size_t size)
{
    if (!has_room(cursor, size))
        return NULL;
    cursor->at += size;
    return cursor->at - size;
}

uint32_t anycl__take_number(struct cursor *cursor)
{
    const unsigned char *bytes = take(cursor, NUMBER_SIZE);
    return bytes ? (uint32_t)load(bytes, NUMBER_SIZE) : 0;
}

struct hash anycl__take_hash(struct cursor *cursor)
{
    struct hash hash = {{0}};
    const unsigned char *bytes = take(cursor, HASH_SIZE);
    if (bytes)
        memcpy(hash.bytes, bytes, HASH_SIZE);
    return hash;
}

struct bytes anycl__take_bytes(struct cursor *cursor)
{
    size_t size = anycl__take_number(cursor);
    const unsigned char *data = take(cursor, size);
    return data ? (struct bytes){data, size} : (struct bytes){"", 0};
}

const char *anycl__take_text(struct cursor *cursor)
{
    struct bytes bytes = anycl__take_bytes(cursor);
    const char *text = bytes.data;
    if (bytes.size && text[bytes.size - 1] == '\0')
        return text;
    anycl__cursor_fail(cursor, BUNDLE_DAMAGED);
    return "";
}

struct cursor anycl__take_record(struct cursor *cursor)
{
    struct bytes bytes = anycl__take_bytes(cursor);
    const unsigned char *start = bytes.data;
    return (struct cursor){start, start + bytes.size, cursor->status, cursor->pool};
}

/* Every item takes up a number at least, which keeps memory in step with the input. */
void *anycl__take_list(struct cursor *cursor, size_t item_size, uint32_t *count)
{
    uint32_t stated = anycl__take_number(cursor);
    void *items = NULL;
    if (stated && has_room(cursor, (uint64_t)stated * NUMBER_SIZE)) {
        items = anycl__pool_allocate(cursor->pool, stated, item_size);
        if (!items)
            anycl__cursor_fail(cursor, BUNDLE_OUT_OF_MEMORY);
    }
    *count = items ? stated : 0;
    return items;
}
