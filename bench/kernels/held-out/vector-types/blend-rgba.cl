/* Lays one RGBA picture over another, by its alpha. */
kernel void blend(global const uchar4 *front, global const uchar4 *back, global uchar4 *out, float opacity, uint width)
{
    uint_id i = get_global_id(1) * width + get_global_id(0);
    float4 over = convert_float4(front[i]), under = convert_float4(back[i]);
    float alpha = over.w * opacity / 255.0f;
    float4 colour = mix(under, over, alpha);
    colour.w = 255.0f * alpha + under.w * (1.0f - alpha);
    out[i] = convert_uchar4_sat_rte(colour);
}
