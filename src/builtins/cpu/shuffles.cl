/* shuffle and shuffle2, in the form that LLVM makes one instruction of. libclc's take a branch for each component. */
#include "builtins/overloads.h"

#define SHUFFLES(type, index, from, to)                                                \
    BUILTIN type##to shuffle(type##from x, index##to mask)                             \
    {                                                                                  \
        type##to result = 0;                                                           \
        mask &= (index)(from - 1);                                                     \
        _Pragma("unroll") for (int i = 0; i < to; i++) result[i] = x[mask[i]];         \
        return result;                                                                 \
    }                                                                                  \
    BUILTIN type##to shuffle2(type##from x, type##from y, index##to mask)              \
    {                                                                                  \
        return (mask & (index)from) == (index)0 ? shuffle(x, mask) : shuffle(y, mask); \
    }

#define FROM(type, index, from)    \
    SHUFFLES(type, index, from, 2) \
    SHUFFLES(type, index, from, 4) \
    SHUFFLES(type, index, from, 8) \
    SHUFFLES(type, index, from, 16)
#define OF(type, index) FROM(type, index, 2) FROM(type, index, 4) FROM(type, index, 8) FROM(type, index, 16)

OF(char, uchar)
OF(uchar, uchar)
OF(short, ushort)
OF(ushort, ushort)
OF(int, uint)
OF(uint, uint)
OF(long, ulong)
OF(ulong, ulong)
OF(float, uint)
OF(double, ulong)
