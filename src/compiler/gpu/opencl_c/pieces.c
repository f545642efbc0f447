/* Keeps the pieces of a program, and prints those that its kernels use, each after all that it needs. */
#include "compiler/gpu/opencl_c/writer.h"

#include <string.h>

static const struct {
    uint32_t feature;
    const char *extension;
} extensions[] = {
    {FEATURE_DOUBLE, "cl_khr_fp64"},
    {FEATURE_HALF, "cl_khr_fp16"},
    {FEATURE_INT64_ATOMICS, "cl_khr_int64_base_atomics"},
    {FEATURE_INT64_ATOMICS, "cl_khr_int64_extended_atomics"},
    {FEATURE_SUB_GROUPS, "cl_khr_subgroups"},
};

static const struct {
    enum condition condition;
    const char *test, *extension;
} tests[] = {
    {WITH_IMAGES, "defined(__IMAGE_SUPPORT__)", NULL},
    {WITH_3D_WRITES, "defined(cl_khr_3d_image_writes)", "cl_khr_3d_image_writes"},
    {WITH_DEPTH_IMAGES, "(defined(cl_khr_depth_images) || __OPENCL_C_VERSION__ == 200)", "cl_khr_depth_images"},
    {WITH_READ_WRITE_IMAGES, "(defined(__opencl_c_read_write_images) || __OPENCL_C_VERSION__ == 200)", NULL},
};

void start_writer(struct writer *writer)
{
    writer->by_value.pool = writer->spaces.pool = &writer->pool;
    infer_spaces(writer);
}

void free_writer(struct writer *writer)
{
    for (size_t i = 0; i < writer->piece_count; i++)
        anycl__buffer_free(&writer->pieces[i]->text);
    anycl__hash_index_free(&writer->names);
    anycl__pool_free(&writer->pool);
}

static struct piece *new_piece(struct writer *writer, const char *name)
{
    struct piece *piece = pool_allocate(&writer->pool, 1, sizeof *piece);
    piece->name = name;
    POOL_APPEND(&writer->pool, writer->pieces, writer->piece_count, piece);
    return piece;
}

static void add_use(struct writer *writer, struct piece *user, struct piece *used)
{
    for (size_t i = 0; i < user->use_count; i++)
        if (user->uses[i] == used)
            return;
    POOL_APPEND(&writer->pool, user->uses, user->use_count, used);
    user->needs |= used->needs;
    user->conditions |= used->conditions;
    user->problem = user->problem ? user->problem : used->problem;
    for (size_t i = 0; i < used->use_count; i++)
        if (used->uses[i]->is_local)
            add_use(writer, user, used->uses[i]);
}

struct piece *use_global(struct writer *writer, LLVMValueRef global, void (*write)(struct writer *, LLVMValueRef))
{
    struct piece *user = writer->piece, *piece = map_get(&writer->by_value, global);
    if (!piece) {
        piece = writer->piece = new_piece(writer, TEXT("any_%zu", writer->by_value.count));
        map_put(&writer->by_value, global, piece);
        piece->is_open = true;
        write(writer, global);
        piece->is_open = false;
        writer->piece = user;
    }
    if (piece->is_open && LLVMIsAFunction(global))
        refuse_text(writer, "recursion", NULL);
    else if (piece->is_open && piece != user)
        refuse_text(writer, "tables that point to each other", NULL);
    else if (user && piece != user)
        add_use(writer, user, piece);
    return piece;
}

struct piece *use_named(struct writer *writer, const char *name)
{
    uint32_t number, count = writer->names.count;
    bool is_new = anycl__hash_index_add(&writer->names, anycl__hash(name, strlen(name)), &number);
    if (writer->names.failed)
        out_of_memory();
    if (is_new)
        POOL_APPEND(&writer->pool, writer->by_name, count, new_piece(writer, name));
    add_use(writer, writer->piece, writer->by_name[number]);
    return is_new ? writer->by_name[number] : NULL;
}

const char *use_text(struct writer *writer, const char *name, const char *text)
{
    struct piece *piece = use_named(writer, name);
    if (piece)
        anycl__buffer_append_text(&piece->text, text);
    return name;
}

struct expression refuse_text(struct writer *writer, const char *what, const char *name)
{
    if (!writer->piece->problem)
        writer->piece->problem = name ? TEXT("%s '%s'", what, name) : what;
    return (struct expression){"0", number_of(NUMBER_UNSIGNED, 32, 1)};
}

static void print_tests(unsigned conditions, const char *separator, struct buffer *output)
{
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        if (conditions & tests[i].condition) {
            anycl__buffer_printf(output, "%s%s", separator, tests[i].test);
            separator = " && ";
        }
    }
    anycl__buffer_append_text(output, "\n");
}

static void print_uses(struct piece *user, struct buffer *output)
{
    for (size_t i = 0; i < user->use_count; i++) {
        struct piece *piece = user->uses[i];
        if (piece->is_printed || piece->is_local)
            continue;
        piece->is_printed = true;
        print_uses(piece, output);
        if (piece->conditions)
            print_tests(piece->conditions, "#if ", output);
        anycl__buffer_printf(output, "%s%s", buffer_contents(&piece->text), piece->conditions ? "#endif\n" : "");
    }
}

static void print_extension(const char *name, struct buffer *output)
{
    anycl__buffer_printf(output, "#ifdef %s\n#pragma OPENCL EXTENSION %s : enable\n#endif\n", name, name);
}

static void print_opening(const struct writer *writer, uint32_t needs, unsigned conditions, struct buffer *output)
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (needs & extensions[i].feature)
            print_extension(extensions[i].extension, output);
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        if (conditions & tests[i].condition && tests[i].extension)
            print_extension(tests[i].extension, output);
    if (!(writer->options->flags & OPTION_MAD_ENABLE))
        anycl__buffer_append_text(output, "#pragma OPENCL FP_CONTRACT OFF\n");
    /* Kernels may read memory through a pointer to another type. Any compiler keeps volatile accesses in order. */
    anycl__buffer_append_text(output, "#if defined(__clang__) || defined(__GNUC__)\n"
                                      "#define any_alias __attribute__((may_alias))\n"
                                      "#else\n"
                                      "#define any_alias volatile\n"
                                      "#endif\n"
                                      "#ifndef " OPENCL_C_KERNEL_TEST "\n"
                                      "#define " OPENCL_C_KERNEL_TEST "(n) 1\n"
                                      "#endif\n");
}

void print_program(struct writer *writer, struct piece *const *kernels, size_t count, struct buffer *output)
{
    uint32_t needs = 0;
    unsigned conditions = 0;
    for (size_t i = 0; i < count; i++) {
        needs |= kernels[i]->needs;
        conditions |= kernels[i]->conditions;
    }
    print_opening(writer, needs, conditions, output);
    for (size_t i = 0; i < count; i++) {
        print_uses(kernels[i], output);
        anycl__buffer_printf(output, "#if " OPENCL_C_KERNEL_TEST "(%zu)", i);
        print_tests(kernels[i]->conditions, " && ", output);
        anycl__buffer_printf(output, "%s#endif\n", buffer_contents(&kernels[i]->text));
    }
}
