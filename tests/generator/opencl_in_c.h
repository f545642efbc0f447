/* Lets clang compile a generated kernel as plain C. The built-ins are written straight from the specification, and
 * share nothing with AnyCL's. Work-items take turns on one thread, so atomics are ordinary operations. */
#include "work_item.h"

#include <stdbool.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef _Float16 half;

/* clang-format off */
#define EACH_LENGTH(macro, ...) \
    macro(2, __VA_ARGS__) macro(3, __VA_ARGS__) macro(4, __VA_ARGS__) macro(8, __VA_ARGS__) macro(16, __VA_ARGS__)
#define EACH_COMPONENT(macro, ...) \
    EACH_LENGTH(macro, uchar, __VA_ARGS__) EACH_LENGTH(macro, ushort, __VA_ARGS__) EACH_LENGTH(macro, uint, __VA_ARGS__) \
    EACH_LENGTH(macro, ulong, __VA_ARGS__) EACH_LENGTH(macro, float, __VA_ARGS__) EACH_LENGTH(macro, double, __VA_ARGS__) \
    EACH_LENGTH(macro, half, __VA_ARGS__)

/* The oracle's buffers come from calloc. */
#define VECTOR(n, type, ...) typedef type type##n __attribute__((ext_vector_type(n), aligned(sizeof(type))));
EACH_COMPONENT(VECTOR) VECTOR(4, int)
/* clang-format on */

/* The grammar spells a pointer's address space `local`, and a variable's `__local`. */
#define kernel static
#define global
#define local
#define __local static
#define constant static const
#define reqd_work_group_size(x, y, z) unused

    const struct work_item *work_item;

#define get_global_id(d) (work_item->global_id[d])
#define get_global_size(d) (work_item->global_size[d])
#define get_global_offset(d) (work_item->global_offset[d])
#define get_local_id(d) (work_item->local_id[d])
#define get_local_size(d) (work_item->local_size[d])
#define get_group_id(d) (work_item->group_id[d])
#define get_num_groups(d) (work_item->group_count[d])
#define barrier(flags) work_item->wait_at_barrier(__LINE__)

#define FUNCTION static inline __attribute__((overloadable))

/* clang-format off */
#define ORDERED(type) \
    FUNCTION type min(type a, type b) { return b < a ? b : a; } \
    FUNCTION type max(type a, type b) { return a < b ? b : a; } \
    FUNCTION type clamp(type value, type low, type high) { return min(max(value, low), high); }
ORDERED(half) ORDERED(float) ORDERED(double) ORDERED(__int128)

/* Every sum is exact in 128 bits, and so are the bits of every product. */
#define BITS(type) (8 * (int)sizeof(type))
#define INTEGER(type, natural, least, most) \
    ORDERED(type) \
    FUNCTION type convert_##type##_sat(__int128 a) { return clamp(a, (__int128)(least), (__int128)(most)); } \
    FUNCTION natural abs_diff(type a, type b) { return (__int128)max(a, b) - min(a, b); } \
    FUNCTION natural abs(type a) { return abs_diff(a, (type)0); } \
    FUNCTION type add_sat(type a, type b) { return convert_##type##_sat((__int128)a + b); } \
    FUNCTION type sub_sat(type a, type b) { return convert_##type##_sat((__int128)a - b); } \
    FUNCTION type hadd(type a, type b) { return ((__int128)a + b) >> 1; } \
    FUNCTION type rhadd(type a, type b) { return ((__int128)a + b + 1) >> 1; } \
    FUNCTION type mul_hi(type a, type b) { return (unsigned __int128)a * (unsigned __int128)b >> BITS(type); } \
    FUNCTION type rotate(type a, type b) { \
        unsigned __int128 shifted = (unsigned __int128)(natural)a << (b & (BITS(type) - 1)); \
        return shifted | shifted >> BITS(type); } \
    FUNCTION type popcount(type a) { return __builtin_popcountl((natural)a); } \
    FUNCTION type clz(type a) { return a ? __builtin_clzl((natural)a) - (64 - BITS(type)) : BITS(type); }
#define INTEGERS(type) \
    INTEGER(u##type, u##type, 0, (u##type)-1) INTEGER(type, u##type, -(type)((u##type)-1 / 2) - 1, (u##type)-1 / 2)
INTEGERS(char) INTEGERS(short) INTEGERS(int) INTEGERS(long)

FUNCTION float fmin(float a, float b) { return min(a, b); }
FUNCTION float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
FUNCTION double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
FUNCTION float fmod(float a, float b) { return __builtin_fmodf(a, b); }
FUNCTION float floor(float a) { return __builtin_floorf(a); }
FUNCTION float fabs(float a) { return __builtin_fabsf(a); }
FUNCTION double fabs(double a) { return __builtin_fabs(a); }
FUNCTION double sqrt(double a) { return __builtin_sqrt(a); }
FUNCTION uint as_uint(float a) { return __builtin_bit_cast(uint, a); }
FUNCTION ulong as_ulong(double a) { return __builtin_bit_cast(ulong, a); }

FUNCTION float as_float(uint a) { return __builtin_bit_cast(float, a); }

/* Where a double cannot hold a * b + c of halves, the product is too small to matter. */
FUNCTION half fma(half a, half b, half c) { return (double)a * b + c; }
FUNCTION half fmin(half a, half b) { return min(a, b); }
FUNCTION half floor(half a) { return floor((float)a); }
FUNCTION half fabs(half a) { return fabs((float)a); }
FUNCTION half sqrt(half a) { return sqrt((double)a); }
FUNCTION ushort as_ushort(half a) { return __builtin_bit_cast(ushort, a); }
FUNCTION half as_half(ushort a) { return __builtin_bit_cast(half, a); }

/* What AnyCL makes of the values that OpenCL leaves open. A long double holds every integer. */
#define OPEN_VALUES(type, least, most) \
    FUNCTION type cast_to_##type(long double a) { return a != a ? 0 : a <= least ? least : a >= most ? most : (type)a; } \
    FUNCTION type convert_##type##_rtn(long double a) { return cast_to_##type(__builtin_floorl(a)); } \
    FUNCTION type quotient(type a, type b) { return b ? (__int128)a / b : 0; } \
    FUNCTION type residue(type a, type b) { return b ? (__int128)a % b : 0; }
#define OPEN_VALUES_OF_BOTH(type) \
    OPEN_VALUES(u##type, 0, (u##type)-1) OPEN_VALUES(type, -(type)((u##type)-1 / 2) - 1, (u##type)-1 / 2)
OPEN_VALUES_OF_BOTH(char) OPEN_VALUES_OF_BOTH(short) OPEN_VALUES_OF_BOTH(int) OPEN_VALUES_OF_BOTH(long)
#define cast(type, a) cast_to_##type(a)
#define BY_LANES(name, parameters, lane) \
    FUNCTION uint4 name parameters { uint4 result; for (int i = 0; i < 4; i++) result[i] = lane; return result; }
BY_LANES(quotient, (uint4 a, uint4 b), quotient(a[i], b[i])) BY_LANES(residue, (uint4 a, uint4 b), residue(a[i], b[i]))
BY_LANES(convert_uint4_rtz, (float4 a), cast_to_uint(a[i]))

FUNCTION int any(int4 a) { return (a.x | a.y | a.z | a.w) < 0; }
FUNCTION uint4 select(uint4 a, uint4 b, int4 c) { return (a & ~(uint4)(c >> 31)) | (b & (uint4)(c >> 31)); }

#define MOVES(n, type, ...) \
    FUNCTION type##n vload##n(size_t at, const type *p) { \
        type##n a; for (int i = 0; i < n; i++) a[i] = p[n * at + i]; return a; } \
    FUNCTION void vstore##n(type##n a, size_t at, type *p) { for (int i = 0; i < n; i++) p[n * at + i] = a[i]; } \
    FUNCTION type##n min(type##n a, type##n b) { return b < a ? b : a; } \
    FUNCTION type##n max(type##n a, type##n b) { return a < b ? b : a; }
#define CONVERSION(n, type, from) \
    FUNCTION type##n convert_##type##n(from##n a) { return __builtin_convertvector(a, type##n); }
#define FUSED(n, type) \
    FUNCTION type##n fma(type##n a, type##n b, type##n c) { \
        for (int i = 0; i < n; i++) a[i] = fma(a[i], b[i], c[i]); \
        return a; }
EACH_COMPONENT(MOVES) EACH_LENGTH(FUSED, half) EACH_LENGTH(FUSED, float) EACH_LENGTH(FUSED, double)
EACH_COMPONENT(CONVERSION, uchar) EACH_COMPONENT(CONVERSION, ushort) EACH_COMPONENT(CONVERSION, uint)
EACH_COMPONENT(CONVERSION, float)

#define ATOMIC(type, name, result) FUNCTION type name(type *p, type value) { type old = *p; *p = result; return old; }
ATOMIC(uint, atomic_add, old + value) ATOMIC(uint, atomic_sub, old - value) ATOMIC(ulong, atom_add, old + value)
ATOMIC(uint, atomic_and, old & value) ATOMIC(uint, atomic_or, old | value) ATOMIC(uint, atomic_xor, old ^ value)
ATOMIC(uint, atomic_min, min(old, value)) ATOMIC(uint, atomic_max, max(old, value))
ATOMIC(int, atomic_min, min(old, value)) ATOMIC(int, atomic_max, max(old, value))
FUNCTION uint atomic_inc(uint *p) { return atomic_add(p, 1); }
FUNCTION uint atomic_cmpxchg(uint *p, uint wanted, uint value) { uint old = *p; if (old == wanted) *p = value; return old; }
/* clang-format on */

/* Combines the values of `count` work-items of the group, from number `first` on. All of the group must call it. */
static inline uint combine(uint value, size_t first, size_t count, uint (*accumulate)(uint *, uint))
{
    static uint values[MAX_GROUP_SIZE];
    uint result = 0;
    values[work_item->number] = value;
    barrier(0);
    for (size_t i = first; i < first + count && i < work_item->group_size; i++)
        accumulate(&result, values[i]);
    barrier(0);
    return result;
}

#define get_sub_group_local_id() (work_item->number % 16)
#define FIRST_IN_SUB_GROUP (work_item->number - get_sub_group_local_id())
#define get_sub_group_size() min((uint)(work_item->group_size - FIRST_IN_SUB_GROUP), 16u)
#define sub_group_broadcast(value, lane) combine(value, FIRST_IN_SUB_GROUP + (lane), 1, atomic_add)
#define sub_group_shuffle_xor(value, mask) combine(value, work_item->number ^ (mask), 1, atomic_add)
#define sub_group_clustered_reduce_add(value, size) combine(value, work_item->number & -(size), size, atomic_add)
#define sub_group_reduce_add(value) combine(value, FIRST_IN_SUB_GROUP, 16, atomic_add)
#define sub_group_reduce_max(value) combine(value, FIRST_IN_SUB_GROUP, 16, atomic_max)
#define sub_group_any(value) combine(value, FIRST_IN_SUB_GROUP, 16, atomic_or)
#define sub_group_scan_exclusive_add(value) combine(value, FIRST_IN_SUB_GROUP, get_sub_group_local_id(), atomic_add)
#define sub_group_scan_inclusive_add(value) combine(value, FIRST_IN_SUB_GROUP, get_sub_group_local_id() + 1, atomic_add)
#define sub_group_scan_inclusive_max(value) combine(value, FIRST_IN_SUB_GROUP, get_sub_group_local_id() + 1, atomic_max)

/* These are called in any branch, but only in ways whose results are the same whichever work-items take part. */
#define sub_group_shuffle(value, lane) (value)
#define sub_group_ballot(predicate) (predicate)
#define sub_group_inverse_ballot(ballot) (ballot)
#define sub_group_non_uniform_reduce_max(value) (value)
#define sub_group_non_uniform_scan_inclusive_add(value) (value)
#define sub_group_non_uniform_scan_exclusive_add(value) 0

#define work_group_scan_exclusive_add(value) combine(value, 0, work_item->number, atomic_add)
#define work_group_scan_inclusive_add(value) combine(value, 0, work_item->number + 1, atomic_add)
#define work_group_reduce_add(value) combine(value, 0, work_item->group_size, atomic_add)
#define work_group_reduce_max(value) combine(value, 0, work_item->group_size, atomic_max)
#define work_group_any(value) combine((int)(value) != 0, 0, work_item->group_size, atomic_or)
