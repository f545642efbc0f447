/* The work-group functions of halves. A sum is made in floats, and rounded once. */
#include "builtins/fp16/halves.h"

#define COLLECTIVE(name, parameters, arguments)                    \
    BUILTIN __attribute__((convergent)) float work_group_##name(float value LIST parameters);  \
    BUILTIN half work_group_##name(half value LIST parameters)     \
    {                                                              \
        return work_group_##name((float)value LIST arguments);     \
    }

#define OPERATION(name)                       \
    COLLECTIVE(reduce_##name, (), ())         \
    COLLECTIVE(scan_inclusive_##name, (), ()) \
    COLLECTIVE(scan_exclusive_##name, (), ())

OPERATION(add)
OPERATION(min)
OPERATION(max)

COLLECTIVE(broadcast, (, size_t x), (, x))
COLLECTIVE(broadcast, (, size_t x, size_t y), (, x, y))
COLLECTIVE(broadcast, (, size_t x, size_t y, size_t z), (, x, y, z))
