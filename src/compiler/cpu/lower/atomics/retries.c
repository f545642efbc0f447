/* Atomic operations on floats are written as a loop that retries a compare-and-exchange. Unlike one that takes a lock,
 * it waits for nobody, so it can run for one lane after another while the rest of the region is vector code. */
#include "compiler/cpu/lower/atomics/waiting.h"

#include <llvm-c/DebugInfo.h>

static LLVMValueRef without_casts(LLVMValueRef value)
{
    while (opcode_of(value) == LLVMBitCast || opcode_of(value) == LLVMFreeze)
        value = LLVMGetOperand(value, 0);
    return value;
}

static bool is_result(LLVMValueRef value, LLVMValueRef exchange, unsigned field)
{
    value = without_casts(value);
    return LLVMIsAExtractValueInst(value) && LLVMGetOperand(value, 0) == exchange && LLVMGetIndices(value)[0] == field;
}

/* Whether each turn expects what memory held just before. */
static bool expects_latest(LLVMBasicBlockRef loop, LLVMValueRef exchange)
{
    LLVMValueRef expected = without_casts(LLVMGetOperand(exchange, 1));
    if (!LLVMIsAInstruction(expected) || LLVMGetInstructionParent(expected) != loop)
        return false;
    if (LLVMIsAPHINode(expected))
        return is_result(incoming_from(expected, loop), exchange, 0);
    return LLVMIsALoadInst(expected) && access_pointer(expected) == access_pointer(exchange);
}

static bool leaves_on_success(LLVMBasicBlockRef loop, LLVMValueRef exchange)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop), condition = LLVMGetCondition(branch);
    bool leaves_if_true = LLVMGetSuccessor(branch, 0) != loop;
    if (!LLVMIsAICmpInst(condition))
        return leaves_if_true && is_result(condition, exchange, 1);
    unsigned found = is_result(LLVMGetOperand(condition, 1), exchange, 0);
    return LLVMGetICmpPredicate(condition) == (leaves_if_true ? LLVMIntEQ : LLVMIntNE) &&
           is_result(LLVMGetOperand(condition, found), exchange, 0) &&
           without_casts(LLVMGetOperand(condition, !found)) == without_casts(LLVMGetOperand(exchange, 1));
}

/* NULL unless the block has one, and writes in no other way: what it finds must leave the loop as a value, where
 * find_obstacle can follow it. */
static LLVMValueRef find_exchange(LLVMBasicBlockRef block)
{
    LLVMValueRef exchange = NULL;
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (is_sub_group_call(instruction))
            return NULL;
        if (!has_side_effects(instruction) || LLVMIsALoadInst(instruction) || LLVMIsAFenceInst(instruction))
            continue;
        if (exchange || !LLVMIsAAtomicCmpXchgInst(instruction))
            return NULL;
        exchange = instruction;
    }
    return exchange;
}

/* NULL unless the block is such a loop. */
static LLVMBasicBlockRef find_exit(LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (LLVMGetNumSuccessors(branch) != 2 ||
        (LLVMGetSuccessor(branch, 0) == block) == (LLVMGetSuccessor(branch, 1) == block))
        return NULL;
    LLVMValueRef exchange = find_exchange(block);
    if (!exchange || !expects_latest(block, exchange) || !leaves_on_success(block, exchange))
        return NULL;
    return LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == block);
}

struct outline {
    LLVMBasicBlockRef loop;
    LLVMValueRef *inputs;
    unsigned input_count;
    LLVMValueRef output; /* NULL, or the one value that is used after the loop */
};

static void add_input(struct pool *pool, struct outline *outline, LLVMValueRef value)
{
    bool is_outside =
        LLVMIsAArgument(value) || (LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) != outline->loop);
    for (unsigned i = 0; is_outside && i < outline->input_count; i++)
        is_outside = outline->inputs[i] != value;
    if (is_outside)
        POOL_APPEND(pool, outline->inputs, outline->input_count, value);
}

static bool find_interface(struct pool *pool, struct outline *outline, LLVMBasicBlockRef exit)
{
    FOR_EACH_PHI (phi, exit) {
        if (outline->output || LLVMCountIncoming(phi) != 1)
            return false;
        outline->output = LLVMGetIncomingValue(phi, 0);
        add_input(pool, outline, outline->output);
    }
    FOR_EACH_INSTRUCTION (instruction, outline->loop)
        for (unsigned i = 0; i < data_operand_count(instruction); i++)
            add_input(pool, outline, LLVMGetOperand(instruction, i));
    return true;
}

static LLVMValueRef inner_value(const struct map *values, LLVMValueRef value)
{
    LLVMValueRef inner = map_get(values, value);
    return inner ? inner : value;
}

static void copy_loop(struct backend *backend, const struct outline *outline, struct map *values)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMBasicBlockRef entry = LLVMGetInsertBlock(builder), loop = add_block(backend, ""), exit = add_block(backend, "");
    LLVMBuildBr(builder, loop);
    build_in(backend, loop);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(outline->loop);
    FOR_EACH_PHI (phi, outline->loop)
        map_put(values, phi, LLVMBuildPhi(builder, LLVMTypeOf(phi), ""));
    for (LLVMValueRef next = first_after_phis(outline->loop); next != branch; next = LLVMGetNextInstruction(next)) {
        LLVMValueRef copy = LLVMInstructionClone(next);
        for (unsigned i = 0; i < data_operand_count(next); i++)
            LLVMSetOperand(copy, i, inner_value(values, LLVMGetOperand(next, i)));
        LLVMInsertIntoBuilder(builder, copy);
        map_put(values, next, copy);
    }
    bool stays_if_true = LLVMGetSuccessor(branch, 0) == outline->loop;
    LLVMBuildCondBr(builder, inner_value(values, LLVMGetCondition(branch)), stays_if_true ? loop : exit,
                    stays_if_true ? exit : loop);
    FOR_EACH_PHI (phi, outline->loop) {
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef value = inner_value(values, LLVMGetIncomingValue(phi, i));
            LLVMAddIncoming(inner_value(values, phi), &value,
                            LLVMGetIncomingBlock(phi, i) == outline->loop ? &loop : &entry, 1);
        }
    }
    build_in(backend, exit);
}

static LLVMValueRef build_outlined(struct backend *backend, const struct outline *outline)
{
    LLVMTypeRef *types = pool_allocate(backend->pool, outline->input_count, sizeof *types);
    for (unsigned i = 0; i < outline->input_count; i++)
        types[i] = LLVMTypeOf(outline->inputs[i]);
    LLVMTypeRef result = outline->output ? LLVMTypeOf(outline->output) : LLVMVoidTypeInContext(backend->context);
    LLVMValueRef function =
        add_function(backend, "retry", LLVMFunctionType(result, types, outline->input_count, false));
    add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    struct map values = {.pool = backend->pool};
    for (unsigned i = 0; i < outline->input_count; i++)
        map_put(&values, outline->inputs[i], LLVMGetParam(function, i));
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, function, ""));
    copy_loop(backend, outline, &values);
    if (outline->output)
        LLVMBuildRet(backend->builder, inner_value(&values, outline->output));
    else
        LLVMBuildRetVoid(backend->builder);
    return function;
}

static void empty_block(LLVMBasicBlockRef block)
{
    for (LLVMValueRef last; (last = LLVMGetLastInstruction(block));) {
        if (LLVMGetFirstUse(last))
            LLVMReplaceAllUsesWith(last, LLVMGetPoison(LLVMTypeOf(last)));
        LLVMInstructionEraseFromParent(last);
    }
}

bool outline_retry_loops(struct backend *backend, LLVMValueRef function)
{
    bool has_any = false;
    FOR_EACH_BLOCK (block, function) {
        LLVMBasicBlockRef exit = find_exit(block);
        struct outline outline = {.loop = block};
        if (!exit || !find_interface(backend->pool, &outline, exit))
            continue;
        LLVMValueRef callee = build_outlined(backend, &outline);
        build_before(backend, first_after_phis(exit));
        LLVMValueRef call = build_call(backend, callee, outline.inputs);
        set_mark(backend, call, RETRY_METADATA, NULL);
        LLVMInstructionSetDebugLoc(call, LLVMInstructionGetDebugLoc(LLVMGetBasicBlockTerminator(block)));
        if (outline.output)
            replace_instruction(LLVMGetFirstInstruction(exit), call);
        empty_block(block);
        build_in(backend, block);
        LLVMBuildBr(backend->builder, exit);
        has_any = true;
    }
    return has_any;
}
