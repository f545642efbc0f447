/* OpenCL C's types for LLVM's. */
#include "compiler/gpu/opencl_c/writer.h"

#include <string.h>

struct c_type number_of(enum number_kind kind, unsigned bits, unsigned width)
{
    return (struct c_type){.number = {kind, bits, width}};
}

struct c_type with_kind(struct c_type type, enum number_kind kind)
{
    if (type.number.kind != NUMBER_FLOAT && type.number.bits > 1 && kind != NUMBER_FLOAT)
        type.number.kind = kind;
    return type;
}

struct c_type bytes_in(unsigned spaces)
{
    return (struct c_type){.number = {NUMBER_UNSIGNED, 8, 1}, .spaces = spaces};
}

bool is_truth(LLVMTypeRef type)
{
    return has_kind(lane_type(type), LLVMIntegerTypeKind) && LLVMGetIntTypeWidth(lane_type(type)) == 1;
}

static bool find_number(LLVMTypeRef type, struct c_type *found)
{
    LLVMTypeRef lane = lane_type(type);
    unsigned width = lane_count(type);
    bool is_real =
        has_kind(lane, LLVMHalfTypeKind) || has_kind(lane, LLVMFloatTypeKind) || has_kind(lane, LLVMDoubleTypeKind);
    unsigned bits = is_real || has_kind(lane, LLVMIntegerTypeKind) ? bit_width(lane) : 0;
    if (is_wide(type))
        *found = number_of(NUMBER_UNSIGNED, 64, 2);
    else if (bits == 1 && width > 1)
        *found = number_of(NUMBER_SIGNED, 32, width);
    else
        *found = number_of(is_real ? NUMBER_FLOAT : NUMBER_UNSIGNED, bits, width);
    bool has_lanes = lane == type || width == 2 || width == 3 || width == 4 || width == 8 || width == 16;
    return is_wide(type) || (has_lanes && (bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64));
}

static const char *image_name(struct writer *writer, LLVMTypeRef type)
{
    enum { SHAPE_3D = 2, SHAPE_BUFFER = 5, WRITE_ONLY = 1, READ_WRITE = 2 };
    unsigned shape = LLVMGetTargetExtTypeIntParam(type, IMAGE_DIMENSIONS),
             access = LLVMGetTargetExtTypeIntParam(type, IMAGE_ACCESS);
    bool is_depth = LLVMGetTargetExtTypeIntParam(type, IMAGE_DEPTH);
    writer->piece->conditions |= WITH_IMAGES | (shape == SHAPE_3D && access ? WITH_3D_WRITES : 0) |
                                 (is_depth ? WITH_DEPTH_IMAGES : 0) |
                                 (access == READ_WRITE ? WITH_READ_WRITE_IMAGES : 0);
    return TEXT("%s image%ud%s%s_t",
                access == READ_WRITE   ? "read_write"
                : access == WRITE_ONLY ? "write_only"
                                       : "read_only",
                shape == SHAPE_BUFFER ? 1 : shape + 1,
                shape == SHAPE_BUFFER                               ? "_buffer"
                : LLVMGetTargetExtTypeIntParam(type, IMAGE_LAYERED) ? "_array"
                                                                    : "",
                is_depth ? "_depth" : "");
}

static const char *opaque_name(struct writer *writer, LLVMTypeRef type)
{
    const char *name = has_kind(type, LLVMTargetExtTypeKind) ? LLVMGetTargetExtTypeName(type) : "";
    if (strcmp(name, "spirv.Event") == 0)
        return "event_t";
    if (strcmp(name, "spirv.Sampler") == 0) {
        writer->piece->conditions |= WITH_IMAGES;
        return "sampler_t";
    }
    return ends_with(name, "Image") ? image_name(writer, type) : NULL;
}

static struct c_type plain_type(struct writer *writer, LLVMTypeRef type)
{
    struct c_type found;
    if (find_number(type, &found))
        return found;
    const char *opaque = opaque_name(writer, type);
    if (opaque)
        return (struct c_type){.opaque = opaque};
    /* The name of a struct would be the author's. */
    return refuse_text(writer, "a value of a type that it lacks, such as a whole struct", NULL).type;
}

struct c_type c_type_of(struct writer *writer, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMIsAFunction(value) ? LLVMGetReturnType(LLVMGlobalGetValueType(value)) : LLVMTypeOf(value);
    return has_kind(type, LLVMPointerTypeKind) ? bytes_in(spaces_of(writer, value)) : plain_type(writer, type);
}

struct c_type stored_c_type(struct writer *writer, LLVMTypeRef type)
{
    if (has_kind(type, LLVMPointerTypeKind))
        return bytes_in(stored_spaces(writer, type));
    if (is_truth(type) && lane_count(type) > 1)
        return refuse_text(writer, "a vector of bits in memory", NULL).type;
    return is_truth(type) ? number_of(NUMBER_UNSIGNED, 8, 1) : plain_type(writer, type);
}

/* Pointing to doubles or halves needs no extension, so they count as integers. */
struct c_type unit_of(struct writer *writer, LLVMTypeRef type)
{
    while (has_kind(type, LLVMArrayTypeKind))
        type = LLVMGetElementType(type);
    struct c_type unit;
    if (has_kind(type, LLVMTargetExtTypeKind))
        return plain_type(writer, type);
    if (find_number(type, &unit) && !is_truth(type)) {
        unit.number.kind = unit.number.bits == 32 ? unit.number.kind : NUMBER_UNSIGNED;
        return unit;
    }
    unsigned alignment = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(writer->module), type);
    return number_of(NUMBER_UNSIGNED, alignment < 8 ? 8 * alignment : 64, 1);
}

/* LLVM gives pointers and events eight bytes. */
unsigned c_size(struct c_type type)
{
    unsigned size = type.number.bits / 8 * (type.number.width + (type.number.width == 3));
    return type.spaces || type.opaque ? 8 : size ? size : 1;
}

static const char *number_name(struct writer *writer, struct number_type number)
{
    static const char *const integers[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    static const char *const reals[] = {[2] = "half", [4] = "float", [8] = "double"};
    if (number.bits == 1)
        return "bool";
    if (number.kind == NUMBER_FLOAT)
        writer->piece->needs |= number.bits == 64 ? FEATURE_DOUBLE : number.bits == 16 ? FEATURE_HALF : 0;
    const char *lane = (number.kind == NUMBER_FLOAT ? reals : integers)[number.bits / 8];
    return TEXT("%s%s%.0u", number.kind == NUMBER_UNSIGNED ? "u" : "", lane, number.width > 1 ? number.width : 0);
}

const char *type_name(struct writer *writer, struct c_type type)
{
    if (is_tagged(type.spaces))
        return "ulong";
    const char *name = type.opaque ? type.opaque : number_name(writer, type.number);
    return type.spaces ? TEXT("%s %s *", space_name(type.spaces), name) : name;
}

const char *access_type_name(struct writer *writer, struct c_type type)
{
    const char *plain = type_name(writer, type);
    if (type.opaque)
        return plain;
    const char *name = TEXT("any_%s", type.spaces && !is_tagged(type.spaces) ? space_name(type.spaces) : plain);
    return use_text(writer, name, TEXT("typedef %s any_alias %s;\n", plain, name));
}

const char *array_declaration(struct writer *writer, const char *name, LLVMTypeRef type, unsigned alignment)
{
    struct c_type unit = unit_of(writer, type);
    if (unit.opaque && strcmp(unit.opaque, "event_t") != 0)
        refuse_text(writer, "an image or a sampler in a variable", NULL);
    unsigned long long count = LLVMABISizeOfType(LLVMGetModuleDataLayout(writer->module), type) / c_size(unit);
    return TEXT("%s %s[%llu]%s", type_name(writer, unit), name, count ? count : 1,
                alignment > c_size(unit) && !unit.opaque ? TEXT(" __attribute__((aligned(%u)))", alignment) : "");
}
