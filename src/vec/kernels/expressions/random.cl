/* Counter-based random numbers from Philox4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy
 * as 1, 2, 3", SC 2011), and normal ones by the Box-Muller transform.
 *
 * Every device must give the same bits, and log, sin, and a float's division and root differ between devices. So
 * they are computed here from operations that OpenCL rounds exactly. No product feeds a sum outside an explicit fma,
 * which leaves a compiler nothing to contract. The float functions use the leading bits of the double ones. */

typedef struct {
    uint a, b, c, d;
} anycl_words;

static inline anycl_words anycl_philox(ulong seed, ulong counter, uint stream)
{
    anycl_words words = {(uint)counter, (uint)(counter >> 32), stream, 0};
    uint low_key = (uint)seed, high_key = (uint)(seed >> 32);
#pragma unroll
    for (int turn = 0; turn < 10; turn++) {
        ulong first = (ulong)words.a * 0xd2511f53u, second = (ulong)words.c * 0xcd9e8d57u;
        words.a = (uint)(second >> 32) ^ words.b ^ low_key;
        words.b = (uint)second;
        words.c = (uint)(first >> 32) ^ words.d ^ high_key;
        words.d = (uint)first;
        low_key += 0x9e3779b9u;
        high_key += 0xbb67ae85u;
    }
    return words;
}

static inline ulong random_bits(ulong seed, ulong counter)
{
    anycl_words words = anycl_philox(seed, counter, 0);
    return (ulong)words.a << 32 | words.b;
}

static inline float random_uniform_f32(ulong seed, ulong counter)
{
    return (float)(int)(anycl_philox(seed, counter, 0).a >> 8) * 0x1p-24f;
}

/* -2 log u. With u = m 2^e and m near 1, log m is 2 atanh((m - 1) / (m + 1)). */
static inline float anycl_radius_squared_f32(float u)
{
    int exponent = (as_int(u) - 0x3f3504f3) >> 23;
    float m = as_float(as_int(u) - exponent * (1 << 23));
    float divisor = m + 1, inverse = fma(divisor, -0.24f, 0.99f);
#pragma unroll
    for (int turn = 0; turn < 3; turn++)
        inverse = fma(fma(-divisor, inverse, 1.0f), inverse, inverse);
    float s = (m - 1) * inverse, z = s * s;
    float series = fma(fma(fma(fma(1.0f / 9, z, 1.0f / 7), z, 1.0f / 5), z, 1.0f / 3), z, 1.0f);
    return fma(-4 * s, series, -1.38629436f * (float)exponent);
}

static inline float anycl_root_f32(float square)
{
    float inverse = as_float(0x5f375a86 - ((as_int(square) & INT_MAX) >> 1));
#pragma unroll
    for (int turn = 0; turn < 3; turn++)
        inverse *= fma(-0.5f * square * inverse, inverse, 1.5f);
    return square * inverse;
}

/* Taylor's series, for an angle of at most a quarter turn. */
static inline float anycl_sine_f32(float angle)
{
    float z = -angle * angle, series = 1.0f / 6227020800.0f;
    series = fma(fma(fma(series, z, 1.0f / 39916800), z, 1.0f / 362880), z, 1.0f / 5040);
    series = fma(fma(fma(series, z, 1.0f / 120), z, 1.0f / 6), z, 1.0f);
    return angle * series;
}

static inline float random_normal_f32(ulong seed, ulong counter)
{
    anycl_words words = anycl_philox(seed, counter, 1);
    float radius = anycl_root_f32(anycl_radius_squared_f32((float)(words.a | 1) * 0x1p-32f));
    return radius * anycl_sine_f32((float)as_int(words.c) * 0x1.921fb6p-31f);
}

#ifdef ANYCL_DOUBLES
static inline double random_uniform_f64(ulong seed, ulong counter)
{
    return (double)(long)(random_bits(seed, counter) >> 11) * 0x1p-53;
}

static inline double anycl_radius_squared_f64(double u)
{
    long exponent = (as_long(u) - 0x3fe6a09e667f3bcd) >> 52;
    double m = as_double(as_long(u) - exponent * (1L << 52));
    double s = (m - 1) / (m + 1), z = s * s, series = 1.0 / 21;
    series = fma(fma(fma(fma(fma(series, z, 1.0 / 19), z, 1.0 / 17), z, 1.0 / 15), z, 1.0 / 13), z, 1.0 / 11);
    series = fma(fma(fma(fma(fma(series, z, 1.0 / 9), z, 1.0 / 7), z, 1.0 / 5), z, 1.0 / 3), z, 1.0);
    return fma(-4 * s, series, -1.3862943611198906 * (double)(int)exponent);
}

static inline double anycl_sine_f64(double angle)
{
    double z = -angle * angle, series = 1.0 / 51090942171709440000.0;
    series = fma(fma(series, z, 1.0 / 121645100408832000.0), z, 1.0 / 355687428096000.0);
    series = fma(fma(fma(series, z, 1.0 / 1307674368000.0), z, 1.0 / 6227020800.0), z, 1.0 / 39916800);
    series = fma(fma(fma(fma(fma(series, z, 1.0 / 362880), z, 1.0 / 5040), z, 1.0 / 120), z, 1.0 / 6), z, 1.0);
    return angle * series;
}

static inline double random_normal_f64(ulong seed, ulong counter)
{
    anycl_words words = anycl_philox(seed, counter, 1);
    long first = (long)(((ulong)words.a << 32 | words.b) >> 11), second = as_long((ulong)words.c << 32 | words.d) >> 11;
    double radius = sqrt(anycl_radius_squared_f64((double)(first | 1) * 0x1p-53));
    return radius * anycl_sine_f64((double)second * 0x1.921fb54442d18p-52);
}
#endif
