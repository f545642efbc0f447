/* A loop waits if a branch in it depends on memory that it reads afresh in each turn: through an atomic or volatile
 * access, through the call that a retried exchange has become, or through a plain load beside a fence. */
#include "compiler/cpu/lower/waiting.h"

#include "compiler/cpu/copy.h"
#include "compiler/cpu/lower/lower.h"

/* What a work-item puts into its private or local memory, it may well read back. */
static bool keeps_privately(LLVMValueRef user, LLVMValueRef value)
{
    enum address_space space = LLVMIsAStoreInst(user) ? address_space_of(access_pointer(user)) : SPACE_GLOBAL;
    return space != SPACE_GLOBAL && LLVMGetOperand(user, 0) == value;
}

static bool decides_branch(const struct cfg *cfg, const struct loop *loop, LLVMValueRef value, struct map *seen)
{
    LLVMValueRef *pending = NULL;
    size_t count = 0;
    POOL_APPEND(seen->pool, pending, count, value);
    for (size_t i = 0; i < count; i++) {
        FOR_EACH_USE (use, pending[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if (!loop_contains(loop, cfg_block_of(cfg, user)) || map_get(seen, user))
                continue;
            if (LLVMIsABranchInst(user) || keeps_privately(user, pending[i]))
                return true;
            map_put(seen, user, user);
            POOL_APPEND(seen->pool, pending, count, user);
        }
    }
    return false;
}

static bool has_fence(const struct cfg *cfg, const struct loop *loop)
{
    for (unsigned i = loop->header->index; i <= loop->last->index; i++)
        FOR_EACH_INSTRUCTION (instruction, cfg->blocks[i]->llvm)
            if (LLVMIsAFenceInst(instruction))
                return true;
    return false;
}

static bool may_be_written_by(enum waited_for whom, LLVMValueRef instruction)
{
    LLVMValueRef pointer = access_pointer(instruction);
    enum address_space space = pointer ? address_space_of(pointer) : SPACE_GENERIC;
    if (space == SPACE_LOCAL)
        return whom == ANY_WORK_ITEM;
    return (space == SPACE_GLOBAL || space == SPACE_GENERIC) &&
           !(pointer && LLVMIsAAllocaInst(underlying_object(pointer)));
}

/* Beside a fence, a plain load counts if it reads one place over and over. */
static bool reads_afresh(const struct cfg *cfg, LLVMValueRef instruction, bool is_fenced)
{
    if (!is_plain_access(instruction))
        return has_side_effects(instruction);
    const struct loop *loop = cfg_block_of(cfg, instruction)->loop;
    return is_fenced && LLVMIsALoadInst(instruction) &&
           !loop_contains(loop, cfg_block_of(cfg, access_pointer(instruction)));
}

LLVMValueRef find_wait(const struct cfg *cfg, enum waited_for whom, struct pool *pool)
{
    struct map seen = {.pool = pool};
    for (unsigned l = 0; l < cfg->loop_count; l++) {
        const struct loop *loop = cfg->loops[l];
        bool is_fenced = !loop->parent && has_fence(cfg, loop);
        for (unsigned i = loop->header->index; !loop->parent && i <= loop->last->index; i++)
            FOR_EACH_INSTRUCTION (instruction, cfg->blocks[i]->llvm)
                if (reads_afresh(cfg, instruction, is_fenced) && may_be_written_by(whom, instruction) &&
                    decides_branch(cfg, loop, instruction, &seen))
                    return instruction;
    }
    return NULL;
}

bool may_wait_for_groups(struct backend *backend, LLVMValueRef function)
{
    bool has_special_effects = false;
    FOR_EACH_IN_FUNCTION (instruction, function)
        has_special_effects |=
            LLVMIsAFenceInst(instruction) || (access_pointer(instruction) && !is_plain_access(instruction));
    if (!has_special_effects || !has_loops(function))
        return false;
    LLVMValueRef copy = copy_function(backend, function);
    normalize_control_flow(backend, copy);
    bool waits = find_wait(cfg_build(copy, backend->pool), ANOTHER_GROUP, backend->pool);
    LLVMDeleteFunction(copy);
    return waits;
}
