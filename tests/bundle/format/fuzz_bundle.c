/* Whatever reads as a bundle or as a message of the compiler must write and read again as the same. */
#include "sample.h"

#include "bundle/source/key.h"
#include "support/checksum.h"
#include "support/fuzz.h"

#include <stdlib.h>
#include <string.h>

static void try_bundle(const void *data, size_t size, struct pool *pool, struct buffer *written)
{
    struct bundle bundle, again;
    if (anycl__bundle_read(data, size, pool, &bundle) != BUNDLE_OK)
        return;
    const struct bundle_program *variant;
    ENSURE(anycl__choose_variant(&bundle, "filters", &(struct build_options){0}, &variant));
    if (!anycl__bundle_is_intact(&bundle))
        return;
    ENSURE(anycl__bundle_write(&bundle, written) == BUNDLE_OK);
    ENSURE(anycl__bundle_read(written->data, written->size, pool, &again) == BUNDLE_OK);
    ENSURE(equal_bundles(&bundle, &again));
}

static void try_request(const void *data, size_t size, struct pool *pool, struct buffer *written)
{
    struct compiler_request request, again;
    if (anycl__request_read(data, size, pool, &request) != BUNDLE_OK)
        return;
    anycl__request_write(&request, written);
    ENSURE(anycl__request_read(written->data, written->size, pool, &again) == BUNDLE_OK);
    ENSURE(equal_requests(&request, &again));
}

static void try_reply(const void *data, size_t size, struct pool *pool, struct buffer *written)
{
    struct compiler_reply reply, again;
    if (anycl__reply_read(data, size, pool, &reply) != BUNDLE_OK)
        return;
    anycl__reply_write(&reply, written);
    ENSURE(anycl__reply_read(written->data, written->size, pool, &again) == BUNDLE_OK);
    ENSURE(equal_replies(&reply, &again));
}

/* The three formats begin differently, so at most one writes. */
static void try_formats(const void *data, size_t size)
{
    struct pool pool = {0};
    struct buffer written = {0};
    try_bundle(data, size, &pool, &written);
    try_request(data, size, &pool, &written);
    try_reply(data, size, &pool, &written);
    anycl__buffer_free(&written);
    anycl__pool_free(&pool);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_formats(data, size);
    unsigned char *mended = malloc(size + !size);
    ENSURE(mended);
    mend_checksum(memcpy(mended, data, size), size);
    try_formats(mended, size);
    free(mended);
    return 0;
}

void make_seeds(void)
{
    struct buffer seeds[4] = {{0}};
    anycl__bundle_write(sample_bundle(), &seeds[0]);
    anycl__bundle_write(&(struct bundle){0}, &seeds[1]);
    anycl__request_write(&sample_request, &seeds[2]);
    anycl__reply_write(&sample_reply, &seeds[3]);
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
        add_seed(seeds[i].data, seeds[i].size);
        anycl__buffer_free(&seeds[i]);
    }
}
