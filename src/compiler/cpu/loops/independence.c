/* Decides whether a loop's turns are independent: it counts up to a bound, what else it carries is plain arithmetic
 * that steers nothing, and no turn writes what another touches. */
#include "compiler/analysis/address.h"
#include "compiler/cpu/loops/loops.h"
#include "compiler/cpu/loops/turns.h"
#include "compiler/cpu/lower/aliases.h"

#include <stdlib.h>

enum { MOST_DEPTH = 12, MOST_SWEEPS = 24, MOST_TERMS = 24, LONGEST_STEP = 1 << 16 };

static bool is_inside(const struct turns *turns, LLVMValueRef value)
{
    return loop_contains(turns->loop, cfg_block_of(turns->cfg, value));
}

static bool find_step(const struct turns *turns, LLVMValueRef value, unsigned depth, int64_t *step);

static bool find_address_step(const struct turns *turns, LLVMValueRef gep, unsigned depth, int64_t *step)
{
    bool is_known = find_step(turns, LLVMGetOperand(gep, 0), depth, step);
    for (unsigned i = 1; is_known && i < data_operand_count(gep); i++) {
        struct gep_step term = gep_step(gep, i);
        int64_t own = 0;
        is_known = !term.index || find_step(turns, term.index, depth, &own);
        *step = (int64_t)(*step + (uint64_t)own * term.scale);
    }
    return is_known;
}

/* What one turn adds to a value that follows from the counters alone, unless it wraps around. */
static bool find_step(const struct turns *turns, LLVMValueRef value, unsigned depth, int64_t *step)
{
    *step = 0;
    if (!is_inside(turns, value))
        return true;
    if (map_get(&turns->steps, value))
        return constant_integer(map_get(&turns->steps, value), step);
    LLVMOpcode opcode = depth++ == MOST_DEPTH ? 0 : is_exact_sum(value, true) ? LLVMAdd : opcode_of(value);
    if (opcode == LLVMGetElementPtr)
        return find_address_step(turns, value, depth, step);
    if (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMAddrSpaceCast)
        return bit_width(LLVMTypeOf(LLVMGetOperand(value, 0))) >= 32 &&
               find_step(turns, LLVMGetOperand(value, 0), depth, step);
    int64_t other = 0;
    bool is_sum = opcode == LLVMAdd || opcode == LLVMSub, is_product = opcode == LLVMMul || opcode == LLVMShl;
    if (is_sum ? !find_step(turns, LLVMGetOperand(value, 1), depth, &other)
               : !is_product || !constant_integer(LLVMGetOperand(value, 1), &other))
        return false;
    bool is_known = find_step(turns, LLVMGetOperand(value, 0), depth, step);
    uint64_t own = *step;
    *step = (int64_t)(opcode == LLVMAdd   ? own + other
                      : opcode == LLVMSub ? own - other
                      : opcode == LLVMMul ? own * other
                                          : own << (other & 63));
    return is_known;
}

static void find_counters(struct backend *backend, struct turns *turns)
{
    FOR_EACH_PHI (phi, turns->loop->header->llvm) {
        LLVMValueRef next = incoming_from(phi, turns->loop->last->llvm);
        int64_t step = 0;
        bool counts = has_kind(LLVMTypeOf(phi), LLVMPointerTypeKind)
                          ? constant_distance(phi, next, &step)
                          : opcode_of(next) == LLVMAdd && LLVMGetOperand(next, 0) == phi &&
                                constant_integer(LLVMGetOperand(next, 1), &step);
        if (counts)
            map_put(&turns->steps, phi, constant_of(backend->i64, step));
    }
}

static bool find_bound(struct turns *turns)
{
    const struct block *latch = turns->loop->last;
    if (latch->successor_count != 2 || !LLVMIsAICmpInst(LLVMGetCondition(LLVMGetBasicBlockTerminator(latch->llvm))))
        return false;
    LLVMValueRef test = LLVMGetCondition(LLVMGetBasicBlockTerminator(latch->llvm));
    bool stays_if_true = latch->successors[0] == turns->loop->header,
         is_first = is_inside(turns, LLVMGetOperand(test, 0));
    turns->counter = turns->tested = LLVMGetOperand(test, !is_first);
    turns->bound = LLVMGetOperand(test, is_first);
    if (opcode_of(turns->counter) == LLVMSExt || opcode_of(turns->counter) == LLVMZExt)
        turns->counter = LLVMGetOperand(turns->counter, 0);
    if (opcode_of(turns->counter) == LLVMAdd && LLVMIsAConstantInt(LLVMGetOperand(turns->counter, 1)))
        turns->counter = LLVMGetOperand(turns->counter, 0);
    LLVMTypeRef type = LLVMTypeOf(turns->counter);
    if (!map_get(&turns->steps, turns->counter) || is_inside(turns, turns->bound) ||
        !has_kind(type, LLVMIntegerTypeKind) || (bit_width(type) != 32 && bit_width(type) != 64) ||
        bit_width(LLVMTypeOf(turns->bound)) > 64)
        return false;
    constant_integer(map_get(&turns->steps, turns->counter), &turns->step);
    unsigned orders = comparison_orders(LLVMGetICmpPredicate(test)) ^ (stays_if_true ? 0 : ANY_ORDER);
    unsigned below = is_first ? BELOW : ABOVE;
    turns->is_inclusive = orders == (below | EQUAL);
    return turns->step > 0 && turns->step <= LONGEST_STEP &&
           (orders == below || turns->is_inclusive || (orders == (BELOW | ABOVE) && turns->step == 1));
}

static bool leaves_only_at_latch(const struct turns *turns)
{
    const struct loop *loop = turns->loop;
    return loop->exit_count == 1 && loop->exits[0]->predecessor_count == 1 &&
           loop->exits[0]->predecessors[0] == loop->last &&
           (loop->last->successors[0] == loop->header || loop->last->successors[1] == loop->header);
}

static bool touches_no_memory(LLVMValueRef call)
{
    LLVMAttributeRef memory = find_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, "memory");
    return called_primitive(call)->effects == EFFECTS_NONE || (memory && LLVMGetEnumAttributeValue(memory) == 0);
}

static void add_term(struct backend *backend, struct turns *turns, LLVMValueRef value)
{
    for (unsigned i = 0; i < turns->term_count; i++)
        if (turns->terms[i] == value)
            return;
    if (is_inside(turns, value) && !map_get(&turns->is_serial, value))
        POOL_APPEND(backend->pool, turns->terms, turns->term_count, value);
}

/* Returns false if the instruction is serial and may not be, or if no turn may have it. */
static bool sort_instruction(struct backend *backend, struct turns *turns, const struct block *block,
                             LLVMValueRef instruction)
{
    bool is_carried = LLVMIsAPHINode(instruction) && block == turns->loop->header;
    bool is_serial = is_carried && !map_get(&turns->steps, instruction);
    for (unsigned i = 0; !is_carried && i < data_operand_count(instruction); i++)
        is_serial |= map_get(&turns->is_serial, LLVMGetOperand(instruction, i)) != NULL;
    if (!is_serial)
        return LLVMIsACallInst(instruction) ? touches_no_memory(instruction)
                                            : is_plain_access(instruction) || !has_side_effects(instruction);
    map_put(&turns->is_serial, instruction, instruction);
    POOL_APPEND(backend->pool, turns->serial, turns->serial_count, instruction);
    return block->loop == turns->loop && !access_pointer(instruction) && !LLVMIsATerminatorInst(instruction) &&
           (!LLVMIsACallInst(instruction) || called_primitive(instruction)->effects == EFFECTS_NONE);
}

static bool can_be_stored(LLVMTypeRef type)
{
    return !has_kind(type, LLVMStructTypeKind) && !has_kind(type, LLVMArrayTypeKind) &&
           bit_width(component_type(type, 0)) <= 64;
}

static bool find_serial_part(struct backend *backend, struct turns *turns)
{
    const struct loop *loop = turns->loop;
    for (unsigned i = loop->header->index; i <= loop->last->index; i++)
        FOR_EACH_INSTRUCTION (instruction, turns->cfg->blocks[i]->llvm)
            if (!sort_instruction(backend, turns, turns->cfg->blocks[i], instruction))
                return false;
    for (unsigned s = 0; s < turns->serial_count; s++)
        for (unsigned i = 0; i < data_operand_count(turns->serial[s]); i++)
            add_term(backend, turns, LLVMGetOperand(turns->serial[s], i));
    for (unsigned i = 0; i < turns->term_count; i++)
        if (!can_be_stored(LLVMTypeOf(turns->terms[i])))
            return false;
    return turns->term_count <= MOST_TERMS && turns->serial_count <= MOST_TERMS;
}

/* After the loop only what it carries can be had, and what follows from the counters. */
static bool leaves_only_carried_values(const struct turns *turns)
{
    FOR_EACH_PHI (phi, turns->loop->exits[0]->llvm) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, 0);
        bool is_known = find_step(turns, value, 0, &(int64_t){0});
        FOR_EACH_PHI (carried, turns->loop->header->llvm)
            is_known |= map_get(&turns->is_serial, carried) && incoming_from(carried, turns->loop->last->llvm) == value;
        if (!is_known)
            return false;
    }
    return true;
}

static bool add_to_sweeps(struct backend *backend, struct turns *turns, LLVMValueRef access)
{
    int64_t size = (int64_t)LLVMStoreSizeOfType(backend->layout, access_type(access)), distance = 0;
    struct sweep own = {access, .end = size, .writes = LLVMIsAStoreInst(access)};
    if (!find_step(turns, access_pointer(access), 0, &own.step) || labs(own.step) > LONGEST_STEP)
        return false;
    for (struct sweep *sweep = turns->sweeps; sweep < turns->sweeps + turns->sweep_count; sweep++) {
        if (!constant_distance(access_pointer(sweep->access), access_pointer(access), &distance))
            continue;
        int64_t begin = distance < sweep->begin ? distance : sweep->begin;
        int64_t end = distance + size > sweep->end ? distance + size : sweep->end;
        if (end - begin <= labs(own.step) && own.step == sweep->step) {
            *sweep = (struct sweep){sweep->access, sweep->step, begin, end, sweep->writes || own.writes};
            return true;
        }
    }
    POOL_APPEND(backend->pool, turns->sweeps, turns->sweep_count, own);
    return turns->sweep_count <= MOST_SWEEPS && (!own.writes || size <= labs(own.step));
}

bool may_collide(const struct sweep *a, const struct sweep *b)
{
    return (a->writes || b->writes) && !are_separate(a->access, b->access);
}

static bool find_sweeps(struct backend *backend, struct turns *turns)
{
    LLVMValueRef *accesses = NULL;
    size_t count = 0;
    for (unsigned i = turns->loop->header->index; i <= turns->loop->last->index; i++)
        FOR_EACH_INSTRUCTION (access, turns->cfg->blocks[i]->llvm)
            if (access_pointer(access))
                POOL_APPEND(backend->pool, accesses, count, access);
    for (size_t i = 0; i < count; i++) {
        bool may_meet_store = LLVMIsAStoreInst(accesses[i]);
        for (size_t j = 0; j < count && !may_meet_store; j++)
            may_meet_store = LLVMIsAStoreInst(accesses[j]) && !are_separate(accesses[i], accesses[j]);
        if (may_meet_store && !add_to_sweeps(backend, turns, accesses[i]))
            return false;
    }
    return true;
}

bool find_counted_turns(struct backend *backend, const struct cfg *cfg, const struct loop *loop, struct turns *turns)
{
    *turns = (struct turns){cfg, loop, loop->header->dominator, .steps = {.pool = backend->pool},
                            .is_serial = {.pool = backend->pool}};
    if (!leaves_only_at_latch(turns))
        return false;
    find_counters(backend, turns);
    return find_bound(turns);
}

bool find_independent_turns(struct backend *backend, const struct cfg *cfg, const struct loop *loop,
                            struct turns *turns)
{
    return find_counted_turns(backend, cfg, loop, turns) && find_serial_part(backend, turns) &&
           leaves_only_carried_values(turns) && find_sweeps(backend, turns);
}

unsigned comparison_orders(LLVMIntPredicate predicate)
{
    static const unsigned orders[] = {EQUAL,         BELOW | ABOVE, ABOVE,         ABOVE | EQUAL, BELOW,
                                      BELOW | EQUAL, ABOVE,         ABOVE | EQUAL, BELOW,         BELOW | EQUAL};
    return orders[predicate - LLVMIntEQ];
}
