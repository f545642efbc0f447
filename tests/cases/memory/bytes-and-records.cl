/*!
[config]
name: bytes-and-records

[test]
name: CRC-32 up to a NUL
kernel_name: checksum_strings
global_size: 40 0 0
arg_in: 0 buffer uchar[51] repeat 97 32 114 111 115 101 32 105 115 32 97 32 114 111 115 101 0
arg_out: 1 buffer uint[40] 1214467059 3827441495 1787780073 3208713028 3798179010 2716186693 141253541 1119167661 \
  828299413 3956231921 148638128 3163849713 2587067636 2231429869 2014555421 4024072794 0 1214467059 3827441495 \
  1787780073 3208713028 3798179010 2716186693 141253541 1119167661 828299413 3956231921 148638128 3163849713 \
  2587067636 2231429869 2014555421 4024072794 0 1214467059 3827441495 1787780073 3208713028 3798179010 2716186693

[test]
name: base64
kernel_name: base64
global_size: 19 0 0
arg_in: 0 buffer uchar[57] 204 68 5 221 46 161 250 250 180 191 28 70 150 77 148 112 134 32 120 130 145 68 120 190 \
  232 199 91 67 9 174 43 18 46 63 232 122 199 236 245 165 55 15 196 27 77 219 114 59 42 251 108 71 192 181 120 148 \
  170
arg_out: 1 buffer char4[19] 122 69 81 70 51 83 54 104 43 118 113 48 118 120 120 71 108 107 50 85 99 73 89 103 101 \
  73 75 82 82 72 105 43 54 77 100 98 81 119 109 117 75 120 73 117 80 43 104 54 120 43 122 49 112 84 99 80 120 66 116 \
  78 50 51 73 55 75 118 116 115 82 56 67 49 101 74 83 113

[test]
name: two bytes of three
kernel_name: tint_some
global_size: 35 0 0
local_size: 35 0 0
arg_in: 0 buffer uchar[105] repeat 178 197 193 69 183 151 221 185 18 110 92 202 32 49 18 16 95
arg_out: 0 buffer uchar[105] 178 197 193 69 183 151 239 185 221 255 92 110 32 49 18 16 95 178 255 193 197 255 151 \
  183 255 18 185 92 202 32 65 18 49 95 178 197 255 69 193 151 221 185 18 110 92 251 32 202 113 16 18 178 197 193 69 \
  183 151 239 185 221 255 92 110 32 49 18 16 95 178 255 193 197 255 151 183 255 18 185 92 202 32 65 18 49 95 178 197 \
  255 69 193 151 221 185 18 110 92 251 32 202 113 16 18 178 197 193

[test]
name: packed structs
kernel_name: update_records
global_size: 19 0 0
local_size: 19 0 0
arg_in: 0 buffer uchar[133] 103 100 20 250 246 178 0 218 240 153 219 165 238 236 51 98 79 81 36 191 197 240 77 130 \
  56 142 82 146 120 16 246 16 176 188 161 30 11 233 241 79 60 166 149 232 122 83 17 102 12 118 40 205 186 159 94 239 \
  185 144 34 239 83 123 89 106 22 220 138 3 236 31 231 210 86 23 17 179 48 36 121 251 47 241 27 124 25 254 203 30 24 \
  130 208 228 156 26 19 99 91 206 96 119 43 160 55 44 82 38 109 8 225 183 249 216 192 67 6 157 229 114 59 71 159 247 \
  44 134 206 160 67 66 41 241 125 43 219
arg_out: 0 buffer uchar[133] 103 22 21 250 246 20 250 218 240 153 219 165 238 236 51 33 21 82 36 79 81 240 77 130 \
  56 142 82 146 120 16 246 16 176 188 161 30 11 233 241 79 60 166 149 78 135 83 17 122 83 118 40 205 186 159 94 239 \
  185 11 124 239 83 34 239 106 22 220 138 3 236 31 231 133 135 23 17 86 23 36 121 251 47 241 27 124 25 128 156 31 24 \
  203 30 228 156 26 19 99 91 206 96 119 43 160 55 44 82 38 109 8 225 183 249 216 192 67 6 157 229 114 59 71 109 152 \
  45 134 247 44 67 109 4 242 125 41 241
!*/

/* Data that is not made of aligned words. A store must leave the bytes beside it alone. */

kernel void checksum_strings(global const uchar *text, global uint *sums)
{
    uint crc = ~0u;
    for (global const uchar *at = text + get_global_id(0); *at; at++) {
        crc ^= *at;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (0xedb88320u & -(crc & 1));
    }
    sums[get_global_id(0)] = ~crc;
}

constant char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

kernel void base64(global const uchar *in, global char4 *out)
{
    uchar3 b = vload3(get_global_id(0), in);
    uint bits = upsample((ushort)b.x, upsample(b.y, b.z));
    out[get_global_id(0)] = (char4)(digits[bits >> 18], digits[bits >> 12 & 63], digits[bits >> 6 & 63], digits[bits & 63]);
}

kernel void tint_some(global uchar *rgb)
{
    global uchar *pixel = rgb + 3 * (int)get_global_id(0);
    uchar red = pixel[0];
    if (red > pixel[1]) {
        pixel[0] = add_sat(red, pixel[2]);
        pixel[2] = red;
    }
}

typedef struct __attribute__((packed)) {
    uchar tag;
    uint value;
    ushort extra;
} record;

kernel void update_records(global record *records)
{
    record copy = records[get_global_id(0)];
    union {
        uint word;
        uchar bytes[4];
    } parts = {copy.value};
    copy.value += copy.extra;
    copy.extra = parts.bytes[1] | parts.bytes[2] << 8;
    if (copy.tag & 1)
        records[get_global_id(0)] = copy;
}
