/* Tests 256-bit odd numbers for primality: trial division, then Miller-Rabin rounds in Montgomery form. */
#define LIMBS 8
#define BITS (32 * LIMBS)
#define SMALL_PRIMES 12
#define BASES 3

typedef struct {
    uint limb[LIMBS];
} number;

typedef struct {
    number value;
    number one;       /* 2^BITS, reduced */
    number minus_one; /* the value less that */
    uint inverse;     /* of the value's negative, modulo 2^32 */
} modulus;

constant uint small_primes[SMALL_PRIMES] = {3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41};
constant uint witness_bases[BASES] = {2, 3, 5};

static void set_word(number *r, uint word)
{
    r->limb[0] = word;
    for (int i = 1; i < LIMBS; i++)
        r->limb[i] = 0;
}

static bool are_equal(const number *a, const number *b)
{
    uint difference = 0;
    for (int i = 0; i < LIMBS; i++)
        difference |= a->limb[i] ^ b->limb[i];
    return difference == 0;
}

static bool is_less(const number *a, const number *b)
{
    for (int i = LIMBS - 1; i >= 0; i--) {
        if (a->limb[i] < b->limb[i])
            return true;
        if (a->limb[i] > b->limb[i])
            return false;
    }
    return false;
}

static uint add(number *r, const number *a, const number *b)
{
    ulong carry = 0;
    for (int i = 0; i < LIMBS; i++) {
        carry += (ulong)a->limb[i] + b->limb[i];
        r->limb[i] = (uint)carry;
        carry >>= 32;
    }
    return (uint)carry;
}

static uint subtract(number *r, const number *a, const number *b)
{
    uint borrow = 0;
    for (int i = 0; i < LIMBS; i++) {
        uint left = a->limb[i], difference = left - b->limb[i] - borrow;
        if (difference != left)
            borrow = difference > left;
        r->limb[i] = difference;
    }
    return borrow;
}

static void halve(number *r)
{
    for (int i = 0; i < LIMBS - 1; i++)
        r->limb[i] = r->limb[i] >> 1 | r->limb[i + 1] << 31;
    r->limb[LIMBS - 1] >>= 1;
}

static int bit_length(const number *a)
{
    for (int i = LIMBS - 1; i >= 0; i--)
        if (a->limb[i])
            return 32 * (i + 1) - (int)clz(a->limb[i]);
    return 0;
}

static uint bit_at(const number *a, int position)
{
    return a->limb[position / 32] >> (position % 32) & 1;
}

static uint remainder_by_word(const number *a, uint divisor)
{
    uint rest = 0;
    for (int i = LIMBS - 1; i >= 0; i--) {
        rest = (rest << 16 | a->limb[i] >> 16) % divisor;
        rest = (rest << 16 | (a->limb[i] & 0xffff)) % divisor;
    }
    return rest;
}

static void add_reduced(number *r, const number *a, const number *b, const modulus *m)
{
    uint carry = add(r, a, b);
    if (carry || !is_less(r, &m->value))
        subtract(r, r, &m->value);
}

/* a * b / 2^BITS, with one limb reduced after each row of the product. */
static void multiply(number *r, const number *a, const number *b, const modulus *m)
{
    uint sum[LIMBS + 2];
    for (int i = 0; i < LIMBS + 2; i++)
        sum[i] = 0;
    for (int i = 0; i < LIMBS; i++) {
        ulong carry = 0;
        for (int j = 0; j < LIMBS; j++) {
            carry += (ulong)a->limb[j] * b->limb[i] + sum[j];
            sum[j] = (uint)carry;
            carry >>= 32;
        }
        carry += sum[LIMBS];
        sum[LIMBS] = (uint)carry;
        sum[LIMBS + 1] = (uint)(carry >> 32);

        uint factor = sum[0] * m->inverse;
        carry = ((ulong)factor * m->value.limb[0] + sum[0]) >> 32;
        for (int j = 1; j < LIMBS; j++) {
            carry += (ulong)factor * m->value.limb[j] + sum[j];
            sum[j - 1] = (uint)carry;
            carry >>= 32;
        }
        carry += sum[LIMBS];
        sum[LIMBS - 1] = (uint)carry;
        sum[LIMBS] = sum[LIMBS + 1] + (uint)(carry >> 32);
    }
    for (int i = 0; i < LIMBS; i++)
        r->limb[i] = sum[i];
    if (sum[LIMBS] || !is_less(r, &m->value))
        subtract(r, r, &m->value);
}

/* The value's top bit is set, so one subtraction reduces 2^BITS. */
static void prepare_modulus(modulus *m)
{
    uint low = m->value.limb[0], inverse = low;
    for (int i = 0; i < 4; i++)
        inverse *= 2 - low * inverse;
    m->inverse = 0 - inverse;

    number zero;
    set_word(&zero, 0);
    subtract(&m->one, &zero, &m->value);
    subtract(&m->minus_one, &m->value, &m->one);
}

static void word_to_montgomery(number *r, uint word, const modulus *m)
{
    set_word(r, 0);
    for (int bit = 31 - (int)clz(word); bit >= 0; bit--) {
        add_reduced(r, r, r, m);
        if (word >> bit & 1)
            add_reduced(r, r, &m->one, m);
    }
}

static void raise_to(number *r, const number *base, const number *exponent, const modulus *m)
{
    *r = m->one;
    for (int bit = bit_length(exponent) - 1; bit >= 0; bit--) {
        multiply(r, r, r, m);
        if (bit_at(exponent, bit))
            multiply(r, r, base, m);
    }
}

static bool passes_round(uint base_word, const number *odd_part, int twos, const modulus *m, uint *residue)
{
    number base, x;
    word_to_montgomery(&base, base_word, m);
    raise_to(&x, &base, odd_part, m);
    *residue = x.limb[0];
    if (are_equal(&x, &m->one) || are_equal(&x, &m->minus_one))
        return true;
    for (int i = 1; i < twos; i++) {
        multiply(&x, &x, &x, m);
        if (are_equal(&x, &m->minus_one))
            return true;
    }
    return false;
}

/* The verdict is a small factor, 1 for any other composite, or 0 for a probable prime. */
kernel void test_primes(global const uint *candidates, global uint *verdicts, global uint *residues, int count)
{
    int_id id = get_global_id(0);
    if (id >= count)
        return;
    modulus m;
    for (int i = 0; i < LIMBS; i++)
        m.value.limb[i] = candidates[id * LIMBS + i];
    m.value.limb[0] |= 1;
    m.value.limb[LIMBS - 1] |= 0x80000000u;

    uint verdict = 0, residue = 0;
    for (int i = 0; i < SMALL_PRIMES && !verdict; i++)
        if (remainder_by_word(&m.value, small_primes[i]) == 0)
            verdict = small_primes[i];
    if (!verdict) {
        prepare_modulus(&m);
        number odd_part = m.value;
        int twos = 0;
        do {
            halve(&odd_part);
            twos++;
        } while (!(odd_part.limb[0] & 1));
        for (int i = 0; i < BASES && !verdict; i++)
            verdict = !passes_round(witness_bases[i], &odd_part, twos, &m, &residue);
    }
    verdicts[id] = verdict;
    residues[id] = residue;
}
