/* One radix-2 pass of a Stockham FFT, which merges pairs of transforms of length `span`. */
float2 multiply(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

kernel void fft_pass(global const float2 *in, global float2 *out, int span)
{
    int_id i = get_global_id(0), middle = get_global_size(0);
    int_id k = i & (span - 1);
    float angle = -M_PI_F * k / span;
    float2 even = in[i], odd = multiply(in[i + middle], (float2)(cos(angle), sin(angle)));
    int_id j = 2 * i - k;
    out[j] = even + odd;
    out[j + span] = even - odd;
}
