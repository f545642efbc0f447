/*!
[config]
name: bounded-casts

[test]
name: casts of values whose bounds fit, or nearly do
kernel_name: casts
global_size: 36 0 0
arg_in: 0 buffer float[36] repeat -inf -0.75 0.5 1.0 inf nan
arg_out: 1 buffer int8[36] repeat \
 0 0 0 -128 -2147483648 0 -2147483648 0 \
 0 0 0 -96 -1610612736 0 0 0 \
 127 128 127 64 1073741824 1073741824 0 0 \
 255 255 255 127 2147483647 -2147483648 1 1 \
 255 255 255 127 2147483647 -2147483648 100 100 \
 0 0 0 -128 -2147483648 0 100 0
!*/

/* Saturation may be left out only where no value, and no NaN, can need it. */
kernel void casts(global const float *in, global int8 *out)
{
    float x = in[get_global_id(0)], unit = clamp(x, 0.0f, 1.0f), signed_unit = clamp(x, -1.0f, 1.0f);
    out[get_global_id(0)] = (int8)((uchar)(unit * 255), (uchar)(unit * 256), (uchar)floor(signed_unit * 255),
                                   (char)(signed_unit * 128), (int)(signed_unit * 0x1p31f), (uint)(unit * 0x1p31f),
                                   (int)fmin(x, 100.0f), (int)(fmin(fmax(x, 0.0f), 100.0f) + 0 * unit));
}
