/* Reads cache entries whose checksums have been mended, as far as a build would before it loads code. */
#include "runtime/programs/source/cache.h"
#include "support/checksum.h"
#include "support/fuzz.h"

#include <stdlib.h>
#include <string.h>

static const struct hash key = {{1, 2, 3}};

static void read_bundle(struct bytes bytes, struct pool *pool)
{
    unsigned char *copy = (unsigned char *)anycl__pool_copy(pool, bytes.size > 0 ? bytes.data : "", bytes.size);
    struct bundle bundle;
    mend_checksum(copy, bytes.size);
    if (anycl__bundle_read(copy, bytes.size, pool, &bundle) == BUNDLE_OK)
        anycl__bundle_is_intact(&bundle);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    unsigned char *file = malloc(HASH_SIZE + size), *reply = file + HASH_SIZE;
    ENSURE(file);
    memcpy(reply, data, size);
    mend_checksum(reply, size);
    memcpy(file, anycl__hash_extend(key, reply, size).bytes, HASH_SIZE);

    struct pool pool = {0};
    struct compiler_reply entry;
    struct bytes bytes = {file, HASH_SIZE + size};
    ENSURE(!anycl__cache_read_entry((struct hash){{0}}, bytes, &pool, &entry));
    /* The fuzzer watches comparisons, so it can arrive at a right checksum by itself. */
    if (anycl__cache_read_entry(key, (struct bytes){data, size}, &pool, &entry))
        ENSURE(size >= HASH_SIZE &&
               memcmp(data, anycl__hash_extend(key, data + HASH_SIZE, size - HASH_SIZE).bytes, HASH_SIZE) == 0);
    if (anycl__cache_read_entry(key, bytes, &pool, &entry)) {
        ENSURE(strlen(entry.log) < size && entry.bundle.size < size);
        for (uint32_t i = 0; i < entry.file_count; i++)
            ENSURE(strlen(entry.files[i].path) < size);
        read_bundle(entry.bundle, &pool);
    }
    anycl__pool_free(&pool);
    free(file);
    return 0;
}

void make_seeds(void)
{
    struct bundle_kernel kernel = {.name = "answer", .attributes = ""};
    struct bundle_image image = {
        .kind = IMAGE_CPU, .target = "x86-64-v1", .kernel_count = 1, .kernels = &kernel, .data = "code", .size = 4};
    struct bundle_program program = {.name = "", .options = "-DN=1", .image_count = 1, .images = &image};
    struct reply_file files[] = {{.path = "early/value.h", .absent = true}, {.path = "late/value.h"}};
    struct reply_tool clang = {.path = "bin/clang"};
    struct buffer bundle = {0}, reply = {0};
    anycl__bundle_write(&(struct bundle){1, &program}, &bundle);
    anycl__reply_write(
        &(struct compiler_reply){
            REPLY_OK, "warning: x\n", {bundle.data, bundle.size}, true, 2, files, 1, .tools = &clang},
        &reply);
    add_seed(reply.data, reply.size);
    anycl__buffer_free(&bundle);
    anycl__buffer_free(&reply);
}
