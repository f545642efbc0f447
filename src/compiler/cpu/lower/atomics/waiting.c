/* A loop waits if its going on depends on memory that it reads afresh in each turn: through an atomic or volatile
 * access, through the call that a retried exchange has become, or through a plain load beside a fence. */
#include "compiler/cpu/lower/atomics/waiting.h"

#include "compiler/cpu/copy.h"
#include "compiler/cpu/lower/item.h"
#include "compiler/cpu/lower/lower.h"

#include <string.h>

/* What a work-item puts into its private or local memory, it may well read back. */
static bool keeps_privately(LLVMValueRef user, LLVMValueRef value)
{
    enum address_space space = LLVMIsAStoreInst(user) ? address_space_of(access_pointer(user)) : SPACE_GLOBAL;
    return space != SPACE_GLOBAL && LLVMGetOperand(user, 0) == value;
}

/* Follows what depends on a watched value, within the outermost loop around it. */
struct dependence {
    const struct cfg *cfg;
    const struct loop *outermost;
    const struct block *origin;
    struct map seen;
    LLVMValueRef *pending;
    size_t count;
};

static void add_dependent(struct dependence *dependence, LLVMValueRef value)
{
    if (loop_contains(dependence->outermost, cfg_block_of(dependence->cfg, value)) &&
        !map_get(&dependence->seen, value)) {
        map_put(&dependence->seen, value, value);
        POOL_APPEND(dependence->seen.pool, dependence->pending, dependence->count, value);
    }
}

/* Whether the edge leaves or repeats a loop around the watch. */
static bool steers_watch(const struct dependence *dependence, const struct block *from, const struct block *to)
{
    for (const struct loop *loop = dependence->origin->loop; loop; loop = loop->parent)
        if (loop_contains(loop, from) && (!loop_contains(loop, to) || loop->header == to))
            return true;
    return false;
}

/* Walks from a dependent branch to where its ways meet. Each phi on the way depends on it too. Returns whether the
 * branch decides more than those. */
static bool steers_beyond_join(struct dependence *dependence, const struct block *block)
{
    struct bitset ahead = bitset_create(dependence->seen.pool, dependence->cfg->block_count);
    for (unsigned ahead_count = 0, last = block->index;;) {
        for (unsigned s = 0; s < block->successor_count; s++) {
            const struct block *successor = block->successors[s];
            if (steers_watch(dependence, block, successor))
                return true;
            if (successor->index <= block->index && successor->index <= last)
                return true; /* it repeats a loop around the branch */
            if (successor->index > block->index && !bitset_has(ahead, successor->index)) {
                bitset_add(ahead, successor->index);
                ahead_count++;
            }
        }
        if (ahead_count == 0)
            return true;
        block = dependence->cfg->blocks[bitset_first(ahead)];
        bitset_remove(ahead, block->index);
        FOR_EACH_PHI (phi, block->llvm)
            add_dependent(dependence, phi);
        if (--ahead_count == 0)
            return false;
        FOR_EACH_INSTRUCTION (store, block->llvm)
            if (LLVMIsAStoreInst(store) && keeps_privately(store, LLVMGetOperand(store, 0)))
                return true;
    }
}

static bool decides_going_on(const struct cfg *cfg, const struct loop *outermost, LLVMValueRef watch, struct pool *pool)
{
    struct dependence dependence = {cfg, outermost, cfg_block_of(cfg, watch), .seen = {.pool = pool}};
    add_dependent(&dependence, watch);
    for (size_t i = 0; i < dependence.count; i++) {
        LLVMValueRef value = dependence.pending[i];
        if (LLVMIsABranchInst(value) && steers_beyond_join(&dependence, cfg_block_of(cfg, value)))
            return true;
        FOR_EACH_USE (use, value) {
            LLVMValueRef user = LLVMGetUser(use);
            if (loop_contains(outermost, cfg_block_of(cfg, user)) &&
                (keeps_privately(user, value) || called_subroutine(user)))
                return true;
            add_dependent(&dependence, user);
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
        return LLVMIsACallInst(instruction) ? is_retry_loop(instruction) : has_side_effects(instruction);
    const struct loop *loop = cfg_block_of(cfg, instruction)->loop;
    return is_fenced && LLVMIsALoadInst(instruction) &&
           !loop_contains(loop, cfg_block_of(cfg, access_pointer(instruction)));
}

LLVMValueRef find_wait(const struct cfg *cfg, enum waited_for whom, struct pool *pool)
{
    for (unsigned l = 0; l < cfg->loop_count; l++) {
        const struct loop *loop = cfg->loops[l];
        bool is_fenced = !loop->parent && has_fence(cfg, loop);
        for (unsigned i = loop->header->index; !loop->parent && i <= loop->last->index; i++)
            FOR_EACH_INSTRUCTION (instruction, cfg->blocks[i]->llvm)
                if (reads_afresh(cfg, instruction, is_fenced) && may_be_written_by(whom, instruction) &&
                    decides_going_on(cfg, loop, instruction, pool))
                    return instruction;
    }
    return NULL;
}

bool may_wait_for_groups(struct backend *backend, LLVMValueRef function)
{
    bool has_special_effects = false, has_exchange = false, is_fenced = false;
    FOR_EACH_IN_FUNCTION (instruction, function) {
        is_fenced |= LLVMIsAFenceInst(instruction) != NULL;
        has_special_effects |= is_fenced || (access_pointer(instruction) && !is_plain_access(instruction));
        has_exchange |= LLVMIsAAtomicCmpXchgInst(instruction) != NULL;
    }
    if (!has_special_effects || !has_loops(function))
        return false;
    LLVMValueRef copy = copy_function(backend, function);
    if (has_exchange && !is_fenced) { /* a call would hide its loop's fences */
        optimize_function(backend, copy, "scalarizer,early-cse,adce,simplifycfg");
        normalize_control_flow(backend, copy);
        outline_retry_loops(backend, copy);
    }
    normalize_control_flow(backend, copy);
    bool waits = find_wait(cfg_build(copy, backend->pool), ANOTHER_GROUP, backend->pool);
    LLVMDeleteFunction(copy);
    return waits;
}

bool is_retry_loop(LLVMValueRef call)
{
    return LLVMGetMetadata(call,
                           LLVMGetMDKindIDInContext(LLVMGetValueContext(call), RETRY_METADATA, strlen(RETRY_METADATA)));
}
