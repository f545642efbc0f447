/* Clang declares a kernel's local variables as globals. Here they become offsets in the worker's local memory,
 * which no other thread can see. */
#include "compiler/cpu/lower/item.h"
#include "compiler/cpu/lower/lower.h"

struct placement {
    struct backend *backend;
    LLVMValueRef memory;
    struct map addresses; /* of the variables placed so far */
    uint64_t size;
};

static bool is_local_variable(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) && LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == SPACE_LOCAL;
}

bool mentions_local_variable(LLVMValueRef value)
{
    if (LLVMIsAConstantExpr(value))
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            if (mentions_local_variable(LLVMGetOperand(value, i)))
                return true;
    return is_local_variable(value);
}

static LLVMValueRef place_variable(struct placement *placement, LLVMValueRef variable)
{
    enum { CACHE_LINE = 64 };
    struct backend *backend = placement->backend;
    uint64_t size = size_of(backend, LLVMGlobalGetValueType(variable));
    uint64_t alignment = LLVMPreferredAlignmentOfGlobal(backend->layout, variable);
    uint64_t offset = round_up(placement->size, size >= CACHE_LINE && alignment < CACHE_LINE ? CACHE_LINE : alignment);
    placement->size = offset + size;
    return build_constant_offset(backend, placement->memory, offset);
}

static LLVMValueRef address_of(struct placement *placement, LLVMValueRef constant);

static LLVMValueRef build_expression(struct placement *placement, LLVMValueRef expression)
{
    LLVMBuilderRef builder = placement->backend->builder;
    unsigned count = LLVMGetNumOperands(expression);
    LLVMValueRef operands[count];
    for (unsigned i = 0; i < count; i++)
        operands[i] = address_of(placement, LLVMGetOperand(expression, i));
    LLVMOpcode opcode = LLVMGetConstOpcode(expression);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(expression), operands[0], operands + 1, count - 1,
                             "");
    return count == 1 ? LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(expression), "")
                      : LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
}

static LLVMValueRef address_of(struct placement *placement, LLVMValueRef constant)
{
    if (!mentions_local_variable(constant))
        return constant;
    LLVMValueRef address = map_get(&placement->addresses, constant);
    if (!address) {
        address =
            is_local_variable(constant) ? place_variable(placement, constant) : build_expression(placement, constant);
        map_put(&placement->addresses, constant, address);
    }
    return address;
}

void place_local_variables(struct backend *backend, struct item *item)
{
    LLVMValueRef function = item->function, memory = LLVMGetParam(function, ITEM_LOCAL_MEMORY);
    struct placement placement = {backend, memory, .addresses = {.pool = backend->pool}};
    build_before(backend, first_in_function(function));
    FOR_EACH_IN_FUNCTION (instruction, function)
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            if (mentions_local_variable(LLVMGetOperand(instruction, i)))
                LLVMSetOperand(instruction, i, address_of(&placement, LLVMGetOperand(instruction, i)));
    item->local_memory_size = placement.size;
}

static LLVMValueRef build_choice(struct backend *backend, LLVMIntPredicate predicate, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildSelect(backend->builder, LLVMBuildICmp(backend->builder, predicate, a, b, ""), a, b, "");
}

LLVMValueRef build_atomic_operation(struct backend *backend, LLVMAtomicRMWBinOp operation, LLVMValueRef old,
                                    LLVMValueRef operand)
{
    switch (operation) {
    case LLVMAtomicRMWBinOpXchg:
        return operand;
    case LLVMAtomicRMWBinOpAdd:
        return LLVMBuildAdd(backend->builder, old, operand, "");
    case LLVMAtomicRMWBinOpSub:
        return LLVMBuildSub(backend->builder, old, operand, "");
    case LLVMAtomicRMWBinOpFAdd:
        return LLVMBuildFAdd(backend->builder, old, operand, "");
    case LLVMAtomicRMWBinOpAnd:
        return LLVMBuildAnd(backend->builder, old, operand, "");
    case LLVMAtomicRMWBinOpOr:
        return LLVMBuildOr(backend->builder, old, operand, "");
    case LLVMAtomicRMWBinOpXor:
        return LLVMBuildXor(backend->builder, old, operand, "");
    case LLVMAtomicRMWBinOpMax:
        return build_choice(backend, LLVMIntSGT, old, operand);
    case LLVMAtomicRMWBinOpMin:
        return build_choice(backend, LLVMIntSLT, old, operand);
    case LLVMAtomicRMWBinOpUMax:
        return build_choice(backend, LLVMIntUGT, old, operand);
    case LLVMAtomicRMWBinOpUMin:
        return build_choice(backend, LLVMIntULT, old, operand);
    default:
        return NULL;
    }
}

void make_update_plain(struct backend *backend, LLVMValueRef atomic)
{
    LLVMBuilderRef builder = backend->builder;
    build_before(backend, atomic);
    LLVMValueRef pointer = access_pointer(atomic), operand = LLVMGetOperand(atomic, 1), updated;
    LLVMValueRef old = LLVMBuildLoad2(builder, LLVMTypeOf(operand), pointer, ""), result = old;
    if (LLVMIsAAtomicCmpXchgInst(atomic)) {
        LLVMValueRef equal = LLVMBuildICmp(builder, LLVMIntEQ, old, operand, "");
        updated = LLVMBuildSelect(builder, equal, LLVMGetOperand(atomic, 2), old, "");
        result = LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(atomic)), old, 0, "");
        result = LLVMBuildInsertValue(builder, result, equal, 1, "");
    } else {
        updated = build_atomic_operation(backend, LLVMGetAtomicRMWBinOp(atomic), old, operand);
    }
    if (updated) {
        LLVMBuildStore(builder, updated, pointer);
        replace_instruction(atomic, result);
    }
}

bool is_unshared(LLVMValueRef access)
{
    return address_space_of(access_pointer(access)) == SPACE_LOCAL ||
           (LLVMIsAAtomicRMWInst(access) && LLVMIsAtomicSingleThread(access));
}

void simplify_local_atomics(struct backend *backend, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (instruction, function) {
        if (!access_pointer(instruction) || !is_unshared(instruction))
            continue;
        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
            LLVMSetOrdering(instruction, LLVMAtomicOrderingNotAtomic);
            LLVMSetAtomicSingleThread(instruction, false);
        } else {
            make_update_plain(backend, instruction);
        }
    }
}
