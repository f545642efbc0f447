/* The back end has the dot product of bytes as an operation of its own. */
#include "builtins/primitives.h"

int __dot_bytes(uint a, uint b, bool a_is_signed, bool b_is_signed)
{
    if (a_is_signed == b_is_signed)
        return a_is_signed ? __anycl_dot_ss(a, b) : __anycl_dot_uu(a, b);
    return a_is_signed ? __anycl_dot_us(b, a) : __anycl_dot_us(a, b);
}
