/* Finds the uses of devices' macros without a preprocessor. */
#include "bundle/source/device_macros.h"

#include "bundle/cpu_features.h"
#include "bundle/source/text.h"
#include "os/ascii.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define BLANKS " \t\f\v"

/* A '*' stands for any ending. */
static const struct {
    enum macro_kind kind;
    const char *patterns;
} known_macros[] = {
    {MACRO_EXTENSION, "cl_khr_* cl_ext_* cles_khr_* cl_amd_* cl_nv_* cl_intel_* cl_arm_* cl_qcom_* cl_img_* "
                      "cl_APPLE_* cl_pocl_* cl_altera_* "},
    {MACRO_FEATURE, "__opencl_c_* "},
    {MACRO_LANGUAGE_VERSION, "__OPENCL_C_VERSION__ "},
    {MACRO_DEVICE_VERSION, "__OPENCL_VERSION__ "},
    {MACRO_IMAGE_SUPPORT, "__IMAGE_SUPPORT__ "},
    {MACRO_EMBEDDED_PROFILE, "__EMBEDDED_PROFILE__ "},
    {MACRO_OF_NVIDIA, "__NV_* __NVPTX__ __PTX__ __CUDA_ARCH__ "},
    {MACRO_OF_AMD, "__AMD* __amdgcn_* __gfx* __GFX* __GPU__ __HAS_FMAF__ "},
    {MACRO_OF_APPLE, "__APPLE__ __MACH__ "},
    {MACRO_OF_POCL, "POCL_* __POCL* "},
    {MACRO_OF_CPUS, "__CPU__ __x86_64* __amd64* __i386* __aarch64__ __arm__ __ARM_* __riscv* __powerpc* __SSE* "
                    "__SSSE3__ __AVX* __FMA__ __F16C__ __linux* __unix* _WIN32 _WIN64 "},
    {MACRO_OF_ANY_COMPILER, "FP_FAST_FMA* __SPIR* __INTEL_* __clang_major__ __clang_minor__ __clang_patchlevel__ "
                            "__clang_version__ __VERSION__ __has_builtin __has_extension __has_feature cl_clang_* "
                            "__DATE__ __TIME__ __TIMESTAMP__ "},
};

static bool fits_a_pattern(const char *patterns, const char *name, size_t length)
{
    for (; *patterns; patterns = strchr(patterns, ' ') + 1) {
        size_t fixed = strcspn(patterns, "* ");
        if ((patterns[fixed] == '*' ? fixed <= length : fixed == length) && memcmp(patterns, name, fixed) == 0)
            return true;
    }
    return false;
}

enum macro_kind anycl__macro_kind(const char *name, size_t length)
{
    if (length < strlen("__AMD") || !strchr("_cFP", *name) || !memchr(name, '_', strlen("POCL_")))
        return MACRO_OF_THE_PROGRAM;
    for (size_t i = 0; i < COUNT(known_macros); i++)
        if (fits_a_pattern(known_macros[i].patterns, name, length))
            return known_macros[i].kind;
    return MACRO_OF_THE_PROGRAM;
}

#define EXTENSION_NAME(name, ...) #name " "
#define FEATURE_NAME(name) #name " "

/* Before 3.0, clang names only what the language itself promises. */
static bool has_own_feature(const char *name, uint32_t version)
{
    size_t length = strlen(name);
    if (version < 200)
        return strcmp(name, "__opencl_c_int64") == 0;
    return fits_a_pattern(CPU_LANGUAGE_FEATURES(FEATURE_NAME), name, length) &&
           (version >= 300 ||
            !fits_a_pattern("__opencl_c_fp64 __opencl_c_3d_image_writes __opencl_c_subgroups ", name, length));
}

/* clang has the functions of some only from 2.0 on. */
static bool has_own_extension(const char *name, uint32_t version)
{
    static const char newer[] = "cl_khr_extended_bit_ops cl_khr_integer_dot_product cl_ext_float_atomics ";
    return fits_a_pattern(CPU_LANGUAGE_EXTENSIONS(EXTENSION_NAME), name, strlen(name)) &&
           (version >= 200 || !fits_a_pattern(newer, name, strlen(name)));
}

bool anycl__is_newer_than_first_bundles(const char *name)
{
    static const char first[] =
        "cl_khr_byte_addressable_store cl_khr_global_int32_* cl_khr_local_int32_* cl_khr_int64_* cl_khr_fp64 "
        "cl_khr_3d_image_writes cl_khr_depth_images cl_khr_image2d_from_buffer cl_ext_cxx_for_opencl __opencl_c_int64 "
        "__opencl_c_fp64 __opencl_c_images __opencl_c_read_write_images __opencl_c_3d_image_writes __opencl_c_atomic_* "
        "__opencl_c_generic_address_space __opencl_c_program_scope_global_variables "
        "__opencl_c_work_group_collective_functions ";
    enum macro_kind kind = anycl__macro_kind(name, strlen(name));
    return (kind == MACRO_EXTENSION || kind == MACRO_FEATURE) && !fits_a_pattern(first, name, strlen(name));
}

uint32_t anycl__own_macro_value(const char *name, enum language language)
{
    switch (anycl__macro_kind(name, strlen(name))) {
    case MACRO_EXTENSION:
        return has_own_extension(name, anycl__language_version(language));
    case MACRO_FEATURE:
        return has_own_feature(name, anycl__language_version(language));
    case MACRO_LANGUAGE_VERSION:
        return language_is_cpp(language) ? 0 : anycl__language_version(language);
    case MACRO_DEVICE_VERSION:
        return 300;
    case MACRO_IMAGE_SUPPORT:
        return 1;
    default:
        return 0;
    }
}

/* What follows the start of a directive's name, or NULL for any other line. */
static const char *after_directive(const char *line, const char *start)
{
    line += strspn(line, BLANKS);
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, BLANKS);
    return starts_with(line, start) ? line + strlen(start) : NULL;
}

bool anycl__is_directive(const char *line, const char *start)
{
    return after_directive(line, start) != NULL;
}

static bool is_idle(const char *line)
{
    const char *pragma = after_directive(line, "pragma");
    if (!pragma)
        return !line[strspn(line, BLANKS)] || after_directive(line, "error") || after_directive(line, "warning");
    static const char *const idle_pragmas[] = {"EXTENSION", "unroll", "diagnostic", "message", "ivdep", "clang loop"};
    for (size_t i = 0; i < COUNT(idle_pragmas); i++)
        if (strstr(pragma, idle_pragmas[i]))
            return true;
    return false;
}

static void cut_at(struct buffer *code, size_t size)
{
    code->size = size;
    code->data[size] = '\0';
}

/* Drops the branches before an #endif that have nothing in them. Returns whether those were all. */
static bool drop_empty_branches(struct buffer *code, size_t floor, size_t *line)
{
    while (*line > floor) {
        size_t previous = *line - 1;
        while (previous > floor && code->data[previous - 1] != '\n')
            previous--;
        bool is_first = after_directive(code->data + previous, "if");
        if (!is_first && !after_directive(code->data + previous, "el"))
            return false;
        *line = previous;
        if (is_first)
            return true;
    }
    return false;
}

static void end_line(struct buffer *code, size_t floor, size_t line)
{
    if (code->failed || code->size == line)
        return;
    if (is_idle(code->data + line)) {
        cut_at(code, line);
    } else if (after_directive(code->data + line, "endif")) {
        bool is_gone = drop_empty_branches(code, floor, &line);
        cut_at(code, line);
        anycl__buffer_append_text(code, is_gone ? "" : "#endif\n");
    } else {
        anycl__buffer_append_text(code, "\n");
    }
}

static void join_lines(struct bytes text, struct buffer *joined)
{
    const char *at = text.data, *end = at + text.size;
    for (const char *slash; (slash = memchr(at, '\\', (size_t)(end - at)));) {
        bool joins = slash + 1 < end && slash[1] == '\n';
        anycl__buffer_append(joined, at, (size_t)(slash - at) + !joins);
        at = slash + 1 + joins;
    }
    anycl__buffer_append(joined, at, (size_t)(end - at));
}

void anycl__text_code(struct bytes text, struct buffer *code)
{
    struct buffer joined = {0};
    if (text.size)
        join_lines(text, &joined);
    size_t floor = code->size, line = floor;
    for (const char *at = anycl__buffer_text(&joined), *end = at + joined.size, *next; at < end; at = next) {
        enum span_kind kind;
        next = anycl__text_span(at, end, &kind);
        for (const char *stop; kind == SPAN_CODE && (stop = memchr(at, '\n', (size_t)(next - at))); at = stop + 1) {
            anycl__buffer_append(code, at, (size_t)(stop - at));
            end_line(code, floor, line);
            line = code->size;
        }
        anycl__buffer_append(code, kind == SPAN_COMMENT ? " " : at, kind == SPAN_COMMENT ? 1 : (size_t)(next - at));
    }
    end_line(code, floor, line);
    code->failed |= joined.failed;
    anycl__buffer_free(&joined);
}

static bool is_set_by_option(const struct build_options *options, const char *name, size_t length)
{
    for (size_t i = 0; i < options->macro_count; i++)
        if (strncmp(options->macros[i].name, name, length) == 0 && !options->macros[i].name[length])
            return true;
    return false;
}

/* Whether the text before `at` ends with the word, but for any of the `skipped` characters. */
static bool follows(const char *start, const char *at, const char *skipped, const char *word)
{
    while (at > start && strchr(skipped, at[-1]))
        at--;
    return (size_t)(at - start) >= strlen(word) && starts_with(at - strlen(word), word);
}

/* Reads a number such as 120 or CL_VERSION_1_2 that ends a comparison, or gives 0. */
static uint32_t read_operand(const char *at)
{
    char *end = NULL;
    at += strspn(at, BLANKS);
    bool is_named = starts_with(at, "CL_VERSION_");
    unsigned long number = strtoul(is_named ? at + strlen("CL_VERSION_") : at, &end, is_named ? 10 : 0);
    if (is_named)
        number = *end == '_' ? 100 * number + 10 * strtoul(end + 1, &end, 10) : 0;
    end += strspn(end, BLANKS);
    return strchr(")&|?;\n", *end) && number < INT32_MAX ? (uint32_t)number : 0;
}

static void find_boundaries(const char *start, struct macro_use *use)
{
    const char *name = use->name, *after = name + use->length + strspn(name + use->length, BLANKS);
    use->boundaries[0] = use->boundaries[1] = 0;
    if (follows(start, name, BLANKS "(", "defined") || follows(start, name, BLANKS, "ifdef") ||
        follows(start, name, BLANKS, "ifndef")) {
        use->boundaries[0] = use->boundaries[1] = 1;
        return;
    }
    bool stands_alone = follows(start, name, BLANKS, "(") || follows(start, name, BLANKS, "if") ||
                        follows(start, name, BLANKS, "&&") || follows(start, name, BLANKS, "||");
    bool has_equals = *after && after[1] == '=';
    bool is_comparison = *after == '<' || *after == '>' || (has_equals && (*after == '=' || *after == '!'));
    uint32_t operand = stands_alone && is_comparison ? read_operand(after + 1 + has_equals) : 0;
    if (!operand)
        return;
    bool splits_above = *after == (has_equals ? '<' : '>'), splits_below = *after == (has_equals ? '>' : '<');
    use->boundaries[0] = operand + splits_above;
    use->boundaries[1] = operand + !splits_below;
}

bool anycl__next_macro_use(struct bytes code, const struct build_options *options, struct macro_use *use)
{
    const char *start = code.data, *end = start + code.size;
    for (const char *at = use->name ? use->name + use->length : start, *next; at < end; at = next) {
        enum span_kind kind;
        next = anycl__text_span(at, end, &kind);
        size_t length = (size_t)(next - at);
        if (anycl__macro_kind(at, length) != MACRO_OF_THE_PROGRAM && !is_set_by_option(options, at, length)) {
            *use = (struct macro_use){.name = at, .length = length};
            find_boundaries(start, use);
            return true;
        }
    }
    return false;
}

static struct bundle_assumption *assumption_about(struct assumptions *assumptions, const struct macro_use *use)
{
    struct buffer *list = &assumptions->list;
    for (size_t offset = 0; offset < list->size; offset += sizeof(struct bundle_assumption)) {
        struct bundle_assumption *known = (void *)(list->data + offset);
        if (strncmp(known->macro, use->name, use->length) == 0 && !known->macro[use->length])
            return known;
    }
    struct bundle_assumption added = {anycl__pool_copy(assumptions->pool, use->name, use->length), 0, UINT32_MAX};
    if (added.macro)
        anycl__buffer_append(list, &added, sizeof added);
    return added.macro && !list->failed ? (void *)(list->data + list->size - sizeof added) : NULL;
}

static void narrow(struct bundle_assumption *assumption, const struct macro_use *use, uint32_t value)
{
    for (uint32_t i = 0; i < COUNT(use->boundaries); i++) {
        uint32_t boundary = use->boundaries[i] ? use->boundaries[i] : value + i;
        if (boundary <= value && boundary > assumption->least)
            assumption->least = boundary;
        else if (boundary > value && boundary <= assumption->most)
            assumption->most = boundary - 1;
    }
}

void anycl__assume(struct assumptions *assumptions, const struct macro_use *use, uint32_t value)
{
    struct bundle_assumption *assumption = assumption_about(assumptions, use);
    if (assumption)
        narrow(assumption, use, value);
}

void anycl__assume_own_values(struct assumptions *assumptions, struct bytes text, const struct build_options *options)
{
    struct buffer code = {0};
    anycl__text_code(text, &code);
    struct macro_use use = {0};
    while (anycl__next_macro_use((struct bytes){anycl__buffer_text(&code), code.size}, options, &use)) {
        struct bundle_assumption *assumption = assumption_about(assumptions, &use);
        if (!assumption)
            continue;
        bool is_given = assumptions->device_version && strcmp(assumption->macro, "__OPENCL_VERSION__") == 0;
        narrow(assumption, &use,
               is_given ? assumptions->device_version : anycl__own_macro_value(assumption->macro, options->language));
    }
    assumptions->list.failed |= code.failed;
    anycl__buffer_free(&code);
}

void anycl__give_assumptions(struct assumptions *assumptions, struct bundle_image *image)
{
    struct buffer *list = &assumptions->list;
    image->assumptions = (void *)anycl__pool_copy(assumptions->pool, anycl__buffer_text(list), list->size);
    image->assumption_count = image->assumptions ? (uint32_t)(list->size / sizeof *image->assumptions) : 0;
    image->lists_assumptions = true;
    assumptions->pool->failed |= list->failed;
    anycl__buffer_free(list);
}
