/* A stub's digits have six bits each. They give the original's hash, mixed with the hash of what is around the stub,
 * and then two bytes of the latter, which tell whether the stub fits. */
#include "bundle/source/stubs.h"

#include <string.h>

enum { MARK_SIZE = sizeof STUB_MARK - 1, CHECK_SIZE = 2, DIGIT_BITS = 6, FIRST_DIGIT = '0' };

struct payload {
    uint8_t bytes[HASH_SIZE + CHECK_SIZE];
};

_Static_assert((size_t)(STUB_SIZE - MARK_SIZE) * DIGIT_BITS == 8 * sizeof(struct payload), "the digits fill a stub");

static bool is_stub(const char *at)
{
    for (size_t i = MARK_SIZE; i < STUB_SIZE; i++)
        if (at[i] < FIRST_DIGIT || at[i] >= FIRST_DIGIT + (1 << DIGIT_BITS))
            return false;
    return memcmp(at, STUB_MARK, MARK_SIZE) == 0;
}

/* Or `end`. */
static const char *next_stub(const char *at, const char *end)
{
    for (; end - at >= STUB_SIZE && (at = memchr(at, *STUB_MARK, (size_t)(end - at - STUB_SIZE) + 1)); at++)
        if (is_stub(at))
            return at;
    return end;
}

struct hash anycl__hash_around_stubs(struct bytes text)
{
    struct hash hash = {{0}};
    for (const char *at = text.data, *end = at + text.size;; at += STUB_SIZE) {
        const char *stub = next_stub(at, end);
        hash = anycl__hash_extend(hash, at, (size_t)(stub - at));
        if (stub == end)
            return hash;
        at = stub;
    }
}

static void mix(struct payload *payload, struct hash around)
{
    for (size_t i = 0; i < sizeof payload->bytes; i++)
        payload->bytes[i] ^= around.bytes[i % HASH_SIZE];
}

void anycl__write_stub(char stub[STUB_SIZE], struct hash original, struct hash around)
{
    struct payload payload = {{0}};
    memcpy(payload.bytes, original.bytes, HASH_SIZE);
    mix(&payload, around);
    memcpy(stub, STUB_MARK, MARK_SIZE);
    char *digits = memset(stub + MARK_SIZE, FIRST_DIGIT, STUB_SIZE - MARK_SIZE);
    for (size_t bit = 0; bit < 8 * sizeof payload; bit++)
        digits[bit / DIGIT_BITS] =
            (char)(digits[bit / DIGIT_BITS] + ((payload.bytes[bit / 8] >> bit % 8 & 1) << bit % DIGIT_BITS));
}

static bool read_stub(const char *stub, struct hash around, struct hash *original)
{
    struct payload payload = {{0}};
    for (size_t bit = 0; bit < 8 * sizeof payload; bit++)
        payload.bytes[bit / 8] |= ((stub[MARK_SIZE + bit / DIGIT_BITS] - FIRST_DIGIT) >> bit % DIGIT_BITS & 1)
                                  << bit % 8;
    mix(&payload, around);
    memcpy(original->bytes, payload.bytes, HASH_SIZE);
    return memcmp(payload.bytes + HASH_SIZE, (uint8_t[CHECK_SIZE]){0}, CHECK_SIZE) == 0;
}

enum stub_finding anycl__read_stubs(struct bytes text, struct hash *original)
{
    const char *end = (const char *)text.data + text.size, *stub = next_stub(text.data, end);
    if (stub == end)
        return STUB_ABSENT;
    struct hash around = anycl__hash_around_stubs(text);
    for (; stub != end; stub = next_stub(stub + STUB_SIZE, end))
        if (read_stub(stub, around, original))
            return STUB_FITS;
    return STUB_MISFITS;
}
