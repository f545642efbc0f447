/* A disguise is as long as the name, so that the columns in messages stay right. */
#include "compiler/front/disguise.h"

#include "bundle/source/text.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"

#include <string.h>

static const struct {
    const char *real, *disguised;
} prefixes[] = {
    {"__nvvm_", "__nVvM_"},
    {"__builtin_ptx_", "__builtin_pTx_"},
    {"__syncthreads", "__sYnCthreads"},
    {"__hmma_", "__hMmA_"},
    {"__imma_", "__iMmA_"},
    {"__bmma_", "__bMmA_"},
    {"__dmma_", "__dMmA_"},
    {"__mma_", "__mMa_"},
};

/* Returns the text itself if nothing in it changes. */
static struct bytes disguise(struct bytes text, struct pool *pool, bool *has_changed)
{
    const char *start = text.data, *end = start + text.size;
    char *copy = NULL;
    for (const char *at = start, *next; at < end; at = next) {
        enum span_kind kind;
        next = anycl__text_span(at, end, &kind);
        for (size_t i = 0; *at == '_' && i < COUNT_OF(prefixes); i++) {
            size_t length = strlen(prefixes[i].real);
            if ((size_t)(next - at) < length || memcmp(at, prefixes[i].real, length) != 0)
                continue;
            copy = copy ? copy : pool_copy(pool, start, text.size);
            memcpy(copy + (at - start), prefixes[i].disguised, length);
            *has_changed = true;
        }
    }
    return copy ? (struct bytes){copy, text.size} : text;
}

static void disguise_file(struct source *copy, struct virtual_file file, struct pool *pool, bool *has_changed)
{
    for (size_t i = 0; i < copy->virtual_file_count; i++)
        if (strcmp(copy->virtual_files[i].path, file.path) == 0)
            return;
    struct bytes text = disguise(file.text, pool, has_changed);
    if (text.data != file.text.data)
        copy->virtual_files[copy->virtual_file_count++] = (struct virtual_file){file.path, text};
}

static void disguise_macros(struct build_options *options, struct pool *pool, bool *has_changed)
{
    struct macro_option *macros = (void *)pool_copy(pool, options->macros, options->macro_count * sizeof *macros);
    for (struct macro_option *macro = macros; macro < macros + options->macro_count; macro++) {
        macro->name = disguise((struct bytes){macro->name, strlen(macro->name)}, pool, has_changed).data;
        if (macro->value)
            macro->value = disguise((struct bytes){macro->value, strlen(macro->value)}, pool, has_changed).data;
    }
    options->macros = macros;
}

bool disguise_nvidia_builtins(const struct source *source, struct pool *pool, struct source *copy)
{
    bool has_changed = false;
    struct bytes own = {buffer_contents(&source->text), source->text.size};
    *copy = *source;
    copy->text = (struct buffer){0};
    copy->virtual_files =
        pool_allocate(pool, source->virtual_file_count + source->header_count + 1, sizeof *copy->virtual_files);
    for (size_t i = 0; i < source->virtual_file_count; i++)
        copy->virtual_files[i] = (struct virtual_file){source->virtual_files[i].path,
                                                       disguise(source->virtual_files[i].text, pool, &has_changed)};
    for (const struct found_header *header = source->headers; header < source->headers + source->header_count; header++)
        disguise_file(copy, (struct virtual_file){header->path, header->text}, pool, &has_changed);
    if (source->path)
        disguise_file(copy, (struct virtual_file){source->path, own}, pool, &has_changed);
    disguise_macros(&copy->options, pool, &has_changed);
    own = disguise(own, pool, &has_changed);
    if (has_changed)
        anycl__buffer_append(&copy->text, own.data, own.size);
    return has_changed;
}

void restore_nvidia_builtins(struct buffer *log, size_t start)
{
    for (size_t i = 0; log->size > start && i < COUNT_OF(prefixes); i++)
        for (char *found = log->data + start; (found = strstr(found, prefixes[i].disguised)); found++)
            memcpy(found, prefixes[i].real, strlen(prefixes[i].real));
}
