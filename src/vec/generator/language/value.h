/* What is known of the values in an expression's text. The OpenCL compiler checks their types. The generator follows
 * them only so far as to tell where floats would not give C's result, and where OpenCL C lacks a conversion. */
#ifndef ANYCL_VEC_GENERATOR_VALUE_H
#define ANYCL_VEC_GENERATOR_VALUE_H

#include "vec/generator/language/scope.h"

/* In the order in which a binary operator picks its result's kind. */
enum value_kind {
    VALUE_UNKNOWN,
    VALUE_INTEGER,
    VALUE_FLOAT,
    VALUE_LITERAL, /* a double in C only because of a literal, or of a function of integers: 0.1 * x, sqrt(n) */
    VALUE_DOUBLE,
    VALUE_FLOATS, /* one of OpenCL's vectors of floats */
    VALUE_OTHER_VECTOR
};

/* What would be lost if an integer became a float. */
struct integer_origin {
    enum precision precision; /* what a conversion calls for */
    uint32_t scalars;         /* a bit for each scalar operand that it comes from */
    bool from_parameter;      /* of the function that is being read */
    bool from_literal;        /* it was a VALUE_LITERAL before */
};

struct value {
    enum value_kind kind;
    bool is_complex; /* with parts of that kind */
    int indirection; /* for a pointer or an array: the rest then describes what it leads to */
    struct integer_origin origin;
    bool is_wide_element;   /* of a vector of integers that have more bits than a float */
    struct value *variable; /* if it is one */
    const char *start, *end;
};

/* The reading of an expression and of the functions that it calls. */
struct typing {
    struct scope *scope;
    struct vec_source *source;
    enum precision precision;
    uint32_t converted_scalars;
    bool converts_parameter, uses_complex, uses_grid;
};

struct value anycl__vec_number(struct typing *typing, struct token number);
struct value anycl__vec_operand_value(const struct typing *typing, size_t operand);
struct value anycl__vec_element_value(int code);
struct value anycl__vec_constant(struct typing *typing, struct token name);

/* Adds a word to a type, and returns whether it is a type's word. */
bool anycl__vec_type_word(struct token word, struct value *type);

struct value anycl__vec_binary(struct typing *typing, struct value left, struct token sign, struct value right);
struct value anycl__vec_either(struct typing *typing, struct value first, struct value second);
struct value anycl__vec_built_in(struct typing *typing, struct token name, const struct value *arguments, size_t count);

/* As by a cast, an assignment or a call. */
struct value anycl__vec_convert(struct typing *typing, struct value value, struct value type);
void anycl__vec_make_real(struct typing *typing, struct value integer);

/* Puts text around a value, or in the place of a token. */
void anycl__vec_wrap(struct typing *typing, struct value value, const char *opening, const char *closing);
void anycl__vec_replace(struct typing *typing, struct token token, const char *text);

/* ---- Complex numbers, whose operators become calls ---- */

static inline bool is_complex_number(struct value value)
{
    return value.is_complex && !value.indirection;
}

void anycl__vec_make_complex(struct typing *typing, struct value value, enum value_kind kind);
void anycl__vec_complex_unary(struct typing *typing, struct token sign, struct value value);

/* `sign` lacks the = of an update such as *=. */
void anycl__vec_complex_binary(struct typing *typing, struct value left, struct token sign, struct value right);

/* Returns false if it is no function of complex numbers. */
bool anycl__vec_complex_call(struct typing *typing, struct token name, const struct value *arguments, size_t count,
                             struct value *result);

/* Reads the text of the scope's site. It adds edits, which depend on scope->doubles. */
void anycl__vec_follow_types(struct typing *typing);

#endif
