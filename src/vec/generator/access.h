/* What an expression does with its vectors, and whether its elements can run at once. */
#ifndef ANYCL_VEC_GENERATOR_ACCESS_H
#define ANYCL_VEC_GENERATOR_ACCESS_H

#include "vec/generator/scope.h"

enum { MAX_STRIDES = 16 };

/* The indices like `first + step * INDEX` at which vectors are updated. Only a kernel can tell whether two elements
 * meet there. */
struct strides {
    struct stride {
        size_t operand;
        const char *start, *end;
    } list[MAX_STRIDES];
    size_t count;
};

/* Fills source->uses. */
void anycl__vec_find_uses(const struct scope *scope, struct vec_source *source, struct strides *strides);

#endif
