/* Makes a group of accesses as its plan says, with the test that the plan asks for. */
#include "compiler/cpu/passes.h"
#include "compiler/cpu/vector/memory/narrow.h"

LLVMValueRef build_move(const struct move *move, LLVMTypeRef type, LLVMValueRef value, LLVMValueRef pointer)
{
    struct backend *backend = move->widener->backend;
    LLVMValueRef made = value ? build_store(backend, value, pointer, 1) : build_load(backend, type, pointer, 1);
    static const char *const kinds[] = {"alias.scope", "noalias", "invariant.load"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        LLVMSetMetadata(made, metadata_kind(backend, kinds[i]),
                        LLVMGetMetadata(move->access, metadata_kind(backend, kinds[i])));
    return made;
}

/* On AMD's processors a masked move does not train the prefetcher, which makes a stream of them three times slower.
 * A prefetch of the same address does. */
LLVMValueRef build_masked_move(const struct move *move, LLVMTypeRef type, LLVMValueRef value, LLVMValueRef pointer,
                               LLVMValueRef mask)
{
    struct backend *backend = move->widener->backend;
    LLVMValueRef own = access_pointer(move->access);
    bool has_help = move->is_prefetched && !move->widener->node->loop; /* a loop's next turn may be anywhere */
    if (!has_help && !is_thread_memory(own) && !is_invariant(move->widener, own))
        build_prefetch(move, pointer);
    LLVMTypeRef overloads[] = {type, LLVMTypeOf(pointer), NULL};
    if (value)
        return build_intrinsic(backend, "llvm.masked.store", overloads, (LLVMValueRef[]){value, pointer, mask});
    return build_intrinsic(backend, "llvm.masked.load", overloads,
                           (LLVMValueRef[]){pointer, mask, LLVMConstNull(type)});
}

LLVMValueRef build_indexed_address(struct widener *widener, const struct indexed_address *address, LLVMValueRef index)
{
    struct backend *backend = widener->backend;
    index = LLVMBuildIntCast2(widener->builder, index, backend->i64, address->is_signed, "");
    return build_offset(backend, build_constant_offset(backend, first_of(widener, address->base), address->offset),
                        LLVMBuildMul(widener->builder, index, constant_of(backend->i64, address->scale), ""));
}

/* An index i ^ d stays within its vector's elements, if that starts at a multiple of the width. Each of these tests
 * sets where the parts start, and returns whether the usual method serves. */
static LLVMValueRef test_butterfly(struct move *move)
{
    struct widener *widener = move->widener;
    LLVMBuilderRef builder = widener->builder;
    const struct butterfly *butterfly = &move->plan->butterfly;
    LLVMValueRef first = first_of(widener, butterfly->counting), distance = first_of(widener, butterfly->distance);
    LLVMValueRef low_bits = constant_of(LLVMTypeOf(distance), widener->width - 1);
    LLVMValueRef start = butterfly->start ? first_of(widener, butterfly->start) : constant_of(LLVMTypeOf(distance), 0);
    move->twist = LLVMBuildAnd(builder, distance, low_bits, "");
    FOR_EACH_PART (part, widener) {
        LLVMValueRef index = LLVMBuildAdd(builder, first, constant_of(LLVMTypeOf(first), part * widener->width), "");
        index = LLVMBuildXor(builder, index, LLVMBuildXor(builder, distance, move->twist, ""), "");
        move->firsts[part] =
            build_indexed_address(widener, &butterfly->address, LLVMBuildAdd(builder, start, index, ""));
    }
    LLVMValueRef holds = holds_of(widener, butterfly->counting);
    holds = butterfly->start ? LLVMBuildAnd(builder, holds, holds_of(widener, butterfly->start), "") : holds;
    LLVMValueRef misplaced = LLVMBuildAnd(builder, LLVMBuildOr(builder, first, start, ""), low_bits, "");
    return LLVMBuildSelect(builder, holds, LLVMBuildIsNull(builder, misplaced, ""), holds, "");
}

LLVMValueRef build_first_active(struct widener *widener, LLVMValueRef values, unsigned part)
{
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef lane = constant_of(backend->i64, 0), active = widener->mask.parts[part];
    if (active) {
        active = LLVMBuildFreeze(builder, mask_to_condition(widener, active), "");
        LLVMValueRef bits =
            LLVMBuildBitCast(builder, active, LLVMIntTypeInContext(backend->context, widener->width), "");
        bits = LLVMBuildOr(builder, LLVMBuildZExt(builder, bits, backend->i64, ""),
                           constant_of(backend->i64, (int64_t)(UINT64_C(1) << (widener->width - 1))), "");
        lane = build_intrinsic(backend, "llvm.cttz", (LLVMTypeRef[]){backend->i64, NULL},
                               (LLVMValueRef[]){bits, constant_of(backend->i1, 1)});
    }
    return LLVMBuildExtractElement(builder, values, lane, "");
}

/* The value of the part's first active lane. `strays` gains the active lanes that have another. */
static LLVMValueRef build_common_value(struct widener *widener, LLVMValueRef values, unsigned part,
                                       LLVMValueRef *strays)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef common = build_first_active(widener, values, part), active = widener->mask.parts[part];
    active = active ? LLVMBuildFreeze(builder, mask_to_condition(widener, active), "") : NULL;
    LLVMValueRef differs = LLVMBuildICmp(builder, LLVMIntNE, values, build_splat(widener, common), "");
    *strays = LLVMBuildOr(builder, *strays, active ? LLVMBuildAnd(builder, differs, active, "") : differs, "");
    return common;
}

/* From each lane's record back to the lowest, in bytes. */
static LLVMValueRef build_ways_back(const struct move *move)
{
    struct widener *widener = move->widener;
    const struct lane_pattern *pattern = &move->plan->pattern;
    if (!pattern->has_records)
        return lane_numbers(widener, widener->backend->i64, 0, -move->plan->stride);
    LLVMValueRef distances[MOST_LANES];
    for (unsigned i = 0; i < widener->width; i++)
        distances[i] = constant_of(widener->backend->i64, -(int64_t)(pattern->steps[i] * pattern->spacing));
    return LLVMConstVector(distances, widener->width);
}

static LLVMValueRef test_pointers(struct move *move)
{
    struct widener *widener = move->widener;
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef strays = LLVMConstNull(wide_type(widener, widener->backend->i1));
    FOR_EACH_PART (part, widener) {
        LLVMValueRef pointers = LLVMBuildFreeze(builder, vector_of(widener, access_pointer(move->access), 0, part), "");
        pointers = build_offset(widener->backend, pointers, build_ways_back(move));
        move->firsts[part] = build_common_value(widener, pointers, part, &strays);
    }
    return build_none(widener, strays);
}

LLVMValueRef test_agreement(struct move *move, int64_t stride)
{
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    LLVMValueRef pointer = access_pointer(move->access), strays = LLVMConstNull(wide_type(widener, backend->i1));
    struct indexed_address address;
    bool has_index = !stride && split_address(pointer, &address) && is_uniform(shape_of(widener->shapes, address.base));
    LLVMValueRef values =
        LLVMBuildFreeze(widener->builder, vector_of(widener, has_index ? address.index : pointer, 0, move->part), "");
    if (stride)
        values = build_offset(backend, values, lane_numbers(widener, backend->i64, 0, -stride));
    LLVMValueRef common = build_common_value(widener, values, move->part, &strays), holds = build_none(widener, strays);
    move->firsts[move->part] = has_index ? build_indexed_address(widener, &address, common) : common;
    if (!move->mask || widener->parts == 1)
        return holds;
    LLVMValueRef is_idle = build_none(widener, mask_to_condition(widener, move->mask));
    return LLVMBuildAnd(widener->builder, holds, LLVMBuildNot(widener->builder, is_idle, ""), "");
}

static LLVMValueRef trust_pattern(struct move *move)
{
    struct widener *widener = move->widener;
    FOR_EACH_PART (part, widener) {
        LLVMValueRef first = lane_of(widener, access_pointer(move->access), part * widener->width);
        move->firsts[part] = build_constant_offset(widener->backend, first, -pattern_offset(&move->plan->pattern, 0));
    }
    return constant_of(widener->backend->i1, 1);
}

static LLVMValueRef test_pattern(struct move *move)
{
    struct widener *widener = move->widener;
    LLVMBuilderRef builder = widener->builder;
    const struct lane_pattern *pattern = &move->plan->pattern;
    const struct indexed_address *address = &pattern->address;
    if (move->plan->is_certain)
        return trust_pattern(move);
    if (!address->base)
        return test_pointers(move);
    LLVMTypeRef type = LLVMTypeOf(address->index);
    LLVMValueRef strays = LLVMConstNull(wide_type(widener, widener->backend->i1)),
                 has_room = constant_of(widener->backend->i1, 1);
    FOR_EACH_PART (part, widener) {
        LLVMValueRef indices = LLVMBuildFreeze(builder, vector_of(widener, address->index, 0, part), ""),
                     steps[MOST_LANES];
        for (unsigned i = 0; i < widener->width; i++)
            steps[i] = constant_of(type, (int64_t)(pattern->steps[i] * pattern->spacing));
        indices = LLVMBuildSub(builder, indices, LLVMConstVector(steps, widener->width), "");
        LLVMValueRef lowest = build_common_value(widener, indices, part, &strays);
        LLVMValueRef highest =
            LLVMBuildAdd(builder, lowest, constant_of(type, (int64_t)((pattern->length - 1) * pattern->spacing)), "");
        has_room =
            LLVMBuildAnd(builder, has_room,
                         LLVMBuildICmp(builder, address->is_signed ? LLVMIntSLE : LLVMIntULE, lowest, highest, ""), "");
        move->firsts[part] = build_indexed_address(widener, address, lowest);
    }
    return LLVMBuildAnd(builder, has_room, build_none(widener, strays), "");
}

static LLVMValueRef test_guards(struct move *move)
{
    struct widener *widener = move->widener;
    LLVMValueRef pointer = access_pointer(move->access);
    FOR_EACH_PART (part, widener)
        move->firsts[part] = build_constant_offset(widener->backend, first_of(widener, pointer),
                                                   move->plan->stride * part * widener->width);
    return holds_of(widener, pointer);
}

static void make_move(struct move move)
{
    move.is_prefetched = has_stride(&move) && !move.twist && !may_stream(&move) && prefetch_row(&move);
    if (move.method == ACCESS_UNIFORM)
        move_uniform(&move);
    else if (move.method == ACCESS_TABLE || move.method == ACCESS_WINDOW || move.plan->tries_neighborhood)
        load_through_window(&move);
    else
        move_under_mask(move);
}

/* Whether the value is linear unless an index wraps around within the vector. */
static bool only_wraps(const struct shapes *shapes, LLVMValueRef value, struct map *seen)
{
    enum { MOST_VALUES = 32 };
    struct shape shape = shape_of(shapes, value);
    if (is_linear(shape) || map_get(seen, value))
        return true;
    map_put(seen, value, value);
    bool wraps =
        shape.kind == SHAPE_LINEAR && LLVMIsAInstruction(value) && seen->count <= MOST_VALUES &&
        (shape.guard == GUARD_NONE || shape.guard == GUARD_NO_SIGNED_WRAP || shape.guard == GUARD_NO_UNSIGNED_WRAP);
    for (unsigned i = 0; wraps && i < data_operand_count(value); i++)
        wraps = only_wraps(shapes, LLVMGetOperand(value, i), seen);
    return wraps;
}

static void store_in_loops(struct widener *widener, const struct access_group *group)
{
    for (unsigned i = group->member_count; i-- > 0;)
        widen_by_lanes(widener, group->members[i].access);
}

static void move_otherwise(struct move move)
{
    enum { MOST_LOOPS = 4 };
    struct widener *widener = move.widener;
    const struct access_plan *plan = move.plan;
    move.method = plan->otherwise;
    move.is_remote =
        is_on(widener->backend, USE_SHORT_FALLBACKS) && plan->test == TEST_GUARDS && move.method == ACCESS_ANYWHERE &&
        only_wraps(widener->shapes, access_pointer(move.access), &(struct map){.pool = widener->values.pool});
    bool can_scatter = widener->backend->plan->has_mask_registers && move.record->unit >= sizeof(uint32_t);
    if (move.is_remote && move.is_store && !can_scatter && plan->group->member_count <= MOST_LOOPS)
        store_in_loops(widener, plan->group);
    else
        make_move(move);
}

static void follow_plan(struct move move)
{
    const struct access_plan *plan = move.plan;
    struct move usual = move;
    usual.method = plan->usual;
    LLVMValueRef holds = plan->test == TEST_BUTTERFLY ? test_butterfly(&usual)
                         : plan->test == TEST_PATTERN ? test_pattern(&usual)
                         : has_stride(&usual)         ? test_guards(&usual)
                                                      : NULL;
    if (plan->test == TEST_NONE) {
        make_move(usual);
        return;
    }
    struct fork fork = begin_usual(move.widener, holds, move.vectors, result_count(&move));
    make_move(usual);
    begin_rare(move.widener, &fork);
    move_otherwise(move);
    end_fork(move.widener, &fork);
}

static void move_packed(const struct move *fields)
{
    struct widener *widener = fields->widener;
    LLVMValueRef vectors[MOST_RECORD_BYTES * MOST_PARTS / 2] = {0};
    struct move words = *fields;
    words.record = &fields->plan->record;
    words.type = LLVMIntTypeInContext(widener->backend->context, 8 * words.record->unit);
    words.vectors = vectors;
    unsigned word_count = words.record->length * widener->parts, field_count = fields->record->length * widener->parts;
    for (unsigned i = 0; fields->is_store && i < word_count; i++)
        vectors[i] = build_word(widener, &fields->vectors[i * field_count / word_count], words.type);
    follow_plan(words);
    for (unsigned i = 0; i < result_count(fields); i++)
        fields->vectors[i] = build_bit_field(widener, vectors, word_count, 8 * fields->record->unit * i, fields->type);
}

/* Moves the members' values to the record's fields, or from them. */
static void exchange_fields(const struct move *move, const struct access_group *group)
{
    struct widener *widener = move->widener;
    for (unsigned m = 0; m < group->member_count; m++) {
        LLVMValueRef access = group->members[m].access;
        LLVMTypeRef type = access_type(access);
        unsigned first = (group->members[m].offset - group->begin) / group->unit;
        for (unsigned c = 0; c < component_count(type); c++) {
            FOR_EACH_PART (part, widener) {
                LLVMValueRef *field = &move->vectors[part * move->record->length + first + c];
                if (move->is_store)
                    *field = build_reinterpretation(widener, vector_of(widener, LLVMGetOperand(access, 0), c, part),
                                                    move->type);
                else
                    set_vector(widener, access, c, part,
                               build_reinterpretation(widener, *field, component_type(type, c)));
            }
        }
    }
}

static void move_group(struct widener *widener, const struct access_plan *plan)
{
    LLVMValueRef leader = plan->group->leader, vectors[MOST_RECORD_BYTES * MOST_PARTS] = {0};
    struct record fields = record_of(plan->group);
    struct move move = {widener,
                        plan,
                        .access = leader,
                        .record = &fields,
                        .is_store = LLVMIsAStoreInst(leader),
                        .type = component_type(access_type(leader), 0),
                        .vectors = vectors};
    if (move.is_store)
        exchange_fields(&move, plan->group);
    if (plan->is_packed)
        move_packed(&move);
    else
        follow_plan(move);
    if (!move.is_store)
        exchange_fields(&move, plan->group);
}

void widen_accesses(struct widener *widener, const struct access_plan *plan)
{
    const struct access_group *group = plan->group;
    LLVMValueRef is_whole = group->lowest_step != group->highest_step ? build_unwrapped_record(widener, group) : NULL;
    if (!is_whole || LLVMIsALoadInst(group->leader)) {
        if (is_whole)
            give_up_unless(widener, is_whole);
        move_group(widener, plan);
        return;
    }
    struct fork fork = begin_usual(widener, is_whole, &is_whole, 0);
    move_group(widener, plan);
    begin_rare(widener, &fork);
    store_in_loops(widener, group);
    end_fork(widener, &fork);
}
