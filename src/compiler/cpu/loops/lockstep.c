/* A kernel whose loops work on OpenCL vectors fills its registers already, but waits for each sum in turn. So does one
 * with too few work-items for a vector. Here a few work-items run in step, instruction by instruction, so that their
 * latencies overlap and they share what is uniform. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/copy.h"
#include "compiler/cpu/loops/loops.h"
#include "compiler/cpu/loops/turns.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/vector/memory/plan.h"
#include "compiler/cpu/vector/vector.h"

enum { MOST_IN_STEP = ABI_STACKED_ROWS, LARGEST_IN_STEP = 1600 /* instructions, for all of them */ };

/* Loops whose counters differ between work-items, as where each has a chunk of its own. They stay in step through one
 * if its number of turns is the same for all. */
struct chunk_loops {
    struct map counts;  /* by preheader: an i64 that is 0 if the number is not known */
    struct map latches; /* a set */
};

struct lockstep {
    struct backend *backend;
    const struct shapes *shapes;
    const struct chunk_loops *chunks;
    unsigned count;
    struct map copies;         /* of each value, an array with one for each work-item */
    LLVMBasicBlockRef *starts; /* by block */
    LLVMBasicBlockRef *ends;
    LLVMBasicBlockRef give_up;
};

static bool is_shared(const struct shapes *shapes, LLVMValueRef value)
{
    return is_uniform(shape_of(shapes, value));
}

static LLVMValueRef copy_for(const struct lockstep *lockstep, LLVMValueRef value, unsigned item)
{
    LLVMValueRef *copies = map_get(&lockstep->copies, value);
    return !copies ? value : copies[is_shared(lockstep->shapes, value) ? 0 : item];
}

static LLVMValueRef *add_copies(struct lockstep *lockstep, LLVMValueRef value)
{
    LLVMValueRef *copies = pool_allocate(lockstep->copies.pool, lockstep->count, sizeof *copies);
    map_put(&lockstep->copies, value, copies);
    return copies;
}

static void copy_instruction(struct lockstep *lockstep, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = lockstep->backend->builder;
    LLVMValueRef *copies = add_copies(lockstep, instruction);
    for (unsigned item = 0; item < (is_shared(lockstep->shapes, instruction) ? 1 : lockstep->count); item++) {
        if (LLVMIsAPHINode(instruction)) {
            copies[item] = LLVMBuildPhi(builder, LLVMTypeOf(instruction), "");
            continue;
        }
        copies[item] = LLVMInstructionClone(instruction);
        for (unsigned i = 0; i < data_operand_count(instruction); i++)
            LLVMSetOperand(copies[item], i, copy_for(lockstep, LLVMGetOperand(instruction, i), item));
        LLVMInsertIntoBuilder(builder, copies[item]);
    }
}

static void go_on_if(struct lockstep *lockstep, LLVMValueRef condition)
{
    LLVMBasicBlockRef next = add_block(lockstep->backend, "");
    build_likely_branch(lockstep->backend, condition, next, lockstep->give_up);
    build_in(lockstep->backend, next);
}

static LLVMValueRef build_agreed(struct lockstep *lockstep, LLVMValueRef value)
{
    LLVMValueRef first = copy_for(lockstep, value, 0);
    for (unsigned item = 1; item < lockstep->count && !is_shared(lockstep->shapes, value); item++)
        go_on_if(lockstep,
                 LLVMBuildICmp(lockstep->backend->builder, LLVMIntEQ, first, copy_for(lockstep, value, item), ""));
    return first;
}

static LLVMValueRef build_condition(struct lockstep *lockstep, const struct block *block)
{
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(block->llvm));
    return map_get(&lockstep->chunks->latches, block->llvm) ? copy_for(lockstep, condition, 0)
                                                            : build_agreed(lockstep, condition);
}

/* A region always succeeds. A variant that does not has had no effect, and nor have the others on the same way. */
static LLVMValueRef build_success(const struct lockstep *lockstep, LLVMValueRef exit)
{
    LLVMValueRef all = constant_of(lockstep->backend->i1, 1);
    for (unsigned item = 0; LLVMGetNumOperands(exit) && item < lockstep->count; item++)
        all = LLVMBuildAnd(lockstep->backend->builder, all, copy_for(lockstep, LLVMGetOperand(exit, 0), item), "");
    return all;
}

static void copy_block(struct lockstep *lockstep, const struct block *block)
{
    struct backend *backend = lockstep->backend;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->llvm);
    build_in(backend, lockstep->starts[block->index]);
    FOR_EACH_INSTRUCTION (instruction, block->llvm)
        if (instruction != terminator)
            copy_instruction(lockstep, instruction);
    LLVMValueRef turn_count = map_get(&lockstep->chunks->counts, block->llvm);
    if (turn_count)
        go_on_if(lockstep, LLVMBuildIsNotNull(backend->builder, build_agreed(lockstep, turn_count), ""));
    if (block->successor_count == 0)
        LLVMBuildRet(backend->builder, build_success(lockstep, terminator));
    else if (block->successor_count == 1)
        LLVMBuildBr(backend->builder, lockstep->starts[block->successors[0]->index]);
    else
        LLVMBuildCondBr(backend->builder, build_condition(lockstep, block),
                        lockstep->starts[block->successors[0]->index], lockstep->starts[block->successors[1]->index]);
    lockstep->ends[block->index] = LLVMGetInsertBlock(backend->builder);
}

static void connect_phi(const struct lockstep *lockstep, LLVMValueRef phi)
{
    for (unsigned item = 0; item < (is_shared(lockstep->shapes, phi) ? 1 : lockstep->count); item++) {
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            const struct block *from = cfg_block(lockstep->shapes->cfg, LLVMGetIncomingBlock(phi, i));
            LLVMValueRef value = copy_for(lockstep, LLVMGetIncomingValue(phi, i), item);
            if (from)
                LLVMAddIncoming(copy_for(lockstep, phi, item), &value, &lockstep->ends[from->index], 1);
        }
    }
}

/* Those that differ count up, whether the work-items are neighbours in a row or each starts a row of its own. */
static void copy_parameters(struct lockstep *lockstep, LLVMValueRef function)
{
    struct backend *backend = lockstep->backend;
    LLVMValueRef region = lockstep->shapes->cfg->function, index_step = constant_of(backend->i64, 1);
    if (is_shared(lockstep->shapes, LLVMGetParam(region, ITEM_LOCAL_ID)))
        index_step = LLVMBuildZExt(backend->builder, LLVMGetParam(function, ITEM_LOCAL_SIZE), backend->i64, "");
    for (unsigned i = 0; i < LLVMCountParams(region); i++) {
        LLVMValueRef *copies = add_copies(lockstep, LLVMGetParam(region, i));
        copies[0] = LLVMGetParam(function, i);
        for (unsigned item = 1; item < lockstep->count && !is_shared(lockstep->shapes, LLVMGetParam(region, i)); item++)
            copies[item] = LLVMBuildAdd(lockstep->backend->builder, copies[item - 1],
                                        i == ITEM_INDEX ? index_step : constant_of(LLVMTypeOf(copies[0]), 1), "");
    }
}

static LLVMValueRef build_in_step(struct backend *backend, const struct shapes *shapes,
                                  const struct chunk_loops *chunks, unsigned count)
{
    const struct cfg *cfg = shapes->cfg;
    LLVMValueRef function = add_function_like(backend, "in_step", cfg->function, backend->i1);
    struct lockstep lockstep = {backend,
                                shapes,
                                chunks,
                                count,
                                {.pool = backend->pool},
                                .starts = pool_allocate(backend->pool, cfg->block_count, sizeof *lockstep.starts),
                                .ends = pool_allocate(backend->pool, cfg->block_count, sizeof *lockstep.ends)};
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, function, ""));
    copy_parameters(&lockstep, function);
    for (unsigned i = 0; i < cfg->block_count; i++)
        lockstep.starts[i] = add_block(backend, "");
    LLVMBuildBr(backend->builder, lockstep.starts[0]);
    lockstep.give_up = add_block(backend, "give_up");
    build_in(backend, lockstep.give_up);
    LLVMBuildRet(backend->builder, constant_of(backend->i1, 0));
    for (unsigned i = 0; i < cfg->block_count; i++)
        copy_block(&lockstep, cfg->blocks[i]);
    for (unsigned i = 0; i < cfg->block_count; i++)
        FOR_EACH_PHI (phi, cfg->blocks[i]->llvm)
            connect_phi(&lockstep, phi);
    return function;
}

/* Bounds that each work-item reads for itself, like those of a sparse matrix's rows, are seldom alike. */
static bool follows_from_ids(const struct shapes *shapes, LLVMValueRef value, unsigned depth)
{
    enum { MOST_DEPTH = 8 };
    if (!LLVMIsAInstruction(value) || is_linear(shape_of(shapes, value)))
        return true;
    bool follows = depth < MOST_DEPTH && !access_pointer(value) && !LLVMIsAPHINode(value);
    for (unsigned i = 0; follows && i < data_operand_count(value); i++)
        follows = follows_from_ids(shapes, LLVMGetOperand(value, i), depth + 1);
    return follows;
}

/* Adds the counts to the function, which outdates its shapes. */
static struct chunk_loops count_chunk_loops(struct backend *backend, const struct shapes *shapes)
{
    struct chunk_loops chunks = {{.pool = backend->pool}, {.pool = backend->pool}};
    for (unsigned i = 0; i < shapes->cfg->loop_count; i++) {
        const struct loop *loop = shapes->cfg->loops[i];
        struct turns turns;
        if (!node_of(shapes->schedule, loop->last)->divergent ||
            !find_counted_turns(backend, shapes->cfg, loop, &turns))
            continue;
        const struct node *before = node_of(shapes->schedule, turns.preheader);
        if (before->after_effects || before->has_effects || !follows_from_ids(shapes, turns.bound, 0) ||
            !follows_from_ids(shapes, incoming_from(turns.counter, turns.preheader->llvm), 0))
            continue;
        build_before(backend, LLVMGetBasicBlockTerminator(turns.preheader->llvm));
        LLVMValueRef is_usual, count = build_turn_count(backend, &turns, &is_usual);
        map_put(&chunks.counts, turns.preheader->llvm,
                LLVMBuildSelect(backend->builder, is_usual, count, constant_of(backend->i64, 0), ""));
        map_put(&chunks.latches, loop->last->llvm, loop->last->llvm);
    }
    return chunks;
}

/* The work-items may part only where they can still give up, and are not likely to. */
static bool stays_in_step(const struct shapes *shapes, const struct chunk_loops *chunks)
{
    for (unsigned i = 0; i < shapes->cfg->block_count; i++) {
        const struct node *node = node_of(shapes->schedule, shapes->cfg->blocks[i]);
        if (node->divergent && !map_get(&chunks->latches, node->block->llvm) &&
            (node->block->loop || node->after_effects || node->has_effects))
            return false;
    }
    return true;
}

/* The most registers that a loop carries for one work-item, or 0 if no loop works on vectors. */
static unsigned count_carried(const struct backend *backend, const struct shapes *shapes)
{
    unsigned most = 0, vector_size = backend->plan->vector_bits / 8;
    bool has_vectors = false;
    for (unsigned i = 0; i < shapes->cfg->block_count; i++) {
        const struct block *block = shapes->cfg->blocks[i];
        unsigned carried = 0;
        FOR_EACH_INSTRUCTION (instruction, block->llvm) {
            if (!block->loop || is_linear(shape_of(shapes, instruction)) || !component_count(LLVMTypeOf(instruction)))
                continue;
            has_vectors |= has_kind(LLVMTypeOf(instruction), LLVMVectorTypeKind);
            if (LLVMIsAPHINode(instruction) && is_loop_header(block))
                carried += round_up(size_of(backend, LLVMTypeOf(instruction)), vector_size) / vector_size;
        }
        most = carried > most ? carried : most;
    }
    return has_vectors ? most : 0;
}

static unsigned count_in_step(const struct backend *backend, const struct shapes *shapes, unsigned carried)
{
    unsigned count = MOST_IN_STEP;
    while (count * carried > backend->plan->register_count * 3 / 4 ||
           count * count_instructions(shapes->cfg->function) > LARGEST_IN_STEP)
        count /= 2;
    return count;
}

/* Rows whose data decides their ways after a loop would often part there, and the loop's work would be lost. */
static bool may_part_late(const struct shapes *shapes)
{
    bool is_late = false;
    for (unsigned i = 0; i < shapes->cfg->block_count; i++) {
        const struct block *block = shapes->cfg->blocks[i];
        is_late |= block->loop != NULL;
        if (is_late && node_of(shapes->schedule, block)->divergent &&
            !follows_from_ids(shapes, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->llvm)), 0))
            return true;
    }
    return false;
}

struct stack build_rows_in_step(struct backend *backend, const struct shapes *shapes)
{
    struct chunk_loops none = {{.pool = backend->pool}, {.pool = backend->pool}};
    unsigned count = count_in_step(backend, shapes, count_carried(backend, shapes));
    if (count < 2 || !stays_in_step(shapes, &none) || may_part_late(shapes))
        return (struct stack){0};
    return (struct stack){build_in_step(backend, shapes, &none, count), count};
}

/* A loop that counts in a table waits for its own earlier turns, whenever two of them choose one entry. */
static bool updates_table(const struct shapes *shapes)
{
    FOR_EACH_IN_FUNCTION (store, shapes->cfg->function) {
        const struct block *block = LLVMIsAStoreInst(store) ? cfg_block_of(shapes->cfg, store) : NULL;
        LLVMValueRef entry = block && block->loop ? access_pointer(store) : NULL;
        if (!entry || !is_private(entry) || !loop_contains(block->loop, cfg_block_of(shapes->cfg, entry)))
            continue;
        FOR_EACH_USE (use, entry)
            if (LLVMIsALoadInst(LLVMGetUser(use)) && !follows_from_ids(shapes, entry, 0))
                return true;
    }
    return false;
}

bool add_lockstep_variant(struct backend *backend, struct region *region, bool may_be_few)
{
    if (!has_loops(region->function))
        return false;
    LLVMValueRef copy = copy_function(backend, region->function), place;
    normalize_control_flow(backend, copy);
    const struct cfg *cfg = cfg_build(copy, backend->pool);
    if (find_obstacle(cfg, backend->pool, &place))
        return false;
    struct shape_request request = {parameter_shapes(backend, copy, 0), MOST_IN_STEP, .speculation = SPECULATE_NEVER};
    const struct shapes *shapes = find_shapes(cfg, &request, backend->pool);
    unsigned carried = count_carried(backend, shapes);
    unsigned count = carried ? count_in_step(backend, shapes, carried) : may_be_few || updates_table(shapes) ? 2 : 1;
    if (count < 2)
        return false;
    struct chunk_loops chunks = count_chunk_loops(backend, shapes);
    if (!stays_in_step(shapes, &chunks))
        return false;
    if (chunks.counts.count)
        shapes = find_shapes(cfg_build(copy, backend->pool), &request, backend->pool);
    region->variants[region->variant_count++] =
        (struct variant){build_in_step(backend, shapes, &chunks, count), count, true};
    region->variants[region->variant_count++] = (struct variant){region->function, .lanes = 1};
    return true;
}
