/* Lets private arrays share memory if no two are alive at once. The text declares every array at the top of its
 * function, so a driver would otherwise keep one for each inlined call. Small arrays stay apart, since a driver can put
 * each in registers only by its own uses. */
#include "compiler/analysis/cfg.h"
#include "compiler/gpu/opencl_c/writer.h"

enum { SMALLEST_SHARED = 256 };

struct lifetimes {
    struct pool pool;
    LLVMValueRef *arrays;
    unsigned count;
    struct map numbers;     /* from an array to its place in `arrays` */
    struct bitset *rivals;  /* for each array, those that are alive when it starts, and the other way round */
    struct bitset *entries; /* for each block, the arrays that may be alive at its start */
};

static bool has_lifetime(LLVMValueRef array)
{
    FOR_EACH_USE (use, array)
        if (calls_intrinsic(LLVMGetUser(use), "lifetime.start"))
            return true;
    return false;
}

static void find_arrays(struct lifetimes *lifetimes, LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION (array, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(array) && has_lifetime(array) &&
            LLVMABISizeOfType(layout_of(array), LLVMGetAllocatedType(array)) >= SMALLEST_SHARED)
            POOL_APPEND(&lifetimes->pool, lifetimes->arrays, lifetimes->count, array);
    lifetimes->rivals = pool_allocate(&lifetimes->pool, lifetimes->count, sizeof *lifetimes->rivals);
    for (unsigned i = 0; i < lifetimes->count; i++) {
        map_put(&lifetimes->numbers, lifetimes->arrays[i], &lifetimes->arrays[i]);
        lifetimes->rivals[i] = bitset_create(&lifetimes->pool, lifetimes->count);
    }
}

static void follow_marker(struct lifetimes *lifetimes, LLVMValueRef instruction, struct bitset alive)
{
    bool starts = calls_intrinsic(instruction, "lifetime.start");
    LLVMValueRef *place = starts || calls_intrinsic(instruction, "lifetime.end")
                              ? map_get(&lifetimes->numbers, LLVMGetOperand(instruction, 0))
                              : NULL;
    if (!place)
        return;
    unsigned number = (unsigned)(place - lifetimes->arrays);
    for (unsigned other = 0; starts && other < lifetimes->count; other++) {
        if (bitset_has(alive, other)) {
            bitset_add(lifetimes->rivals[number], other);
            bitset_add(lifetimes->rivals[other], number);
        }
    }
    (starts ? bitset_add : bitset_remove)(alive, number);
}

/* Returns whether a successor has learnt of another array. */
static bool follow_block(struct lifetimes *lifetimes, const struct block *block, struct bitset alive)
{
    bitset_clear(alive);
    bitset_add_all(alive, lifetimes->entries[block->index]);
    FOR_EACH_INSTRUCTION (instruction, block->llvm)
        follow_marker(lifetimes, instruction, alive);
    bool has_grown = false;
    for (unsigned s = 0; s < block->successor_count; s++) {
        struct bitset entry = lifetimes->entries[block->successors[s]->index];
        for (unsigned i = 0; i < lifetimes->count; i++)
            has_grown |= bitset_has(alive, i) && !bitset_has(entry, i);
        bitset_add_all(entry, alive);
    }
    return has_grown;
}

static void find_rivals(struct lifetimes *lifetimes, LLVMValueRef function)
{
    const struct cfg *cfg = cfg_build(function, &lifetimes->pool);
    lifetimes->entries = pool_allocate(&lifetimes->pool, cfg->block_count, sizeof *lifetimes->entries);
    for (unsigned i = 0; i < cfg->block_count; i++)
        lifetimes->entries[i] = bitset_create(&lifetimes->pool, lifetimes->count);
    struct bitset alive = bitset_create(&lifetimes->pool, lifetimes->count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (unsigned i = 0; i < cfg->block_count; i++)
            has_grown |= follow_block(lifetimes, cfg->blocks[i], alive);
    }
}

static bool can_share(LLVMValueRef first, LLVMValueRef second)
{
    return first && LLVMGetAllocatedType(first) == LLVMGetAllocatedType(second) &&
           LLVMGetOperand(first, 0) == LLVMGetOperand(second, 0) && LLVMGetAlignment(first) >= LLVMGetAlignment(second);
}

void overlay_arrays(LLVMValueRef function)
{
    struct lifetimes lifetimes = {.numbers = {.pool = &lifetimes.pool}};
    find_arrays(&lifetimes, function);
    if (lifetimes.count > 1)
        find_rivals(&lifetimes, function);
    for (unsigned later = 1; later < lifetimes.count; later++) {
        for (unsigned i = 0; i < later && lifetimes.arrays[later]; i++) {
            if (bitset_has(lifetimes.rivals[i], later) || !can_share(lifetimes.arrays[i], lifetimes.arrays[later]))
                continue;
            bitset_add_all(lifetimes.rivals[i], lifetimes.rivals[later]);
            replace_instruction(lifetimes.arrays[later], lifetimes.arrays[i]);
            lifetimes.arrays[later] = NULL;
        }
    }
    anycl__pool_free(&lifetimes.pool);
}
