/* Any bytes as the input of `anycl build` and of `anycl seal`. A program that is refused must stay as it was. */
#include "cli/expressions/contents.h"
#include "cli/sealing/sealing.h"
#include "compiler/constants.h"
#include "compiler/support/memory.h"
#include "support/fuzz.h"

#include <stdlib.h>
#include <string.h>

/* Bitcode is LLVM's to read, and the sanitizers' builds have no LLVM. */
bool read_byte_constants(const void *bitcode, size_t size, struct buffer *contents, struct buffer *log)
{
    (void)log;
    anycl__buffer_append(contents, bitcode, size);
    return size % 2;
}

/* A bundle with an image for each program, so that sealing gets to its end. */
static struct bundle bundle_for(const struct program_list *list)
{
    static const struct bundle_image image = {.kind = IMAGE_CPU};
    struct bundle_program *programs = pool_allocate(list->pool, list->count, sizeof *programs);
    for (size_t i = 0; i < list->count; i++)
        programs[i] =
            (struct bundle_program){.name = list->programs[i].name, .options = "", .image_count = 1, .images = &image};
    return (struct bundle){(uint32_t)list->count, programs};
}

static enum seal_outcome build_and_seal(const void *data, size_t size)
{
    struct pool pool = {0};
    struct buffer log = {0};
    struct program_list list = {.pool = &pool};
    ENSURE(list_programs("input", (struct bytes){data, size}, &list, &log) || log.size > 0);
    struct bundle bundle = bundle_for(&list);
    unsigned char *copy = memcpy(allocate(size, 1), data, size);
    enum seal_outcome outcome = seal_program(&(struct seal_request){"input", copy, size, &bundle, 1}, &log);
    ENSURE(outcome == SEAL_CHANGED || memcmp(copy, data, size) == 0);
    free(copy);
    free(list.programs);
    anycl__buffer_free(&log);
    anycl__pool_free(&pool);
    return outcome;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    build_and_seal(data, size);
    return 0;
}

#define ADD_DESCRIPTOR(file, ...)                                     \
    do {                                                              \
        ANYCL__DESCRIBE(__VA_ARGS__);                                 \
        anycl__buffer_append(file, &anycl__site, sizeof anycl__site); \
    } while (0)

enum { FLOATS = ANYCL__TYPE_f32 | ANYCL__VECTOR, DOUBLE = ANYCL__TYPE_f64 };

/* These take longer to generate, so only one seed has them. */
static void add_more_descriptors(struct buffer *file)
{
    ADD_DESCRIPTOR(file, ANYCL__EVAL, 0, "float complex w[] = {I}; if (ROW & 1) z *= -cexp(z[ROW - 1][COLUMN] / *w)\0z",
                   ANYCL__TYPE_c32 | ANYCL__VECTOR);
    ADD_DESCRIPTOR(file, ANYCL__WITH(ANYCL__ROWS, ANYCL__OWN_OPERATOR), ANYCL__TYPE_f32, "x\0y,0,x\0f(a) * b", FLOATS,
                   DOUBLE, FLOATS);
    ADD_DESCRIPTOR(file, ANYCL__SELECT, ANYCL__TYPE_f32, "x > 0; anycl_value: x\0y,x", FLOATS, FLOATS);
}

static void add_descriptors(struct buffer *file)
{
    ADD_DESCRIPTOR(file, ANYCL__FUNCTION, 0, "f\0float\0(float v)\0return min(v, 1e3) * M_PI;", 0);
    ADD_DESCRIPTOR(file, ANYCL__EVAL, 0, "y = f(x[x[INDEX + 1]]); modf(&y, \"\\\"\", ';')\0y, ANYCL_AS(x, a[0])",
                   FLOATS, FLOATS);
    ADD_DESCRIPTOR(file, ANYCL__MIN, DOUBLE, "x++; random_normal(s, 0x1p3)\0x, ((void)sizeof \"s\", (1))", FLOATS,
                   DOUBLE);
    ADD_DESCRIPTOR(file, ANYCL__ARGMAX, 0, "x\0x", FLOATS);
    ADD_DESCRIPTOR(file, ANYCL__SORT_BY_KEY, 0, "\0x, y", FLOATS, FLOATS);
    ADD_DESCRIPTOR(file, ANYCL__SPMV, 0, "\0y, m, x", FLOATS, ANYCL__MATRIX, FLOATS);
    anycl__buffer_append_text(file, "anycl__define_f_");
}

/* The fields that the readers look at, at their offsets. */
/* clang-format off */
static const struct {
    bool is_linked;
    unsigned char bytes[256];
} headers[] = {
    {false, {0x7f, 'E', 'L', 'F', 2, [16] = 1, [40] = 64, [58] = 64, [60] = 2}},
    {true, {0x7f, 'E', 'L', 'F', 1, [16] = 3}},
    {false, {0x64, 0x86, 1, [36] = 8, [40] = 60}},
    {false, {0, 0, 0xff, 0xff, 2, [44] = 1}},
    {false, {'B', 'C', 0xc0, 0xde}},
    {true, {'M', 'Z', [60] = 64, [64] = 'P', 'E', [88] = 0x0b, 2, [152] = 1, [196] = 16}},
    /* Mach-O: a segment, and an ad-hoc signature of one page. */
    {true, {0xcf, 0xfa, 0xed, 0xfe, [12] = 2, [20] = 72, [32] = 0x19, [36] = 56, [80] = 128, [88] = 0x1d, [92] = 16,
            [96] = 128, [100] = 128, [139] = 1, [147] = 20, 0xfa, 0xde, 0x0c, 0x02, [155] = 80, [163] = 2, [167] = 48,
            [179] = 1, [183] = 128, [185] = 2, [187] = 12}},
};
/* clang-format on */

static void add_containers(const struct buffer *member)
{
    struct buffer archive = {0}, universal = {0};
    anycl__buffer_printf(&archive, "!<arch>\n%-48s%-10zu`\nname", "#1/4", member->size + 4);
    unsigned char header[28] = {
        0xca, 0xfe, 0xba, 0xbe, [7] = 1, [19] = 28, [22] = member->size >> 8, member->size & 255};
    anycl__buffer_append(&universal, header, sizeof header);
    struct buffer *containers[] = {&archive, &universal};
    for (size_t i = 0; i < COUNT_OF(containers); i++) {
        anycl__buffer_append(containers[i], member->data, member->size);
        add_seed(containers[i]->data, containers[i]->size);
        anycl__buffer_free(containers[i]);
    }
}

void make_seeds(void)
{
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        struct buffer file = {0};
        anycl__buffer_append(&file, headers[i].bytes, sizeof headers[i].bytes);
        add_descriptors(&file);
        if (i == 0)
            add_more_descriptors(&file);
        ENSURE(build_and_seal(file.data, file.size) == (headers[i].is_linked ? SEAL_CHANGED : SEAL_REFUSED));
        add_seed(file.data, file.size);
        if (i == COUNT_OF(headers) - 1)
            add_containers(&file);
        anycl__buffer_free(&file);
    }
}
