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
    FIELD_FUNCTION_NAME = 2,
    FIELD_FUNCTION_RESULT,
    FIELD_FUNCTION_PARAMETERS,
    FIELD_FUNCTION_BODY,
    FIELD_TEMPLATE_TEXT = 2
};

/* What an expression does with a vector. "Here" is at INDEX. */
enum operand_use {
    USE_READ_HERE = 1 << 0,
    USE_WRITE_HERE = 1 << 1,
    USE_READ_ELSEWHERE = 1 << 2,
    USE_WRITE_ELSEWHERE = 1 << 3,
    USE_PLAIN = 1 << 4,       /* without brackets, so its length is COUNT */
    USE_INDEXED = 1 << 5,     /* with brackets, so the kernel is given its length */
    USE_REPEATED = 1 << 6,    /* an identifier that was listed before, so the kernel is not given it again */
    USE_ACCUMULATED = 1 << 7, /* as in bins[pick] += x, where several elements may update one place */
    USE_CONVERTED = 1 << 0,   /* for a scalar: an integer that C would convert to a double */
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
};

enum device_family { FAMILY_CPU, FAMILY_GPU };

/* An operation has a program for each family, and one that prefers doubles has a second for devices without them. */
enum program_variant { VARIANT_FAMILY = 1, VARIANT_WITHOUT_DOUBLES = 2, VARIANT_COUNT = 4 };

enum { PROGRAM_NAME_SIZE = 56 };

size_t anycl__vec_text_size(const struct anycl__descriptor *descriptor);
int anycl__vec_line(const struct anycl__descriptor *descriptor);
size_t anycl__vec_operand_count(const struct anycl__descriptor *descriptor);

/* "" for a field that is absent. */
const char *anycl__vec_field(const struct anycl__descriptor *descriptor, enum descriptor_field field);

static inline bool is_expression(const struct anycl__descriptor *descriptor)
{
    return descriptor->kind >= ANYCL__EVAL && descriptor->kind <= ANYCL__ARGMAX;
}

/* The name in a bundle of the program of a sealed operation. */
void anycl__vec_program_name(const struct anycl__descriptor *sealed, int variant, char name[PROGRAM_NAME_SIZE]);

/* The files of kernels/, whose stems are in FIELD_FILE. The list ends with NULL. It is volatile so that no optimiser
 * copies the text to where sealing would miss it. */
extern const struct anycl__descriptor *const volatile anycl__vec_templates[];

/* NULL if there is none of that name. */
const struct anycl__descriptor *anycl__vec_template(const char *name);

#endif
