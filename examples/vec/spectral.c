/* Lets a mixture of two liquids separate, by the Cahn-Hilliard equation, and draws it as spectral.png:
 *
 *     du/dt = L (u^3 - u - L u), where L is the Laplacian.
 *
 * In Fourier space L is a factor, -k^2, so the stiff term can be taken implicitly and the steps can be long. The cube
 * is taken in real space. It shows real transforms in two dimensions, and complex numbers. */
#include <anycl/vec.h>
#include <png.h>
#include <stdbool.h>
#include <stdio.h>

enum { WIDTH = 480, HEIGHT = 270, STEPS = 600, SEED = 1 };

static const float time_step = 1;

/* From deep blue at -1, through a bright edge, to amber at 1. Red is the lowest byte. */
/* clang-format off */
ANYCL_FUNC(uint, colour, (float u),
           float3 liquid = mix((float3)(16, 42, 92), (float3)(242, 166, 48), smoothstep(-0.8f, 0.8f, u));
           return as_uint((uchar4)(convert_uchar3_sat(liquid + 90 * exp(-12 * u * u)), 255));)
/* clang-format on */

static void separate(anycl_ctx *ctx, anycl_f32 *u)
{
    /* The spectrum of reals is symmetric, so it is stored with half the columns. */
    anycl_c32 *modes = anycl_new_matrix(c32, ctx, HEIGHT, WIDTH / 2 + 1),
              *force = anycl_new_matrix(c32, ctx, HEIGHT, WIDTH / 2 + 1);
    anycl_f32 *k2 = anycl_new_matrix(f32, ctx, HEIGHT, WIDTH / 2 + 1);

    /* The later half of the rows has the negative frequencies. */
    /* clang-format off */
    ANYCL_EVAL(float kx = 2 * M_PI * COLUMN / WIDTH;
               float ky = 2 * M_PI * (ROW <= ROWS / 2 ? ROW : ROW - ROWS) / ROWS;
               k2 = kx * kx + ky * ky,
               k2, WIDTH);
    /* clang-format on */
    ANYCL_REAL_FFT_2D(modes, u, HEIGHT, WIDTH);

    /* Moving 2 u from the explicit side to the implicit one keeps a long step stable. */
    for (int step = 0; step < STEPS; step++) {
        ANYCL_EVAL(u = u * u * u - 3 * u, u);
        ANYCL_REAL_FFT_2D(force, u, HEIGHT, WIDTH);
        ANYCL_EVAL(modes = (modes - time_step * k2 * force) / (1 + time_step * k2 * (2 + k2)), modes, force, k2,
                   time_step);
        ANYCL_REAL_IFFT_2D(u, modes, HEIGHT, WIDTH);
    }
    anycl_free(modes);
    anycl_free(force);
    anycl_free(k2);
}

static bool write_picture(const uint32_t *pixels, const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGBA};
    if (png_image_write_to_file(&image, path, 0, pixels, 0, NULL))
        return true;
    fprintf(stderr, "cannot write %s: %s\n", path, image.message);
    return false;
}

int main(int argc, char **argv)
{
    anycl_ctx *ctx = anycl_open(argc, argv);
    anycl_f32 *u = anycl_new_matrix(f32, ctx, HEIGHT, WIDTH);
    anycl_u32 *picture = anycl_new_u32(ctx, WIDTH * HEIGHT);

    /* The amber liquid is scarce at the sides, where it forms drops, and plentiful in the middle. */
    float before, after, purity;
    ANYCL_SUM(&before, u = 0.1f * random_normal(SEED, INDEX) - 0.4f * cospi(2.0f * COLUMN / COLUMNS);
              u / COUNT, u, SEED);
    separate(ctx, u);
    ANYCL_SUM(&after, picture = colour(u); u / COUNT, picture, u);
    ANYCL_SUM(&purity, fabs(u) / COUNT, u);

    const uint32_t *pixels = anycl_map(picture);
    if (!pixels)
        fprintf(stderr, "%s\n", anycl_error(ctx));
    bool written = pixels && write_picture(pixels, "spectral.png");
    if (written)
        printf("spectral.png: %d steps on %s, mean %.4f before and %.4f after, purity %.1f\n", STEPS,
               anycl_device_name(ctx), before, after, purity);
    anycl_close(ctx);
    return !written;
}
