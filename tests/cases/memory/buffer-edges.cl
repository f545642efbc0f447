/*!
[config]
name: buffer-edges

[test]
name: a stride of three, 32 wide
kernel_name: every_third
global_size: 64 0 0
local_size: 32 0 0
arg_in: 0 buffer int[94] repeat 34 67 77 21 80 90 18 57 97 55 54
arg_out: 1 buffer int[32] 9034 7721 5418 5755 8067 6780 5557 1854 2177 3490 9797 9034 7721 5418 5755 8067 6780 \
  5557 1854 2177 3490 9797 9034 7721 5418 5755 8067 6780 5557 1854 2177 3490
arg_in: 2 int 32

[test]
name: a stride of three, 43 wide
kernel_name: every_third
global_size: 64 0 0
arg_in: 0 buffer int[127] repeat 34 67 77 21 80 90 18 57 97 55 54
arg_out: 1 buffer int[43] 9034 7721 5418 5755 8067 6780 5557 1854 2177 3490 9797 9034 7721 5418 5755 8067 6780 \
  5557 1854 2177 3490 9797 9034 7721 5418 5755 8067 6780 5557 1854 2177 3490 9797 9034 7721 5418 5755 8067 6780 5557 \
  1854 2177 3490
arg_in: 2 int 43

[test]
name: a stride of two bytes
kernel_name: every_other_byte
global_size: 64 0 0
arg_in: 0 buffer uchar[127] repeat 34 67 77 21 80 90 18 57 97 55 54
arg_in: 1 buffer uchar[127] repeat 0
arg_out: 1 buffer uchar[127] 35 0 78 0 81 0 19 0 98 0 55 0 68 0 22 0 91 0 58 0 56 0 35 0 78 0 81 0 19 0 98 0 55 0 \
  68 0 22 0 91 0 58 0 56 0 35 0 78 0 81 0 19 0 98 0 55 0 68 0 22 0 91 0 58 0 56 0 35 0 78 0 81 0 19 0 98 0 55 0 68 0 \
  22 0 91 0 58 0 56 0 35 0 78 0 81 0 19 0 98 0 55 0 68 0 22 0 91 0 58 0 56 0 35 0 78 0 81 0 19 0 98 0 55 0 68 0 22 0 \
  91

[test]
name: records
kernel_name: two_fields
global_size: 32 0 0
arg_in: 0 buffer int[126] repeat 34 67 77 21 80 90 18 57 97 55 54
arg_out: 1 buffer int[32] 6734 9080 5597 7767 1890 5455 2177 5718 3454 8021 9757 6734 9080 5597 7767 1890 5455 \
  2177 5718 3454 8021 9757 6734 9080 5597 7767 1890 5455 2177 5718 3454 8021

[test]
name: a stencil, 64 wide
kernel_name: neighbours
global_size: 64 0 0
local_size: 64 0 0
arg_in: 0 buffer short[64] repeat 34 67 77 21 80 90 18 57 97 55 54
arg_out: 1 buffer short[64] 212 233 279 335 286 266 342 317 281 297 307 287 253 279 335 286 266 342 317 281 297 \
  307 287 253 279 335 286 266 342 317 281 297 307 287 253 279 335 286 266 342 317 281 297 307 287 253 279 335 286 \
  266 342 317 281 297 307 287 253 279 335 286 266 342 359 269
arg_in: 2 int 64

[test]
name: a stencil, 37 wide
kernel_name: neighbours
global_size: 64 0 0
local_size: 64 0 0
arg_in: 0 buffer short[37] repeat 34 67 77 21 80 90 18 57 97 55 54
arg_out: 1 buffer short[37] 212 233 279 335 286 266 342 317 281 297 307 287 253 279 335 286 266 342 317 281 297 \
  307 287 253 279 335 286 266 342 317 281 297 307 287 253 220 186
arg_in: 2 int 37

[test]
name: a table of four bytes
kernel_name: small_table
global_size: 32 0 0
arg_in: 0 buffer uchar[4] 3 5 7 9
arg_in: 1 buffer int[32] repeat 34 67 77 21 80 90 18 57 97 55 54
arg_out: 2 buffer int[32] 305 505 707 903 307 503 703 903 305 505 703 905 305 507 703 907 303 503 703 905 305 503 \
  705 905 307 503 707 903 303 503 705 905
!*/

/* The first and last work-items use the very ends of their buffers, so a vector may not load what lies beyond. */

kernel void every_third(global const int *in, global int *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = in[3 * i] + 100 * in[3 * (n - 1 - i)];
}

kernel void every_other_byte(global const uchar *in, global uchar *out)
{
    size_t i = get_global_id(0);
    out[2 * i] = in[2 * i] + 1;
}

/* The last record is cut short after the fields that are read. */
kernel void two_fields(global const int *records, global int *out)
{
    uint i = get_global_id(0);
    out[i] = records[4 * i] + 100 * records[4 * i + 1];
}

kernel void neighbours(global const short *in, global short *out, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    int sum = in[i];
    if (i > 0)
        sum += in[i - 1];
    if (i < n - 1)
        sum += in[i + 1];
    out[i] = sum + in[max(i - 2, 0)] + in[min(i + 2, n - 1)];
}

kernel void small_table(global const uchar *table, global const int *keys, global int *out)
{
    int i = get_global_id(0);
    out[i] = table[keys[i] % 3] + 100 * table[i & 3];
}
