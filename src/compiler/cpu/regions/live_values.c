/* What derives cheaply from the ids is computed again after a barrier, which keeps its shape known. What the whole
 * group has in common is stored once. The rest is stored by each work-item. */
#include "compiler/cpu/regions/live_values.h"
#include "compiler/analysis/parameters.h"

#include <stdlib.h>

struct search {
    struct backend *backend;
    const struct cfg *cfg;
    const struct shapes *group; /* shapes across the whole group */
    const struct barrier *barriers;
    unsigned barrier_count;
    struct map recomputed; /* from a block to a map from values to their copies in it */
    struct map *origins;   /* see is_parametric; NULL unless there are parameters, and values are being recomputed */
};

/* Has size 0 if the value crosses none. */
static struct bitset barriers_crossed(const struct search *search, LLVMValueRef instruction)
{
    struct bitset crossed = {0};
    if (!is_used_elsewhere(instruction))
        return crossed;
    struct pool pool = {0};
    struct bitset live = live_in_blocks(search->cfg, instruction, &pool);
    for (unsigned i = 0; i < search->barrier_count; i++) {
        if (!bitset_has(live, cfg_block(search->cfg, search->barriers[i].after)->index))
            continue;
        if (!crossed.size)
            crossed = bitset_create(search->backend->pool, search->barrier_count);
        bitset_add(crossed, i);
    }
    anycl__pool_free(&pool);
    return crossed;
}

/* Such a value ends as a load, whatever it took, as long as it is not hidden in a variable. */
static bool is_derived(const struct search *search, LLVMValueRef value)
{
    return search->origins && is_parametric(value, search->origins);
}

/* As the span of a sorting network or an FFT does. Most of its values then divide the ids into whole vectors. */
static bool doubles_or_halves(LLVMValueRef divisor)
{
    if (LLVMIsACastInst(divisor) || is_minimum_or_maximum(divisor))
        return doubles_or_halves(LLVMGetOperand(divisor, 0));
    for (unsigned i = 0; LLVMIsAPHINode(divisor) && i < LLVMCountIncoming(divisor); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(divisor, i);
        LLVMOpcode opcode = opcode_of(next);
        if ((opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr || opcode == LLVMSDiv) &&
            LLVMGetOperand(next, 0) == divisor)
            return true;
    }
    return false;
}

static bool is_cheap(const struct search *search, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (!has_kind(type, LLVMIntegerTypeKind) && !has_kind(type, LLVMPointerTypeKind))
        return false;
    switch (opcode_of(instruction)) {
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        return doubles_or_halves(LLVMGetOperand(instruction, 1)) || LLVMIsConstant(LLVMGetOperand(instruction, 1)) ||
               is_derived(search, LLVMGetOperand(instruction, 1));
    case LLVMGetElementPtr:
    case LLVMICmp:
    case LLVMSelect:
    case LLVMFreeze:
        return true;
    default:
        return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) || is_minimum_or_maximum(instruction);
    }
}

/* Whether no turn of the loop ends without having met one and the same barrier, once. */
static bool meets_in_every_turn(const struct search *search, const struct loop *loop)
{
    for (const struct block *block = loop->last; block && loop_contains(loop, block); block = block->dominator)
        for (unsigned i = 0; block->loop == loop && i < search->barrier_count; i++)
            if (search->barriers[i].before == block->llvm)
                return true;
    return false;
}

/* In a loop that diverges, a uniform value is the same only within a turn, and work-items may meet at a barrier in
 * different turns. */
static bool may_be_out_of_step(const struct search *search, const struct block *block)
{
    for (const struct loop *loop = block ? block->loop : NULL; loop; loop = loop->parent)
        if (loop_diverges(search->group->schedule, loop) && !meets_in_every_turn(search, loop))
            return true;
    return false;
}

static bool is_common(const struct search *search, LLVMValueRef value)
{
    const struct block *block = LLVMIsAInstruction(value) ? cfg_block_of(search->cfg, value) : NULL;
    return !may_be_out_of_step(search, block) && is_uniform(shape_of(search->group, value));
}

static bool is_constant_offset(LLVMValueRef instruction)
{
    bool is_offset = opcode_of(instruction) == LLVMGetElementPtr;
    for (unsigned i = 1; is_offset && i < data_operand_count(instruction); i++)
        is_offset = LLVMIsConstant(LLVMGetOperand(instruction, i));
    return is_offset;
}

/* What is not computed again. An access adds a constant offset for nothing, and unrolled loops have hundreds. An
 * extension tells that the high bits are not needed. */
static bool is_leaf(const struct search *search, LLVMValueRef value)
{
    return !LLVMIsAInstruction(value) || (is_common(search, value) && !is_constant_offset(value) &&
                                          !LLVMIsAZExtInst(value) && !is_derived(search, value));
}

static bool is_within_budget(const struct search *search, LLVMValueRef value, unsigned *budget)
{
    if (is_leaf(search, value) || is_derived(search, value))
        return true;
    if (!*budget || !is_cheap(search, value))
        return false;
    --*budget;
    for (unsigned i = 0; i < data_operand_count(value); i++)
        if (!is_within_budget(search, LLVMGetOperand(value, i), budget))
            return false;
    return true;
}

static bool can_recompute(const struct search *search, LLVMValueRef value)
{
    enum { MOST_INSTRUCTIONS = 24 };
    return is_within_budget(search, value, &(unsigned){MOST_INSTRUCTIONS});
}

/* The operand that the instruction advances by what the group has in common, or -1. */
static int advanced_operand(const struct search *search, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMIsAInstruction(instruction) ? opcode_of(instruction) : LLVMPHI;
    if (opcode != LLVMGetElementPtr && opcode != LLVMAdd && opcode != LLVMSub)
        return -1;
    unsigned advanced = opcode == LLVMAdd && is_common(search, LLVMGetOperand(instruction, 0));
    for (unsigned i = 0; i < data_operand_count(instruction); i++)
        if (i != advanced && !is_common(search, LLVMGetOperand(instruction, i)))
            return -1;
    return (int)advanced;
}

static bool advances(const struct search *search, LLVMValueRef phi, LLVMValueRef next)
{
    while (advanced_operand(search, next) >= 0)
        next = LLVMGetOperand(next, advanced_operand(search, next));
    return next == phi;
}

/* What `next` would be if the phi were 0. */
static LLVMValueRef build_step(const struct search *search, LLVMValueRef phi, LLVMValueRef next)
{
    LLVMBuilderRef builder = search->backend->builder;
    if (next == phi)
        return LLVMConstNull(LLVMTypeOf(phi));
    unsigned advanced = advanced_operand(search, next);
    LLVMValueRef *operands = list_operands(search->backend, next);
    operands[advanced] = build_step(search, phi, operands[advanced]);
    if (opcode_of(next) != LLVMGetElementPtr)
        return LLVMBuildBinOp(builder, opcode_of(next), operands[0], operands[1], "");
    return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(next), operands[0], operands + 1,
                         data_operand_count(next) - 1, "");
}

/* Makes the phi its first value, which can be computed again, plus a distance that the group has in common. */
static bool split_cursor(const struct search *search, const struct block *header, LLVMValueRef phi)
{
    struct backend *backend = search->backend;
    LLVMBuilderRef builder = backend->builder;
    bool is_pointer = has_kind(LLVMTypeOf(phi), LLVMPointerTypeKind);
    if (LLVMCountIncoming(phi) != 2 || !(is_pointer || has_kind(LLVMTypeOf(phi), LLVMIntegerTypeKind)))
        return false;
    unsigned back = loop_contains(header->loop, cfg_block(search->cfg, LLVMGetIncomingBlock(phi, 1)));
    LLVMValueRef start = LLVMGetIncomingValue(phi, !back), next = LLVMGetIncomingValue(phi, back);
    if (is_common(search, start) || !can_recompute(search, start) || !advances(search, phi, next))
        return false;
    LLVMTypeRef type = is_pointer ? backend->i64 : LLVMTypeOf(phi);
    LLVMBasicBlockRef sources[] = {LLVMGetIncomingBlock(phi, !back), LLVMGetIncomingBlock(phi, back)};
    build_before(backend, phi);
    LLVMValueRef distance = LLVMBuildPhi(builder, type, "");
    build_before(backend, LLVMGetBasicBlockTerminator(sources[1]));
    LLVMValueRef step = LLVMBuildPointerCast(builder, build_step(search, phi, next), type, "");
    LLVMAddIncoming(distance, (LLVMValueRef[]){LLVMConstNull(type), LLVMBuildAdd(builder, distance, step, "")}, sources,
                    2);
    build_before(backend, first_after_phis(header->llvm));
    LLVMReplaceAllUsesWith(phi, is_pointer ? build_offset(backend, start, distance)
                                           : LLVMBuildAdd(builder, start, distance, ""));
    return true;
}

static bool has_barrier(const struct search *search, const struct loop *loop)
{
    for (unsigned i = 0; i < search->barrier_count; i++)
        if (loop_contains(loop, cfg_block(search->cfg, search->barriers[i].before)))
            return true;
    return false;
}

/* A pointer that a loop advances across its barriers is seldom provably linear, since it starts from a widened id.
 * Only in the region that uses it can a guard test that. Returns whether anything changed. */
static bool split_cursors(const struct search *search, const struct shapes *row)
{
    LLVMValueRef *replaced = NULL;
    size_t count = 0;
    for (unsigned i = 0; i < search->cfg->block_count; i++) {
        const struct block *block = search->cfg->blocks[i];
        if (!is_loop_header(block) || !has_barrier(search, block->loop) || may_be_out_of_step(search, block))
            continue;
        FOR_EACH_PHI (phi, block->llvm)
            if (!(row && is_linear(shape_of(row, phi))) && split_cursor(search, block, phi))
                POOL_APPEND(search->backend->pool, replaced, count, phi);
    }
    for (size_t i = 0; i < count; i++)
        LLVMInstructionEraseFromParent(replaced[i]);
    return count > 0;
}

/* Copies go to the start of the block, each after those of its operands. */
static LLVMValueRef recompute(struct search *search, LLVMValueRef value, LLVMBasicBlockRef block)
{
    if (is_leaf(search, value))
        return value;
    struct map *copies = map_get(&search->recomputed, block);
    if (!copies) {
        copies = pool_allocate(search->backend->pool, 1, sizeof *copies);
        copies->pool = search->backend->pool;
        map_put(&search->recomputed, block, copies);
        map_put(copies, block, first_after_phis(block));
    }
    LLVMValueRef copy = map_get(copies, value);
    if (copy)
        return copy;
    copy = LLVMInstructionClone(value);
    for (unsigned i = 0; i < data_operand_count(value); i++)
        LLVMSetOperand(copy, i, recompute(search, LLVMGetOperand(value, i), block));
    build_before(search->backend, map_get(copies, block));
    LLVMInsertIntoBuilder(search->backend->builder, copy);
    map_put(copies, value, copy);
    return copy;
}

struct use {
    LLVMValueRef user;
    unsigned operand;
    LLVMBasicBlockRef block; /* where the value is needed */
};

/* The uses outside the instruction's own block. The caller frees them. */
static struct use *distant_uses(LLVMValueRef instruction, size_t *count)
{
    struct use *uses = NULL;
    FOR_EACH_USE (use, instruction) {
        struct use found = {.user = LLVMGetUser(use)};
        while (LLVMGetOperandUse(found.user, found.operand) != use)
            found.operand++;
        found.block = LLVMIsAPHINode(found.user) ? LLVMGetIncomingBlock(found.user, found.operand)
                                                 : LLVMGetInstructionParent(found.user);
        if (found.block != LLVMGetInstructionParent(instruction))
            APPEND(uses, *count, found);
    }
    return uses;
}

static LLVMValueRef *list_instructions(const struct search *search, size_t *count)
{
    LLVMValueRef *list = NULL;
    for (unsigned i = 0; i < search->cfg->block_count; i++)
        FOR_EACH_INSTRUCTION (instruction, search->cfg->blocks[i]->llvm)
            POOL_APPEND(search->backend->pool, list, *count, instruction);
    return list;
}

static void recompute_cheap_values(struct search *search)
{
    size_t count = 0;
    LLVMValueRef *instructions = list_instructions(search, &count);
    struct map origins = {.pool = search->backend->pool};
    search->origins = has_parameters(search->backend->module) ? &origins : NULL;
    /* Users come first, so that an operand that only they carried over a barrier is then left alone. */
    while (count--) {
        LLVMValueRef value = instructions[count];
        if (is_leaf(search, value) || !can_recompute(search, value) || !barriers_crossed(search, value).size)
            continue;
        size_t use_count = 0;
        struct use *uses = distant_uses(value, &use_count);
        for (size_t i = 0; i < use_count; i++)
            LLVMSetOperand(uses[i].user, uses[i].operand, recompute(search, value, uses[i].block));
        free(uses);
    }
    search->origins = NULL;
}

static LLVMValueRef demote(struct backend *backend, LLVMValueRef value)
{
    size_t count = 0;
    struct use *uses = distant_uses(value, &count);
    LLVMBasicBlockRef block = LLVMGetInstructionParent(value);
    build_before(backend, LLVMIsAPHINode(value) ? first_after_phis(block) : LLVMGetNextInstruction(value));
    LLVMValueRef variable = build_variable(backend, LLVMTypeOf(value));
    LLVMBuildStore(backend->builder, value, variable);
    for (size_t i = 0; i < count; i++) {
        build_before(backend, LLVMIsAPHINode(uses[i].user) ? LLVMGetBasicBlockTerminator(uses[i].block) : uses[i].user);
        LLVMSetOperand(uses[i].user, uses[i].operand, build_read(backend, variable));
    }
    free(uses);
    return variable;
}

uint64_t reserve_shared(struct backend *backend, struct kernel_build *build, LLVMTypeRef type)
{
    uint64_t offset = round_up(build->shared_size, LLVMABIAlignmentOfType(backend->layout, type));
    build->shared_size = offset + size_of(backend, type);
    POOL_APPEND(backend->pool, build->shared, build->shared_count, (struct shared_slot){type, offset});
    return offset;
}

/* The type in which a value, or each of its components, is kept in the context memory. */
static LLVMTypeRef slot_type(const struct backend *backend, const struct kernel_build *build, LLVMTypeRef type)
{
    LLVMTypeRef slot = build->interleaves && has_kind(type, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type;
    return slot == backend->i1 ? backend->i32 : slot;
}

static unsigned slot_count(const struct kernel_build *build, LLVMTypeRef type)
{
    return build->interleaves && has_kind(type, LLVMVectorTypeKind) ? LLVMGetVectorSize(type) : 1;
}

static void reserve_slots(struct backend *backend, struct kernel_build *build, struct live_value *live_value)
{
    LLVMTypeRef type = LLVMGetAllocatedType(live_value->variable), slot = slot_type(backend, build, type);
    live_value->offset = live_value->is_shared
                             ? reserve_shared(backend, build, type)
                             : reserve_context(build, slot_count(build, type) * size_of(backend, slot),
                                               LLVMABIAlignmentOfType(backend->layout, slot));
}

static const struct shapes *analyse(const struct search *search, unsigned dimension)
{
    struct shape_request request = {parameter_shapes(search->backend, search->cfg->function, dimension), MOST_LANES,
                                    .speculation = SPECULATE_NEVER};
    return find_shapes(search->cfg, &request, search->backend->pool);
}

struct live_values find_live_values(struct backend *backend, struct kernel_build *build, LLVMValueRef function,
                                    const struct barrier *barriers, unsigned barrier_count)
{
    struct search search = {backend,       cfg_build(function, backend->pool),   NULL, barriers,
                            barrier_count, .recomputed = {.pool = backend->pool}};
    search.group = analyse(&search, WHOLE_GROUP);
    struct live_values live_values = {.are_convergent = true};
    const struct schedule *schedule = search.group->schedule;
    for (unsigned i = 0; i < barrier_count; i++)
        live_values.are_convergent &=
            is_convergent(schedule, node_of(schedule, cfg_block(search.cfg, barriers[i].before)));
    /* A linear value is read from the first lane's slot, so that lane must still be running. */
    const struct shapes *row =
        build->interleaves && live_values.are_convergent ? analyse(&search, build->dimension) : NULL;
    while (build->interleaves && split_cursors(&search, row)) {
        search.group = analyse(&search, WHOLE_GROUP);
        row = row ? analyse(&search, build->dimension) : NULL;
    }
    recompute_cheap_values(&search);

    size_t count = 0;
    LLVMValueRef *instructions = list_instructions(&search, &count);
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef value = instructions[i];
        struct live_value live_value = {.barriers = barriers_crossed(&search, value)};
        if (!live_value.barriers.size)
            continue;
        live_value.definition = LLVMGetInstructionParent(value);
        live_value.is_shared = is_common(&search, value);
        live_value.shape = row ? shape_of(row, value) : (struct shape){.kind = SHAPE_VARYING};
        live_value.variable = demote(backend, value);
        reserve_slots(backend, build, &live_value);
        POOL_APPEND(backend->pool, live_values.list, live_values.count, live_value);
    }
    return live_values;
}

static LLVMValueRef build_slot_address(struct backend *backend, const struct live_value *live_value, LLVMTypeRef slot,
                                       unsigned index)
{
    uint64_t size = size_of(backend, slot);
    return build_context_address(backend, current_function(backend), live_value->offset + index * size, size);
}

static LLVMValueRef build_shared_address(struct backend *backend, const struct live_value *live_value,
                                         enum item_parameter shared)
{
    return build_constant_offset(backend, LLVMGetParam(current_function(backend), shared), live_value->offset);
}

static void mark_stride(struct backend *backend, LLVMValueRef load, int64_t stride)
{
    set_mark(backend, load, STRIDE_METADATA, constant_of(backend->i64, stride));
}

LLVMValueRef build_restore(struct backend *backend, const struct kernel_build *build,
                           const struct live_value *live_value)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = LLVMGetAllocatedType(live_value->variable), slot = slot_type(backend, build, type);
    if (live_value->is_shared)
        return LLVMBuildLoad2(builder, type, build_shared_address(backend, live_value, ITEM_SHARED_IN), "");
    bool is_split = build->interleaves && has_kind(type, LLVMVectorTypeKind);
    LLVMValueRef value = LLVMGetPoison(type);
    for (unsigned i = 0; i < slot_count(build, type); i++) {
        LLVMValueRef part = LLVMBuildLoad2(builder, slot, build_slot_address(backend, live_value, slot, i), "");
        if (is_linear(live_value->shape))
            mark_stride(backend, part, live_value->shape.stride);
        if (slot != type && slot != component_type(type, 0))
            part = LLVMBuildICmp(builder, LLVMIntSLT, part, LLVMConstNull(slot), "");
        value = is_split ? LLVMBuildInsertElement(builder, value, part, constant_of(backend->i32, i), "") : part;
    }
    return value;
}

void build_save(struct backend *backend, const struct kernel_build *build, const struct live_value *live_value,
                LLVMValueRef value)
{
    LLVMBuilderRef builder = backend->builder;
    if (live_value->is_shared) {
        LLVMBuildStore(builder, value, build_shared_address(backend, live_value, ITEM_SHARED_OUT));
        return;
    }
    LLVMTypeRef type = LLVMTypeOf(value), slot = slot_type(backend, build, type);
    bool is_split = build->interleaves && has_kind(type, LLVMVectorTypeKind);
    for (unsigned i = 0; i < slot_count(build, type); i++) {
        LLVMValueRef part =
            is_split ? LLVMBuildExtractElement(builder, value, constant_of(backend->i32, i), "") : value;
        if (LLVMTypeOf(part) != slot)
            part = LLVMBuildSExt(builder, part, slot, "");
        LLVMBuildStore(builder, part, build_slot_address(backend, live_value, slot, i));
    }
}
