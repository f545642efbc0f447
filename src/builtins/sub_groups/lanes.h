/* Moves of every scalar type between the lanes of a sub-group. */
#ifndef ANYCL_BUILTINS_SUB_GROUPS_LANES_H
#define ANYCL_BUILTINS_SUB_GROUPS_LANES_H

#include "builtins/overloads.h"
#include "builtins/sub_group_primitives.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define WHOLE_SIZE __anycl_sub_group_size()
#define OWN_LANE __anycl_sub_group_lane()
#define ACTIVE_LANES __anycl_active_lanes()
#define ALL_LANES __anycl_all_lanes()

#define FOR_EACH_INTEGER(X) X(char) X(uchar) X(short) X(ushort) X(int) X(uint) X(long) X(ulong)
#define FOR_EACH_SCALAR(X) FOR_EACH_INTEGER(X) X(half) X(float) X(double)

/* The lanes up to and including that one. */
HELPER ulong lanes_through(uint lane)
{
    return ~0UL >> (63 - lane);
}

HELPER ulong whole_mask(void)
{
    return lanes_through(WHOLE_SIZE - 1);
}

/* take() gives the value of another lane, whose number wraps around. agreed() is for one that all members have. */
#define SHORT_MOVES(type, bits)                                                                      \
    HELPER type take(type value, uint lane, ulong members)                                           \
    {                                                                                                \
        return AS(type, (bits)__anycl_take_lane(AS(bits, value), lane & (WHOLE_SIZE - 1), members)); \
    }                                                                                                \
    HELPER type agreed(type value)                                                                   \
    {                                                                                                \
        return AS(type, (bits)__anycl_agreed(AS(bits, value)));                                      \
    }

#define LONG_MOVES(type)                                                               \
    HELPER type take(type value, uint lane, ulong members)                             \
    {                                                                                  \
        ulong bits = AS(ulong, value);                                                 \
        ulong low = take((uint)bits, lane, members);                                   \
        return AS(type, (ulong)take((uint)(bits >> 32), lane, members) << 32 | low);   \
    }                                                                                  \
    HELPER type agreed(type value)                                                     \
    {                                                                                  \
        ulong bits = AS(ulong, value);                                                 \
        return AS(type, (ulong)agreed((uint)(bits >> 32)) << 32 | agreed((uint)bits)); \
    }

SHORT_MOVES(char, uchar)
SHORT_MOVES(uchar, uchar)
SHORT_MOVES(short, ushort)
SHORT_MOVES(ushort, ushort)
SHORT_MOVES(half, ushort)
SHORT_MOVES(int, uint)
SHORT_MOVES(uint, uint)
SHORT_MOVES(float, uint)
LONG_MOVES(long)
LONG_MOVES(ulong)
LONG_MOVES(double)

#endif
