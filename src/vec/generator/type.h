/* The twelve element types. A `type` is a code from vec_detail.h, whose flags are ignored here. */
#ifndef ANYCL_VEC_GENERATOR_TYPE_H
#define ANYCL_VEC_GENERATOR_TYPE_H

#include <anycl/vec.h>
#include <stdbool.h>

struct element_type {
    const char *name, *bits_name; /* in OpenCL C: the type, and the unsigned integer of its size */
    const char *least, *greatest; /* OpenCL C constants */
    size_t size;
    bool is_signed, is_floating;
    const char *complex_name; /* in an expression. Elsewhere, a complex number is a vector of two reals. */
};

/* NULL for a code without an element type. */
const struct element_type *anycl__vec_type(int type);

/* Between an element's bytes, at any alignment, and the form in which operands are passed. */
union anycl__value anycl__vec_load(int type, const void *bytes);
void anycl__vec_store(int type, union anycl__value value, void *bytes);

/* As C converts. Returns false if `to` does not hold the value, apart from a float's rounding. */
bool anycl__vec_convert_value(int from, int to, union anycl__value *value);

static inline bool has_double_parts(int type)
{
    return (type & ANYCL__ELEMENT) == ANYCL__TYPE_f64 || (type & ANYCL__ELEMENT) == ANYCL__TYPE_c64;
}

static inline const char *name_in_expression(const struct element_type *type)
{
    return type->complex_name ? type->complex_name : type->name;
}

#endif
