/* The functions that only move halves, as those of ushorts. */
#ifndef BODY
#include "builtins/fp16/halves.h"

#define LOAD(space)                                                             \
    BUILTIN ushortn JOIN(vload, N)(size_t, const space ushort *);               \
    BUILTIN halfn JOIN(vload, N)(size_t offset, const space half *halves)       \
    {                                                                           \
        return FROM_BITS(JOIN(vload, N)(offset, (const space ushort *)halves)); \
    }

#define STORE(space)                                                         \
    BUILTIN void JOIN(vstore, N)(ushortn, size_t, space ushort *);           \
    BUILTIN void JOIN(vstore, N)(halfn x, size_t offset, space half *halves) \
    {                                                                        \
        JOIN(vstore, N)(HALF_BITS(x), offset, (space ushort *)halves);       \
    }

#define COPY(name, to, from, parameters, ...)                                                       \
    BUILTIN event_t name(to ushortn *, const from ushortn *, LIST parameters, event_t);             \
    BUILTIN event_t name(to halfn *target, const from halfn *source, LIST parameters, event_t event) \
    {                                                                                               \
        return name((to ushortn *)target, (const from ushortn *)source, __VA_ARGS__, event);        \
    }
#define COPIES(to, from)                                          \
    COPY(async_work_group_copy, to, from, (size_t count), count)  \
    COPY(async_work_group_strided_copy, to, from, (size_t count, size_t stride), count, stride)

#define SHUFFLES(length)                                                              \
    BUILTIN ushortn shuffle(ushort##length, ushortn);                                 \
    BUILTIN ushortn shuffle2(ushort##length, ushort##length, ushortn);                \
    BUILTIN halfn shuffle(half##length x, ushortn places)                             \
    {                                                                                 \
        return FROM_BITS(shuffle(AS(ushort##length, x), places));                     \
    }                                                                                 \
    BUILTIN halfn shuffle2(half##length x, half##length y, ushortn places)            \
    {                                                                                 \
        return FROM_BITS(shuffle2(AS(ushort##length, x), AS(ushort##length, y), places)); \
    }

#define BODY "builtins/fp16/moves.cl"
#include "builtins/each_width.h"
#else

COPIES(local, global)
COPIES(global, local)

BUILTIN void prefetch(const global ushortn *, size_t);
BUILTIN void prefetch(const global halfn *halves, size_t count)
{
    prefetch((const global ushortn *)halves, count);
}

#if WIDTH > 1
LOAD(generic)
LOAD(global)
LOAD(local)
LOAD(constant)
STORE(generic)
STORE(global)
STORE(local)
#endif

#if WIDTH > 1 && WIDTH != 3
SHUFFLES(2)
SHUFFLES(4)
SHUFFLES(8)
SHUFFLES(16)
#endif

#endif
