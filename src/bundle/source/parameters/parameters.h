/* Takes the values of parameters out of a program's text and options, which leaves what its key is made of.
 *
 * A #define of a parameter is *leading* if it stands outside any condition, and before any #include and any other
 * mention of the name. It then does what a -D would, so the whole line is left out of the key. Any other #define of it
 * is *placed*: the key has its place, but not its value. */
#ifndef ANYCL_BUNDLE_SOURCE_PARAMETERS_PARAMETERS_H
#define ANYCL_BUNDLE_SOURCE_PARAMETERS_PARAMETERS_H

#include "bundle/format/bundle.h"
#include "bundle/source/directives.h"
#include "bundle/source/options.h"

/* Sorted by name. A name has several entries if it has placed definitions, and the first is PARAMETER_IS_OUTER. */
struct parameter_list {
    const struct bundle_parameter *items;
    uint32_t count;
};

static inline struct parameter_list parameters_of(const struct bundle_program *program)
{
    return (struct parameter_list){program->parameters, program->parameter_count};
}

/* The first entry with that name, or NULL. */
const struct bundle_parameter *anycl__find_parameter(struct parameter_list list, struct bytes name);

struct definition {
    const struct bundle_parameter *parameter; /* the first entry with its name */
    uint32_t place;                           /* counts that name's placed definitions from 1; 0 if it is leading */
    const char *value;
    const char *start; /* of its line in the text */
};

struct separated_text {
    struct bytes rest;
    const struct definition *definitions;
    size_t definition_count;
};

/* The result points into `pool` and the text, which is decoded. Returns false if memory ran out. */
bool anycl__separate_text(struct bytes text, struct parameter_list list, struct pool *pool,
                          struct separated_text *result);

/* The value of that definition of a name, or NULL. Of several leading ones, the last counts. */
const char *anycl__defined_value(const struct separated_text *text, const char *name, uint32_t place);

/* The -D or -U for a name, or NULL. */
const struct macro_option *anycl__find_macro_option(const struct build_options *options, const char *name);

/* The options without those for the parameters. It fails only as the pool does. */
struct build_options anycl__separate_options(const struct build_options *options, struct parameter_list list,
                                             struct pool *pool);

/* Extends a key with the names and types. It stays the same if there are none. */
struct hash anycl__key_with_parameters(struct hash key, struct parameter_list list);

#endif
