/* A bundle that the first release made from this file must still serve it, with no compiler. So the OpenCL C of these
 * operations may not change by a byte. Never make release-1.clb again. It came from
 *
 *     cc -c program.c && anycl build program.o -t x86-64-v1,aarch64 -o release-1.clb */
#include <anycl/vec.h>
#include <stdio.h>

ANYCL_FUNC(float, twice, (float value), return 2.0 * value;)

int main(void)
{
    static const int offsets[] = {0, 1, 2, 3}, columns[] = {2, 1, 0};
    anycl_ctx *ctx = anycl_open(0, NULL);
    anycl_f32 *x = anycl_new_f32(ctx, 3), *y = anycl_new_f32(ctx, 3), *values = anycl_new_f32(ctx, 3);
    double total = 0;
    size_t index = 0;
    ANYCL_EVAL(x = twice(3 - INDEX); values = max(abs(x), 5) + (uint8_t)(random_bits(1, INDEX) < 1), x, values);
    ANYCL_SORT(x);
    ANYCL_INCLUSIVE_SCAN(x, x);
    ANYCL_SPMV(y, anycl_new_csr(3, 3, offsets, columns, values), x);
    ANYCL_SUM(&total, y + 0.5 * (double)x[INDEX + 1] * ratio, y, x, ANYCL_AS(ratio, 2.0));
    ANYCL_ARGMIN(&index, y, y);
    if (anycl_error(ctx))
        fprintf(stderr, "%s\n", anycl_error(ctx));
    anycl_close(ctx);
    return total != 6 * 12 + 5 * 6 + 5 * 2 + 6 + 12 + 12 || index != 2;
}
