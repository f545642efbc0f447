/* In `if (local_id < n) ...` only the start of a row has anything to do. This follows a region's code for as long as
 * the whole row takes one way through it, and if that ends at such a test, the row ends at its bound. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/loops/loops.h"

enum { MOST_BLOCKS = 16, MOST_DEPTH = 4, NO_BOUND = INT32_MAX };

struct walk {
    struct backend *backend;
    LLVMValueRef region, local_id;
    struct map common; /* copies of the values that the row has in common, on the way being followed */
    unsigned budget;   /* of blocks */
    bool has_bound;
};

static LLVMValueRef common_value(const struct walk *walk, LLVMValueRef value)
{
    return LLVMIsConstant(value) ? value : map_get(&walk->common, value);
}

/* Any one work-item leaves the group's shared values as all would. */
static bool is_own_effect(const struct walk *walk, LLVMValueRef instruction)
{
    return has_side_effects(instruction) &&
           !(LLVMIsAStoreInst(instruction) &&
             underlying_object(access_pointer(instruction)) == LLVMGetParam(walk->region, ITEM_SHARED_OUT));
}

static bool is_idle(const struct walk *walk, LLVMBasicBlockRef block, unsigned depth)
{
    FOR_EACH_INSTRUCTION (instruction, block)
        if (is_own_effect(walk, instruction))
            return false;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        if (depth == MOST_DEPTH || !is_idle(walk, LLVMGetSuccessor(terminator, i), depth + 1))
            return false;
    return true;
}

static bool is_local_id(const struct walk *walk, LLVMValueRef value)
{
    bool is_extended = opcode_of(value) == LLVMZExt || opcode_of(value) == LLVMSExt;
    return (is_extended ? LLVMGetOperand(value, 0) : value) == walk->local_id;
}

static LLVMValueRef build_comparison_bound(struct walk *walk, LLVMValueRef comparison, bool wanted)
{
    struct backend *backend = walk->backend;
    unsigned id = is_local_id(walk, LLVMGetOperand(comparison, 1));
    LLVMValueRef bound = common_value(walk, LLVMGetOperand(comparison, !id));
    unsigned orders = comparison_orders(LLVMGetICmpPredicate(comparison)) ^ (wanted ? 0 : ANY_ORDER);
    if (!is_local_id(walk, LLVMGetOperand(comparison, id)) || !bound || orders & (id ? BELOW : ABOVE))
        return NULL;
    LLVMTypeRef type = LLVMTypeOf(bound);
    bound = LLVMBuildFreeze(backend->builder, bound, "");
    if (LLVMGetICmpPredicate(comparison) >= LLVMIntSGT)
        bound = build_intrinsic(backend, "llvm.smax", (LLVMTypeRef[]){type, NULL},
                                (LLVMValueRef[]){bound, LLVMConstNull(type)});
    bound = build_minimum(backend, bound, constant_of(type, ABI_MAX_GROUP_SIZE));
    bound = LLVMBuildIntCast2(backend->builder, bound, backend->i64, false, "");
    return LLVMBuildAdd(backend->builder, bound, constant_of(backend->i64, (orders & EQUAL) != 0), "");
}

/* A number that the id is below wherever the condition is as wanted, or NULL. */
static LLVMValueRef build_bound(struct walk *walk, LLVMValueRef condition, bool wanted, unsigned depth)
{
    if (LLVMIsAICmpInst(condition))
        return build_comparison_bound(walk, condition, wanted);
    bool is_choice = opcode_of(condition) == LLVMSelect &&
                     LLVMGetOperand(condition, wanted ? 2 : 1) == constant_of(walk->backend->i1, !wanted);
    if (depth == MOST_DEPTH || (!is_choice && opcode_of(condition) != (wanted ? LLVMAnd : LLVMOr)))
        return NULL;
    LLVMValueRef bound = build_bound(walk, LLVMGetOperand(condition, 0), wanted, depth + 1);
    return bound ? bound
                 : build_bound(walk, LLVMGetOperand(condition, is_choice && !wanted ? 2 : 1), wanted, depth + 1);
}

static void copy_if_common(struct walk *walk, LLVMValueRef instruction)
{
    LLVMValueRef *operands = list_operands(walk->backend, instruction), copy = NULL;
    bool is_common = !has_side_effects(instruction) && !LLVMIsAAllocaInst(instruction);
    for (unsigned i = 0; i < data_operand_count(instruction); i++) {
        operands[i] = common_value(walk, operands[i]);
        is_common &= operands[i] != NULL;
    }
    if (is_common) {
        copy = LLVMInstructionClone(instruction);
        for (unsigned i = 0; i < data_operand_count(instruction); i++)
            LLVMSetOperand(copy, i, operands[i]);
        LLVMInsertIntoBuilder(walk->backend->builder, copy);
    }
    map_put(&walk->common, instruction, copy);
}

/* Returns false at the first thing that a work-item does for itself. */
static bool copy_block(struct walk *walk, LLVMBasicBlockRef block, LLVMBasicBlockRef from)
{
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (is_own_effect(walk, instruction))
            return false;
        if (LLVMIsAPHINode(instruction))
            map_put(&walk->common, instruction, common_value(walk, incoming_from(instruction, from)));
        else if (!LLVMIsATerminatorInst(instruction))
            copy_if_common(walk, instruction);
    }
    return true;
}

static void end_with(struct walk *walk, LLVMValueRef bound)
{
    walk->has_bound |= bound != NULL;
    LLVMBuildRet(walk->backend->builder, bound ? bound : constant_of(walk->backend->i64, NO_BOUND));
}

static void follow(struct walk *walk, LLVMBasicBlockRef block, LLVMBasicBlockRef from);

static void follow_branch(struct walk *walk, LLVMValueRef branch)
{
    struct backend *backend = walk->backend;
    LLVMValueRef condition = LLVMGetCondition(branch), bound = NULL;
    if (!common_value(walk, condition)) {
        for (unsigned idle = 0; idle < 2 && !bound; idle++)
            if (is_idle(walk, LLVMGetSuccessor(branch, idle), 0))
                bound = build_bound(walk, condition, idle == 1, 0);
        end_with(walk, bound);
        return;
    }
    LLVMBasicBlockRef ways[] = {add_block(backend, ""), add_block(backend, "")};
    LLVMBuildCondBr(backend->builder, common_value(walk, condition), ways[0], ways[1]);
    for (unsigned i = 0; i < 2; i++) {
        build_in(backend, ways[i]);
        follow(walk, LLVMGetSuccessor(branch, i), LLVMGetInstructionParent(branch));
    }
}

/* A block that the way has met already begins a loop, which is not followed. */
static void follow(struct walk *walk, LLVMBasicBlockRef block, LLVMBasicBlockRef from)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (walk->budget == 0 || map_get(&walk->common, block) || !copy_block(walk, block, from)) {
        end_with(walk, NULL);
        return;
    }
    walk->budget--;
    map_put(&walk->common, block, block);
    if (!LLVMIsABranchInst(terminator))
        LLVMBuildRet(walk->backend->builder,
                     constant_of(walk->backend->i64, LLVMIsAReturnInst(terminator) ? 1 : NO_BOUND));
    else if (LLVMIsConditional(terminator))
        follow_branch(walk, terminator);
    else
        follow(walk, LLVMGetSuccessor(terminator, 0), block);
    map_put(&walk->common, block, NULL);
}

LLVMValueRef add_row_bound(struct backend *backend, LLVMValueRef region, unsigned dimension)
{
    struct walk walk = {backend, region, LLVMGetParam(region, ITEM_LOCAL_ID + dimension),
                        .common = {.pool = backend->pool}, MOST_BLOCKS};
    if (!LLVMGetFirstUse(walk.local_id))
        return NULL;
    LLVMValueRef function = add_function_like(backend, "row_bound", region, backend->i64);
    const struct shape *shapes = parameter_shapes(backend, region, dimension);
    for (unsigned i = 0; i < LLVMCountParams(region); i++)
        if (is_uniform(shapes[i]))
            map_put(&walk.common, LLVMGetParam(region, i), LLVMGetParam(function, i));
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, function, ""));
    follow(&walk, LLVMGetEntryBasicBlock(region), NULL);
    if (!walk.has_bound) {
        LLVMDeleteFunction(function);
        return NULL;
    }
    add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    return function;
}
