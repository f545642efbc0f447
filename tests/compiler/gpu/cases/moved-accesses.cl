/*!
# Loads and stores that the back end for NVIDIA widens, or moves across the place where branches join.
[config]
dimensions: 1
global_size: 2 0 0

[test]
name: records and vectors of scalars
kernel_name: wide
arg_in: 0 buffer int[8] 1 2 3 4 5 6 7 8
arg_in: 1 buffer float[9] 1 2 3 4 5 6 7 8 9
arg_out: 2 buffer int[8] 4 3 2 1 8 7 6 5
arg_out: 3 buffer float[8] 3 5 7 9 11 13 15 17

[test]
name: a window with and without clamping
kernel_name: window
global_size: 12 0 0
arg_in: 0 buffer uchar[16] 200 237 18 55 92 129 166 203 240 21 58 95 132 169 206 243
arg_in: 1 int 16
arg_out: 2 buffer int[12] 7768 8668 7338 6557 6288 6531 7030 7785 8796 9693 10513 11293

[test]
name: sums that stop at a bound
kernel_name: guarded
arg_in: 0 buffer float[5] 1 2 3 4 5
arg_in: 1 buffer int[5] 10 20 30 40 50
arg_in: 2 int 5
arg_out: 3 buffer float[4] 9 35 6 20
arg_out: 4 buffer int[2] 90 60

[test]
name: a NaN to which nothing is added keeps its bits
kernel_name: untouched
global_size: 1 0 0
arg_in: 0 buffer uint[1] 0x7fc01234
arg_in: 1 int 0
arg_out: 2 buffer uint[1] 0x7fc01234
!*/

typedef struct {
    int a, b, c, d;
} record;

kernel void wide(global const record *records, global const float *reals, global record *reversed, global float *sums)
{
    int i = get_global_id(0);
    record r = records[i];
    reversed[i] = (record){r.d, r.c, r.b, r.a};
    vstore4(vload4(i, reals) + vload4(i, reals + 1), i, sums);
}

kernel void window(global const uchar *pixels, int width, global int *out)
{
    int x = get_global_id(0), left = x - 2, sum = 0;
    uchar near[10];
    if (left >= 0 && left + 10 <= width)
        for (int k = 0; k < 10; k++)
            near[k] = (pixels + left)[k];
    else
        for (int k = 0; k < 10; k++)
            near[k] = pixels[clamp(left + k, 0, width - 1)];
    for (int k = 0; k < 10; k++)
        sum += (k + 1) * near[k];
    out[x] = sum;
}

kernel void guarded(global const float *reals, global const int *integers, int n, global float *sums, global int *totals)
{
    int i = get_global_id(0), total = 0;
    float sum = 0, squares = 0;
    for (int k = 0; k < 4; k++) {
        if (i + 2 * k < n) {
            sum += reals[i + 2 * k];
            squares += reals[i + 2 * k] * reals[i + 2 * k];
            total += integers[i + 2 * k];
        }
    }
    sums[2 * i] = sum;
    sums[2 * i + 1] = squares;
    totals[i] = total;
}

kernel void untouched(global const float *reals, int n, global float *out)
{
    float sum = reals[0];
    if (n > 0)
        sum += reals[n];
    *out = sum;
}
