/* Arithmetic on a float16 becomes sixteen independent chains, which arrive here interleaved and would need more
 * registers than there are. A few chains at a time hide the latencies just as well. */
#include "compiler/cpu/vector/vector.h"

enum { ENOUGH_CHAINS = 4, REGISTERS_PER_CHAIN = 4, LONG_CHAIN = 8 /* instructions */ };

struct chain {
    struct chain *merged; /* NULL, or a chain that this one has become part of */
    unsigned size, batch; /* batches count from 1, and 0 is for what all chains share */
};

struct run {
    LLVMValueRef *instructions;
    unsigned count;
    struct map chains;
};

static struct chain *chain_of(const struct run *run, LLVMValueRef value)
{
    struct chain *chain = map_get(&run->chains, value);
    while (chain && chain->merged)
        chain = chain->merged;
    return chain;
}

static void add_to_run(struct run *run, const struct shapes *shapes, LLVMValueRef instruction)
{
    POOL_APPEND(run->chains.pool, run->instructions, run->count, instruction);
    if (is_linear(shape_of(shapes, instruction)))
        return;
    struct chain *own = pool_allocate(run->chains.pool, 1, sizeof *own);
    own->size = 1;
    for (unsigned i = 0; i < data_operand_count(instruction); i++) {
        struct chain *other = chain_of(run, LLVMGetOperand(instruction, i));
        if (!other || other == own)
            continue;
        struct chain *larger = other->size >= own->size ? other : own, *smaller = larger == own ? other : own;
        smaller->merged = larger;
        larger->size += smaller->size;
        own = larger;
    }
    map_put(&run->chains, instruction, own);
}

/* Returns whether the run has enough long chains to keep the processor busy. */
static bool reorder_run(struct backend *backend, const struct run *run, LLVMValueRef end)
{
    unsigned long_count = 0, at_once = backend->plan->register_count / REGISTERS_PER_CHAIN;
    for (unsigned i = 0; i < run->count; i++) {
        struct chain *chain = chain_of(run, run->instructions[i]);
        if (chain && !chain->batch)
            chain->batch = 1 + (chain->size >= LONG_CHAIN ? long_count++ : long_count) / at_once;
    }
    if (long_count <= at_once)
        return long_count >= ENOUGH_CHAINS;
    for (unsigned batch = 0; batch <= 1 + long_count / at_once; batch++) {
        for (unsigned i = 0; i < run->count; i++) {
            const struct chain *chain = chain_of(run, run->instructions[i]);
            if ((chain ? chain->batch : 0) != batch)
                continue;
            LLVMInstructionRemoveFromParent(run->instructions[i]);
            build_in(backend, LLVMGetInstructionParent(end));
            LLVMPositionBuilder(backend->builder, LLVMGetInstructionParent(end), end);
            LLVMInsertIntoBuilder(backend->builder, run->instructions[i]);
        }
    }
    return true;
}

static bool is_arithmetic(LLVMValueRef instruction)
{
    return !access_pointer(instruction) && !has_side_effects(instruction) && !LLVMIsATerminatorInst(instruction) &&
           (!LLVMIsACallInst(instruction) || LLVMIsAIntrinsicInst(instruction));
}

/* A run ends where long chains meet, and at a linear value that derives from a chain. */
static bool can_join(const struct run *run, const struct shapes *shapes, LLVMValueRef instruction)
{
    const struct chain *long_chain = NULL;
    for (unsigned i = 0; i < data_operand_count(instruction); i++) {
        const struct chain *chain = chain_of(run, LLVMGetOperand(instruction, i));
        if (chain && is_linear(shape_of(shapes, instruction)))
            return false;
        if (!chain || chain->size < LONG_CHAIN)
            continue;
        if (long_chain && long_chain != chain)
            return false;
        long_chain = chain;
    }
    return is_arithmetic(instruction);
}

bool order_for_registers(struct backend *backend, const struct shapes *shapes)
{
    bool has_many = false;
    unsigned total = count_instructions(shapes->cfg->function);
    for (unsigned i = 0; i < shapes->cfg->block_count; i++) {
        const struct block *block = shapes->cfg->blocks[i];
        struct run run = {.chains = {.pool = backend->pool}};
        for (LLVMValueRef next = first_after_phis(block->llvm); next; next = LLVMGetNextInstruction(next)) {
            if (can_join(&run, shapes, next)) {
                add_to_run(&run, shapes, next);
            } else {
                has_many |= reorder_run(backend, &run, next) && (block->loop || 2 * run.count > total);
                run = (struct run){.chains = {.pool = backend->pool}};
            }
        }
    }
    return has_many;
}
