/* Reads kernels' signatures from their parameters and from the metadata that clang attaches to them. */
#include "compiler/front/front.h"

#include "bundle/kernel_abi.h"
#include "compiler/analysis/ir.h"
#include "compiler/support/llvm.h"
#include "compiler/support/memory.h"

#include <CL/cl.h>
#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

/* As kernel_arg_addr_space numbers them for every triple. */
enum { LISTED_GLOBAL = 1, LISTED_CONSTANT = 2, LISTED_LOCAL = 3 };

struct named_value {
    const char *name;
    uint32_t value;
};

static const struct named_value image_types[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D},
    {NULL, 0},
};

static const struct named_value accesses[] = {
    {"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
    {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
    {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE},
    {NULL, CL_KERNEL_ARG_ACCESS_NONE},
};

static const struct named_value type_qualifiers[] = {
    {"const", CL_KERNEL_ARG_TYPE_CONST},
    {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
    {"volatile", CL_KERNEL_ARG_TYPE_VOLATILE},
    {"pipe", CL_KERNEL_ARG_TYPE_PIPE},
};

struct kernel_reader {
    LLVMValueRef function;
    LLVMValueMetadataEntry *entries;
    size_t entry_count;
    bool with_argument_info;
    struct pool *pool;
};

/* The entry without a name gives the value for all others. */
static uint32_t look_up(const struct named_value *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->value;
}

/* One operand of the kernel's metadata of that kind, or NULL. */
static LLVMValueRef metadata_item(const struct kernel_reader *reader, const char *kind, unsigned index)
{
    LLVMContextRef context = LLVMGetValueContext(reader->function);
    unsigned id = LLVMGetMDKindIDInContext(context, kind, (unsigned)strlen(kind));
    for (unsigned i = 0; i < reader->entry_count; i++) {
        if (LLVMValueMetadataEntriesGetKind(reader->entries, i) != id)
            continue;
        LLVMValueRef node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(reader->entries, i));
        return index < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, index) : NULL;
    }
    return NULL;
}

static const char *metadata_text(const struct kernel_reader *reader, const char *kind, unsigned index)
{
    LLVMValueRef item = metadata_item(reader, kind, index);
    unsigned length = 0;
    const char *text = item ? LLVMGetMDString(item, &length) : NULL;
    return pool_copy(reader->pool, text, length);
}

static uint32_t metadata_number(const struct kernel_reader *reader, const char *kind, unsigned index)
{
    LLVMValueRef item = metadata_item(reader, kind, index);
    return item && LLVMIsAConstantInt(item) ? (uint32_t)LLVMConstIntGetZExtValue(item) : 0;
}

/* A struct is passed as a pointer with one of these attributes. */
static LLVMTypeRef passed_type(LLVMValueRef function, unsigned index)
{
    static const char *const names[] = {"byval", "byref"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        unsigned kind = LLVMGetEnumAttributeKindForName(names[i], strlen(names[i]));
        LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(function, index + 1, kind);
        if (attribute)
            return LLVMGetTypeAttributeValue(attribute);
    }
    return LLVMTypeOf(LLVMGetParam(function, index));
}

static enum argument_kind argument_kind(const struct kernel_reader *reader, unsigned index, const char *base_type)
{
    if (look_up(image_types, base_type))
        return ARGUMENT_IMAGE;
    if (strcmp(base_type, "sampler_t") == 0)
        return ARGUMENT_SAMPLER;
    uint32_t space = metadata_number(reader, "kernel_arg_addr_space", index);
    LLVMTypeRef type = passed_type(reader->function, index);
    /* The metadata takes a C++ reference for a value. Every triple numbers local memory alike. */
    if (!space && strchr(base_type, '&') && LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        space = LLVMGetPointerAddressSpace(type) == SPACE_LOCAL ? LISTED_LOCAL : LISTED_GLOBAL;
    return space == LISTED_GLOBAL     ? ARGUMENT_GLOBAL
           : space == LISTED_CONSTANT ? ARGUMENT_CONSTANT
           : space == LISTED_LOCAL    ? ARGUMENT_LOCAL
                                      : ARGUMENT_VALUE;
}

static struct bundle_argument read_argument(const struct kernel_reader *reader, unsigned index)
{
    const char *base_type = metadata_text(reader, "kernel_arg_base_type", index);
    struct bundle_argument argument = {
        .kind = argument_kind(reader, index, base_type),
        .image_type = look_up(image_types, base_type),
        .access = look_up(accesses, metadata_text(reader, "kernel_arg_access_qual", index)),
        .name = reader->with_argument_info ? metadata_text(reader, "kernel_arg_name", index) : "",
        .type_name = reader->with_argument_info ? metadata_text(reader, "kernel_arg_type", index) : "",
    };
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(reader->function));
    if (argument.kind == ARGUMENT_VALUE)
        argument.size = (uint32_t)LLVMABISizeOfType(layout, passed_type(reader->function, index));
    const char *qualifiers = metadata_text(reader, "kernel_arg_type_qual", index);
    for (size_t i = 0; i < COUNT_OF(type_qualifiers); i++)
        if (strstr(qualifiers, type_qualifiers[i].name))
            argument.type_qualifiers |= type_qualifiers[i].value;
    return argument;
}

static void append_size_attribute(const struct kernel_reader *reader, const char *name, struct buffer *text)
{
    if (metadata_item(reader, name, 0))
        anycl__buffer_printf(text, " %s(%u,%u,%u)", name, metadata_number(reader, name, 0),
                             metadata_number(reader, name, 1), metadata_number(reader, name, 2));
}

static const char *scalar_name(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMIntegerTypeKind)
        return kind == LLVMHalfTypeKind ? "half" : kind == LLVMFloatTypeKind ? "float" : "double";
    unsigned width = LLVMGetIntTypeWidth(type);
    return width == 8 ? "char" : width == 16 ? "short" : width == 32 ? "int" : "long";
}

/* The metadata holds a value of the type, and whether that is signed. */
static void append_type_hint(const struct kernel_reader *reader, struct buffer *text)
{
    LLVMValueRef sample = metadata_item(reader, "vec_type_hint", 0);
    if (!sample)
        return;
    LLVMTypeRef type = LLVMTypeOf(sample);
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    LLVMTypeRef scalar = is_vector ? LLVMGetElementType(type) : type;
    bool is_unsigned = LLVMGetTypeKind(scalar) == LLVMIntegerTypeKind && !metadata_number(reader, "vec_type_hint", 1);
    anycl__buffer_printf(text, " vec_type_hint(%s%s", is_unsigned ? "u" : "", scalar_name(scalar));
    if (is_vector)
        anycl__buffer_printf(text, "%u", LLVMGetVectorSize(type));
    anycl__buffer_append_text(text, ")");
}

static const char *read_attributes(const struct kernel_reader *reader)
{
    struct buffer text = {0};
    append_size_attribute(reader, "reqd_work_group_size", &text);
    append_size_attribute(reader, "work_group_size_hint", &text);
    append_type_hint(reader, &text);
    if (metadata_item(reader, ABI_SUB_GROUP_ATTRIBUTE, 0))
        anycl__buffer_printf(&text, " " ABI_SUB_GROUP_ATTRIBUTE "(%u)",
                             metadata_number(reader, ABI_SUB_GROUP_ATTRIBUTE, 0));
    const char *attributes = pool_format(reader->pool, "%s", buffer_contents(&text) + (text.size > 0));
    anycl__buffer_free(&text);
    return attributes;
}

static bool needs_uniform_groups(LLVMValueRef function)
{
    static const char name[] = "uniform-work-group-size";
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, sizeof name - 1);
    unsigned length;
    return attribute && *LLVMGetStringAttributeValue(attribute, &length) == 't';
}

static struct bundle_kernel read_kernel(struct kernel_reader reader)
{
    reader.entries = LLVMGlobalCopyAllMetadata(reader.function, &reader.entry_count);
    struct bundle_kernel kernel = {
        .name = pool_format(reader.pool, "%s", value_name(reader.function)),
        .attributes = read_attributes(&reader),
        .flags = needs_uniform_groups(reader.function) ? KERNEL_UNIFORM_GROUPS : 0,
        .argument_count = LLVMCountParams(reader.function),
    };
    for (unsigned d = 0; d < 3; d++)
        kernel.required_size[d] = metadata_number(&reader, "reqd_work_group_size", d);
    struct bundle_argument *arguments = pool_allocate(reader.pool, kernel.argument_count, sizeof *arguments);
    for (unsigned i = 0; i < kernel.argument_count; i++)
        arguments[i] = read_argument(&reader, i);
    kernel.arguments = arguments;
    LLVMDisposeValueMetadataEntries(reader.entries);
    return kernel;
}

void read_signatures(LLVMModuleRef module, bool with_argument_info, struct pool *pool, struct bundle_image *image)
{
    uint32_t count = 0;
    FOR_EACH_FUNCTION (function, module)
        count += is_kernel(function);
    struct bundle_kernel *kernels = pool_allocate(pool, count, sizeof *kernels);
    image->kernels = kernels;
    image->kernel_count = count;
    bool has_sub_groups = uses_sub_groups(module);
    FOR_EACH_FUNCTION (function, module) {
        if (!is_kernel(function))
            continue;
        *kernels = read_kernel((struct kernel_reader){function, NULL, 0, with_argument_info, pool});
        if (has_sub_groups && (find_optional_features(function) & FEATURE_SUB_GROUPS))
            kernels->flags |= KERNEL_USES_SUB_GROUPS;
        kernels++;
    }
}

unsigned sub_group_size_of(LLVMValueRef kernel, unsigned usual)
{
    struct kernel_reader reader = {.function = kernel};
    reader.entries = LLVMGlobalCopyAllMetadata(kernel, &reader.entry_count);
    unsigned size = metadata_number(&reader, ABI_SUB_GROUP_ATTRIBUTE, 0);
    LLVMDisposeValueMetadataEntries(reader.entries);
    return size ? size : usual;
}
