/*!
[config]
name: byte-tables

[test]
name: 256 entries
kernel_name: whole
global_size: 80 0 0
arg_in: 0 buffer uchar[80] repeat 0 8 17 25 34 42 51 59 68 76 85 93 102 110 119 127 128 136 145 153 162 170 179 \
  187 196 204 213 221 230 238 247 255 255
arg_in: 1 buffer uchar[256] repeat 5 15 39 77 129 195 19 113 221 87 223 117 25 203 139 89 53 31 23 29 49 83 131 \
  193 13 103 207 69 201
arg_out: 2 buffer uchar[80] repeat 5 221 31 103 195 203 131 15 223 23 69 19 89 193 77 117 25 49 5 221 31 103 195 \
  203 131 15 223 23 69 19 89 193 193

[test]
name: 128 entries, under a mask
kernel_name: half_of_it
global_size: 80 0 0
arg_in: 0 buffer uchar[80] repeat 0 8 17 25 34 42 51 59 68 76 85 93 102 110 119 127 128 136 145 153 162 170 179 \
  187 196 204 213 221 230 238 247 255 255
arg_in: 1 buffer uchar[128] repeat 5 15 39 77 129 195 19 113 221 87 223 117 25 203 139 89 53 31 23 29 49 83 131 \
  193 13 103 207 69 201
arg_out: 2 buffer uchar[80] repeat 7 129 221 25 31 7 7 5 195 87 203 7 7 207 15 195 19 223 139 7 7 69 39 19 117 7 7 \
  193 201 77 113 7 7

[test]
name: a table that is shorter than its index allows
kernel_name: whole
global_size: 80 0 0
arg_in: 0 buffer uchar[80] repeat 0 4 2 1 3
arg_in: 1 buffer uchar[5] 5 15 39 77 129
arg_out: 2 buffer uchar[80] repeat 5 129 39 15 77

[test]
name: stores between reads of a constant table
kernel_name: digits
global_size: 80 0 0
arg_in: 0 buffer uchar[104] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer uchar[160] repeat 65 65 47 47 47 47 66 65 65 103 47 102 65 65 65 65 43 47 78 84 73 121 81 69 104 \
  73

[test]
name: components that are made alike
kernel_name: alike
global_size: 80 0 0
arg_in: 0 buffer uchar[324] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer uchar[320] repeat 123 250 250 195 250 199 195 195 250 85 250 250 35 123 250 250 35 250 199 195 \
  35 250 72 250 250 85 123 250 250 85 250 199 195 85 250 195 250 250 29 195 250 250 4 250 199 195 11 250 72 250 250 \
  195
arg_in: 2 int 5

[test]
name: components that change places
kernel_name: swapped
global_size: 80 0 0
arg_in: 0 buffer uchar[324] repeat 0 255 255 1 128 127 0 0 254 77 200 16 33
arg_out: 1 buffer uchar[320] repeat 128 255 255 1 255 255 77 16 255 255 200 255 34 127 255 255 1 205 255 200 16 \
  254 110 255 255 161 1 255 255 255 128 204 200 33 255 77 255 17 255 128 255 255 1 255 204 16 200 255 77 255 255 34
!*/
/* Tables of bytes are looked up with shuffles, and the components of a word are computed without unpacking it. */
constant uchar alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

kernel void whole(global const uchar *in, global const uchar *table, global uchar *out)
{
    int i = get_global_id(0);
    out[i] = table[in[i]];
}

kernel void half_of_it(global const uchar *in, constant uchar *table, global uchar *out)
{
    int i = get_global_id(0);
    out[i] = in[i] % 3 ? table[in[i] >> 1] : 7;
}

kernel void digits(global const uchar *in, global uchar *out)
{
    int i = get_global_id(0), byte = in[i];
    out[2 * i] = alphabet[byte & 63];
    out[2 * i + 1] = alphabet[byte >> 2];
}

kernel void alike(global const uchar4 *in, global uchar4 *out, int less)
{
    int i = get_global_id(0);
    out[i] = max(add_sat(in[i], in[i + 1]), (uchar4)(40, 90, 9, 200)) - (uchar)less;
}

kernel void swapped(global const uchar4 *in, global uchar4 *out)
{
    int i = get_global_id(0);
    out[i] = add_sat(in[i], in[i + 1].xzyw);
}
