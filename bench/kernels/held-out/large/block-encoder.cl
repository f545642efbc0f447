/* Encodes each 8 by 8 block of a grey frame: a motion search or a prediction from its edges, whichever is closer,
 * then a Hadamard transform, quantisation, and run lengths in exponential Golomb codes. */
#define SIDE 8
#define AREA (SIDE * SIDE)
#define SEARCH_STEPS 8
#define WORDS_PER_BLOCK 32
#define MOTION_PENALTY 4

enum prediction { MOTION, FLAT, FROM_ABOVE, FROM_LEFT, GRADIENT, PREDICTIONS };

typedef struct {
    global const uchar *pixels;
    int width, height;
} frame;

typedef struct {
    int kind, dx, dy, cost;
} choice;

typedef struct {
    global uint *words;
    ulong pending;
    int pending_bits, word_count;
} bit_writer;

constant uchar zigzag[AREA] = {0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,
                               12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6,  7,  14, 21, 28,
                               35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
                               58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};
constant int diamond[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

static int magnitude(int value)
{
    return value < 0 ? -value : value;
}

static uchar pixel_at(const frame *f, int x, int y)
{
    return f->pixels[clamp(y, 0, f->height - 1) * f->width + clamp(x, 0, f->width - 1)];
}

static void load_block(uchar *block, const frame *f, int left, int top)
{
    if (left >= 0 && top >= 0 && left + SIDE <= f->width && top + SIDE <= f->height) {
        global const uchar *row = f->pixels + top * f->width + left;
        for (int y = 0; y < SIDE; y++, row += f->width)
            for (int x = 0; x < SIDE; x++)
                block[y * SIDE + x] = row[x];
    } else {
        for (int i = 0; i < AREA; i++)
            block[i] = pixel_at(f, left + i % SIDE, top + i / SIDE);
    }
}

static int difference_sum(const uchar *a, const uchar *b)
{
    int sum = 0;
    for (int i = 0; i < AREA; i++)
        sum += magnitude(a[i] - b[i]);
    return sum;
}

static choice try_motion(const uchar *block, const frame *previous, int left, int top, int dx, int dy)
{
    uchar moved[AREA];
    load_block(moved, previous, left + dx, top + dy);
    choice c = {MOTION, dx, dy, difference_sum(block, moved) + MOTION_PENALTY * (magnitude(dx) + magnitude(dy))};
    return c;
}

static choice search_motion(const uchar *block, const frame *previous, int left, int top)
{
    choice best = try_motion(block, previous, left, top, 0, 0);
    for (int turn = 0, stride = 2; turn < SEARCH_STEPS && stride > 0; turn++) {
        choice centre = best;
        for (int i = 0; i < 4; i++) {
            choice c = try_motion(block, previous, left, top, centre.dx + stride * diamond[i][0],
                                  centre.dy + stride * diamond[i][1]);
            if (c.cost < best.cost)
                best = c;
        }
        if (best.cost == centre.cost)
            stride /= 2;
    }
    return best;
}

static void predict_from_edges(uchar *guess, const frame *f, int left, int top, int kind)
{
    int above[SIDE], beside[SIDE], sum = SIDE, corner = pixel_at(f, left - 1, top - 1);
    for (int i = 0; i < SIDE; i++) {
        above[i] = pixel_at(f, left + i, top - 1);
        beside[i] = pixel_at(f, left - 1, top + i);
        sum += above[i] + beside[i];
    }
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            switch (kind) {
            case FROM_ABOVE:
                guess[y * SIDE + x] = above[x];
                break;
            case FROM_LEFT:
                guess[y * SIDE + x] = beside[y];
                break;
            case GRADIENT:
                guess[y * SIDE + x] = clamp(above[x] + beside[y] - corner, 0, 255);
                break;
            default:
                guess[y * SIDE + x] = sum / (2 * SIDE);
            }
        }
    }
}

/* The outputs are in order of how often their patterns change sign. */
static void transform_line(short *line, int stride)
{
    int a0 = line[0] + line[stride], a1 = line[0] - line[stride];
    int a2 = line[2 * stride] + line[3 * stride], a3 = line[2 * stride] - line[3 * stride];
    int a4 = line[4 * stride] + line[5 * stride], a5 = line[4 * stride] - line[5 * stride];
    int a6 = line[6 * stride] + line[7 * stride], a7 = line[6 * stride] - line[7 * stride];
    int b0 = a0 + a2, b1 = a0 - a2, b2 = a1 - a3, b3 = a1 + a3;
    int b4 = a4 + a6, b5 = a4 - a6, b6 = a5 - a7, b7 = a5 + a7;
    line[0] = b0 + b4;
    line[stride] = b0 - b4;
    line[2 * stride] = b1 - b5;
    line[3 * stride] = b1 + b5;
    line[4 * stride] = b2 + b6;
    line[5 * stride] = b2 - b6;
    line[6 * stride] = b3 - b7;
    line[7 * stride] = b3 + b7;
}

static int quantise(short *values, constant ushort *reciprocals)
{
    int nonzero = 0;
    for (int i = 0; i < AREA; i++) {
        int level = (magnitude(values[i]) * reciprocals[i] + 65536 / 3) >> 16;
        values[i] = values[i] < 0 ? -level : level;
        nonzero += level != 0;
    }
    return nonzero;
}

/* A block that does not fit is counted in full, so that the host can try a coarser table. */
static void put_bits(bit_writer *writer, uint value, int count)
{
    writer->pending = writer->pending << count | value;
    writer->pending_bits += count;
    if (writer->pending_bits >= 32) {
        writer->pending_bits -= 32;
        if (writer->word_count < WORDS_PER_BLOCK)
            writer->words[writer->word_count] = (uint)(writer->pending >> writer->pending_bits);
        writer->word_count++;
    }
}

static void put_unsigned(bit_writer *writer, uint value)
{
    put_bits(writer, value + 1, 63 - 2 * (int)clz(value + 1));
}

static void put_signed(bit_writer *writer, int value)
{
    put_unsigned(writer, value > 0 ? 2 * value - 1 : -2 * value);
}

static void put_levels(bit_writer *writer, const short *levels, int nonzero)
{
    put_unsigned(writer, nonzero);
    for (int i = 0, run = 0; nonzero > 0; i++) {
        int level = levels[zigzag[i]];
        if (level == 0) {
            run++;
            continue;
        }
        put_unsigned(writer, run);
        put_signed(writer, level);
        run = 0;
        nonzero--;
    }
}

kernel void encode_blocks(global const uchar *pixels, global const uchar *previous_pixels,
                          constant ushort *reciprocals, global uint *words, global int *sizes, int width, int height)
{
    int_id column = get_global_id(0), row = get_global_id(1), id = row * (width / SIDE) + column;
    const frame current = {pixels, width, height}, previous = {previous_pixels, width, height};
    const int left = column * SIDE, top = row * SIDE;
    uchar block[AREA], guess[AREA];
    load_block(block, &current, left, top);

    choice best = search_motion(block, &previous, left, top);
    for (int kind = FLAT; kind < PREDICTIONS; kind++) {
        predict_from_edges(guess, &current, left, top, kind);
        choice c = {kind, 0, 0, difference_sum(block, guess)};
        if (c.cost < best.cost)
            best = c;
    }
    if (best.kind == MOTION)
        load_block(guess, &previous, left + best.dx, top + best.dy);
    else
        predict_from_edges(guess, &current, left, top, best.kind);

    short values[AREA];
    for (int i = 0; i < AREA; i++)
        values[i] = block[i] - guess[i];
    for (int i = 0; i < SIDE; i++)
        transform_line(values + i * SIDE, 1);
    for (int i = 0; i < SIDE; i++)
        transform_line(values + i, SIDE);

    bit_writer writer = {words + id * WORDS_PER_BLOCK, 0, 0, 0};
    put_unsigned(&writer, best.kind);
    if (best.kind == MOTION) {
        put_signed(&writer, best.dx);
        put_signed(&writer, best.dy);
    }
    put_levels(&writer, values, quantise(values, reciprocals));
    sizes[id] = 32 * writer.word_count + writer.pending_bits;
    put_bits(&writer, 0, 31);
}
