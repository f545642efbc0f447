/* Arithmetic on a float16 becomes sixteen independent strands, which arrive here interleaved and would need more
 * registers than there are. A few strands at a time hide the latencies just as well. */
#include "compiler/cpu/vector/vector.h"

enum { ENOUGH_STRANDS = 4, REGISTERS_PER_STRAND = 4, LONG_STRAND = 8 /* instructions */ };

struct strand {
    struct strand *merged; /* NULL, or a strand that this one has become part of */
    unsigned size, batch;  /* batches count from 1, and 0 is for what all strands share */
};

struct run {
    LLVMValueRef *instructions;
    unsigned count;
    struct map strands;
};

static struct strand *strand_of(const struct run *run, LLVMValueRef value)
{
    struct strand *strand = map_get(&run->strands, value);
    while (strand && strand->merged)
        strand = strand->merged;
    return strand;
}

static void add_to_run(struct run *run, const struct shapes *shapes, LLVMValueRef instruction)
{
    POOL_APPEND(run->strands.pool, run->instructions, run->count, instruction);
    if (is_linear(shape_of(shapes, instruction)))
        return;
    struct strand *own = pool_allocate(run->strands.pool, 1, sizeof *own);
    own->size = 1;
    for (unsigned i = 0; i < data_operand_count(instruction); i++) {
        struct strand *other = strand_of(run, LLVMGetOperand(instruction, i));
        if (!other || other == own)
            continue;
        struct strand *larger = other->size >= own->size ? other : own, *smaller = larger == own ? other : own;
        smaller->merged = larger;
        larger->size += smaller->size;
        own = larger;
    }
    map_put(&run->strands, instruction, own);
}

/* Returns whether the run has enough long strands to keep the processor busy. */
static bool reorder_run(struct backend *backend, const struct run *run, LLVMValueRef end)
{
    unsigned long_count = 0, at_once = backend->plan->register_count / REGISTERS_PER_STRAND;
    for (unsigned i = 0; i < run->count; i++) {
        struct strand *strand = strand_of(run, run->instructions[i]);
        if (strand && !strand->batch)
            strand->batch = 1 + (strand->size >= LONG_STRAND ? long_count++ : long_count) / at_once;
    }
    if (long_count <= at_once)
        return long_count >= ENOUGH_STRANDS;
    for (unsigned batch = 0; batch <= 1 + long_count / at_once; batch++) {
        for (unsigned i = 0; i < run->count; i++) {
            const struct strand *strand = strand_of(run, run->instructions[i]);
            if ((strand ? strand->batch : 0) != batch)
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

/* A run ends where long strands meet, and at a linear value that derives from a strand. */
static bool can_join(const struct run *run, const struct shapes *shapes, LLVMValueRef instruction)
{
    const struct strand *long_strand = NULL;
    for (unsigned i = 0; i < data_operand_count(instruction); i++) {
        const struct strand *strand = strand_of(run, LLVMGetOperand(instruction, i));
        if (strand && is_linear(shape_of(shapes, instruction)))
            return false;
        if (!strand || strand->size < LONG_STRAND)
            continue;
        if (long_strand && long_strand != strand)
            return false;
        long_strand = strand;
    }
    return is_arithmetic(instruction);
}

bool order_strands(struct backend *backend, const struct shapes *shapes)
{
    bool has_many = false;
    unsigned total = count_instructions(shapes->cfg->function);
    for (unsigned i = 0; i < shapes->cfg->block_count; i++) {
        const struct block *block = shapes->cfg->blocks[i];
        struct run run = {.strands = {.pool = backend->pool}};
        for (LLVMValueRef next = first_after_phis(block->llvm); next; next = LLVMGetNextInstruction(next)) {
            if (can_join(&run, shapes, next)) {
                add_to_run(&run, shapes, next);
            } else {
                has_many |= reorder_run(backend, &run, next) && (block->loop || 2 * run.count > total);
                run = (struct run){.strands = {.pool = backend->pool}};
            }
        }
    }
    return has_many;
}
