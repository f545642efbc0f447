/*!
[config]
name: integer-dot-products
build_options: -cl-std=CL3.0

[test]
name: packed
kernel_name: packed
global_size: 68 0 0
arg_in: 0 buffer uint[68] repeat 0x80808080 0xffffffff 0x7f01ff80 0x12345678
arg_in: 1 buffer uint[68] repeat 0x80808080 0xffffffff 0x80ff027f 0xfedcba98
arg_in: 2 buffer uint[68] repeat 0x7fff0001 0xffffff00 0x80000010 0x5
arg_out: 3 buffer uint[544] repeat 0x10000 0x80000001 0x10000 0x7fffffff 0xffff0000 0x7ffe0001 0xffff0000 \
 0x7ffe0001 0x3f804 0xffffffff 0x4 0xffffff04 0xfffffc04 0xfffffb04 0xfffffc04 0xfffffb04 0x81fd 0x8000820d \
 0xffff80fd 0x80000000 0x1fd 0x8000020d 0xfd 0x8000010d 0xc448 0xc44d 0xffffb048 0xffffb04d 0xffffb048 0xffffb04d \
 0xc448 0xc44d

[test]
name: vectors
kernel_name: vectors
global_size: 68 0 0
arg_in: 0 buffer uint[68] repeat 0x80808080 0xffffffff 0x7f01ff80 0x12345678
arg_in: 1 buffer uint[68] repeat 0x80808080 0xffffffff 0x80ff027f 0xfedcba98
arg_in: 2 buffer uint[68] repeat 0x7fff0001 0xffffff00 0x80000010 0x5
arg_out: 3 buffer uint[544] repeat 0x10000 0x80000001 0x10000 0x7fffffff 0xffff0000 0x7ffe0001 0xffff0000 \
 0x7ffe0001 0x3f804 0xffffffff 0x4 0xffffff04 0xfffffc04 0xfffffb04 0xfffffc04 0xfffffb04 0x81fd 0x8000820d \
 0xffff80fd 0x80000000 0x1fd 0x8000020d 0xfd 0x8000010d 0xc448 0xc44d 0xffffb048 0xffffb04d 0xffffb048 0xffffb04d \
 0xc448 0xc44d
!*/
#define PRODUCTS(name, product, saturated)                                                          \
    kernel void name(global uint *left, global uint *right, global uint *sums, global uint8 *out) \
    {                                                                                               \
        size_t i = get_global_id(0);                                                                \
        uint a = left[i], b = right[i], sum = sums[i];                                              \
        out[i] = (uint8)(product(uu_uint, uchar, uchar), saturated(uu_uint, uchar, uchar, sum),     \
                         product(ss_int, char, char), saturated(ss_int, char, char, as_int(sum)),   \
                         product(us_int, uchar, char), saturated(us_int, uchar, char, as_int(sum)), \
                         product(su_int, char, uchar), saturated(su_int, char, uchar, as_int(sum))); \
    }

#define PACKED(kind, left, right) dot_4x8packed_##kind(a, b)
#define PACKED_SUM(kind, left, right, sum) dot_acc_sat_4x8packed_##kind(a, b, sum)
PRODUCTS(packed, PACKED, PACKED_SUM)

#define VECTORS(kind, left, right) dot(as_##left##4(a), as_##right##4(b))
#define VECTORS_SUM(kind, left, right, sum) dot_acc_sat(as_##left##4(a), as_##right##4(b), sum)
PRODUCTS(vectors, VECTORS, VECTORS_SUM)
