/* Follows a value's operands back to parameters and constants. */
#include "compiler/analysis/parameters.h"

#include "bundle/containers/hash.h"
#include "compiler/support/llvm.h"
#include "os/ascii.h"

/* A value is of the latest kind that one of its operands has. */
enum origin { OF_CONSTANTS, OF_PARAMETERS, OF_VARIABLES };

int parameter_number(LLVMValueRef value)
{
    const char *name = LLVMIsAFunction(value) ? value_name(value) : callee_name(value);
    return starts_with(name, PARAMETER_FUNCTION) ? (int)read_count(name + strlen(PARAMETER_FUNCTION)) : -1;
}

bool has_parameters(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        if (parameter_number(function) >= 0)
            return true;
    return false;
}

uint64_t parameter_marker(unsigned number)
{
    struct hash hash =
        anycl__hash_extend(anycl__hash(PARAMETER_TOKEN, strlen(PARAMETER_TOKEN)), &number, sizeof number);
    uint64_t marker;
    memcpy(&marker, hash.bytes, sizeof marker);
    return marker;
}

static bool is_arithmetic(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!LLVMIsAInstruction(value) || !component_count(type) || has_kind(type, LLVMStructTypeKind) ||
        has_kind(component_type(type, 0), LLVMPointerTypeKind))
        return false;
    switch (opcode_of(value)) {
    case LLVMCall:
        return LLVMIsAIntrinsicInst(value) && called_primitive(value)->effects == EFFECTS_NONE;
    case LLVMFNeg:
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
        return true;
    default:
        return LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsACmpInst(value);
    }
}

static enum origin find_origin(LLVMValueRef value, struct map *known)
{
    static enum origin answers[] = {OF_CONSTANTS, OF_PARAMETERS, OF_VARIABLES};
    if (LLVMIsConstant(value))
        return LLVMIsAConstantExpr(value) || LLVMIsAGlobalValue(value) ? OF_VARIABLES : OF_CONSTANTS;
    if (!is_arithmetic(value))
        return parameter_number(value) >= 0 ? OF_PARAMETERS : OF_VARIABLES;
    const enum origin *earlier = map_get(known, value);
    if (earlier)
        return *earlier;
    map_put(known, value, &answers[OF_VARIABLES]); /* unreachable code may use its own result */
    enum origin origin = OF_CONSTANTS;
    for (unsigned i = 0; i < data_operand_count(value) && origin != OF_VARIABLES; i++) {
        enum origin operand = find_origin(LLVMGetOperand(value, i), known);
        origin = operand > origin ? operand : origin;
    }
    map_put(known, value, &answers[origin]);
    return origin;
}

static enum origin origin_of(LLVMValueRef value, struct map *known)
{
    struct pool pool = {0};
    enum origin origin = find_origin(value, known ? known : &(struct map){.pool = &pool});
    anycl__pool_free(&pool);
    return origin;
}

bool is_parametric(LLVMValueRef value, struct map *known)
{
    return origin_of(value, known) == OF_PARAMETERS;
}

bool is_constant_or_parametric(LLVMValueRef value, struct map *known)
{
    return origin_of(value, known) != OF_VARIABLES;
}
