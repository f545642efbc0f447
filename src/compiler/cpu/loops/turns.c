/* Makes a function of one turn, and the loop that runs a vector of them at a time. The place for the terms is a row of
 * slots, each with room for every lane: first one that says whether the turn changes what the loop carries, then one
 * for each serial phi that says which way the turn came, then one for each component of each term. */
#include "compiler/cpu/loops/turns.h"

#include "compiler/cpu/copy.h"

enum { SLOT_SIZE = MOST_LANES * sizeof(uint64_t), SHORTEST_WIDE_LOOP = 4 };
enum { TERMS_PARAMETER, LANE_PARAMETER, INPUT_PARAMETERS }; /* after the region's own */

static const struct block *block_of(const struct turns *turns, LLVMValueRef value)
{
    return cfg_block_of(turns->cfg, value);
}

static bool is_carried(const struct turns *turns, LLVMValueRef value)
{
    return LLVMIsAPHINode(value) && block_of(turns, value) == turns->loop->header;
}

static bool is_join(const struct turns *turns, LLVMValueRef value)
{
    return LLVMIsAPHINode(value) && !is_carried(turns, value);
}

static LLVMValueRef next_value(const struct turns *turns, LLVMValueRef phi)
{
    return incoming_from(phi, turns->loop->last->llvm);
}

/* Conditions take a byte. */
static LLVMTypeRef slot_type(const struct backend *backend, LLVMTypeRef scalar)
{
    return LLVMIntTypeInContext(backend->context, 8 * size_of(backend, scalar));
}

static LLVMValueRef build_slot_address(struct backend *backend, LLVMValueRef terms, unsigned slot, LLVMTypeRef type,
                                       LLVMValueRef lane)
{
    return LLVMBuildGEP2(backend->builder, type, build_constant_offset(backend, terms, slot * SLOT_SIZE), &lane, 1, "");
}

/* Stores `value` in the slots from `slot` on, or loads a `type` if that is NULL. */
static LLVMValueRef move_slots(struct backend *backend, LLVMValueRef terms, LLVMValueRef lane, unsigned *slot,
                               LLVMTypeRef type, LLVMValueRef value)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef scalar = component_type(type, 0);
    LLVMTypeRef stored = has_kind(scalar, LLVMIntegerTypeKind) ? slot_type(backend, scalar) : scalar;
    LLVMValueRef whole = LLVMGetPoison(type);
    for (unsigned c = 0; c < component_count(type); c++) {
        LLVMValueRef address = build_slot_address(backend, terms, (*slot)++, stored, lane),
                     index = constant_of(backend->i32, c);
        if (value) {
            LLVMValueRef part = type == scalar ? value : LLVMBuildExtractElement(builder, value, index, "");
            LLVMBuildStore(builder, LLVMBuildZExtOrBitCast(builder, part, stored, ""), address);
        } else {
            LLVMValueRef part =
                LLVMBuildTruncOrBitCast(builder, LLVMBuildLoad2(builder, stored, address, ""), scalar, "");
            whole = type == scalar ? part : LLVMBuildInsertElement(builder, whole, part, index, "");
        }
    }
    return whole;
}

static void list_inputs(struct backend *backend, const struct turns *turns, struct turn_function *turn)
{
    struct map seen = {.pool = backend->pool};
    FOR_EACH_PHI (phi, turns->loop->header->llvm)
        if (map_get(&turns->steps, phi))
            POOL_APPEND(backend->pool, turn->inputs, turn->input_count, phi);
    for (unsigned b = turns->loop->header->index; b <= turns->loop->last->index; b++) {
        FOR_EACH_INSTRUCTION (instruction, turns->cfg->blocks[b]->llvm) {
            for (unsigned i = 0; !is_carried(turns, instruction) && i < data_operand_count(instruction); i++) {
                LLVMValueRef input = LLVMGetOperand(instruction, i);
                if (!LLVMIsAInstruction(input) || loop_contains(turns->loop, block_of(turns, input)) ||
                    map_get(&seen, input))
                    continue;
                map_put(&seen, input, input);
                POOL_APPEND(backend->pool, turn->inputs, turn->input_count, input);
            }
        }
    }
}

static void declare_turn(struct backend *backend, const struct turns *turns, struct turn_function *turn)
{
    LLVMValueRef region = turns->cfg->function;
    unsigned own = LLVMCountParams(region), count = own + INPUT_PARAMETERS + turn->input_count;
    LLVMTypeRef *types = pool_allocate(backend->pool, count, sizeof *types);
    struct shape *shapes = pool_allocate(backend->pool, count, sizeof *shapes);
    LLVMGetParamTypes(LLVMGlobalGetValueType(region), types);
    types[own + TERMS_PARAMETER] = LLVMPointerTypeInContext(backend->context, SPACE_SCRATCH);
    types[own + LANE_PARAMETER] = backend->i64;
    for (unsigned i = 0; i < count; i++)
        shapes[i].kind = SHAPE_LINEAR;
    shapes[own + LANE_PARAMETER].stride = 1;
    for (unsigned i = 0; i < turn->input_count; i++) {
        struct shape *shape = &shapes[own + INPUT_PARAMETERS + i];
        types[own + INPUT_PARAMETERS + i] = LLVMTypeOf(turn->inputs[i]);
        if (map_get(&turns->steps, turn->inputs[i]))
            constant_integer(map_get(&turns->steps, turn->inputs[i]), &shape->stride);
        shape->unwrapped = turn->inputs[i] == turns->counter;
    }
    turn->shapes = shapes;
    turn->function =
        add_function(backend, "turn", LLVMFunctionType(LLVMVoidTypeInContext(backend->context), types, count, false));
}

/* A variable that is 0 unless the turn passes `place`, and then holds `value`. */
static LLVMValueRef note_at(struct backend *backend, LLVMValueRef variable, LLVMBasicBlockRef place, LLVMValueRef value)
{
    if (!variable) {
        build_before(backend, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(place))));
        LLVMBuildStore(backend->builder, LLVMConstNull(LLVMTypeOf(value)),
                       variable = build_variable(backend, LLVMTypeOf(value)));
    }
    build_before(backend, LLVMGetBasicBlockTerminator(place));
    LLVMBuildStore(backend->builder, value, variable);
    return variable;
}

/* Whether only serial operations can make `value` differ from the carried phi. */
static bool keeps_own_value(const struct turns *turns, LLVMValueRef phi, LLVMValueRef value)
{
    if (!map_get(&turns->is_serial, value) || is_carried(turns, value))
        return value == phi;
    for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++)
        if (!keeps_own_value(turns, phi, LLVMGetIncomingValue(value, i)))
            return false;
    return true;
}

/* Whether the loop would carry anything new out of a turn that ran none of the serial operations. */
static bool may_change_by_itself(const struct turns *turns)
{
    for (unsigned s = 0; s < turns->serial_count; s++)
        if (is_carried(turns, turns->serial[s]) &&
            !keeps_own_value(turns, turns->serial[s], next_value(turns, turns->serial[s])))
            return true;
    return false;
}

/* Returns the variables that fill the slots, in their order. */
static LLVMValueRef *note_terms(struct backend *backend, const struct turns *turns, struct copy *copy, unsigned *count)
{
    LLVMValueRef *variables = NULL, yes = constant_of(backend->i32, 1);
    LLVMValueRef changes = note_at(backend, NULL, copied_block(copy, turns->loop->header->llvm),
                                   constant_of(backend->i32, may_change_by_itself(turns)));
    POOL_APPEND(backend->pool, variables, *count, changes);
    for (unsigned s = 0; s < turns->serial_count; s++) {
        LLVMValueRef serial = turns->serial[s], way = NULL;
        if (!LLVMIsAPHINode(serial))
            note_at(backend, changes, copied_block(copy, LLVMGetInstructionParent(serial)), yes);
        for (unsigned i = 0; is_join(turns, serial) && i < LLVMCountIncoming(serial); i++)
            way = note_at(backend, way, copied_block(copy, LLVMGetIncomingBlock(serial, i)),
                          constant_of(backend->i32, i));
        if (way)
            POOL_APPEND(backend->pool, variables, *count, way);
    }
    for (unsigned i = 0; i < turns->term_count; i++)
        POOL_APPEND(backend->pool, variables, *count,
                    note_at(backend, NULL, copied_block(copy, LLVMGetInstructionParent(turns->terms[i])),
                            copied_value(copy, turns->terms[i])));
    return variables;
}

struct turn_function outline_turn(struct backend *backend, const struct turns *turns)
{
    struct turn_function turn = {0};
    list_inputs(backend, turns, &turn);
    declare_turn(backend, turns, &turn);
    const struct loop *loop = turns->loop;
    unsigned own = LLVMCountParams(turns->cfg->function), block_count = 0, count = 0, slot = 0;
    struct copy copy = {backend, turn.function, .values = {.pool = backend->pool}};
    for (unsigned i = 0; i < own; i++)
        map_put(&copy.values, LLVMGetParam(turns->cfg->function, i), LLVMGetParam(turn.function, i));
    FOR_EACH_PHI (phi, loop->header->llvm)
        map_put(&copy.values, phi, LLVMConstNull(LLVMTypeOf(phi)));
    for (unsigned i = 0; i < turn.input_count; i++)
        map_put(&copy.values, turn.inputs[i], LLVMGetParam(turn.function, own + INPUT_PARAMETERS + i));
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(backend->context, turn.function, ""), *blocks = NULL;
    for (unsigned i = loop->header->index; i <= loop->last->index; i++)
        POOL_APPEND(backend->pool, blocks, block_count, turns->cfg->blocks[i]->llvm);
    copy_blocks(&copy, blocks, block_count);
    build_in(backend, entry);
    LLVMBuildBr(backend->builder, copied_block(&copy, loop->header->llvm));
    LLVMBasicBlockRef end = add_block(backend, ""), latch = copied_block(&copy, loop->last->llvm);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(latch));
    build_in(backend, latch);
    LLVMBuildBr(backend->builder, end);
    LLVMValueRef *variables = turns->serial_count ? note_terms(backend, turns, &copy, &count) : NULL;
    build_in(backend, end);
    for (unsigned i = 0; i < count; i++)
        move_slots(backend, LLVMGetParam(turn.function, own + TERMS_PARAMETER),
                   LLVMGetParam(turn.function, own + LANE_PARAMETER), &slot, LLVMGetAllocatedType(variables[i]),
                   build_read(backend, variables[i]));
    LLVMBuildRetVoid(backend->builder);
    optimize_function(backend, turn.function, "mem2reg,adce,simplifycfg");
    return turn;
}

/* The value in turn `number`, an i64, of something that follows from the counters. */
static LLVMValueRef build_in_turn(struct backend *backend, const struct turns *turns, LLVMValueRef value,
                                  LLVMValueRef number)
{
    LLVMBuilderRef builder = backend->builder;
    if (!loop_contains(turns->loop, block_of(turns, value)))
        return value;
    if (is_carried(turns, value)) {
        LLVMValueRef start = incoming_from(value, turns->preheader->llvm),
                     distance = LLVMBuildMul(builder, number, map_get(&turns->steps, value), "");
        return has_kind(LLVMTypeOf(value), LLVMPointerTypeKind)
                   ? build_offset(backend, start, distance)
                   : LLVMBuildAdd(builder, start, LLVMBuildIntCast2(builder, distance, LLVMTypeOf(value), true, ""),
                                  "");
    }
    LLVMValueRef *operands = list_operands(backend, value);
    for (unsigned i = 0; i < data_operand_count(value); i++)
        operands[i] = build_in_turn(backend, turns, operands[i], number);
    if (LLVMIsAGetElementPtrInst(value))
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(value), operands[0], operands + 1,
                             data_operand_count(value) - 1, "");
    return LLVMIsACastInst(value) ? LLVMBuildCast(builder, opcode_of(value), operands[0], LLVMTypeOf(value), "")
                                  : LLVMBuildBinOp(builder, opcode_of(value) == LLVMOr ? LLVMAdd : opcode_of(value),
                                                   operands[0], operands[1], "");
}

static LLVMValueRef build_at_most(struct backend *backend, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildICmp(backend->builder, LLVMIntULE, a, b, "");
}

static LLVMValueRef build_number(struct backend *backend, LLVMValueRef value)
{
    value = LLVMBuildFreeze(backend->builder, value, "");
    return has_kind(LLVMTypeOf(value), LLVMPointerTypeKind)
               ? LLVMBuildPtrToInt(backend->builder, value, backend->i64, "")
               : LLVMBuildZExt(backend->builder, value, backend->i64, "");
}

LLVMValueRef build_turn_count(struct backend *backend, const struct turns *turns, LLVMValueRef *is_usual)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef zero = constant_of(backend->i64, 0), greatest = constant_of(backend->i64, INT32_MAX / 2);
    LLVMValueRef start = build_number(backend, build_in_turn(backend, turns, turns->counter, zero));
    LLVMValueRef first = build_number(backend, build_in_turn(backend, turns, turns->tested, zero)),
                 bound = build_number(backend, turns->bound);
    LLVMValueRef distance = LLVMBuildSub(builder, bound, first, "");
    distance = LLVMBuildAdd(builder, distance, constant_of(backend->i64, 2 * turns->step - !turns->is_inclusive), "");
    LLVMValueRef count = LLVMBuildUDiv(builder, distance, constant_of(backend->i64, turns->step), "");
    *is_usual = LLVMBuildAnd(builder, build_at_most(backend, start, first), build_at_most(backend, first, bound), "");
    *is_usual = LLVMBuildAnd(builder, *is_usual, build_at_most(backend, bound, greatest), "");
    *is_usual = LLVMBuildAnd(builder, *is_usual,
                             build_at_most(backend, constant_of(backend->i64, SHORTEST_WIDE_LOOP), count), "");
    return count;
}

/* Whether no address wraps around on its way, and no two sweeps meet. */
static LLVMValueRef build_sweeps_apart(struct backend *backend, const struct turns *turns, LLVMValueRef last_turn)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef holds = constant_of(backend->i1, 1),
                 *lows = pool_allocate(backend->pool, turns->sweep_count, sizeof *lows),
                 *highs = pool_allocate(backend->pool, turns->sweep_count, sizeof *highs);
    for (unsigned i = 0; i < turns->sweep_count; i++) {
        const struct sweep *sweep = &turns->sweeps[i];
        LLVMValueRef pointer = access_pointer(sweep->access);
        LLVMValueRef first =
            build_number(backend, build_in_turn(backend, turns, pointer, constant_of(backend->i64, 0)));
        LLVMValueRef last = build_number(backend, build_in_turn(backend, turns, pointer, last_turn));
        LLVMValueRef expected = LLVMBuildAdd(
            builder, first, LLVMBuildMul(builder, last_turn, constant_of(backend->i64, sweep->step), ""), "");
        holds = LLVMBuildAnd(builder, holds, LLVMBuildICmp(builder, LLVMIntEQ, last, expected, ""), "");
        lows[i] = LLVMBuildAdd(builder, sweep->step < 0 ? last : first, constant_of(backend->i64, sweep->begin), "");
        highs[i] = LLVMBuildAdd(builder, sweep->step < 0 ? first : last, constant_of(backend->i64, sweep->end), "");
        for (unsigned j = 0; j < i; j++)
            if (may_collide(sweep, &turns->sweeps[j]))
                holds = LLVMBuildAnd(builder, holds,
                                     LLVMBuildOr(builder, build_at_most(backend, highs[i], lows[j]),
                                                 build_at_most(backend, highs[j], lows[i]), ""),
                                     "");
    }
    return holds;
}

static LLVMValueRef replayed(const struct map *values, LLVMValueRef value)
{
    return map_get(values, value) ? map_get(values, value) : value;
}

static LLVMValueRef replay_join(struct backend *backend, const struct map *values, LLVMValueRef phi, LLVMValueRef way)
{
    LLVMValueRef value = replayed(values, LLVMGetIncomingValue(phi, 0));
    for (unsigned i = 1; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef is_taken = LLVMBuildICmp(backend->builder, LLVMIntEQ, way, constant_of(backend->i32, i), "");
        value = LLVMBuildSelect(backend->builder, is_taken, replayed(values, LLVMGetIncomingValue(phi, i)), value, "");
    }
    return value;
}

/* Runs the serial part of one lane's turn. `carried` maps the header's serial phis to variables. */
static void replay_turn(struct backend *backend, const struct turns *turns, const struct map *carried,
                        LLVMValueRef terms, LLVMValueRef lane)
{
    struct map values = {.pool = backend->pool};
    unsigned slot = 1;
    for (unsigned s = 0; s < turns->serial_count; s++)
        if (is_join(turns, turns->serial[s]))
            map_put(&values, turns->serial[s], move_slots(backend, terms, lane, &slot, backend->i32, NULL));
    for (unsigned i = 0; i < turns->term_count; i++)
        map_put(&values, turns->terms[i], move_slots(backend, terms, lane, &slot, LLVMTypeOf(turns->terms[i]), NULL));
    for (unsigned s = 0; s < turns->serial_count; s++) {
        LLVMValueRef serial = turns->serial[s], copy;
        if (LLVMIsAPHINode(serial)) {
            copy = is_carried(turns, serial) ? build_read(backend, map_get(carried, serial))
                                             : replay_join(backend, &values, serial, map_get(&values, serial));
        } else {
            copy = LLVMInstructionClone(serial);
            for (unsigned i = 0; i < data_operand_count(serial); i++)
                LLVMSetOperand(copy, i, replayed(&values, LLVMGetOperand(serial, i)));
            LLVMInsertIntoBuilder(backend->builder, copy);
        }
        map_put(&values, serial, copy);
    }
    FOR_EACH_PHI (phi, turns->loop->header->llvm)
        if (map_get(carried, phi))
            LLVMBuildStore(backend->builder, replayed(&values, next_value(turns, phi)), map_get(carried, phi));
}

static void replay_lanes(struct backend *backend, const struct turns *turns, const struct map *carried,
                         LLVMValueRef terms, unsigned width)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef changes =
        LLVMBuildIsNotNull(builder, build_load(backend, LLVMVectorType(backend->i32, width), terms, 1), "");
    LLVMValueRef pending = build_variable(backend, backend->i64);
    LLVMBuildStore(builder,
                   LLVMBuildZExt(builder,
                                 LLVMBuildBitCast(builder, changes, LLVMIntTypeInContext(backend->context, width), ""),
                                 backend->i64, ""),
                   pending);
    LLVMBasicBlockRef test = add_block(backend, ""), body = add_block(backend, "replay"), done = add_block(backend, "");
    LLVMBuildBr(builder, test);
    build_in(backend, test);
    LLVMValueRef bits = build_read(backend, pending);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, bits, ""), done, body);
    build_in(backend, body);
    replay_turn(backend, turns, carried, terms,
                build_intrinsic(backend, "llvm.cttz", (LLVMTypeRef[]){backend->i64, NULL},
                                (LLVMValueRef[]){bits, constant_of(backend->i1, 1)}));
    LLVMBuildStore(builder,
                   LLVMBuildAnd(builder, bits, LLVMBuildSub(builder, bits, constant_of(backend->i64, 1), ""), ""),
                   pending);
    LLVMBuildBr(builder, test);
    build_in(backend, done);
}

static LLVMValueRef add_slots(struct backend *backend, const struct turns *turns)
{
    unsigned count = 1 + turns->serial_count;
    for (unsigned i = 0; i < turns->term_count; i++)
        count += component_count(LLVMTypeOf(turns->terms[i]));
    LLVMValueRef slots = build_variable(backend, LLVMArrayType2(backend->i8, count * SLOT_SIZE));
    LLVMSetAlignment(slots, MOST_LANES);
    return LLVMBuildPointerCast(backend->builder, slots, LLVMPointerTypeInContext(backend->context, SPACE_SCRATCH), "");
}

static void run_vectors(struct backend *backend, const struct turns *turns, const struct turn_function *turn,
                        struct variant variant, const struct map *carried, LLVMValueRef count)
{
    LLVMBuilderRef builder = backend->builder;
    unsigned own = LLVMCountParams(turns->cfg->function);
    LLVMValueRef terms = add_slots(backend, turns), width = constant_of(backend->i64, variant.lanes);
    LLVMValueRef *arguments = pool_allocate(backend->pool, LLVMCountParams(turn->function), sizeof *arguments);
    LLVMGetParams(turns->cfg->function, arguments);
    struct counted_loop vectors = begin_loop(
        backend, LLVMBuildUDiv(builder, LLVMBuildAdd(builder, count, constant_of(backend->i64, variant.lanes - 1), ""),
                               width, ""));
    LLVMValueRef first = LLVMBuildMul(builder, vectors.index, width, "");
    arguments[ITEM_ACTIVE_COUNT] = LLVMBuildTrunc(
        builder, build_minimum(backend, LLVMBuildSub(builder, count, first, ""), width), backend->i32, "");
    arguments[own + TERMS_PARAMETER] = terms;
    arguments[own + LANE_PARAMETER] = constant_of(backend->i64, 0);
    for (unsigned i = 0; i < turn->input_count; i++)
        arguments[own + INPUT_PARAMETERS + i] = build_in_turn(backend, turns, turn->inputs[i], first);
    if (turns->serial_count)
        build_store(backend, LLVMConstNull(LLVMVectorType(backend->i32, variant.lanes)), terms, 1);
    add_attribute(variant.function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    build_call(backend, variant.function, arguments);
    if (turns->serial_count)
        replay_lanes(backend, turns, carried, terms, variant.lanes);
    end_loop(backend, vectors);
}

static LLVMValueRef build_final_value(struct backend *backend, const struct turns *turns, const struct map *carried,
                                      LLVMValueRef value, LLVMValueRef last_turn)
{
    FOR_EACH_PHI (phi, turns->loop->header->llvm)
        if (map_get(carried, phi) && next_value(turns, phi) == value)
            return build_read(backend, map_get(carried, phi));
    return build_in_turn(backend, turns, value, last_turn);
}

void add_wide_loop(struct backend *backend, const struct turns *turns, const struct turn_function *turn,
                   struct variant variant)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMBasicBlockRef exit = turns->loop->exits[0]->llvm;
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(turns->preheader->llvm));
    build_in(backend, turns->preheader->llvm);
    LLVMValueRef is_usual, count = build_turn_count(backend, turns, &is_usual);
    LLVMValueRef last_turn = LLVMBuildSub(builder, count, constant_of(backend->i64, 1), "");
    LLVMBasicBlockRef wide = add_block(backend, "wide_turns");
    LLVMBuildCondBr(builder, LLVMBuildAnd(builder, is_usual, build_sweeps_apart(backend, turns, last_turn), ""), wide,
                    turns->loop->header->llvm);
    build_in(backend, wide);
    struct map carried = {.pool = backend->pool};
    FOR_EACH_PHI (phi, turns->loop->header->llvm) {
        if (map_get(&turns->is_serial, phi)) {
            map_put(&carried, phi, build_variable(backend, LLVMTypeOf(phi)));
            LLVMBuildStore(builder, incoming_from(phi, turns->preheader->llvm), map_get(&carried, phi));
        }
    }
    run_vectors(backend, turns, turn, variant, &carried, count);
    LLVMBasicBlockRef end = LLVMGetInsertBlock(builder);
    FOR_EACH_PHI (phi, exit)
        LLVMAddIncoming(
            phi, (LLVMValueRef[]){build_final_value(backend, turns, &carried, LLVMGetIncomingValue(phi, 0), last_turn)},
            &end, 1);
    LLVMBuildBr(builder, exit);
}
