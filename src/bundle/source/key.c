/* Keys, and the choice between variants. */
#include "bundle/source/key.h"

#include "bundle/source/parameters/parameters.h"
#include "bundle/source/unicode.h"

#include <string.h>

#define KEY_VERSION "AnyCL program key 1"

enum {
    /* A variant must have these if the build asks for them. */
    DEMANDS = OPTION_SINGLE_PRECISION_CONSTANT | OPTION_CORRECT_DIVIDE_SQRT,
    /* And should have these only if it does. */
    LIBERTIES = OPTION_SINGLE_PRECISION_CONSTANT | OPTION_UNIFORM_WORK_GROUP_SIZE | OPTION_DENORMS_ARE_ZERO |
                OPTION_MAD_ENABLE | OPTION_NO_SIGNED_ZEROS | OPTION_UNSAFE_MATH | OPTION_FINITE_MATH_ONLY |
                OPTION_FAST_RELAXED_MATH,
    NO_FIT = -1
};

struct hash anycl__key_of_text(struct hash text, const char *canonical_options)
{
    const struct hash start[] = {anycl__hash(KEY_VERSION, strlen(KEY_VERSION)), text};
    return anycl__hash_extend_text(anycl__hash(start, sizeof start), canonical_options);
}

struct hash anycl__program_key(const char *text, size_t size, const struct build_options *options)
{
    return anycl__key_of_text(anycl__text_hash(text, size), options->canonical);
}

static bool have_same_text(const struct bundle_program *a, const struct bundle_program *b)
{
    return anycl__hash_equal(a->key, b->key) && a->include_count == b->include_count &&
           (a->include_count == 0 || memcmp(a->includes, b->includes, a->include_count * sizeof *a->includes) == 0);
}

static bool have_same_defaults(const struct bundle_program *a, const struct bundle_program *b)
{
    bool are_same = a->parameter_count == b->parameter_count;
    for (uint32_t i = 0; are_same && i < a->parameter_count; i++)
        are_same = strcmp(a->parameters[i].name, b->parameters[i].name) == 0 &&
                   a->parameters[i].flags == b->parameters[i].flags && a->parameters[i].value == b->parameters[i].value;
    return are_same;
}

bool anycl__compute_alike(const struct bundle_program *a, const struct bundle_program *b)
{
    bool has_same_code = a->image_count == b->image_count;
    for (uint32_t i = 0; has_same_code && i < a->image_count; i++)
        has_same_code = a->images[i].kernel_count && anycl__hash_equal(a->images[i].checksum, b->images[i].checksum);
    return (has_same_code || have_same_text(a, b)) && have_same_defaults(a, b);
}

bool anycl__is_same_program(const struct bundle_program *a, const struct bundle_program *b)
{
    return a->flags == b->flags && have_same_text(a, b);
}

static bool have_same_macros(const struct build_options *a, const struct build_options *b)
{
    if (a->macro_count != b->macro_count)
        return false;
    for (size_t i = 0; i < a->macro_count; i++) {
        const struct macro_option *first = &a->macros[i], *second = &b->macros[i];
        if (strcmp(first->name, second->name) != 0 || strcmp(first->parameters, second->parameters) != 0 ||
            (first->value && second->value ? strcmp(first->value, second->value) != 0 : first->value != second->value))
            return false;
    }
    return true;
}

/* From 0 to 3: the same language, then one that allows groups of the same sizes, then any other OpenCL C. */
static int language_fit(enum language built, enum language wanted)
{
    if (built == wanted)
        return 3;
    if (language_is_cpp(wanted))
        return NO_FIT;
    bool has_same_groups = (anycl__language_version(built) >= 200) == (anycl__language_version(wanted) >= 200);
    return language_is_cpp(built) ? 0 : 1 + has_same_groups;
}

/* Higher is better: first the language, then no demand that was not asked for, then the most flags in common. */
static int fit(const struct build_options *built, const struct build_options *wanted, bool is_only_variant)
{
    if (is_only_variant && !wanted->named_version && (!wanted->canonical || !*wanted->canonical))
        return 0;
    if (!have_same_macros(built, wanted) && !(is_only_variant && !wanted->macro_count))
        return NO_FIT;
    /* This one changes no result: a launch that it forbids fails. */
    uint32_t allowed = wanted->flags | (is_only_variant ? OPTION_UNIFORM_WORK_GROUP_SIZE : 0);
    int language = language_fit(built->language, wanted->language);
    if (language == NO_FIT || (wanted->flags & DEMANDS & ~built->flags) || (built->flags & LIBERTIES & ~allowed))
        return NO_FIT;
    return 64 * language + 32 * !(built->flags & ~wanted->flags) + __builtin_popcount(built->flags & wanted->flags);
}

bool anycl__choose_variant(const struct bundle *bundle, const char *name, const struct build_options *options,
                           const struct bundle_program **variant)
{
    uint32_t variant_count = 0;
    for (uint32_t i = 0; i < bundle->program_count; i++)
        variant_count += strcmp(bundle->programs[i].name, name) == 0;
    int best = NO_FIT;
    *variant = NULL;
    for (uint32_t i = 0; i < bundle->program_count; i++) {
        const struct bundle_program *program = &bundle->programs[i];
        if (strcmp(program->name, name) != 0)
            continue;
        struct pool pool = {0};
        struct build_options built;
        enum options_status status = anycl__options_parse(program->options, OPTIONS_FOR_COMPILING, &pool, &built, NULL);
        struct build_options wanted = anycl__separate_options(options, parameters_of(program), &pool);
        bool has_memory = !pool.failed;
        int score = status == OPTIONS_OK && has_memory ? fit(&built, &wanted, variant_count == 1) : NO_FIT;
        anycl__pool_free(&pool);
        if (!has_memory)
            return false;
        if (score > best) {
            best = score;
            *variant = program;
        }
    }
    return true;
}

bool anycl__is_recorded(const struct bundle_program *program)
{
    const char *hyphen = strrchr(program->name, '-');
    return hyphen && strlen(hyphen + 1) == RECORDED_NAME_DIGITS &&
           strspn(hyphen + 1, "0123456789abcdef") == RECORDED_NAME_DIGITS;
}
