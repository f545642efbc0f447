/* Finds the address spaces that each generic pointer may point to, by following pointers through the whole program
 * until nothing changes. Global pointers are followed too, since a global variable that never changes becomes a
 * constant one. All pointers that pass through memory or integers are taken together. */
#include "compiler/gpu/opencl_c/writer.h"

/* A global pointer has no tag, so that one from the host is valid. Its top bits are all equal. */
enum { TAG_SHIFT = 61, LONGEST_TRACE = 4 };

bool is_tagged(unsigned spaces)
{
    return spaces & (spaces - 1);
}

const char *space_name(unsigned space)
{
    return space == IN_GLOBAL ? "global" : space == IN_LOCAL ? "local" : space == IN_CONSTANT ? "constant" : "private";
}

static unsigned tag_of(unsigned space)
{
    return space == IN_PRIVATE ? 1 : space == IN_LOCAL ? 2 : 3;
}

static unsigned possible_spaces(LLVMTypeRef pointer)
{
    static const unsigned spaces[] = {[SPIRV_PRIVATE] = IN_PRIVATE,
                                      [SPIRV_GLOBAL] = IN_GLOBAL | IN_CONSTANT,
                                      [SPIRV_CONSTANT] = IN_CONSTANT,
                                      [SPIRV_LOCAL] = IN_LOCAL};
    unsigned number = LLVMGetPointerAddressSpace(pointer);
    return number < COUNT_OF(spaces) ? spaces[number] : IN_ANY;
}

static bool is_open_pointer(LLVMTypeRef type)
{
    return has_kind(type, LLVMPointerTypeKind) && is_tagged(possible_spaces(type));
}

unsigned stored_spaces(const struct writer *writer, LLVMTypeRef pointer)
{
    unsigned possible = possible_spaces(pointer);
    return is_tagged(possible) ? writer->stored_spaces[possible == IN_ANY] | IN_GLOBAL : possible;
}

static LLVMOpcode operation_of(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : opcode_of(value);
}

/* The space of a named pointer from which arithmetic has made this integer, or 0. */
static unsigned trace_integer(LLVMValueRef integer, unsigned depth)
{
    LLVMOpcode opcode = operation_of(integer);
    if (opcode == LLVMPtrToInt) {
        LLVMTypeRef source = LLVMTypeOf(LLVMGetOperand(integer, 0));
        return is_open_pointer(source) ? 0 : possible_spaces(source);
    }
    bool keeps_place = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMAnd || opcode == LLVMOr;
    return keeps_place && depth < LONGEST_TRACE ? trace_integer(LLVMGetOperand(integer, 0), depth + 1) : 0;
}

static unsigned recorded_spaces(const struct writer *writer, LLVMValueRef value)
{
    const unsigned *spaces = map_get(&writer->spaces, value);
    return spaces ? *spaces : 0;
}

static unsigned derive_spaces(const struct writer *writer, LLVMValueRef pointer);

/* 0 for a null pointer. */
static unsigned known_spaces(const struct writer *writer, LLVMValueRef pointer)
{
    if (!is_open_pointer(LLVMTypeOf(pointer)))
        return possible_spaces(LLVMTypeOf(pointer));
    if (LLVMIsAGlobalVariable(pointer))
        return LLVMIsGlobalConstant(pointer) ? IN_CONSTANT : IN_GLOBAL;
    return LLVMIsAConstantExpr(pointer) ? derive_spaces(writer, pointer) : recorded_spaces(writer, pointer);
}

static unsigned derive_spaces(const struct writer *writer, LLVMValueRef pointer)
{
    LLVMTypeRef type = LLVMTypeOf(pointer);
    LLVMOpcode opcode = operation_of(pointer);
    unsigned spaces = 0;
    if (opcode == LLVMCall && LLVMIsAFunction(LLVMGetCalledValue(pointer)) &&
        !LLVMIsDeclaration(LLVMGetCalledValue(pointer)))
        return recorded_spaces(writer, LLVMGetCalledValue(pointer));
    if (opcode == LLVMIntToPtr)
        spaces = trace_integer(LLVMGetOperand(pointer, 0), 0);
    for (int i = 0; opcode != LLVMLoad && i < LLVMGetNumOperands(pointer) - (opcode == LLVMCall); i++)
        if (has_kind(LLVMTypeOf(LLVMGetOperand(pointer, i)), LLVMPointerTypeKind))
            spaces |= known_spaces(writer, LLVMGetOperand(pointer, i));
    spaces &= possible_spaces(type);
    return opcode == LLVMLoad || (opcode == LLVMIntToPtr && !spaces) ? stored_spaces(writer, type) : spaces;
}

unsigned spaces_of(const struct writer *writer, LLVMValueRef pointer)
{
    LLVMTypeRef result = LLVMIsAFunction(pointer) ? LLVMGetReturnType(LLVMGlobalGetValueType(pointer)) : NULL;
    unsigned spaces = !result                   ? known_spaces(writer, pointer)
                      : is_open_pointer(result) ? recorded_spaces(writer, pointer)
                                                : possible_spaces(result);
    return spaces ? spaces : IN_GLOBAL;
}

static bool widen(unsigned *spaces, unsigned added)
{
    bool has_grown = added & ~*spaces;
    *spaces |= added;
    return has_grown;
}

static bool record(struct writer *writer, LLVMValueRef value, unsigned added)
{
    if (!map_get(&writer->spaces, value))
        map_put(&writer->spaces, value, pool_allocate(&writer->pool, 1, sizeof(unsigned)));
    return widen(map_get(&writer->spaces, value), added);
}

static bool follow_use(struct writer *writer, LLVMValueRef function, LLVMValueRef user, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(user, index);
    LLVMOpcode opcode = operation_of(user);
    bool has_grown = false;
    for (int i = 0; LLVMIsAConstantExpr(value) && i < LLVMGetNumOperands(value); i++)
        has_grown |= follow_use(writer, function, value, (unsigned)i);
    if (!is_open_pointer(LLVMTypeOf(value)))
        return has_grown;
    unsigned spaces = known_spaces(writer, value);
    if (opcode == LLVMPtrToInt || (opcode == LLVMStore && index == 0))
        return widen(&writer->stored_spaces[possible_spaces(LLVMTypeOf(value)) == IN_ANY], spaces) || has_grown;
    if (opcode == LLVMRet)
        return record(writer, function, spaces) || has_grown;
    LLVMValueRef callee = opcode == LLVMCall ? LLVMIsAFunction(LLVMGetCalledValue(user)) : NULL;
    if (callee && !LLVMIsDeclaration(callee) && index < LLVMCountParams(callee))
        has_grown |= record(writer, LLVMGetParam(callee, index), spaces);
    return has_grown;
}

static bool follow_function(struct writer *writer, LLVMValueRef function)
{
    bool has_grown = false;
    for (unsigned i = 0; is_kernel(function) && i < LLVMCountParams(function); i++)
        has_grown |= record(writer, LLVMGetParam(function, i), IN_GLOBAL);
    FOR_EACH_IN_FUNCTION (instruction, function) {
        if (is_open_pointer(LLVMTypeOf(instruction)))
            has_grown |= record(writer, instruction, derive_spaces(writer, instruction));
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            has_grown |= follow_use(writer, function, instruction, (unsigned)i);
    }
    return has_grown;
}

void infer_spaces(struct writer *writer)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH_FUNCTION (function, writer->module)
            has_grown |= follow_function(writer, function);
    }
}

const char *test_space(struct writer *writer, const char *tagged, unsigned space)
{
    if (space == IN_GLOBAL)
        return TEXT("((%s >> %d) - 1 > 2)", tagged, TAG_SHIFT);
    return TEXT("(%s >> %d == %u)", tagged, TAG_SHIFT, tag_of(space));
}

struct expression untag(struct writer *writer, const char *tagged, unsigned space)
{
    const char *address =
        space == IN_GLOBAL ? tagged : TEXT("(%s << %d >> %d)", tagged, 64 - TAG_SHIFT, 64 - TAG_SHIFT);
    return (struct expression){TEXT("((%s uchar *)(size_t)%s)", space_name(space), address), bytes_in(space)};
}

/* A null pointer need not be address 0 in every space, so it is converted apart. */
const char *convert_pointer(struct writer *writer, struct expression pointer, struct c_type type)
{
    unsigned from = pointer.type.spaces, to = type.spaces;
    if (is_tagged(from) && is_tagged(to))
        return pointer.text;
    if (is_tagged(to) && from == IN_GLOBAL)
        return TEXT("((ulong)(size_t)%s)", pointer.text);
    if (is_tagged(to))
        return TEXT("(%s ? (ulong)(size_t)%s | %uUL << %d : 0UL)", pointer.text, pointer.text, tag_of(from), TAG_SHIFT);
    const char *name = type_name(writer, type);
    if (is_tagged(from))
        return TEXT("(%s ? (%s)%s : (%s)0)", pointer.text, name, untag(writer, pointer.text, to).text, name);
    return TEXT("((%s)%s)", name, from == to ? pointer.text : "0");
}
