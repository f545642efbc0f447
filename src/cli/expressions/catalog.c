/* Finds descriptors by their magic number, and gives each operation the functions of its translation unit. */
#include "cli/expressions/catalog.h"

#include "cli/expressions/object.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_TEXT = 1 << 20 };

static const char *check_descriptor(const struct anycl__descriptor *descriptor, size_t room)
{
    if (room >= sizeof *descriptor && descriptor->version != ANYCL__VERSION)
        return "was compiled with another version of anycl/vec.h";
    size_t size = room >= sizeof *descriptor ? anycl__vec_text_size(descriptor) : 0;
    if (size == 0 || size > room - sizeof *descriptor || ((const char *)(descriptor + 1))[size - 1] != '\0' ||
        descriptor->kind >= ANYCL__KIND_COUNT)
        return "has a damaged description of a vector expression";
    return size > LONGEST_TEXT ? "has a vector expression or function of more than 1 MiB" : NULL;
}

const char *read_catalog(struct bytes file, struct catalog *catalog)
{
    static const unsigned char magic[] = {ANYCL__MAGIC_START, ANYCL__MAGIC_END};
    const unsigned char *at = file.data;
    while ((at = find_bytes(file, at, (struct bytes){magic, sizeof magic}))) {
        const struct anycl__descriptor *descriptor = (const struct anycl__descriptor *)at;
        const char *problem = check_descriptor(descriptor, file.size - (size_t)(at - (const unsigned char *)file.data));
        if (problem)
            return problem;
        APPEND(catalog->descriptors, catalog->count, descriptor);
        at += sizeof *descriptor + anycl__vec_text_size(descriptor);
    }
    return NULL;
}

void free_catalog(struct catalog *catalog)
{
    free(catalog->descriptors);
    *catalog = (struct catalog){0};
}

void log_site_error(const struct anycl__descriptor *site, const char *message, struct buffer *log)
{
    anycl__buffer_printf(log, "%s:%d: error: %s\n", anycl__vec_field(site, FIELD_FILE), anycl__vec_line(site), message);
}

static bool share_field(const struct anycl__descriptor *a, const struct anycl__descriptor *b,
                        enum descriptor_field field)
{
    return strcmp(anycl__vec_field(a, field), anycl__vec_field(b, field)) == 0;
}

static const struct anycl__function *
functions_of_unit(const struct catalog *catalog, const struct anycl__descriptor *site, bool reversed, struct pool *pool)
{
    const struct anycl__function *first = NULL;
    for (size_t index = 0; index < catalog->count; index++) {
        const struct anycl__descriptor *descriptor =
            catalog->descriptors[reversed ? catalog->count - 1 - index : index];
        if (descriptor->kind == ANYCL__FUNCTION && share_field(descriptor, site, FIELD_UNIT)) {
            struct anycl__function *function = pool_allocate(pool, 1, sizeof *function);
            *function = (struct anycl__function){descriptor, first};
            first = function;
        }
    }
    return first;
}

/* Returns NULL after logging a failure. */
static const char *generate(const struct anycl__descriptor *site, const struct anycl__function *functions, int variant,
                            struct pool *pool, struct anycl__descriptor *sealed, struct buffer *log)
{
    struct vec_source source;
    const char *text = NULL;
    vec_generator *generator = site->kind == ANYCL__FFT ? anycl__vec_generate_fft : anycl__vec_generate;
    if (generator(site, functions, variant, &source))
        text = pool_copy(pool, source.text.data, source.text.length);
    else
        log_site_error(site, source.problem, log);
    sealed->traits = source.traits;
    memcpy(sealed->uses, source.uses, sizeof sealed->uses);
    free(source.text.data);
    return text;
}

/* In a linked program, two translation units may have been compiled under one name. If they define a function
 * differently, the source depends on which definition is met first. */
static bool is_ambiguous(const struct catalog *catalog, const struct anycl__descriptor *site, const char *source,
                         struct pool *pool, struct buffer *log)
{
    struct anycl__descriptor unused;
    const char *other = generate(site, functions_of_unit(catalog, site, true, pool), FAMILY_CPU, pool, &unused, log);
    if (other && strcmp(source, other) != 0)
        log_site_error(site,
                       pool_format(pool,
                                   "two files named '%s' define an ANYCL_FUNC of this expression differently: "
                                   "rename one of them",
                                   anycl__vec_field(site, FIELD_UNIT)),
                       log);
    return !other || strcmp(source, other) != 0;
}

bool describe_operation(const struct catalog *catalog, const struct anycl__descriptor *site, struct pool *pool,
                        struct operation *operation, struct buffer *log)
{
    *operation = (struct operation){.sealed = *site};
    const struct anycl__function *functions = functions_of_unit(catalog, site, false, pool);
    struct hash hash = {0};
    for (int variant = 0; variant < VARIANT_COUNT; variant++) {
        if ((variant & VARIANT_WITHOUT_DOUBLES && (operation->sealed.traits & TRAIT_PRECISION) != PREFERS_DOUBLES) ||
            (variant & VARIANT_WIDE && site->kind != ANYCL__FFT))
            continue;
        const char *source = generate(site, functions, variant, pool, &operation->sealed, log);
        if (!source || (variant == FAMILY_CPU && is_expression(site) && is_ambiguous(catalog, site, source, pool, log)))
            return false;
        operation->sources[variant] = source;
        hash = anycl__hash_extend(hash, source, strlen(source));
    }
    _Static_assert(sizeof hash.bytes == sizeof site->hash, "a descriptor has room for the whole hash");
    memcpy(operation->sealed.hash, hash.bytes, sizeof hash.bytes);
    operation->sealed.sealed = true;
    return true;
}
