/* Constants, program-scope variables, and the operands of instructions. */
#include "compiler/gpu/spirv/writer.h"

#include <llvm-c/Target.h>

static spirv_id scalar_constant(struct writer *writer, spirv_id type, unsigned bits, uint64_t value)
{
    if (bits == 1)
        return declare(writer, value & 1 ? SpvOpConstantTrue : SpvOpConstantFalse, type, NO_WORDS);
    if (bits == 64)
        return declare(writer, SpvOpConstant, type, WORDS((uint32_t)value, (uint32_t)(value >> 32)));
    return declare(writer, SpvOpConstant, type, WORDS((uint32_t)value));
}

spirv_id word_constant(struct writer *writer, uint32_t value)
{
    return scalar_constant(writer, integer_type(writer, 32), 32, value);
}

static struct words repeat(spirv_id lanes[static MAX_LANES], spirv_id scalar, unsigned width)
{
    for (unsigned i = 0; i < MAX_LANES; i++)
        lanes[i] = scalar;
    return (struct words){lanes, width < MAX_LANES ? width : MAX_LANES};
}

spirv_id integer_constant(struct writer *writer, LLVMTypeRef type, int64_t value)
{
    spirv_id lanes[MAX_LANES], scalar = value_id(writer, LLVMConstInt(lane_type(type), (uint64_t)value, true));
    if (lane_count(type) == 1)
        return scalar;
    return declare(writer, SpvOpConstantComposite, type_id(writer, type), repeat(lanes, scalar, lane_count(type)));
}

spirv_id splat(struct writer *writer, spirv_id scalar, spirv_id type, unsigned width)
{
    spirv_id lanes[MAX_LANES];
    if (width == 1)
        return scalar;
    return compute(writer, SpvOpCompositeConstruct, vector_type(writer, type, width), repeat(lanes, scalar, width));
}

static spirv_id number_constant(struct writer *writer, LLVMValueRef number)
{
    LLVMTypeRef type = LLVMTypeOf(number);
    if (is_wide(type))
        return value_id(writer, wide_constant_as_pair(number));
    unsigned bits = (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(writer->module), type);
    LLVMValueRef integer = LLVMConstBitCast(number, LLVMIntTypeInContext(LLVMGetTypeContext(type), bits));
    return scalar_constant(writer, type_id(writer, type), bits, bits <= 64 ? LLVMConstIntGetZExtValue(integer) : 0);
}

static spirv_id initializer_id(struct writer *writer, LLVMValueRef constant)
{
    bool was_in_initializer = writer->in_initializer;
    writer->in_initializer = true;
    spirv_id id = value_id(writer, constant);
    writer->in_initializer = was_in_initializer;
    return id;
}

/* An address is known only when the driver loads the program, which makes it a specialisation constant. */
static spirv_id composite_constant(struct writer *writer, LLVMValueRef constant)
{
    struct buffer members = {0};
    unsigned address_count = writer->address_count;
    LLVMValueRef member;
    for (unsigned i = 0; (member = LLVMGetAggregateElement(constant, i)); i++)
        append_word(&members, initializer_id(writer, member));
    SpvOp op = writer->address_count == address_count ? SpvOpConstantComposite : SpvOpSpecConstantComposite;
    spirv_id id = declare(writer, op, type_id_of(writer, constant), words_in(&members));
    anycl__buffer_free(&members);
    return id;
}

static spirv_id constant_id(struct writer *writer, LLVMValueRef constant)
{
    if (LLVMIsUndef(constant)) /* as padding in an initializer, drivers take only constants */
        return declare(writer, writer->in_initializer ? SpvOpConstantNull : SpvOpUndef, type_id_of(writer, constant),
                       NO_WORDS);
    if ((LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) && lane_count(LLVMTypeOf(constant)) == 1)
        return number_constant(writer, constant);
    if (LLVMIsNull(constant))
        return declare(writer, SpvOpConstantNull, type_id_of(writer, constant), NO_WORDS);
    if (LLVMIsAGlobalValue(constant))
        return refuse(writer, "the address of a function", NULL);
    return composite_constant(writer, constant);
}

static struct operand declare_variable(struct writer *writer, LLVMValueRef variable)
{
    enum spirv_space space = space_of(variable);
    if (LLVMIsDeclaration(variable) || space == SPIRV_PRIVATE)
        return (struct operand){refuse(writer, "the variable", value_name(variable)), 0};
    struct operand *started = recall(writer, variable, variable);
    if (started->id++)
        return (struct operand){refuse(writer, "a variable whose initial value leads back to it", NULL), 0};

    LLVMValueRef value = LLVMGetInitializer(variable);
    LLVMTypeRef type = stored_type(LLVMTypeOf(value));
    if (type != LLVMTypeOf(value))
        value = LLVMConstInt(type, !LLVMIsNull(value), false);
    spirv_id initializer = space == SPIRV_LOCAL ? 0 : initializer_id(writer, value);
    struct operand result = {new_id(writer), type_id(writer, type)};
    struct words operands =
        WORDS(pointer_type(writer, result.pointee, space), result.id, storage_class(space), initializer);
    operands.count -= !initializer;
    write_instruction(writer, DECLARATIONS, SpvOpVariable, operands);
    if (LLVMGetAlignment(variable))
        decorate(writer, WORDS(result.id, SpvDecorationAlignment, LLVMGetAlignment(variable)));
    if (space == SPIRV_CONSTANT)
        decorate(writer, WORDS(result.id, SpvDecorationConstant));
    if (space == SPIRV_GLOBAL)
        writer->needs |= FEATURE_PROGRAM_SCOPE_VARIABLES;
    return result;
}

/* A cast to the generic space is written anew at each use. One that only built-ins use is thus never written, and
 * the image can run on devices without that space. */
struct operand find_operand(struct writer *writer, LLVMValueRef value)
{
    writer->address_count += LLVMIsAConstantExpr(value) || LLVMIsAGlobalVariable(value);
    if (LLVMIsAConstantExpr(value) || LLVMIsAAddrSpaceCastInst(value))
        return write_operation(writer, value);
    if (LLVMIsAConstant(value) && !LLVMIsAGlobalVariable(value))
        return (struct operand){constant_id(writer, value), 0};
    struct operand known = *recall(writer, value, NULL);
    if (!known.id && LLVMIsAGlobalVariable(value)) {
        known = declare_variable(writer, value);
        *recall(writer, value, NULL) = known;
    }
    return known;
}

spirv_id pointer_to(struct writer *writer, LLVMValueRef pointer, spirv_id pointee)
{
    struct operand operand = find_operand(writer, pointer);
    if (pointee == (operand.pointee ? operand.pointee : integer_type(writer, 8)))
        return operand.id;
    return compute(writer, SpvOpBitcast, pointer_type(writer, pointee, space_of(pointer)), WORDS(operand.id));
}

spirv_id value_id(struct writer *writer, LLVMValueRef value)
{
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        return pointer_to(writer, value, integer_type(writer, 8));
    return find_operand(writer, value).id;
}

spirv_id operand_id(struct writer *writer, LLVMValueRef user, unsigned index)
{
    return value_id(writer, LLVMGetOperand(user, index));
}
