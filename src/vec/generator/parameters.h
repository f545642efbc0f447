/* How an expression's operands get from a kernel to anycl_element. */
#ifndef ANYCL_VEC_GENERATOR_PARAMETERS_H
#define ANYCL_VEC_GENERATOR_PARAMETERS_H

#include "vec/generator/language/access.h"

/* Each has a comma before it. */
void anycl__vec_add_element_parameters(const struct scope *scope, struct vec_source *source);

/* What a dry run needs before anycl_element, if there is one. */
void anycl__vec_add_marks(const struct scope *scope, struct vec_source *source);

/* The function anycl_updates_are_apart, if there are strides. */
void anycl__vec_add_stride_check(const struct scope *scope, const struct strides *strides, struct vec_source *source);

/* PARAMETERS, ARGUMENTS and ELEMENT. */
void anycl__vec_add_kernel_macros(const struct scope *scope, struct vec_source *source);

#endif
