/* Searches the registry by name and by key, and copies out what it finds. */
#include "runtime/programs/bundles/lookup.h"

#include "bundle/source/key.h"
#include "bundle/source/parameters/parameters.h"
#include "bundle/source/stubs.h"
#include "bundle/source/unicode.h"
#include "runtime/programs/bundles/registry.h"
#include "runtime/programs/source/headers.h"

#include <string.h>

/* Every variant of every bundle, best first. Start from {registry->first}. */
struct walk {
    const struct registered_bundle *listed;
    uint32_t index;
};

/* Variants that still point into the registered bundles. */
struct finds {
    struct buffer list; /* of struct bundle_program */
    struct pool pool;
};

static const struct bundle_program *next_variant(struct walk *walk)
{
    while (walk->listed && walk->index == walk->listed->bundle.program_count)
        *walk = (struct walk){.listed = walk->listed->next};
    return walk->listed ? &walk->listed->bundle.programs[walk->index++] : NULL;
}

static const struct bundle_image *find_image(const struct bundle_program *variant, struct hash checksum)
{
    for (uint32_t i = 0; i < variant->image_count; i++)
        if (anycl__hash_equal(variant->images[i].checksum, checksum))
            return &variant->images[i];
    return NULL;
}

/* Gives a find the outlines of those images of `other` that it lacks. */
static void add_outlines(struct bundle_program *find, const struct bundle_program *other, struct pool *pool)
{
    struct bundle_image *images = anycl__pool_allocate(pool, find->image_count + other->image_count, sizeof *images);
    if (!images)
        return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < find->image_count; i++)
        images[count++] = find->images[i];
    for (uint32_t i = 0; i < other->image_count; i++) {
        if (!find_image(find, other->images[i].checksum)) {
            images[count] = other->images[i];
            images[count++].size = 0;
        }
    }
    find->images = images;
    find->image_count = count;
}

static struct bundle found_variants(const struct finds *finds)
{
    return (struct bundle){(uint32_t)(finds->list.size / sizeof(struct bundle_program)), (void *)finds->list.data};
}

static void add_find(struct finds *finds, const struct registry *registry, const struct bundle_program *variant)
{
    struct bundle earlier = found_variants(finds);
    for (uint32_t i = 0; i < earlier.program_count; i++)
        if (anycl__is_same_program(&earlier.programs[i], variant))
            return;
    struct bundle_program find = *variant;
    find.image_count = 0;
    add_outlines(&find, variant, &finds->pool);
    struct walk walk = {.listed = registry->first};
    for (const struct bundle_program *other; (other = next_variant(&walk));)
        if (other != variant && anycl__is_same_program(variant, other))
            add_outlines(&find, other, &finds->pool);
    anycl__buffer_append(&finds->list, &find, sizeof find);
}

/* Writing them as a bundle and reading that makes a deep copy. Frees the finds. */
static bool copy_finds(struct finds *finds, struct pool *pool, struct bundle *copy)
{
    struct bundle found = found_variants(finds);
    struct buffer written = {0};
    bool is_copied = !finds->list.failed && !finds->pool.failed;
    *copy = (struct bundle){0};
    if (is_copied && found.program_count > 0) {
        const char *kept = anycl__bundle_write(&found, &written) == BUNDLE_OK
                               ? anycl__pool_copy(pool, written.data, written.size)
                               : NULL;
        is_copied = kept && anycl__bundle_read(kept, written.size, pool, copy) == BUNDLE_OK;
    }
    anycl__buffer_free(&written);
    anycl__buffer_free(&finds->list);
    anycl__pool_free(&finds->pool);
    return is_copied;
}

/* Another bundle's program of that name may be anyone's, so it adds no variants. */
static bool find_in_bundle(const struct registry *registry, const struct bundle *bundle, const char *name,
                           struct pool *pool, struct bundle *variants)
{
    struct finds finds = {0};
    for (uint32_t i = 0; i < bundle->program_count; i++)
        if (strcmp(bundle->programs[i].name, name) == 0)
            add_find(&finds, registry, &bundle->programs[i]);
    return copy_finds(&finds, pool, variants);
}

bool anycl__find_by_name(const char *name, struct pool *pool, struct name_match *match)
{
    const struct registry *registry = anycl__registry_open();
    if (!registry)
        return false;
    struct buffer holders = {0};
    bool is_chosen = false;
    for (const struct registered_bundle *listed = registry->first; listed && !is_chosen; listed = listed->next) {
        struct bundle variants;
        holders.failed |= !find_in_bundle(registry, &listed->bundle, name, pool, &variants);
        if (variants.program_count > 0)
            anycl__buffer_append(&holders, &variants, sizeof variants);
        is_chosen = variants.program_count > 0 && !listed->is_linked;
    }
    *match = (struct name_match){(void *)anycl__pool_copy(pool, anycl__buffer_text(&holders), holders.size),
                                 holders.size / sizeof *match->holders, registry->refusal};
    anycl__registry_close();
    bool is_copied = match->holders && !holders.failed;
    anycl__buffer_free(&holders);
    return is_copied;
}

/* `ranks` gets a number for each variant, which is the same for two that nobody has put in order. */
static bool find_all_with_key(struct hash key, struct pool *pool, struct bundle *variants, struct buffer *ranks)
{
    const struct registry *registry = anycl__registry_open();
    if (!registry)
        return false;
    struct finds finds = {0};
    uint32_t rank = 0;
    for (const struct registered_bundle *listed = registry->first; listed; listed = listed->next) {
        for (uint32_t i = 0; i < listed->bundle.program_count; i++) {
            size_t size = finds.list.size;
            if (anycl__hash_equal(listed->bundle.programs[i].key, key))
                add_find(&finds, registry, &listed->bundle.programs[i]);
            if (finds.list.size > size)
                anycl__buffer_append(ranks, &rank, sizeof rank);
        }
        rank += !listed->is_linked;
    }
    bool is_copied = copy_finds(&finds, pool, variants);
    anycl__registry_close();
    return is_copied && !ranks->failed;
}

bool anycl__find_parameter_lists(struct pool *pool, struct bundle *holders)
{
    const struct registry *registry = anycl__registry_open();
    if (!registry)
        return false;
    struct finds finds = {0};
    struct hash_index lists = {0};
    struct walk walk = {.listed = registry->first};
    for (const struct bundle_program *variant; (variant = next_variant(&walk));) {
        if (!variant->parameter_count ||
            !anycl__hash_index_add(&lists, anycl__key_with_parameters((struct hash){{0}}, parameters_of(variant)),
                                   NULL))
            continue;
        struct bundle_program find = *variant;
        find.image_count = 0;
        anycl__buffer_append(&finds.list, &find, sizeof find);
    }
    bool is_copied = copy_finds(&finds, pool, holders) && !lists.failed;
    anycl__registry_close();
    anycl__hash_index_free(&lists);
    return is_copied;
}

static bool has_all_wanted(const struct bundle_program *variant, const struct build_options *options)
{
    return variant->flags & PROGRAM_HAS_ARGUMENT_INFO || !(options->flags & OPTION_KERNEL_ARG_INFO);
}

/* Headers that were seen beat those that are trusted, and leave no doubt. */
static void choose_by_headers(const struct source_search *search, const struct bundle *candidates,
                              const uint32_t *ranks, struct source_match *match)
{
    enum header_match best = HEADERS_DIFFER;
    const struct bundle_program *chosen = NULL, *rival = NULL;
    for (uint32_t i = 0; i < candidates->program_count; i++) {
        const struct bundle_program *variant = &candidates->programs[i];
        enum header_match headers =
            anycl__headers_match_variant(search->source, search->options, search->has_named_headers, variant);
        if (headers == HEADERS_DIFFER) {
            match->outdated_name = variant->name;
        } else if (!chosen || headers > best) {
            best = headers;
            chosen = variant;
            rival = NULL;
        } else if (headers == HEADERS_SEEN || anycl__compute_alike(chosen, variant)) {
            chosen = has_all_wanted(chosen, search->options) ? chosen : variant;
        } else if (best == HEADERS_TRUSTED && ranks[i] == ranks[chosen - candidates->programs]) {
            rival = variant;
        }
    }
    match->variant = rival ? NULL : chosen;
    if (rival) {
        match->rival_names[0] = chosen->name;
        match->rival_names[1] = rival->name;
    }
}

bool anycl__find_by_key(const struct source_search *search, struct pool *pool, struct source_match *match)
{
    struct bundle candidates;
    struct buffer ranks = {0};
    *match = (struct source_match){0};
    bool has_memory = find_all_with_key(search->key, pool, &candidates, &ranks);
    if (has_memory)
        choose_by_headers(search, &candidates, (const void *)ranks.data, match);
    anycl__buffer_free(&ranks);
    return has_memory;
}

static const struct bundle_image *find_registered_image(const struct registry *registry, struct hash checksum)
{
    const struct bundle_image *image = NULL;
    struct walk walk = {.listed = registry->first};
    for (const struct bundle_program *variant; !image && (variant = next_variant(&walk));)
        image = find_image(variant, checksum);
    return image;
}

bool anycl__fetch_image(const struct bundle_image **image, struct pool *pool)
{
    if ((*image)->size > 0 || anycl__image_is_intact(*image))
        return true;
    struct bundle_image *whole = (void *)anycl__pool_copy(pool, *image, sizeof *whole);
    const struct registry *registry = whole ? anycl__registry_open() : NULL;
    if (!registry)
        return false;
    const struct bundle_image *registered = find_registered_image(registry, whole->checksum);
    if (registered) {
        whole->data = anycl__pool_copy(pool, registered->data, registered->size);
        whole->size = registered->size;
    }
    *image = registered ? whole : NULL;
    anycl__registry_close();
    return whole->data != NULL;
}

static struct hash hash_before_sealing(struct bytes text)
{
    struct hash original;
    return anycl__read_stubs(text, &original) == STUB_FITS ? original : anycl__text_hash(text.data, text.size);
}

static bool has_source_but_for_values(const struct bundle_program *variant, struct bytes source)
{
    struct pool pool = {0};
    struct separated_text text;
    bool is_match = variant->parameter_count && anycl__separate_text(source, parameters_of(variant), &pool, &text);
    if (is_match) {
        struct hash key = anycl__key_of_text(hash_before_sealing(text.rest), variant->options);
        is_match = anycl__hash_equal(variant->key, anycl__key_with_parameters(key, parameters_of(variant)));
    }
    anycl__pool_free(&pool);
    return is_match;
}

void anycl__explain_source_miss(struct bytes source, const struct build_options *options, struct buffer *text)
{
    struct buffer repaired = {0};
    anycl__text_repair(source.data, source.size, &repaired);
    struct hash as_is = hash_before_sealing(source), as_utf8 = anycl__hash(repaired.data, repaired.size);
    anycl__buffer_free(&repaired);
    const struct registry *registry = anycl__registry_open();
    if (!registry)
        return;
    if (registry->unusable_path[0])
        anycl__buffer_printf(text, "ANYCL_BUNDLES names %s, which is not a readable bundle.\n",
                             registry->unusable_path);
    if (registry->refusal)
        anycl__buffer_printf(text, "A bundle was not registered, because it %s.\n", registry->refusal);
    struct walk walk = {.listed = registry->first};
    for (const struct bundle_program *variant; (variant = next_variant(&walk));) {
        if (strcmp(variant->options, options->canonical) != 0 &&
            anycl__hash_equal(variant->key, anycl__key_of_text(as_is, variant->options)))
            anycl__buffer_printf(text, "A bundle has this source as '%s', but with the options \"%s\".\n",
                                 variant->name, variant->options);
        if (has_source_but_for_values(variant, source))
            anycl__buffer_printf(text, "A bundle has this source as '%s', with parameters and the options \"%s\".\n",
                                 variant->name, variant->options);
        if (!anycl__hash_equal(as_is, as_utf8) &&
            anycl__hash_equal(variant->key, anycl__key_of_text(as_utf8, variant->options)))
            anycl__buffer_printf(text,
                                 "A bundle has this source as '%s', but with its literals turned into UTF-8, "
                                 "which changes them. Build the bundle again.\n",
                                 variant->name);
    }
    anycl__registry_close();
}

struct bundle_survey anycl__survey_bundles(void)
{
    const struct registry *registry = anycl__registry_open();
    struct bundle_survey survey = {.failed = !registry};
    if (!registry)
        return survey;
    struct walk walk = {.listed = registry->first};
    for (const struct bundle_program *variant; (variant = next_variant(&walk));) {
        survey.is_private |= (variant->flags & PROGRAM_IS_PRIVATE) != 0;
        survey.has_recordings |= anycl__is_recorded(variant);
        for (uint32_t i = 0; i < variant->image_count; i++)
            survey.image_kinds |= variant->images[i].kind < 32 ? 1u << variant->images[i].kind : 0;
    }
    anycl__registry_close();
    return survey;
}
