/* The digits of a radix sort. KEY is the unsigned integer of the keys' size, so doubles need no arithmetic. */

#define DIGITS (1 << DIGIT_BITS)
#define SIGN ((KEY)((KEY)1 << (8 * sizeof(KEY) - 1)))

static inline uint digit_of(KEY key, int shift)
{
#if defined(FLOAT_KEYS)
    /* The two zeros rank the same, and NaNs of either sign rank last. */
    KEY magnitude = key & ~SIGN, infinity = (KEY)(sizeof(KEY) == 4 ? 0x7f800000 : 0x7ff0000000000000);
    KEY negative = 0 - (key >> (8 * sizeof(KEY) - 1));
    key = (SIGN + ((magnitude ^ negative) - negative)) | (0 - (KEY)(magnitude > infinity));
#elif defined(SIGNED_KEYS)
    key ^= SIGN;
#endif
    return (uint)(key >> shift) & (DIGITS - 1);
}

#ifdef VALUE
#define VALUE_PARAMETERS \
    , global const VALUE *values, long values_offset, global VALUE *moved_values, long moved_values_offset
#define MOVE_VALUE(to, from) moved_values[moved_values_offset + (to)] = values[values_offset + (from)]
#else
#define VALUE_PARAMETERS
#define MOVE_VALUE(to, from)
#endif
