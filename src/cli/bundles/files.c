/* Reads and writes the command's files. */
#include "cli/bundles/files.h"

#include "bundle/limits.h"
#include "cli/bundles/embedding.h"
#include "cli/bundles/outputs.h"
#include "cli/command.h"
#include "compiler/support/memory.h"
#include "os/path.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool read_input_file(const char *path, size_t limit, struct pool *pool, struct bytes *contents)
{
    size_t size;
    char *data = anycl__file_read(path, limit, &size);
    if (!data && errno == EFBIG)
        fail("%s is larger than the limit of %zu MiB", path, limit / MEBIBYTE);
    else if (!data)
        fail("cannot read %s: %s", path, strerror(errno));
    else
        *contents = (struct bytes){pool_copy(pool, data, size), size};
    bool was_read = data;
    free(data);
    return was_read;
}

bool read_bundle_file(const char *path, struct pool *pool, struct bundle *bundle)
{
    struct bytes bytes;
    if (!read_input_file(path, LIMIT_BUNDLE_SIZE, pool, &bytes))
        return false;
    struct buffer embedded = {0};
    if (recover_bundle(bytes.data, &embedded))
        bytes = (struct bytes){pool_copy(pool, buffer_contents(&embedded), embedded.size), embedded.size};
    anycl__buffer_free(&embedded);
    enum bundle_status status = anycl__bundle_read(bytes.data, bytes.size, pool, bundle);
    if (status == BUNDLE_OK && !anycl__bundle_is_intact(bundle))
        status = BUNDLE_DAMAGED;
    if (status == BUNDLE_NOT_A_BUNDLE)
        fail("%s is not a bundle; `anycl build` makes one", path);
    else if (status != BUNDLE_OK)
        fail("%s %s", path, anycl__bundle_status_text(status));
    return status == BUNDLE_OK;
}

bool write_output_file(const char *path, const void *data, size_t size)
{
    bool written = strcmp(path, "-") == 0 ? fwrite(data, 1, size, stdout) == size : anycl__file_write(path, data, size);
    if (!written)
        fail("cannot write %s: %s", path, strerror(errno));
    return written;
}

char *file_stem(const char *path, struct pool *pool)
{
    const char *name = anycl__path_name(path), *dot = strrchr(name, '.');
    return pool_copy(pool, name, dot && dot > name ? (size_t)(dot - name) : strlen(name));
}

static const char *default_symbol(const char *path, struct pool *pool)
{
    char *symbol = pool_format(pool, "anycl_bundle_%s", file_stem(path, pool));
    for (char *c = symbol; *c; c++)
        if (!isalnum((unsigned char)*c))
            *c = '_';
    return symbol;
}

bool write_bundle_file(const char *path, const struct bundle *bundle, const char *symbol)
{
    struct buffer bytes = {0}, text = {0};
    struct pool pool = {0};
    enum bundle_status status = anycl__bundle_write(bundle, &bytes);
    if (status != BUNDLE_OK)
        fail("the bundle %s", anycl__bundle_status_text(status));
    else if (names_c_file(path))
        embed_bundle((struct bytes){bytes.data, bytes.size}, symbol ? symbol : default_symbol(path, &pool), &text);
    const struct buffer *contents = names_c_file(path) ? &text : &bytes;
    bool written = status == BUNDLE_OK && write_output_file(path, buffer_contents(contents), contents->size);
    anycl__buffer_free(&bytes);
    anycl__buffer_free(&text);
    anycl__pool_free(&pool);
    return written;
}
