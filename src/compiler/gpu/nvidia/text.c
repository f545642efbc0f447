/* Adds to LLVM's PTX what only NVIDIA's OpenCL driver reads: the declarations of images and samplers, and the section
 * from which it answers queries about kernels. Comments, which name functions and variables, are left out. */
#include "builtins/ptx/handles.h"
#include "compiler/gpu/nvidia/nvidia.h"
#include "compiler/support/memory.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

static void declare_sampler(unsigned bits, struct buffer *ptx)
{
    static const char *const modes[] = {"clamp_to_edge", "clamp_to_edge", "clamp_to_border", "wrap", "mirror"};
    unsigned address = (bits & SAMPLER_ADDRESS_MASK) >> 1;
    const char *mode = modes[address < COUNT_OF(modes) ? address : 0];
    anycl__buffer_printf(ptx, ".global .samplerref " HANDLE_PREFIX "%u = {", FIRST_CONSTANT_SAMPLER + bits);
    for (unsigned axis = 0; axis < 3; axis++)
        anycl__buffer_printf(ptx, "addr_mode_%u = %s, ", axis, mode);
    anycl__buffer_printf(ptx, "filter_mode = %s%s};\n", bits & SAMPLER_LINEAR ? "linear" : "nearest",
                         bits & SAMPLER_NORMALIZED ? "" : ", force_unnormalized_coords = 1");
}

static void declare_constant_samplers(const char *text, struct buffer *ptx)
{
    bool declared[SAMPLER_VALUES] = {false};
    for (const char *use = strstr(text, HANDLE_PREFIX); use; use = strstr(use + 1, HANDLE_PREFIX)) {
        unsigned long bits = strtoul(use + strlen(HANDLE_PREFIX), NULL, 10) - FIRST_CONSTANT_SAMPLER;
        if (bits < SAMPLER_VALUES && !declared[bits]) {
            declared[bits] = true;
            declare_sampler(bits, ptx);
        }
    }
}

/* NULL for an argument that is no image or sampler. */
static const char *handle_type(const struct bundle_argument *argument)
{
    if (argument->kind != ARGUMENT_IMAGE)
        return argument->kind == ARGUMENT_SAMPLER ? ".samplerref" : NULL;
    if (argument->access == CL_KERNEL_ARG_ACCESS_READ_ONLY)
        return ".texref";
    return argument->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? ".u64 .ptr .surfref" : ".surfref";
}

struct rewriter {
    const char *text;
    const struct bundle_image *image;
    struct buffer *ptx;
    const struct bundle_kernel *kernel; /* the last that began */
    uint32_t next_argument;
};

static void begin_kernel(struct rewriter *rewriter, const char *name)
{
    size_t length = strcspn(name, "(");
    for (uint32_t i = 0; i < rewriter->image->kernel_count; i++) {
        const struct bundle_kernel *kernel = &rewriter->image->kernels[i];
        if (strncmp(kernel->name, name, length) == 0 && kernel->name[length] == '\0')
            rewriter->kernel = kernel;
    }
    rewriter->next_argument = 0;
}

/* A kernel's parameters follow its name, one to a line. Returns whether this line was that of a handle. */
static bool rewrite_parameter(struct rewriter *rewriter)
{
    const struct bundle_kernel *kernel = rewriter->kernel;
    if (!kernel || rewriter->next_argument == kernel->argument_count)
        return false;
    const char *type = handle_type(&kernel->arguments[rewriter->next_argument++]);
    if (type)
        anycl__buffer_printf(rewriter->ptx, ".param %s %s_param_%u%s\n", type, kernel->name,
                             rewriter->next_argument - 1, rewriter->next_argument < kernel->argument_count ? "," : "");
    return type != NULL;
}

/* The driver mixes up the handles of two kernels unless their names differ. */
static void append_statement(struct rewriter *rewriter, const char *line)
{
    for (const char *handle; rewriter->kernel && (handle = strstr(line, HANDLE_PREFIX));) {
        char *end;
        unsigned long number = strtoul(handle + strlen(HANDLE_PREFIX), &end, 10);
        bool is_parameter = number > 0 && number < FIRST_CONSTANT_SAMPLER;
        anycl__buffer_append(rewriter->ptx, line, (size_t)((is_parameter ? handle : end) - line));
        if (is_parameter)
            anycl__buffer_printf(rewriter->ptx, "%s_param_%lu", rewriter->kernel->name, number - 1);
        line = end;
    }
    anycl__buffer_printf(rewriter->ptx, "%s\n", line);
}

static void rewrite_line(struct rewriter *rewriter, char *line)
{
    char *comment = strstr(line, "//");
    if (comment)
        *comment = '\0';
    line += strspn(line, " \t");
    if (*line == '\0' || starts_with(line, ".version") || starts_with(line, ".target") || rewrite_parameter(rewriter))
        return;
    append_statement(rewriter, line);
    if (starts_with(line, ".address_size"))
        declare_constant_samplers(rewriter->text, rewriter->ptx);
    if (starts_with(line, ".entry "))
        begin_kernel(rewriter, line + strlen(".entry "));
}

enum argument_fact { FACT_SPACE, FACT_ACCESS, FACT_TYPE, FACT_QUALIFIERS, FACT_NAME, FACT_COUNT };

static const char *describe_argument(const struct bundle_argument *argument, enum argument_fact fact)
{
    static const char *const spaces[] = {[ARGUMENT_VALUE] = "unknown",     [ARGUMENT_GLOBAL] = "global",
                                         [ARGUMENT_CONSTANT] = "constant", [ARGUMENT_LOCAL] = "local",
                                         [ARGUMENT_IMAGE] = "global",      [ARGUMENT_SAMPLER] = "unknown"};
    /* In the order of CL_KERNEL_ARG_ACCESS_*. */
    static const char *const accesses[] = {"read_only", "write_only", "read_write", "none"};
    switch (fact) {
    case FACT_SPACE:
        return spaces[argument->kind];
    case FACT_ACCESS:
        return accesses[argument->access - CL_KERNEL_ARG_ACCESS_READ_ONLY];
    case FACT_TYPE:
        return argument->type_name;
    case FACT_QUALIFIERS:
        return qualifier_names(argument);
    default:
        return argument->name;
    }
}

/* PTX has no escapes and only ASCII, so other bytes of a user's name become question marks. */
static void append_string(struct buffer *entries, const char *text)
{
    anycl__buffer_append_text(entries, ", \"");
    for (; *text; text++)
        anycl__buffer_append(entries, *text >= ' ' && *text <= '~' && *text != '"' && *text != '\\' ? text : "?", 1);
    anycl__buffer_append_text(entries, "\"");
}

static void describe_arguments(const struct bundle_kernel *kernel, unsigned *count, struct buffer *entries)
{
    static const char *const keys[FACT_COUNT] = {"addr_space", "access_qual", "type", "type_qual", "name"};
    for (enum argument_fact fact = 0; fact < FACT_COUNT; fact++) {
        anycl__buffer_printf(entries, ".metadata %u {\"cl_kernel_arg_%s\"", *count + fact, keys[fact]);
        for (uint32_t i = 0; i < kernel->argument_count; i++)
            append_string(entries, describe_argument(&kernel->arguments[i], fact));
        anycl__buffer_append_text(entries, "}\n");
    }
    anycl__buffer_printf(entries, ".metadata %u {\"cl_kernel_arg_info\", \"%s\", .b32 %u", *count + FACT_COUNT,
                         kernel->name, kernel->argument_count);
    for (enum argument_fact fact = 0; fact < FACT_COUNT; fact++)
        anycl__buffer_printf(entries, ", .metadata_index %u", *count + fact);
    anycl__buffer_append_text(entries, "}\n");
    *count += FACT_COUNT + 1;
}

static void describe_kernels(const struct bundle_image *image, bool with_argument_info, struct buffer *ptx)
{
    struct buffer entries = {0};
    unsigned count = 0;
    for (uint32_t i = 0; i < image->kernel_count; i++) {
        const struct bundle_kernel *kernel = &image->kernels[i];
        if (with_argument_info && kernel->argument_count > 0)
            describe_arguments(kernel, &count, &entries);
        if (*kernel->attributes) {
            anycl__buffer_printf(&entries, ".metadata %u {\"cl_kernel_attributes\", \"%s\"", count++, kernel->name);
            append_string(&entries, kernel->attributes);
            anycl__buffer_append_text(&entries, "}\n");
        }
    }
    if (count > 0)
        anycl__buffer_printf(ptx, ".metadata_section {\n%s}\n", buffer_contents(&entries));
    anycl__buffer_free(&entries);
}

void finish_ptx(const char *text, const struct bundle_image *image, bool with_argument_info, struct buffer *ptx)
{
    struct rewriter rewriter = {.text = text, .image = image, .ptx = ptx};
    char *lines = copy_text(text), *next;
    for (char *line = lines; line; line = next) {
        next = strchr(line, '\n');
        if (next)
            *next++ = '\0';
        rewrite_line(&rewriter, line);
    }
    free(lines);
    describe_kernels(image, with_argument_info, ptx);
}
