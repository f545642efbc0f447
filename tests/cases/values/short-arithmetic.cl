/*!
[config]
name: short-arithmetic

[test]
name: signed sums and extremes
kernel_name: edges
global_size: 80 0 0
arg_in: 0 buffer uchar[104] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer uchar[80] repeat 255 255 255 134 255 127 255 255 255 255 255 82 255

[test]
name: the low bits of products, weight 77
kernel_name: blend
global_size: 80 0 0
arg_in: 0 buffer uchar[104] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer uchar[80] repeat 178 255 77 90 127 38 0 178 130 163 71 28 10
arg_in: 2 int 77

[test]
name: the low bits of products, weight -100000
kernel_name: blend
global_size: 80 0 0
arg_in: 0 buffer uchar[104] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer uchar[80] repeat 24 255 110 73 248 55 0 145 56 119 77 18 165
arg_in: 2 int -100000

[test]
name: a product that needs 17 bits
kernel_name: overflow
global_size: 80 0 0
arg_in: 0 buffer uchar[104] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer uchar[80] repeat 0 252 0 0 126 0 0 0 152 120 24 4 0

[test]
name: above the signed shorts
kernel_name: upper_half
global_size: 80 0 0
arg_in: 0 buffer uchar[104] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer uchar[80] repeat 203 67 101 102 80 0 202 61 179 77 30 2 203

[test]
name: negative quotients
kernel_name: quotients
global_size: 80 0 0
arg_in: 0 buffer uchar[104] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer char[80] repeat -101 0 98 -50 1 49 0 -99 69 -52 71 -9 17

[test]
name: threshold -1
kernel_name: threshold
global_size: 80 0 0
arg_in: 0 buffer uchar[104] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer uchar[80] repeat 4 5 5 4 5 5 5 4 5 4 5 4 5
arg_in: 2 int -1

[test]
name: threshold 127
kernel_name: threshold
global_size: 80 0 0
arg_in: 0 buffer uchar[104] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer uchar[80] repeat 0 4 1 0 4 2 4 0 1 0 1 0 4
arg_in: 2 int 127

[test]
name: threshold 65536
kernel_name: threshold
global_size: 80 0 0
arg_in: 0 buffer uchar[104] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer uchar[80] repeat 0 4 4 0 4 4 4 0 4 0 4 0 4
arg_in: 2 int 65536

[test]
name: threshold -65409
kernel_name: threshold
global_size: 80 0 0
arg_in: 0 buffer uchar[104] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer uchar[80] repeat 1 5 5 1 5 5 5 1 5 1 5 1 5
arg_in: 2 int -65409

[test]
name: a maximum round a loop
kernel_name: widest_step
global_size: 80 0 0
arg_in: 0 buffer uchar[104] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer uchar[80] repeat 127 127 127 63 63 63 88 88 92 92 92 16 16
arg_in: 2 int 3

[test]
name: a total that outgrows 16 bits
kernel_name: total
global_size: 80 0 0
arg_in: 0 buffer uchar[104] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer int[80] repeat 315900 303141 277673 244564 246166 271892 307569 320935 317201 287835 272103 \
  273559 300295
arg_in: 2 int 9
!*/
/* Arithmetic on bytes runs in lanes of 16 bits where those are enough. The values reach the ends of each range. */
kernel void edges(global const uchar *in, global uchar *out)
{
    int i = get_global_id(0);
    out[i] = min((int)abs(in[i] + 2 * in[i + 1] - 3 * in[i + 2]) + max(in[i] - in[i + 3], -9) + 9, 255);
}

kernel void blend(global const uchar *in, global uchar *out, int weight)
{
    int i = get_global_id(0);
    out[i] = (in[i] * weight + in[i + 1] * (256 - weight) + 128) >> 8;
}

kernel void overflow(global const uchar *in, global uchar *out)
{
    int i = get_global_id(0), product = in[i] * in[i + 1];
    out[i] = (product * 2 >> 9) + (product >> 8);
}

kernel void upper_half(global const uchar *in, global uchar *out)
{
    int i = get_global_id(0), product = in[i] * in[i + 1];
    out[i] = max(product, in[i + 2] * 200) / 251 + (product > in[i + 3] * 255) + (product >> 10);
}

kernel void quotients(global const uchar *in, global char *out)
{
    int i = get_global_id(0), step = in[i] - in[i + 1];
    out[i] = step / 3 + step % 7 + (step * 100 >> 11);
}

kernel void threshold(global const uchar *in, global uchar *out, int limit)
{
    int i = get_global_id(0), step = in[i] - in[i + 1];
    out[i] = (step > limit) + 2 * (step == limit) + 4 * ((uint)step < (uint)limit);
}

kernel void widest_step(global const uchar *in, global uchar *out, int count)
{
    int i = get_global_id(0), widest = -300;
    for (int j = 0; j < count; j++)
        widest = max(widest, in[i + j] - in[i + j + 1]);
    out[i] = widest >> 1;
}

kernel void total(global const uchar *in, global int *out, int count)
{
    int i = get_global_id(0), sum = 0;
    for (int j = 0; j < count; j++) {
        for (int k = 0; k < 3; k++)
            sum += in[i + j + k] * 100;
        for (int k = 0; k < 8; k++)
            sum += abs_diff(in[i + j + k], in[j + k]);
    }
    out[i] = sum;
}
