/* The types of parameters, and the literals that give their values. */
#ifndef ANYCL_BUNDLE_SOURCE_PARAMETERS_LITERALS_H
#define ANYCL_BUNDLE_SOURCE_PARAMETERS_LITERALS_H

#include "bundle/format/bundle.h"

/* As in OpenCL C, such as "uint", or "unknown". */
const char *anycl__scalar_name(uint32_t type);

/* Also takes other names for the same types, such as "unsigned int" and "size_t". Returns false for any other. */
bool anycl__find_scalar(const char *name, uint32_t *type);

/* Images hold a value of any narrower type in 32 bits. */
static inline bool scalar_is_wide(uint32_t type)
{
    return type == SCALAR_LONG || type == SCALAR_ULONG || type == SCALAR_DOUBLE;
}

struct literal {
    uint32_t type; /* enum scalar_type: the one that C gives it */
    uint64_t bits; /* an integer, extended to 64 bits, or a real number of that type */
};

enum literal_status { LITERAL_OK, LITERAL_MALFORMED, LITERAL_NOT_AN_INTEGER, LITERAL_OUT_OF_RANGE };

/* Reads a literal with any signs and brackets, and without comments, as a compiler with these option flags would. */
enum literal_status anycl__read_literal(const char *text, uint32_t option_flags, struct literal *literal);

/* Gives the bits that an image holds. An integer must keep its value, and a real number is rounded as by a cast. */
enum literal_status anycl__convert_literal(struct literal literal, uint32_t type, uint64_t *value);

/* Appends a line that starts "the parameter NAME", and says what is wrong with the text. */
void anycl__explain_literal(const struct bundle_parameter *parameter, const char *text, enum literal_status status,
                            struct buffer *log);

/* Whether code computes with the literal as it would with a value of that type. */
static inline bool literal_has_type(struct literal literal, uint32_t type)
{
    return literal.type == type || (literal.type == SCALAR_INT && type < SCALAR_INT);
}

/* The same kind of line, for a literal of another type. */
void anycl__explain_conversion(const struct bundle_parameter *parameter, const char *text, struct literal literal,
                               struct buffer *log);

#endif
