/* Loads and stores: turns a group of accesses into a move, and finds out, at run time if need be, whether its
 * address is as good as linear. */
#include "compiler/cpu/vector/memory/move.h"

#include <string.h>

bool is_thread_memory(LLVMValueRef pointer)
{
    enum address_space space = address_space_of(pointer);
    return space == SPACE_LOCAL || space == SPACE_CONTEXT || space == SPACE_SCRATCH;
}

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
    if (!is_thread_memory(own) && !is_invariant(move->widener, own)) {
        LLVMValueRef read = constant_of(backend->i32, 0), nearest = constant_of(backend->i32, 3),
                     data = constant_of(backend->i32, 1);
        build_intrinsic(backend, "llvm.prefetch", (LLVMTypeRef[]){LLVMTypeOf(pointer), NULL},
                        (LLVMValueRef[]){pointer, read, nearest, data});
    }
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

/* An index i ^ d stays within its vector's elements, if that starts at a multiple of the width. Returns whether it
 * does, having made the move a linear one, or NULL for any other address. */
static LLVMValueRef follow_butterfly(struct move *move)
{
    struct widener *widener = move->widener;
    LLVMBuilderRef builder = widener->builder;
    struct indexed_address address;
    if (move->length != 1 || !find_butterfly(widener->shapes, access_pointer(move->access), move->unit, &address))
        return NULL;
    unsigned operand = guarded_operand(widener->shapes, address.index);
    LLVMValueRef counting = LLVMGetOperand(address.index, operand),
                 distance = first_of(widener, LLVMGetOperand(address.index, !operand));
    LLVMValueRef low_bits = constant_of(LLVMTypeOf(distance), widener->width - 1);
    move->twist = LLVMBuildAnd(builder, distance, low_bits, "");
    move->stride = move->unit;

    FOR_EACH_PART (part, widener) {
        LLVMValueRef start = LLVMBuildXor(builder, lane_of(widener, counting, part * widener->width),
                                          LLVMBuildXor(builder, distance, move->twist, ""), "");
        move->firsts[part] = build_indexed_address(widener, &address, start);
    }
    return LLVMBuildIsNull(builder, LLVMBuildAnd(builder, first_of(widener, counting), low_bits, ""), "");
}

/* The same for a guessed pattern of indices, which is tested in full. */
static LLVMValueRef follow_pattern(struct move *move, struct lane_pattern *pattern)
{
    struct widener *widener = move->widener;
    LLVMBuilderRef builder = widener->builder;
    if (!guess_pattern(widener->shapes, move->access, widener->width, pattern) ||
        (!pattern->is_counting && move->length > 1))
        return NULL;
    const struct indexed_address *address = &pattern->address;
    LLVMTypeRef type = LLVMTypeOf(address->index);
    move->stride = address->scale;
    move->pattern = pattern->is_counting ? NULL : pattern;
    if (pattern->is_counting ? !is_contiguous(move) && !is_dense(move) : address->scale != move->unit)
        return NULL;
    LLVMValueRef faults = LLVMConstNull(wide_type(widener, type)), has_room = constant_of(widener->backend->i1, 1);
    FOR_EACH_PART (part, widener) {
        LLVMValueRef indices = LLVMBuildFreeze(builder, vector_of(widener, address->index, 0, part), ""),
                     steps[MOST_LANES];
        for (unsigned i = 0; i < widener->width; i++)
            steps[i] = constant_of(type, pattern->steps[i]);
        indices = LLVMBuildSub(builder, indices, LLVMConstVector(steps, widener->width), "");
        LLVMValueRef lowest = build_component(widener, indices, 0);
        faults = LLVMBuildOr(builder, faults, LLVMBuildXor(builder, indices, build_splat(widener, lowest), ""), "");
        LLVMValueRef highest = LLVMBuildAdd(builder, lowest, constant_of(type, pattern->length - 1), "");
        has_room =
            LLVMBuildAnd(builder, has_room,
                         LLVMBuildICmp(builder, address->is_signed ? LLVMIntSLE : LLVMIntULE, lowest, highest, ""), "");
        move->firsts[part] = build_indexed_address(widener, address, lowest);
    }
    return LLVMBuildAnd(builder, has_room, build_none(widener, LLVMBuildIsNotNull(builder, faults, "")), "");
}

static void move_by_shape(struct move move)
{
    struct widener *widener = move.widener;
    LLVMValueRef pointer = access_pointer(move.access), holds = NULL;
    struct shape address = shape_of(widener->shapes, pointer);
    struct move linear = move;
    struct lane_pattern pattern;
    linear.is_linear = true;
    linear.stride = address.stride;
    if (address.kind == SHAPE_LINEAR) {
        FOR_EACH_PART (part, widener)
            linear.firsts[part] = build_constant_offset(widener->backend, first_of(widener, pointer),
                                                        address.stride * part * widener->width);
        holds = !address.stride || is_contiguous(&linear) || is_dense(&linear) ? holds_of(widener, pointer) : NULL;
    } else {
        holds = follow_butterfly(&linear);
        if (!holds)
            holds = follow_pattern(&linear, &pattern);
    }
    if (is_linear(address)) {
        move_linear(linear);
    } else if (holds) {
        struct fork fork = begin_usual(widener, holds, move.vectors, result_count(&move));
        move_linear(linear);
        begin_rare(widener, &fork);
        (linear.pattern || linear.twist ? move_under_mask : move_anywhere)(move);
        end_fork(widener, &fork);
    } else {
        move_anywhere(move);
    }
}

/* A record of bytes or shorts moves as a few words, which shifts take apart. Returns false if it is no such record. */
static bool move_packed(const struct move *fields)
{
    struct widener *widener = fields->widener;
    unsigned size = fields->length * fields->unit, word = size % sizeof(uint32_t) ? sizeof(uint16_t) : sizeof(uint32_t);
    struct shape address = shape_of(widener->shapes, access_pointer(fields->access));
    if (fields->unit >= word || size % word || (fields->is_store && used_count(fields) < fields->length) ||
        (address.kind == SHAPE_LINEAR && address.stride % word))
        return false;
    struct window window;
    if (has_window(fields, &window) && window.address.scale % word)
        return false;
    bool used[MOST_RECORD_BYTES];
    LLVMValueRef vectors[MOST_RECORD_BYTES * MOST_PARTS / 2] = {0};
    struct move words = *fields;
    words.type = LLVMIntTypeInContext(widener->backend->context, 8 * word);
    words.unit = word;
    words.length = size / word;
    words.used = memset(used, true, sizeof used);
    words.vectors = vectors;
    for (unsigned i = 0; fields->is_store && i < words.length * widener->parts; i++)
        vectors[i] =
            build_bit_field(widener, fields->vectors, fields->length * widener->parts, 8 * word * i, words.type);
    move_by_shape(words);
    for (unsigned i = 0; i < result_count(fields); i++)
        fields->vectors[i] =
            build_bit_field(widener, vectors, words.length * widener->parts, 8 * fields->unit * i, fields->type);
    return true;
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
                LLVMValueRef *field = &move->vectors[part * move->length + first + c];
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

static void move_group(struct widener *widener, const struct access_group *group)
{
    LLVMValueRef leader = group->leader;
    bool is_store = LLVMIsAStoreInst(leader);
    bool used[MOST_RECORD_BYTES] = {0};
    for (unsigned m = 0; m < group->member_count; m++)
        memset(&used[(group->members[m].offset - group->begin) / group->unit], true,
               component_count(access_type(group->members[m].access)));
    LLVMValueRef vectors[MOST_RECORD_BYTES * MOST_PARTS] = {0};
    struct move move = {widener,
                        leader,
                        group->begin,
                        is_store,
                        .type = component_type(access_type(leader), 0),
                        .unit = group->unit,
                        .length = record_length(group),
                        .used = used,
                        .vectors = vectors};
    if (is_store)
        exchange_fields(&move, group);
    if (!move_packed(&move))
        move_by_shape(move);
    if (!is_store)
        exchange_fields(&move, group);
}

void widen_accesses(struct widener *widener, const struct access_group *group)
{
    LLVMValueRef is_whole = group->lowest_step != group->highest_step ? build_unwrapped_record(widener, group) : NULL;
    if (!is_whole || LLVMIsALoadInst(group->leader)) {
        if (is_whole)
            give_up_unless(widener, is_whole);
        move_group(widener, group);
        return;
    }
    struct fork fork = begin_usual(widener, is_whole, &is_whole, 0);
    move_group(widener, group);
    begin_rare(widener, &fork);
    for (unsigned i = group->member_count; i-- > 0;)
        widen_by_lanes(widener, group->members[i].access);
    end_fork(widener, &fork);
}
