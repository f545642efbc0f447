/* A branch on which lanes disagree costs masks, and a test for each block. Where all that it leads to is a little
 * arithmetic, as in `kind == 8 || kind == 16`, it is cheaper to do all of that and select the results. */
#include "compiler/cpu/vector/vector.h"

enum { MOST_BLOCKS = 24, INSTRUCTIONS_PER_BLOCK = 8, MOST_INSTRUCTIONS = 64 };

/* The blocks that only the first leads to, in order, and the one at which all their ways meet. */
struct fan {
    const struct block *blocks[MOST_BLOCKS], *join;
    LLVMValueRef conditions[MOST_BLOCKS]; /* under which each runs; NULL for the first */
    unsigned count;
};

/* The result of a sub-group function depends on which lanes call it. */
static bool is_cheap_and_harmless(LLVMValueRef instruction)
{
    if (LLVMIsABranchInst(instruction))
        return rare_successor(instruction) < 0;
    if (LLVMIsACallInst(instruction))
        return called_primitive(instruction)->wide_form != WIDE_NONE && !is_sub_group_call(instruction) &&
               primitive_of(instruction) != PRIMITIVE_SQRT;
    if (LLVMIsABinaryOperator(instruction))
        return !is_division(instruction) && opcode_of(instruction) != LLVMFDiv && opcode_of(instruction) != LLVMFRem;
    return LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) || LLVMIsASelectInst(instruction) ||
           LLVMIsAPHINode(instruction) || LLVMIsAFreezeInst(instruction) || opcode_of(instruction) == LLVMFNeg;
}

static bool is_member(const struct fan *fan, const struct block *block)
{
    for (unsigned i = 0; i < fan->count; i++)
        if (fan->blocks[i] == block)
            return true;
    return false;
}

/* The earliest block outside the fan that it leads to. Sets the join if there is no other. */
static const struct block *find_next(struct fan *fan)
{
    const struct block *first = NULL, *last = NULL;
    for (unsigned i = 0; i < fan->count; i++) {
        for (unsigned s = 0; s < fan->blocks[i]->successor_count; s++) {
            const struct block *next = fan->blocks[i]->successors[s];
            if (is_member(fan, next) && next->index > fan->blocks[i]->index)
                continue;
            first = !first || next->index < first->index ? next : first;
            last = !last || next->index > last->index ? next : last;
        }
    }
    fan->join = first == last ? first : NULL;
    return first;
}

static bool find_fan(const struct block *start, struct fan *fan)
{
    unsigned size = 0;
    *fan = (struct fan){{start}, .count = 1};
    for (const struct block *next; (next = find_next(fan)) && next->loop == start->loop && !is_loop_header(next);) {
        if (fan->join)
            return fan->count > 1 && size <= MOST_INSTRUCTIONS && size <= INSTRUCTIONS_PER_BLOCK * (fan->count - 1);
        if (fan->count == MOST_BLOCKS)
            return false;
        for (unsigned i = 0; i < next->predecessor_count; i++)
            if (!is_member(fan, next->predecessors[i]))
                return false;
        FOR_EACH_INSTRUCTION (instruction, next->llvm) {
            if (!is_cheap_and_harmless(instruction))
                return false;
            size += !LLVMIsABranchInst(instruction);
        }
        fan->blocks[fan->count++] = next;
    }
    return false;
}

/* The condition of a block that would not have run may be poison, which only a select contains. */
static LLVMValueRef build_edge_condition(struct backend *backend, const struct fan *fan, unsigned from,
                                         const struct block *to)
{
    const struct block *block = fan->blocks[from];
    if (block->successors[0] == block->successors[block->successor_count - 1])
        return from ? fan->conditions[from] : constant_of(backend->i1, 1);
    LLVMValueRef taken = LLVMGetCondition(LLVMGetBasicBlockTerminator(block->llvm));
    taken = block->successors[0] == to ? taken : LLVMBuildNot(backend->builder, taken, "");
    return from ? LLVMBuildSelect(backend->builder, fan->conditions[from], taken, constant_of(backend->i1, 0), "")
                : taken;
}

/* Sets for each member the condition of its edge to the block, or NULL. */
static void build_edge_conditions(struct backend *backend, const struct fan *fan, const struct block *to,
                                  LLVMValueRef *edges)
{
    for (unsigned i = 0; i < fan->count; i++) {
        const struct block *from = fan->blocks[i];
        bool leads = from->successors[0] == to || from->successors[from->successor_count - 1] == to;
        edges[i] = leads ? build_edge_condition(backend, fan, i, to) : NULL;
    }
}

static LLVMValueRef build_choice(struct backend *backend, const struct fan *fan, const LLVMValueRef *edges,
                                 LLVMValueRef phi)
{
    LLVMValueRef chosen = NULL;
    for (unsigned i = 0; i < fan->count; i++) {
        LLVMValueRef value = edges[i] ? incoming_from(phi, fan->blocks[i]->llvm) : chosen;
        chosen = chosen && value != chosen ? LLVMBuildSelect(backend->builder, edges[i], value, chosen, "") : value;
    }
    return chosen;
}

/* Moves a member's work to where the builder is. */
static void absorb_block(struct backend *backend, struct fan *fan, unsigned index)
{
    LLVMValueRef edges[MOST_BLOCKS], *condition = &fan->conditions[index];
    build_edge_conditions(backend, fan, fan->blocks[index], edges);
    for (unsigned i = 0; i < index; i++)
        if (edges[i])
            *condition = *condition ? LLVMBuildOr(backend->builder, *condition, edges[i], "") : edges[i];
    for (LLVMValueRef next; !LLVMIsABranchInst(next = LLVMGetFirstInstruction(fan->blocks[index]->llvm));) {
        if (LLVMIsAPHINode(next)) {
            replace_instruction(next, build_choice(backend, fan, edges, next));
        } else {
            LLVMInstructionRemoveFromParent(next);
            LLVMInsertIntoBuilder(backend->builder, next);
        }
    }
}

/* All edges into the join get the same values, and so the branches choose nothing, and LLVM removes them. */
static void flatten(struct backend *backend, struct fan *fan)
{
    LLVMValueRef edges[MOST_BLOCKS];
    build_before(backend, LLVMGetBasicBlockTerminator(fan->blocks[0]->llvm));
    for (unsigned i = 1; i < fan->count; i++)
        absorb_block(backend, fan, i);
    build_edge_conditions(backend, fan, fan->join, edges);
    FOR_EACH_PHI (phi, fan->join->llvm) {
        LLVMValueRef chosen = build_choice(backend, fan, edges, phi);
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
            for (unsigned b = 0; b < fan->count; b++)
                if (LLVMGetIncomingBlock(phi, i) == fan->blocks[b]->llvm)
                    LLVMSetOperand(phi, i, chosen);
    }
    for (unsigned i = 0; i < fan->count; i++)
        if (fan->blocks[i]->successor_count > 1)
            LLVMSetCondition(LLVMGetBasicBlockTerminator(fan->blocks[i]->llvm), constant_of(backend->i1, 1));
}

bool flatten_branches(struct backend *backend, const struct shapes *shapes)
{
    const struct cfg *cfg = shapes->cfg;
    struct bitset absorbed = bitset_create(backend->pool, cfg->block_count);
    bool changed = false;
    for (unsigned i = 0; i < cfg->block_count; i++) {
        const struct block *block = cfg->blocks[i];
        struct fan fan;
        if (bitset_has(absorbed, i) || !node_of(shapes->schedule, block)->divergent ||
            !is_cheap_and_harmless(LLVMGetBasicBlockTerminator(block->llvm)) || !find_fan(block, &fan))
            continue;
        flatten(backend, &fan);
        for (unsigned b = 0; b < fan.count; b++)
            bitset_add(absorbed, fan.blocks[b]->index);
        changed = true;
    }
    if (changed)
        optimize_function(backend, cfg->function, "instsimplify,adce,simplifycfg");
    return changed;
}
