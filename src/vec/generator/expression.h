/* The part of a program that comes from the user's text. */
#ifndef ANYCL_VEC_GENERATOR_EXPRESSION_H
#define ANYCL_VEC_GENERATOR_EXPRESSION_H

#include "vec/generator/source.h"

/* Adds what the expression calls, then the expression as the function anycl_element(INDEX, COUNT, operands...), then
 * the macros PARAMETERS and ELEMENT(index), with which a kernel takes the operands and calls that function. */
void anycl__vec_add_expression(const struct anycl__descriptor *site, const struct anycl__function *functions,
                               bool has_doubles, struct vec_source *source);

#endif
