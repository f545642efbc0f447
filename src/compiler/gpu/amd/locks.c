/* The lanes of a wave leave a loop together. So a lock is taken like this, with the release inside the loop:
 *
 *     while (!is_done) if (atomic_cmpxchg(lock, 0, 1) == 0) { ...; atomic_xchg(lock, 0); is_done = true; }
 *
 * If LLVM saw through the flag, it would move the branch's body after the loop, where the lane with the lock waits for
 * ever for the lanes that want it. It also takes a load from one address to give all lanes one value, although they
 * may have left a loop of retries in different turns. */
#include "compiler/analysis/cfg.h"
#include "compiler/gpu/amd/amd.h"

#include <string.h>

/* `verdicts` maps a function to itself if so, and otherwise to the map. */
static bool calls_atomic(LLVMValueRef instruction, struct map *verdicts)
{
    LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
    if (!callee || map_get(verdicts, callee))
        return callee && map_get(verdicts, callee) == callee;
    map_put(verdicts, callee, verdicts);
    bool does = LLVMIsDeclaration(callee) && strstr(value_name(callee), "atom");
    FOR_EACH_IN_FUNCTION (call, callee)
        does = does || calls_atomic(call, verdicts);
    if (does)
        map_put(verdicts, callee, callee);
    return does;
}

static bool has_atomic(const struct cfg *cfg, const struct loop *loop, struct map *verdicts)
{
    for (unsigned i = loop->header->index; i <= loop->last->index; i++)
        FOR_EACH_INSTRUCTION (instruction, cfg->blocks[i]->llvm)
            if (calls_atomic(instruction, verdicts))
                return true;
    return false;
}

static bool is_flag(LLVMValueRef phi)
{
    if (!has_kind(LLVMTypeOf(phi), LLVMIntegerTypeKind) || bit_width(LLVMTypeOf(phi)) > 32)
        return false;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMIsAConstantInt(LLVMGetIncomingValue(phi, i)))
            return true;
    return false;
}

/* It becomes a value of each lane's own, of which nothing is known. */
static void hide(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef before)
{
    static const char constraints[] = "=v,0";
    LLVMContextRef context = LLVMGetValueContext(value);
    LLVMTypeRef word = bit_width(LLVMTypeOf(value)) < 32 ? LLVMInt32TypeInContext(context) : LLVMTypeOf(value);
    LLVMTypeRef type = LLVMFunctionType(word, &word, 1, false);
    LLVMValueRef nothing =
        LLVMGetInlineAsm(type, "", 0, constraints, strlen(constraints), true, false, LLVMInlineAsmDialectATT, false);
    LLVMPositionBuilderBefore(builder, before);
    LLVMValueRef own = LLVMBuildFreeze(builder, value, ""), wide = LLVMBuildZExtOrBitCast(builder, own, word, "");
    LLVMValueRef hidden = LLVMBuildCall2(builder, type, nothing, &wide, 1, "");
    LLVMAddCallSiteAttribute(hidden, LLVMAttributeFunctionIndex,
                             LLVMCreateEnumAttribute(context, attribute_kind("convergent"), 0));
    LLVMReplaceAllUsesWith(value, LLVMBuildTruncOrBitCast(builder, hidden, LLVMTypeOf(value), ""));
    LLVMSetOperand(own, 0, value);
}

static bool watches_memory(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    bool is_word = has_kind(type, LLVMIntegerTypeKind)
                       ? bit_width(type) <= 64
                       : has_kind(type, LLVMFloatTypeKind) || has_kind(type, LLVMDoubleTypeKind);
    return is_word && (LLVMIsALoadInst(instruction) ? LLVMGetVolatile(instruction)
                                                    : strstr(callee_name(instruction), "atomic_load") != NULL);
}

/* A flag is set where two ways through the loop meet. The phis of its header are mostly counters. */
static void hide_in_loops(LLVMBuilderRef builder, const struct cfg *cfg, struct map *verdicts)
{
    for (unsigned i = 0; i < cfg->block_count; i++) {
        const struct block *block = cfg->blocks[i];
        if (!block->loop || !has_atomic(cfg, block->loop, verdicts))
            continue;
        FOR_EACH_INSTRUCTION (value, block->llvm) {
            if (watches_memory(value))
                hide(builder, value, LLVMGetNextInstruction(value));
            else if (LLVMIsAPHINode(value) && is_flag(value) &&
                     !(is_loop_header(block) && block->predecessor_count == 2))
                hide(builder, value, first_after_phis(block->llvm));
        }
    }
}

bool keep_locks_in_their_loops(LLVMModuleRef module, struct buffer *log)
{
    if (!run_passes(module, "function(mem2reg)", NULL, log))
        return false;
    struct pool pool = {0};
    struct map verdicts = {.pool = &pool};
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) && has_loops(function) && is_reducible(function))
            hide_in_loops(builder, cfg_build(function, &pool), &verdicts);
    LLVMDisposeBuilder(builder);
    anycl__pool_free(&pool);
    return true;
}
