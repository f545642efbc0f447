/* Reads and writes the command's files. */
#include "cli/files.h"

#include "bundle/limits.h"
#include "cli/command.h"
#include "cli/embedding.h"
#include "compiler/memory.h"
#include "os/ascii.h"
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

static bool is_identifier(const char *text)
{
    for (const char *c = text; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '_')
            return false;
    return *text && !isdigit((unsigned char)*text);
}

/* Whoever asks for one of these expects something that is not a bundle. */
static const struct {
    const char *extensions[4], *kind, *advice;
} misleading_names[] = {
    {{".cl", ".clcpp"}, "a source file", "use .clb or .c"},
    {{".h", ".hh", ".hpp", ".inc"}, "a header", "use .c, and compile that with the program"},
    {{".o", ".obj", ".a", ".so"}, "compiled C", "use .c, and compile that with the program"},
    {{".ptx", ".cubin", ".spv", ".hsaco"}, "a single image", "use .clb, and then `anycl inspect --extract`"},
};

bool names_c_file(const char *path)
{
    return has_extension(path, ".c") || has_extension(path, ".cc") || has_extension(path, ".cpp") ||
           has_extension(path, ".cxx");
}

static bool holds_other_c(const char *path)
{
    struct os_file_status status;
    FILE *file = names_c_file(path) && anycl__file_status(path, &status) && status.size ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char start[256] = "";
    bool is_other = fread(start, 1, sizeof start - 1, file) > 0 && !is_embedding(start);
    fclose(file);
    return is_other;
}

int check_bundle_names(const char *command, const char *path, const char *symbol)
{
    for (size_t i = 0; i < COUNT_OF(misleading_names); i++) {
        const char *const *extensions = misleading_names[i].extensions;
        for (size_t e = 0; e < COUNT_OF(misleading_names[i].extensions) && extensions[e]; e++)
            if (has_extension(path, extensions[e]))
                return usage_error(command, "the output %s has the name of %s; %s", path, misleading_names[i].kind,
                                   misleading_names[i].advice);
    }
    if (holds_other_c(path))
        return usage_error(command, "the output %s holds C that anycl did not write; choose another name, or remove it",
                           path);
    if (symbol && !is_identifier(symbol))
        return usage_error(command, "--symbol needs a C identifier, which '%s' is not", symbol);
    return 0;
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
