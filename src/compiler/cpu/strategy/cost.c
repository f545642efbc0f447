/* The cost model. It need only be roughly right: where it is unsure, the runtime times the alternatives. */
#include "compiler/cpu/strategy/cost.h"

#include "compiler/analysis/parameters.h"
#include "compiler/cpu/copy.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/vector/widener.h"

#include <math.h>

enum {
    LOOP_WEIGHT = 16,
    FLOAT_RECURRENCE = 10, /* the operations that could have run while a loop waits for its last sum */

    MEMORY_RECURRENCE = 5, /* the same for each part, of a sum that is kept in memory */
    CALL = 30,             /* of a slow path */
    SUBROUTINE_CALL = 12,
    ATOMIC = 20
};

static double weight_of(const struct block *block)
{
    double weight = 1;
    for (const struct loop *loop = block->loop; loop; loop = loop->parent)
        weight *= LOOP_WEIGHT;
    for (; block->dominator; block = block->dominator) {
        int rare = rare_successor(LLVMGetBasicBlockTerminator(block->dominator->llvm));
        if (rare >= 0 && block->predecessor_count == 1 && block->dominator->successors[rare] == block)
            return 0;
    }
    return weight;
}

static bool is_free(LLVMValueRef instruction)
{
    switch (opcode_of(instruction)) {
    case LLVMPHI:
    case LLVMGetElementPtr:
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
    case LLVMFreeze:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMRet:
        return true;
    case LLVMSExt:
    case LLVMZExt:
        return bit_width(component_type(LLVMTypeOf(instruction), 0)) == 64;
    default:
        return false;
    }
}

/* The bits of the widest scalar that an instruction computes or moves. */
static unsigned working_bits(LLVMValueRef instruction)
{
    bool looks_at_operand = LLVMIsACmpInst(instruction) || LLVMIsAStoreInst(instruction);
    LLVMTypeRef type = LLVMTypeOf(looks_at_operand ? LLVMGetOperand(instruction, 0) : instruction);
    return component_count(type) ? bit_width(component_type(type, 0)) : 0;
}

static double operation_cost(LLVMValueRef instruction)
{
    if (is_free(instruction) || primitive_of(instruction) == PRIMITIVE_PARAMETER)
        return 0;
    if (is_division(instruction))
        return is_constant_or_parametric(LLVMGetOperand(instruction, 1), NULL) ? 4 : 16;
    if (opcode_of(instruction) == LLVMFDiv || primitive_of(instruction) == PRIMITIVE_SQRT)
        return 8;
    if (access_pointer(instruction) && !is_plain_access(instruction))
        return is_unshared(instruction) ? 3 : ATOMIC;
    return LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction) && !is_widened_call(instruction) ? CALL
                                                                                                               : 1;
}

static double registers_for(const struct backend *backend, unsigned bits)
{
    return bits > backend->plan->vector_bits ? (double)bits / backend->plan->vector_bits : 1;
}

static double access_cost(const struct backend *backend, const struct shapes *shapes, const struct access_plan *plan,
                          unsigned width)
{
    LLVMValueRef leader = plan->group->leader;
    struct record fields = record_of(plan->group);
    const struct loop *loop = cfg_block_of(shapes->cfg, leader)->loop;
    bool accumulates =
        loop && LLVMIsAStoreInst(leader) && !loop_contains(loop, cfg_block_of(shapes->cfg, access_pointer(leader)));
    double moved =
        (accumulates ? MEMORY_RECURRENCE : 1) * fields.used_count * registers_for(backend, 8 * fields.unit * width);
    unsigned rows = (fields.used_count * fields.unit + 15) / 16;
    if (plan->is_certain)
        return 4 * moved;
    if (plan->runs.length)
        return 4 * moved + 2.0 * width / plan->runs.length;
    if (plan->test == TEST_PATTERN)
        return width + 4 * moved; /* a guess may be wrong */
    switch (plan->usual) {
    case ACCESS_UNIFORM:
    case ACCESS_CONTIGUOUS:
        return plan->is_packed || plan->test == TEST_BUTTERFLY ? 4 * moved : moved;
    case ACCESS_SHUFFLED:
        return fmax(4 * moved, fabs((double)plan->stride) / plan->record.unit);
    case ACCESS_TRANSPOSED:
        return 4 * moved;
    case ACCESS_TABLE:
        return moved * (2 + plan->window.vector_count);
    default:
        return (LLVMIsAStoreInst(leader) ? 4.0 : 3.0) * rows * width + 2 * (moved - 1);
    }
}

/* The registers that a record is spread over while it is being rearranged. */
static double rearranged_registers(const struct backend *backend, const struct access_plan *plan, unsigned width)
{
    bool is_rearranged = plan->usual == ACCESS_SHUFFLED || plan->usual == ACCESS_TRANSPOSED || plan->is_packed;
    return is_rearranged ? registers_for(backend, 8 * plan->record.unit * plan->record.length * width) : 0;
}

bool runs_by_lanes(const struct shapes *shapes, const struct map *plans, LLVMValueRef instruction)
{
    if (shape_of(shapes, instruction).kind != SHAPE_VARYING)
        return false;
    if (access_pointer(instruction))
        return !map_get(plans, instruction) && !is_combined_atomic(shapes, instruction);
    return LLVMIsACallInst(instruction) && !is_widened_call(instruction);
}

/* The registers that each part needs for what a loop carries from turn to turn. */
static double carried_registers(const struct backend *backend, const struct shapes *shapes, const struct block *block,
                                unsigned width)
{
    if (!is_loop_header(block))
        return 0;
    double count = loop_diverges(shapes->schedule, block->loop);
    FOR_EACH_PHI (phi, block->llvm)
        if (shape_of(shapes, phi).kind == SHAPE_VARYING)
            count += registers_for(backend, working_bits(phi) * width);
    return count;
}

/* Going backwards through the blocks in their order, a value is live from its last use to its definition. */
double peak_registers(struct backend *backend, const struct shapes *shapes, unsigned width)
{
    struct map seen = {.pool = backend->pool};
    double live = 0, peak = 0;
    for (unsigned b = shapes->cfg->block_count; b-- > 0;) {
        const struct block *block = shapes->cfg->blocks[b];
        for (LLVMValueRef user = LLVMGetLastInstruction(block->llvm); user; user = LLVMGetPreviousInstruction(user)) {
            if (map_get(&seen, user))
                live -= registers_for(backend, working_bits(user) * width);
            map_put(&seen, user, user);
            for (unsigned i = 0; i < data_operand_count(user); i++) {
                LLVMValueRef used = LLVMGetOperand(user, i);
                if (!LLVMIsAInstruction(used) || shape_of(shapes, used).kind != SHAPE_VARYING || map_get(&seen, used))
                    continue;
                map_put(&seen, used, used);
                live += registers_for(backend, working_bits(used) * width);
            }
            peak = fmax(peak, live);
        }
    }
    return peak;
}

static double call_cost(struct backend *backend, struct call_form *form, unsigned width)
{
    if (!form->cost)
        form->cost = SUBROUTINE_CALL + width * vector_cost(backend, form->shapes, width);
    return form->cost;
}

/* Of an instruction as scalar code. */
static double whole_cost(struct backend *backend, LLVMValueRef instruction)
{
    if (!called_subroutine(instruction))
        return operation_cost(instruction);
    struct subroutine *subroutine = find_subroutine(backend, called_subroutine(instruction));
    if (!subroutine->scalar_cost)
        subroutine->scalar_cost = SUBROUTINE_CALL + scalar_cost(backend, called_subroutine(instruction));
    return subroutine->scalar_cost;
}

static double block_cost(struct backend *backend, const struct shapes *shapes, const struct map *plans,
                         const struct node *node, unsigned width)
{
    const double scalar_share = 0.5; /* scalar work is shared by the parts, and runs beside the vector work */
    double spilled = carried_registers(backend, shapes, node->block, width) - backend->plan->register_count;
    double cost = (node->may_be_empty ? 4 : 0) + (spilled > 0 ? 2 * spilled : 0);
    FOR_EACH_INSTRUCTION (instruction, node->block->llvm) {
        const struct access_plan *plan = map_get(plans, instruction);
        struct call_form *form = find_call_form(backend, shapes, instruction, width);
        if (form)
            cost += call_cost(backend, form, width);
        else if (plan)
            cost += plan->group->leader == instruction ? access_cost(backend, shapes, plan, width) : 0;
        else if (runs_by_lanes(shapes, plans, instruction))
            cost += (whole_cost(backend, instruction) + 3) * width;
        else if (LLVMIsAPHINode(instruction))
            cost += node->merges;
        else if (shape_of(shapes, instruction).kind == SHAPE_VARYING)
            cost += operation_cost(instruction) * registers_for(backend, working_bits(instruction) * width);
        else
            cost += whole_cost(backend, instruction) * scalar_share;
    }
    return cost;
}

double vector_cost(struct backend *backend, const struct shapes *shapes, unsigned width)
{
    const double idle_share = 1.4; /* in a divergent loop, lanes wait for the last */
    struct pool pool = {0};
    struct map plans = plan_accesses(backend, shapes, width, &pool);
    double cost = 0;
    for (unsigned i = 0; i < shapes->cfg->block_count; i++) {
        const struct node *node = node_of(shapes->schedule, shapes->cfg->blocks[i]);
        double weight = node->reached ? weight_of(node->block) : 0;
        for (const struct loop *loop = node->loop; loop; loop = loop->parent)
            weight *= loop_diverges(shapes->schedule, loop) ? idle_share : 1;
        cost += weight * block_cost(backend, shapes, &plans, node, width);
    }
    anycl__pool_free(&pool);
    return cost / width;
}

double scalar_cost(struct backend *backend, LLVMValueRef function)
{
    LLVMValueRef copy = copy_function(backend, function);
    normalize_control_flow(backend, copy);
    const struct cfg *cfg = cfg_build(copy, backend->pool);
    double total = 2;
    for (unsigned i = 0; i < cfg->block_count; i++) {
        const struct block *block = cfg->blocks[i];
        double cost = 0;
        FOR_EACH_INSTRUCTION (instruction, block->llvm) {
            LLVMTypeRef type = LLVMIsAStoreInst(instruction) ? access_type(instruction) : LLVMTypeOf(instruction);
            bool moves_element = LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction);
            cost += called_subroutine(instruction)
                        ? whole_cost(backend, instruction)
                        : (operation_cost(instruction) + moves_element) *
                              registers_for(backend, working_bits(instruction) * component_count(type));
        }
        if (is_loop_header(block) && has_float_phi(block->llvm) && block->loop->last == block &&
            cost < FLOAT_RECURRENCE)
            cost = FLOAT_RECURRENCE;
        total += weight_of(block) * cost;
    }
    LLVMDeleteFunction(copy);
    return total;
}

enum { NARROW, ORDINARY, WIDE, SIZE_COUNT };

/* Adds what the function computes to `work`, by the size of its scalars. Without shapes, every value counts. */
static void weigh_sizes(struct backend *backend, const struct cfg *cfg, const struct shapes *shapes, double *work)
{
    for (unsigned i = 0; i < cfg->block_count; i++) {
        double weight = weight_of(cfg->blocks[i]);
        FOR_EACH_INSTRUCTION (instruction, cfg->blocks[i]->llvm) {
            if (shapes && shape_of(shapes, instruction).kind != SHAPE_VARYING)
                continue;
            struct subroutine *callee =
                called_subroutine(instruction) ? find_subroutine(backend, called_subroutine(instruction)) : NULL;
            if (callee && callee->cfg && !callee->work_by_size[ORDINARY]) {
                callee->work_by_size[ORDINARY] = 1;
                weigh_sizes(backend, callee->cfg, NULL, callee->work_by_size);
            }
            for (unsigned size = 0; callee && size < SIZE_COUNT; size++)
                work[size] += weight * callee->work_by_size[size];
            unsigned bits = working_bits(instruction);
            if (!callee && !is_free(instruction) && bits > 1)
                work[bits < 32 ? NARROW : bits == 32 ? ORDINARY : WIDE] += weight;
        }
    }
}

unsigned choose_width(struct backend *backend, const struct shapes *shapes)
{
    double work[SIZE_COUNT] = {0};
    weigh_sizes(backend, shapes->cfg, shapes, work);
    unsigned bits = work[WIDE] > 2 * (work[NARROW] + work[ORDINARY])   ? 64
                    : work[NARROW] > 2 * (work[ORDINARY] + work[WIDE]) ? 16
                                                                       : 32;
    return backend->plan->vector_bits / bits;
}

/* How many operations of one part could run at once, on average. A scattered access counts as many. */
static double measure_parallelism(struct backend *backend, const struct shapes *shapes, const struct map *plans,
                                  unsigned width)
{
    double work = 0, path = 1;
    for (unsigned i = 0; i < shapes->cfg->block_count; i++) {
        const struct block *block = shapes->cfg->blocks[i];
        struct map depths = {.pool = backend->pool};
        unsigned count = 0, longest = 0;
        FOR_EACH_INSTRUCTION (instruction, block->llvm) {
            if (shape_of(shapes, instruction).kind != SHAPE_VARYING || LLVMIsAPHINode(instruction))
                continue;
            unsigned *depth = pool_allocate(backend->pool, 1, sizeof *depth);
            for (unsigned o = 0; o < data_operand_count(instruction); o++) {
                const unsigned *before = map_get(&depths, LLVMGetOperand(instruction, o));
                *depth = before && *before > *depth ? *before : *depth;
            }
            map_put(&depths, instruction, depth);
            const struct access_plan *plan = map_get(plans, instruction);
            *depth += !is_free(instruction);
            count += plan && is_scattered(plan) ? width : !is_free(instruction);
            longest = *depth > longest ? *depth : longest;
        }
        work += weight_of(block) * count;
        path += weight_of(block) * longest;
    }
    return work / path;
}

struct demands {
    unsigned size, block_count, most_lanes;
    double carried, record; /* in registers */
    bool has_scattered;
};

static struct demands find_demands(const struct backend *backend, const struct shapes *shapes, const struct map *plans,
                                   unsigned width)
{
    enum { DIVERGENT_LANES = 32 };
    struct demands demands = {.most_lanes = MOST_LANES};
    for (unsigned i = 0; i < shapes->cfg->block_count; i++) {
        const struct block *block = shapes->cfg->blocks[i];
        if (!node_of(shapes->schedule, block)->reached)
            continue;
        demands.block_count++;
        demands.carried = fmax(demands.carried, carried_registers(backend, shapes, block, width));
        if (is_loop_header(block) && loop_diverges(shapes->schedule, block->loop))
            demands.most_lanes = DIVERGENT_LANES;
        FOR_EACH_INSTRUCTION (instruction, block->llvm) {
            const struct access_plan *plan = map_get(plans, instruction);
            demands.has_scattered |= plan && is_scattered(plan);
            if (plan && !is_scattered(plan))
                demands.record = fmax(demands.record, rearranged_registers(backend, plan, width));
            demands.size += shape_of(shapes, instruction).kind == SHAPE_VARYING && !is_free(instruction);
        }
    }
    return demands;
}

unsigned choose_parts(struct backend *backend, const struct shapes *shapes, unsigned width)
{
    enum { FEW_BLOCKS = 16, SHORT_REGION = 300, LONG_REGION = 1200, LONGEST_CHAIN = 8000, LONG_FOR_RECORD = 16 };
    const double busy = 8, idle = 2.5; /* operations at once that fill a processor, and that leave most of it unused */
    struct map plans = plan_accesses(backend, shapes, width, backend->pool);
    struct demands demands = find_demands(backend, shapes, &plans, width);
    double parallelism = measure_parallelism(backend, shapes, &plans, width), carried = demands.carried;
    unsigned registers = backend->plan->register_count, size = demands.size, parts = MOST_PARTS;
    bool loops = shapes->cfg->loop_count > 0;
    if (carried > registers || (2 * carried > registers && parallelism >= busy))
        parts = 1;
    else if (size > LONG_REGION)
        parts = loops && parallelism < busy && size <= LONGEST_CHAIN ? 2 : 1;
    else if (size > SHORT_REGION)
        parts = loops && parallelism < idle && parts * carried <= registers ? parts : 2;
    else if (demands.block_count > FEW_BLOCKS || demands.has_scattered || 2 * parts * carried > registers)
        parts = 2;
    /* Straight code with several chains of its own gains nothing from parts that spill. */
    double peak = !loops && parallelism >= busy / 2 ? peak_registers(backend, shapes, width) : 0;
    while (parts > 1 && parts * peak > registers)
        parts /= 2;
    /* Spilling a record costs little beside long arithmetic. */
    unsigned record_room = size >= LONG_FOR_RECORD * demands.record ? registers : registers / 2;
    while (parts > 1 && (parts * width > demands.most_lanes || parts * demands.record > record_room))
        parts /= 2;
    return parts;
}
