/* Powers that take only a few products. Their exponent is nearly always a literal, so the tests of it fold away.
 * Included once for each real type. */

/* Whether every lane is a multiple of 1/2 from -2 to 8. */
HELPER bool is_small_exponent(realn y)
{
    realn nearest = y + ROUNDING_SHIFT / 2 - ROUNDING_SHIFT / 2;
    return !any_lane((maskn)(at_least(at_most(nearest, 8), -2) != y));
}

HELPER realn small_power(realn x, realn y)
{
    bitsn halves = BITS(2 * magnitude(y) + FIRST_WHOLE);
    maskn has_root = (halves & 1) != 0;
    realn base = x == -INFINITY ? INFINITY : x + 0; /* the sum takes the sign off a zero */
    x = has_root ? base : x;
    realn result = 1, power = x;
    if (any_lane(has_root))
        result = has_root ? square_root(x) : 1;
    if (RARELY(y < 0)) {
        realn inverse = 1 / (has_root ? result : x);
        result = has_root & (y < 0) ? inverse : result;
        power = y < 0 ? inverse * result : x;
    }
#pragma unroll
    for (int bit = 2; bit <= 16; bit *= 2, power *= power)
        result *= (halves & bit) != 0 ? power : 1;
    return result;
}
