/* cl_khr_integer_dot_product. Four bytes stay in one word, so that a work-item takes one lane of a vector. */
#include "builtins/overloads.h"

HELPER int byte_of(uint word, int index, bool is_signed)
{
    return is_signed ? (int)(word << (24 - 8 * index)) >> 24 : word >> 8 * index & 0xff;
}

int __plain_dot_bytes(uint a, uint b, bool a_is_signed, bool b_is_signed)
{
    int sum = 0;
#pragma unroll
    for (int i = 0; i < 4; i++)
        sum += byte_of(a, i, a_is_signed) * byte_of(b, i, b_is_signed);
    return sum;
}

/* A target with instructions for it has its own. */
int __dot_bytes(uint a, uint b, bool a_is_signed, bool b_is_signed)
{
    return __plain_dot_bytes(a, b, a_is_signed, b_is_signed);
}

#define PRODUCTS(signs, result, left, right)                                      \
    BUILTIN result dot_4x8packed_##signs##_##result(uint a, uint b)               \
    {                                                                             \
        return __dot_bytes(a, b, (left)-1 < 0, (right)-1 < 0);                    \
    }                                                                             \
    BUILTIN result dot_acc_sat_4x8packed_##signs##_##result(uint a, uint b, result sum) \
    {                                                                             \
        return add_sat(dot_4x8packed_##signs##_##result(a, b), sum);              \
    }                                                                             \
    BUILTIN result dot(left##4 a, right##4 b)                                     \
    {                                                                             \
        return dot_4x8packed_##signs##_##result(AS(uint, a), AS(uint, b));        \
    }                                                                             \
    BUILTIN result dot_acc_sat(left##4 a, right##4 b, result sum)                 \
    {                                                                             \
        return add_sat(dot(a, b), sum);                                           \
    }

PRODUCTS(uu, uint, uchar, uchar)
PRODUCTS(ss, int, char, char)
PRODUCTS(us, int, uchar, char)
PRODUCTS(su, int, char, uchar)
