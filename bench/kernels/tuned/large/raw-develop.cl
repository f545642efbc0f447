/* Develops a Bayer mosaic into sRGB bytes: gradient-corrected demosaicing, white balance, highlight recovery,
 * vignetting, a colour matrix, grading in Oklab, a choice of tone curves, and dithering. */
#define BLACK_LEVEL 256.0f
#define WHITE_LEVEL 16383.0f
#define MIDDLE_GREY 0.1845f
#define CURVE_SIZE 256
#define HUE_BANDS 8

enum tone_mode { TONE_SIGMOID, TONE_RATIONAL, TONE_TABLE };

typedef struct {
    float r, g, b;
} colour;

typedef struct {
    float balance[3];
    float camera_to_rgb[9];
    float band_chroma[HUE_BANDS];
    float exposure, vignetting, vibrance, contrast, hue_shift, shadows;
    int tone_mode;
} recipe;

typedef struct {
    global const ushort *values;
    int width, height;
} mosaic;

constant float rgb_to_cones[9] = {0.41222147f, 0.53633254f, 0.05144599f, 0.21190350f, 0.68069955f,
                                  0.10739696f, 0.08830246f, 0.28171884f, 0.62997870f};
constant float cones_to_lab[9] = {0.21045426f, 0.79361779f, -0.00407205f, 1.97799850f, -2.42859221f,
                                  0.45059371f, 0.02590404f, 0.78277177f,  -0.80867577f};
constant float lab_to_cones[9] = {1, 0.39633778f, 0.21580376f, 1, -0.10556135f, -0.06385417f, 1, -0.08948418f, -1.29148555f};
constant float cones_to_rgb[9] = {4.07674166f,  -3.30771159f, 0.23096993f,  -1.26843800f, 2.60975740f,
                                  -0.34131940f, -0.00419609f, -0.70341861f, 1.70761470f};
constant uchar dither_order[16] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};

static colour make_colour(float r, float g, float b)
{
    colour c = {r, g, b};
    return c;
}

static colour transform(constant float *matrix, colour c)
{
    return make_colour(matrix[0] * c.r + matrix[1] * c.g + matrix[2] * c.b,
                       matrix[3] * c.r + matrix[4] * c.g + matrix[5] * c.b,
                       matrix[6] * c.r + matrix[7] * c.g + matrix[8] * c.b);
}

static colour brighten(colour c, float gain)
{
    return make_colour(c.r * gain, c.g * gain, c.b * gain);
}

static colour towards_grey(colour c, float grey, float share)
{
    return make_colour(mix(c.r, grey, share), mix(c.g, grey, share), mix(c.b, grey, share));
}

static float brightest(colour c)
{
    return fmax(c.r, fmax(c.g, c.b));
}

static float luminance(colour c)
{
    return 0.2126f * c.r + 0.7152f * c.g + 0.0722f * c.b;
}

/* Mirroring keeps each site's colour at the borders. */
static int_id mirror(int_id i, int size)
{
    return i < 0 ? -i : i >= size ? 2 * size - 2 - i : i;
}

static float site(const mosaic *m, int_id x, int_id y)
{
    float value = m->values[mirror(y, m->height) * m->width + mirror(x, m->width)];
    return (value - BLACK_LEVEL) * (1 / (WHITE_LEVEL - BLACK_LEVEL));
}

static colour demosaic(const mosaic *m, int_id x, int_id y)
{
    float centre = site(m, x, y);
    float west = site(m, x - 1, y), east = site(m, x + 1, y);
    float north = site(m, x, y - 1), south = site(m, x, y + 1);
    float far_across = site(m, x - 2, y) + site(m, x + 2, y);
    float far_down = site(m, x, y - 2) + site(m, x, y + 2);
    float corners = site(m, x - 1, y - 1) + site(m, x + 1, y - 1) + site(m, x - 1, y + 1) + site(m, x + 1, y + 1);

    if ((x ^ y) & 1) {
        float across = (5 * centre + 4 * (west + east) - far_across - corners + 0.5f * far_down) / 8;
        float down = (5 * centre + 4 * (north + south) - far_down - corners + 0.5f * far_across) / 8;
        return y & 1 ? make_colour(down, centre, across) : make_colour(across, centre, down);
    }
    float curve_across = 2 * centre - far_across, curve_down = 2 * centre - far_down;
    float edge_across = fabs(west - east) + fabs(curve_across) + 1e-3f;
    float edge_down = fabs(north - south) + fabs(curve_down) + 1e-3f;
    float green_across = 0.5f * (west + east) + 0.25f * curve_across;
    float green_down = 0.5f * (north + south) + 0.25f * curve_down;
    float green = mix(green_across, green_down, edge_across / (edge_across + edge_down));
    float other = (6 * centre + 2 * corners - 1.5f * (far_across + far_down)) / 8;
    return y & 1 ? make_colour(other, green, centre) : make_colour(centre, green, other);
}

static colour balance_white(colour c, constant recipe *settings)
{
    float peak = brightest(c);
    c = make_colour(c.r * settings->balance[0], c.g * settings->balance[1], c.b * settings->balance[2]);
    if (peak > 0.8f) {
        float t = fmin((peak - 0.8f) * 5, 1.0f);
        c = towards_grey(c, brightest(c), t * t * (3 - 2 * t));
    }
    return c;
}

static float lens_gain(const mosaic *m, int_id x, int_id y, float strength)
{
    float dx = (2.0f * x - m->width) / m->width, dy = (2.0f * y - m->height) / m->width;
    float square = dx * dx + dy * dy;
    return 1 + strength * square * (1 + 0.3f * square);
}

static colour lift_shadows(colour c, float strength)
{
    float darkness = clamp(1 - luminance(c) / MIDDLE_GREY, 0.0f, 1.0f);
    return brighten(c, 1 + strength * darkness * darkness);
}

static float band_gain(constant recipe *settings, float hue)
{
    float position = (hue / (2 * M_PI_F) + 1) * HUE_BANDS;
    int band = (int)position;
    return mix(settings->band_chroma[band % HUE_BANDS], settings->band_chroma[(band + 1) % HUE_BANDS], position - band);
}

static colour grade(colour c, constant recipe *settings)
{
    colour cones = transform(rgb_to_cones, c);
    cones = make_colour(cbrt(fmax(cones.r, 1e-4f)), cbrt(fmax(cones.g, 1e-4f)), cbrt(fmax(cones.b, 1e-4f)));
    colour lab = transform(cones_to_lab, cones);
    float chroma = hypot(lab.g, lab.b), hue = atan2(lab.b, lab.g);
    chroma *= band_gain(settings, hue) * (1 + settings->vibrance * exp(-12 * chroma));
    hue += settings->hue_shift * (lab.r - 0.5f);
    cones = transform(lab_to_cones, make_colour(lab.r, chroma * cos(hue), chroma * sin(hue)));
    cones = make_colour(cones.r * cones.r * cones.r, cones.g * cones.g * cones.g, cones.b * cones.b * cones.b);
    return transform(cones_to_rgb, cones);
}

static float tone_curve(float value, constant recipe *settings, global const float *curve)
{
    switch (settings->tone_mode) {
    case TONE_SIGMOID: {
        float response = pow(value / MIDDLE_GREY, settings->contrast);
        return response / (response + 1 / MIDDLE_GREY - 1);
    }
    case TONE_RATIONAL:
        return value * (1 + value / 16) / (1 + value);
    default: {
        float position = clamp((log2(value / MIDDLE_GREY) + 8) / 12, 0.0f, 1.0f) * (CURVE_SIZE - 1);
        int below = min((int)position, CURVE_SIZE - 2);
        return mix(curve[below], curve[below + 1], position - below);
    }
    }
}

/* Desaturates a colour just enough to bring it within the display's range. */
static colour fit_gamut(colour c)
{
    float grey = clamp(luminance(c), 0.0f, 1.0f);
    float lowest = fmin(c.r, fmin(c.g, c.b)), highest = brightest(c), share = 0;
    if (lowest < 0)
        share = lowest / (lowest - grey);
    if (highest > 1)
        share = fmax(share, (highest - 1) / (highest - grey));
    return towards_grey(c, grey, share);
}

static uchar encode(float value, float noise)
{
    float encoded = value <= 0.0031308f ? 12.92f * value : 1.055f * pow(value, 1 / 2.4f) - 0.055f;
    return (uchar)clamp(255 * encoded + noise, 0.0f, 255.0f);
}

kernel void develop(global const ushort *values, constant recipe *settings, global const float *curve,
                    global uchar *pixels, int width, int height)
{
    int_id x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const mosaic m = {values, width, height};
    colour c = balance_white(demosaic(&m, x, y), settings);
    c = brighten(c, exp2(settings->exposure) * lens_gain(&m, x, y, settings->vignetting));
    c = lift_shadows(c, settings->shadows);
    c = grade(transform(settings->camera_to_rgb, c), settings);

    float norm = fmax(0.5f * (luminance(c) + brightest(c)), 1e-5f);
    c = fit_gamut(brighten(c, tone_curve(norm, settings, curve) / norm));

    float noise = (dither_order[(y & 3) * 4 + (x & 3)] + 0.5f) / 16;
    global uchar *pixel = pixels + 4 * (y * width + x);
    pixel[0] = encode(c.r, noise);
    pixel[1] = encode(c.g, noise);
    pixel[2] = encode(c.b, noise);
    pixel[3] = 255;
}
