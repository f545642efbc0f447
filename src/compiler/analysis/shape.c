/* Shapes start out unknown and only ever get worse, so repeating the walk reaches a fixed point. Divergent branches
 * change the schedule, which makes phis vary, which may make more branches diverge. */
#include "compiler/analysis/shape.h"

#include <stdlib.h>

struct analysis {
    struct shapes *shapes;
    struct pool *pool;
    const struct map *worth_guarding; /* NULL if every value is */
    bool changed;
};

static const struct shape varying = {.kind = SHAPE_VARYING};

struct shape shape_of(const struct shapes *shapes, LLVMValueRef value)
{
    const struct shape *shape = map_get(&shapes->values, value);
    if (shape)
        return *shape;
    return (struct shape){.kind = LLVMIsAInstruction(value) ? SHAPE_UNKNOWN : SHAPE_LINEAR};
}

unsigned guarded_operand(const struct shapes *shapes, LLVMValueRef instruction)
{
    return is_uniform(shape_of(shapes, LLVMGetOperand(instruction, 0)));
}

static struct shape meet(struct shape old, struct shape new)
{
    if (old.kind == SHAPE_UNKNOWN || new.kind == SHAPE_UNKNOWN)
        return old.kind == SHAPE_UNKNOWN ? new : old;
    if (old.kind == SHAPE_VARYING || new.kind == SHAPE_VARYING || old.stride != new.stride)
        return varying;
    new.likely |= old.likely;
    new.unwrapped &= old.unwrapped;
    return new;
}

static void record(struct analysis *analysis, LLVMValueRef value, struct shape shape)
{
    struct shape *known = map_get(&analysis->shapes->values, value);
    if (!known) {
        known = pool_allocate(analysis->pool, 1, sizeof *known);
        map_put(&analysis->shapes->values, value, known);
    }
    shape = meet(*known, shape);
    analysis->changed |= shape.kind != known->kind || shape.likely != known->likely ||
                         shape.unwrapped != known->unwrapped || shape.guard != known->guard;
    *known = shape;
}

static struct shape phi_shape(const struct shapes *shapes, const struct node *node, LLVMValueRef phi)
{
    if (node->merges)
        return varying;
    struct shape shape = {.kind = SHAPE_UNKNOWN};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        const struct block *from = cfg_block(shapes->cfg, LLVMGetIncomingBlock(phi, i));
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (from && node_of(shapes->schedule, from)->reached && !LLVMIsUndef(value))
            shape = meet(shape, shape_of(shapes, value));
    }
    shape.guard = GUARD_NONE;
    return shape.kind == SHAPE_UNKNOWN ? (struct shape){.kind = SHAPE_LINEAR} : shape;
}

static struct shape instruction_shape(const struct analysis *analysis, LLVMValueRef instruction, bool can_give_up)
{
    const struct shapes *shapes = analysis->shapes;
    struct shape shape = apply_shape_rule(shapes, instruction);
    if (shape.guard != GUARD_NONE) {
        if (shapes->request.speculation == SPECULATE_NEVER || shapes->request.without_guards ||
            (analysis->worth_guarding && !map_get(analysis->worth_guarding, instruction)))
            return varying;
        shape.likely |= !can_give_up;
    }
    /* A condition that is only likely uniform needs its mask all the same. */
    return shape.likely && bit_width(LLVMTypeOf(instruction)) == 1 ? varying : shape;
}

static bool is_observable(LLVMValueRef instruction)
{
    return has_side_effects(instruction) &&
           !(is_plain_access(instruction) && address_space_of(access_pointer(instruction)) == SPACE_SCRATCH);
}

/* The successor that is nearly always taken, if leaving out the other keeps the loops as they are. */
static const struct block *usual_successor(const struct block *block)
{
    int rare = rare_successor(LLVMGetBasicBlockTerminator(block->llvm));
    if (rare < 0 || block->successors[0]->loop != block->loop || block->successors[1]->loop != block->loop)
        return NULL;
    return block->successors[!rare];
}

static void visit_branch(struct analysis *analysis, struct node *node, bool can_give_up)
{
    const struct block *block = node->block;
    if (node->divergent || block->successor_count < 2 ||
        is_uniform(shape_of(analysis->shapes, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->llvm)))))
        return;
    const struct block *assumed = can_give_up ? usual_successor(block) : NULL;
    analysis->changed |= !assumed || assumed != node->assumed;
    node->assumed = assumed;
    node->divergent = !assumed;
}

static void visit_block(struct analysis *analysis, struct node *node)
{
    bool can_give_up = analysis->shapes->request.speculation == SPECULATE_GIVE_UP && !node->after_effects;
    FOR_EACH_INSTRUCTION (instruction, node->block->llvm) {
        if (LLVMIsAPHINode(instruction))
            record(analysis, instruction, phi_shape(analysis->shapes, node, instruction));
        else if (LLVMIsATerminatorInst(instruction))
            visit_branch(analysis, node, can_give_up);
        else
            record(analysis, instruction, instruction_shape(analysis, instruction, can_give_up));
        can_give_up &= !node->has_effects || !is_observable(instruction);
    }
}

static struct shapes *analyse(const struct cfg *cfg, const struct shape_request *request,
                              const struct map *worth_guarding, struct pool *pool)
{
    struct shapes *shapes = pool_allocate(pool, 1, sizeof *shapes);
    *shapes = (struct shapes){*request, cfg, schedule_create(cfg, pool), {.pool = pool}};
    struct analysis analysis = {shapes, pool, worth_guarding, true};
    for (unsigned i = 0; i < LLVMCountParams(cfg->function); i++)
        record(&analysis, LLVMGetParam(cfg->function, i), request->parameters[i]);
    for (unsigned i = 0; i < cfg->block_count; i++)
        FOR_EACH_INSTRUCTION (instruction, cfg->blocks[i]->llvm)
            node_of(shapes->schedule, cfg->blocks[i])->has_effects |= is_observable(instruction);
    while (analysis.changed) {
        analysis.changed = false;
        schedule_update(shapes->schedule);
        for (unsigned i = 0; i < shapes->schedule->node_count; i++) {
            struct node *node = &shapes->schedule->nodes[i];
            if (node->block && node->reached)
                visit_block(&analysis, node);
        }
    }
    return shapes;
}

/* Whether `i & mask` is uniform depends on the mask, and one that is not constant takes small values too. */
static bool tests_unknown_bits(LLVMValueRef value)
{
    return opcode_of(value) == LLVMAnd && bit_width(LLVMTypeOf(value)) > 1 && !LLVMIsConstant(LLVMGetOperand(value, 1));
}

static void mark_sources(const struct shapes *shapes, LLVMValueRef root, struct map *useful)
{
    LLVMValueRef *pending = NULL;
    size_t count = 0;
    bool is_condition = bit_width(LLVMTypeOf(root)) == 1;
    APPEND(pending, count, root);
    while (count) {
        LLVMValueRef value = pending[--count];
        if (!LLVMIsAInstruction(value) || shape_of(shapes, value).kind != SHAPE_LINEAR || map_get(useful, value) ||
            (is_condition && tests_unknown_bits(value) && shape_of(shapes, value).guard == GUARD_BITS_CLEAR))
            continue;
        map_put(useful, value, value);
        for (unsigned i = 0; i < data_operand_count(value); i++)
            APPEND(pending, count, LLVMGetOperand(value, i));
    }
    free(pending);
}

/* An address with an exclusive or in it varies, and yet an access can follow it if the terms are linear. Returns
 * whether the value has one. */
static bool mark_butterfly(const struct shapes *shapes, LLVMValueRef value, unsigned depth, struct map *useful)
{
    enum { DEEPEST = 4 };
    LLVMOpcode opcode = depth < DEEPEST && shape_of(shapes, value).kind == SHAPE_VARYING ? opcode_of(value) : 0;
    bool is_sum = opcode == LLVMGetElementPtr || opcode == LLVMAdd || opcode == LLVMZExt || opcode == LLVMSExt;
    bool has_one = opcode == LLVMXor && shape_of(shapes, LLVMGetOperand(value, 0)).kind == SHAPE_LINEAR &&
                   shape_of(shapes, LLVMGetOperand(value, 1)).kind == SHAPE_LINEAR;
    for (unsigned i = 0; is_sum && i < data_operand_count(value); i++)
        has_one |= mark_butterfly(shapes, LLVMGetOperand(value, i), depth + 1, useful);
    for (unsigned i = 0; has_one && i < data_operand_count(value); i++)
        mark_sources(shapes, LLVMGetOperand(value, i), useful);
    return has_one;
}

/* Marks what addresses, conditions and subroutines' arguments derive from. Returns whether any other has a guard. */
static bool find_useful_guards(const struct shapes *shapes, struct map *useful)
{
    FOR_EACH_IN_FUNCTION (access, shapes->cfg->function)
        if (access_pointer(access) && !mark_butterfly(shapes, access_pointer(access), 0, useful))
            mark_sources(shapes, access_pointer(access), useful);
    FOR_EACH_IN_FUNCTION (branch, shapes->cfg->function)
        if (LLVMIsABranchInst(branch) && LLVMIsConditional(branch))
            mark_sources(shapes, LLVMGetCondition(branch), useful);
    FOR_EACH_IN_FUNCTION (call, shapes->cfg->function)
        if (LLVMIsACallInst(call) && !LLVMIsDeclaration(LLVMGetCalledValue(call)))
            for (unsigned i = 0; i < data_operand_count(call); i++)
                mark_sources(shapes, LLVMGetOperand(call, i), useful);
    FOR_EACH_IN_FUNCTION (instruction, shapes->cfg->function)
        if (shape_of(shapes, instruction).guard != GUARD_NONE && !map_get(useful, instruction))
            return true;
    return false;
}

struct shapes *find_shapes(const struct cfg *cfg, const struct shape_request *request, struct pool *pool)
{
    struct shapes *shapes = analyse(cfg, request, NULL, pool);
    struct map useful = {.pool = pool};
    return find_useful_guards(shapes, &useful) ? analyse(cfg, request, &useful, pool) : shapes;
}
