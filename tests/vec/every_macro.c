/* One use of each kind of macro, which shipping.sh compiles as C and as C++. */
#include <anycl/vec.h>

#ifdef __cplusplus
#include <complex>
typedef std::complex<float> number;
#else
typedef float _Complex number;
#endif

void use_every_macro(anycl_ctx *ctx, number gain);

void use_every_macro(anycl_ctx *ctx, number gain)
{
    anycl_f32 *x = anycl_new_matrix(f32, ctx, 2, 4), *y = anycl_new_grid(f32, ctx, 1, 1, 2);
    anycl_c32 *z = anycl_new_c32(ctx, 8);
    anycl_i32 *keys = anycl_new_i32(ctx, anycl_rows(x));
    size_t count;
    anycl_reshape(z, 2, 4);
    anycl_set(z, 0, gain);
    anycl_set(z, 1, anycl_get(z, 0));
    anycl_read(anycl_slice(z, 0, 1), &gain);
    ANYCL_EVAL_INDEPENDENT(z *= gain, z, gain);
    ANYCL_SUM(&gain, z, z);
    ANYCL_REDUCE(&gain, a * b, gain, z, z);
    ANYCL_SUM_ROWS(y, x, x);
    ANYCL_ARGMAX_COLUMNS(keys, x, x);
    ANYCL_REDUCE_COLUMNS(y, max, 0, x, x);
    ANYCL_MIN_BY(y, keys, 1, keys);
    ANYCL_REDUCE_BY(y, keys, max, 0, x, x);
    ANYCL_HISTOGRAM(keys, x, x);
    ANYCL_SELECT(&count, y, x > 0, x, x);
    ANYCL_EXCLUSIVE_SCAN(z, z);
    ANYCL_EXCLUSIVE_SCAN_WITH(x, max, 0, x);
    ANYCL_EXCLUSIVE_SCAN_BY_KEY(x, keys, x);
    ANYCL_INCLUSIVE_SCAN_BY_KEY_WITH(x, keys, max, 0, x);
    ANYCL_IFFT_3D(z, z, 2, 2, 2);
    ANYCL_REAL_FFT(z, x, 2);
    ANYCL_REAL_IFFT_2D(x, z, 2, 2);
}
