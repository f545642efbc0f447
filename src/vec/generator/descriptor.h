/* Reading the descriptors of vec_detail.h, in this program or in a file that the command has checked. */
#ifndef ANYCL_VEC_GENERATOR_DESCRIPTOR_H
#define ANYCL_VEC_GENERATOR_DESCRIPTOR_H

#include <anycl/vec.h>
#include <stdbool.h>

/* The strings after a descriptor. Sealing empties all but the file's name. */
enum descriptor_field {
    FIELD_FILE,
    FIELD_UNIT,
    FIELD_EXPRESSION = 2,
    FIELD_OPERANDS,
    FIELD_OPERATOR,
    FIELD_FUNCTION_NAME = 2,
    FIELD_FUNCTION_RESULT,
    FIELD_FUNCTION_PARAMETERS,
    FIELD_FUNCTION_BODY,
    FIELD_TEMPLATE_TEXT = 2
};

/* What an expression does with an operand. "Here" is at INDEX, or at ROW and COLUMN. */
enum operand_use {
    USE_READ_HERE = 1 << 0,
    USE_WRITE_HERE = 1 << 1,
    USE_READ_ELSEWHERE = 1 << 2,
    USE_WRITE_ELSEWHERE = 1 << 3,
    USE_PLAIN = 1 << 4,       /* without brackets, so its length is COUNT */
    USE_INDEXED = 1 << 5,     /* with brackets, so the kernel is given its length */
    USE_REPEATED = 1 << 6,    /* an identifier that was listed before, so the kernel is not given it again */
    USE_ACCUMULATED = 1 << 7, /* as in bins[pick] += x, where several elements may update one place */
    USE_TWO_INDICES = 1 << 8,
    USE_THREE_INDICES = 1 << 9,
    USE_WATCHED = 1 << 10,   /* written, and used at another index: only a dry run can tell whether elements meet */
    USE_STEERS = 1 << 11,    /* a condition or an index may depend on it */
    USE_CONVERTED = 1 << 12, /* an integer scalar that C would convert to a double */
    USE_ROLE = 1 << 13,      /* an output, keys or an identity, which the text cannot name */
    USE_SHAPED = USE_TWO_INDICES | USE_THREE_INDICES,
    USE_ABSENT = USE_REPEATED | USE_ROLE,
    USE_WRITE = USE_WRITE_HERE | USE_WRITE_ELSEWHERE,
    USE_ELSEWHERE = USE_READ_ELSEWHERE | USE_WRITE_ELSEWHERE
};

/* An expression that prefers doubles has them where the device does. Elsewhere it runs with floats, if its converted
 * scalars fit in them. */
enum precision { FLOATS_SUFFICE, PREFERS_DOUBLES, NEEDS_DOUBLES };

/* What the library must know of a whole operation. */
enum operation_trait {
    TRAIT_PRECISION = 3,    /* the bits of an enum precision */
    TRAIT_STRIDED = 1 << 2, /* it updates a vector at an index like first + step * INDEX */
    TRAIT_GRID = 1 << 3,    /* it uses ROW or its kin */
};

enum device_family { FAMILY_CPU, FAMILY_GPU };

/* An operation has a program for each family. One that prefers doubles has a second for devices without them, and a
 * transform has one for CPUs with 512-bit vectors. */
enum program_variant { VARIANT_FAMILY = 1, VARIANT_WITHOUT_DOUBLES = 2, VARIANT_WIDE = 4, VARIANT_COUNT = 5 };

enum { PROGRAM_NAME_SIZE = 56 };

size_t anycl__vec_text_size(const struct anycl__descriptor *descriptor);
int anycl__vec_line(const struct anycl__descriptor *descriptor);
size_t anycl__vec_operand_count(const struct anycl__descriptor *descriptor);

/* "" for a field that is absent. */
const char *anycl__vec_field(const struct anycl__descriptor *descriptor, enum descriptor_field field);

/* Whether it has text of the user's, if only an operator. */
static inline bool is_expression(const struct anycl__descriptor *descriptor)
{
    return (descriptor->kind >= ANYCL__EVAL && descriptor->kind <= ANYCL__ARGMAX) || descriptor->kind >= ANYCL__FOLD;
}

/* ANYCL__SUM or one of its kin, ANYCL__OWN_OPERATOR, or 0. */
static inline int combiner_of(const struct anycl__descriptor *site)
{
    return site->kind >= ANYCL__SUM && site->kind <= ANYCL__ARGMAX ? site->kind : site->options & ANYCL__COMBINER;
}

static inline bool finds_index(const struct anycl__descriptor *site)
{
    return combiner_of(site) == ANYCL__ARGMIN || combiner_of(site) == ANYCL__ARGMAX;
}

static inline bool is_general_scan(const struct anycl__descriptor *site)
{
    return site->kind == ANYCL__PREFIXES || site->kind == ANYCL__SEGMENTS;
}

/* The operands with USE_ROLE come first, in this order. An identity is the last of them. */
enum { OUTPUT_OPERAND, KEYS_OPERAND };

static inline bool has_output(const struct anycl__descriptor *site)
{
    return site->kind > ANYCL__FOLD;
}

static inline bool has_keys(const struct anycl__descriptor *site)
{
    return site->kind == ANYCL__BY_KEY || site->kind == ANYCL__SEGMENTS;
}

static inline size_t count_roles(const struct anycl__descriptor *site)
{
    return (size_t)has_output(site) + has_keys(site) + (combiner_of(site) == ANYCL__OWN_OPERATOR);
}

/* The name in a bundle of the program of a sealed operation. */
void anycl__vec_program_name(const struct anycl__descriptor *sealed, int variant, char name[PROGRAM_NAME_SIZE]);

/* The files of kernels/, whose stems are in FIELD_FILE. The lists end with NULL. They are volatile so that no optimiser
 * copies the text to where sealing would miss it. Only a program with transforms links the second. */
typedef const struct anycl__descriptor *const volatile template_list[];
extern template_list anycl__vec_templates, anycl__vec_fft_templates;

/* NULL if there is none of that name. */
const struct anycl__descriptor *anycl__vec_template(template_list list, const char *name);

#endif
