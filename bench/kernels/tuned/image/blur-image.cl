/* Convolves an RGBA image with a square mask, through a sampler. */
constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void blur(read_only image2d_t in, write_only image2d_t out, constant float *mask, int radius)
{
    int_id x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0.0f;
    int tap = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            sum += mask[tap++] * read_imagef(in, sampler, (int2)(x + dx, y + dy));
    write_imagef(out, (int2)(x, y), sum);
}
