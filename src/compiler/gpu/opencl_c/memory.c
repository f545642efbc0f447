/* Offsets, loads, stores and copies. No struct of the author's appears: an object is an array of words, an offset
 * counts words, and each access casts its pointer to a type that may alias any other. */
#include "compiler/analysis/address.h"
#include "compiler/gpu/opencl_c/writer.h"

#include <inttypes.h>

enum { LONGEST_UNROLLED_FILL = 32 };

static LLVMTypeRef reached_type(LLVMValueRef offset)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(offset);
    for (int i = 2; i < LLVMGetNumOperands(offset); i++) {
        int64_t member = 0;
        constant_integer(LLVMGetOperand(offset, (unsigned)i), &member);
        type = has_kind(type, LLVMStructTypeKind) ? component_type(type, (unsigned)member) : LLVMGetElementType(type);
    }
    return type;
}

/* The unit of what it reaches, if every step is a multiple of that. */
static struct c_type choose_unit(struct writer *writer, LLVMValueRef offset)
{
    struct c_type unit = unit_of(writer, reached_type(offset));
    for (int i = 1; i < LLVMGetNumOperands(offset); i++) {
        struct gep_step step = gep_step(offset, (unsigned)i);
        if (step.offset % c_size(unit) || step.scale % c_size(unit))
            return number_of(NUMBER_UNSIGNED, 8, 1);
    }
    return unit;
}

/* The length of the array in which the offset is a variable subscript, or 0. */
static uint64_t subscripted_length(LLVMValueRef offset, int64_t unit_size)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(offset);
    bool is_subscript = has_kind(type, LLVMArrayTypeKind) && LLVMGetNumOperands(offset) == 3 &&
                        LLVMIsNull(LLVMGetOperand(offset, 1)) && gep_step(offset, 2).scale == unit_size;
    return is_subscript ? LLVMGetArrayLength2(type) : 0;
}

/* A subscript stays one, since Intel's CPU runtime would otherwise gather neighbouring elements one by one. */
static const char *add_to_pointer(struct writer *writer, LLVMValueRef offset, struct c_type type, const char *count)
{
    struct c_type unit = {type.number, type.opaque, 0};
    uint64_t length = is_tagged(type.spaces) ? 0 : subscripted_length(offset, c_size(unit));
    if (!length || unit.opaque)
        return TEXT("(%s + (%s))", operand_as(writer, offset, 0, type), count);
    return TEXT("(&(*(%s %s (*)[%" PRIu64 "])%s)[%s])", space_name(type.spaces), type_name(writer, unit), length,
                expression_of(writer, LLVMGetOperand(offset, 0)).text, count);
}

struct expression write_offset(struct writer *writer, LLVMValueRef offset)
{
    if (!has_kind(LLVMTypeOf(offset), LLVMPointerTypeKind) ||
        (LLVMIsAConstant(offset) && !LLVMIsAGlobalVariable(underlying_object(offset))))
        return refuse_text(writer, "an address of this kind", NULL);
    unsigned spaces = spaces_of(writer, offset);
    struct c_type type = is_tagged(spaces) ? bytes_in(spaces) : choose_unit(writer, offset);
    type.spaces = 0;
    int64_t size = c_size(type), fixed = 0;
    type.spaces = spaces;
    const char *sum = NULL;
    for (int i = 1; i < LLVMGetNumOperands(offset); i++) {
        struct gep_step step = gep_step(offset, (unsigned)i);
        fixed += step.offset / size;
        if (!step.index)
            continue;
        const char *term = value_as(writer, step.index, with_kind(c_type_of(writer, step.index), NUMBER_SIGNED));
        term = step.scale == size ? term : TEXT("%s * %" PRId64 "L", term, step.scale / size);
        sum = sum ? TEXT("%s + (long)%s", sum, term) : term;
    }
    if (fixed)
        sum = sum ? TEXT("%s + %" PRId64 "L", sum, fixed) : TEXT("%" PRId64, fixed);
    return (struct expression){sum ? add_to_pointer(writer, offset, type, sum) : operand_as(writer, offset, 0, type),
                               type};
}

static struct expression plain_pointer(struct writer *writer, LLVMValueRef pointer)
{
    struct expression expression = expression_of(writer, pointer);
    for (unsigned i = 0; i < writer->function->known_count; i++)
        if (writer->function->known[i].pointer == pointer)
            return untag(writer, expression.text, writer->function->known[i].space);
    return expression;
}

static const char *cast_pointer(struct writer *writer, struct expression pointer, const char *pointee)
{
    return TEXT("(%s %s *)%s", space_name(pointer.type.spaces), pointee, pointer.text);
}

const char *pointer_to_named(struct writer *writer, LLVMValueRef pointer, const char *pointee)
{
    return cast_pointer(writer, plain_pointer(writer, pointer), pointee);
}

/* A struct whose only member is an array `m`. */
static const char *block_type_name(struct writer *writer, struct c_type type, uint64_t count, unsigned alignment)
{
    const char *member = access_type_name(writer, type), *name = TEXT("%s_%" PRIu64 "_%u", member, count, alignment);
    return use_text(writer, name,
                    TEXT("typedef struct __attribute__((packed, aligned(%u))) { %s m[%" PRIu64 "]; } any_alias %s;\n",
                         alignment, member, count, name));
}

static const char *place_of(struct writer *writer, LLVMValueRef access, struct c_type type)
{
    unsigned alignment = LLVMGetAlignment(access);
    bool is_aligned = alignment >= c_size(type) || type.opaque;
    const char *name = is_aligned ? access_type_name(writer, type) : block_type_name(writer, type, 1, alignment);
    const char *pointer =
        pointer_to_named(writer, access_pointer(access), LLVMGetVolatile(access) ? TEXT("volatile %s", name) : name);
    return TEXT(is_aligned ? "(*%s)" : "(%s)->m[0]", pointer);
}

/* OpenCL C moves four lanes for a vector of three. */
static struct expression access_three_lanes(struct writer *writer, LLVMValueRef access, struct c_type type)
{
    struct c_type lane = number_of(type.number.kind, type.number.bits, 1);
    unsigned alignment = LLVMGetAlignment(access) < c_size(lane) ? 1 : c_size(lane);
    const char *name = block_type_name(writer, lane, 3, alignment);
    const char *lanes = TEXT("(%s)->m", pointer_to_named(writer, access_pointer(access),
                                                         LLVMGetVolatile(access) ? TEXT("volatile %s", name) : name));
    if (LLVMIsALoadInst(access))
        return (struct expression){TEXT("(%s)(%s[0], %s[1], %s[2])", type_name(writer, type), lanes, lanes, lanes),
                                   type};
    for (unsigned i = 0; i < 3; i++)
        write_line(writer, "%s[%u] = %s.s%u;", lanes, i, operand_as(writer, access, 0, type), i);
    return (struct expression){0};
}

struct expression write_access(struct writer *writer, LLVMValueRef access)
{
    struct c_type type = stored_c_type(writer, access_type(access));
    if (type.number.width == 3)
        return access_three_lanes(writer, access, type);
    const char *place = place_of(writer, access, type);
    if (LLVMIsAStoreInst(access))
        return (struct expression){.text = TEXT("%s = %s", place, operand_as(writer, access, 0, type))};
    if (is_truth(LLVMTypeOf(access)))
        return (struct expression){TEXT("%s & 1", place), c_type_of(writer, access)};
    return (struct expression){place, type};
}

static struct c_type word_for(uint64_t size, unsigned alignment)
{
    unsigned bytes = 4;
    while (bytes > 1 && (bytes > alignment || size % bytes))
        bytes /= 2;
    return number_of(NUMBER_UNSIGNED, 8 * bytes, 1);
}

/* A compiler takes the assignment of a struct for what memcpy was. */
static const char *copied_type_name(struct writer *writer, uint64_t size, unsigned alignment)
{
    while (alignment > 1 && size % alignment)
        alignment /= 2;
    struct c_type word = word_for(size, alignment);
    return block_type_name(writer, word, size / c_size(word), alignment ? alignment : 1);
}

void write_block_copy(struct writer *writer, struct expression target, struct expression source, uint64_t size,
                      unsigned alignment)
{
    if (!size)
        return;
    const char *name = copied_type_name(writer, size, alignment);
    write_line(writer, "*%s = *%s;", cast_pointer(writer, target, name), cast_pointer(writer, source, name));
}

struct expression write_block_call(struct writer *writer, LLVMValueRef call)
{
    LLVMValueRef target = LLVMGetOperand(call, 0), source = LLVMGetOperand(call, 1), length = LLVMGetOperand(call, 2);
    bool copies = LLVMIsAMemCpyInst(call), is_volatile = !LLVMIsNull(LLVMGetOperand(call, 3));
    unsigned alignment = argument_alignment(call, 0);
    if (copies && argument_alignment(call, 1) < alignment)
        alignment = argument_alignment(call, 1);
    int64_t size = 1;
    bool is_fixed = constant_integer(length, &size);
    if (copies && is_fixed && !is_volatile) {
        write_block_copy(writer, plain_pointer(writer, target), plain_pointer(writer, source), (uint64_t)size,
                         alignment);
        return (struct expression){0};
    }
    struct c_type word = word_for((uint64_t)size, alignment);
    const char *name = TEXT("%s%s", is_volatile ? "volatile " : "", access_type_name(writer, word));
    const char *count =
        is_fixed ? TEXT("%" PRId64, size / c_size(word)) : value_as(writer, length, c_type_of(writer, length));
    const char *value = copies ? TEXT("(%s)[i]", pointer_to_named(writer, source, name))
                        : LLVMIsNull(source)
                            ? "0"
                            : TEXT("%s * 0x1010101U", value_as(writer, source, c_type_of(writer, source)));
    if (is_fixed && size / c_size(word) <= LONGEST_UNROLLED_FILL)
        write_line(writer, "#pragma unroll");
    write_line(writer, "for (size_t i = 0; i < %s; i++) (%s)[i] = %s;", count, pointer_to_named(writer, target, name),
               value);
    return (struct expression){0};
}
