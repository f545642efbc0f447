/* Loads through a window: whole vectors, and permutations that pick each lane's element from them. */
#include "compiler/cpu/vector/memory/move.h"

enum { SMALLEST_PAGE = 4096 };

struct lookup {
    const struct move *move;
    const struct window *window;
    LLVMTypeRef words;                         /* the type of the vectors, whose elements have 32 or 64 bits */
    LLVMValueRef vectors[MOST_WINDOW_VECTORS]; /* the window's contents */
};

static unsigned vector_size(const struct widener *widener)
{
    return widener->backend->plan->vector_bits / 8;
}

/* The low bits of an index choose among the words of one or two vectors, and each higher one among the results. */
static LLVMValueRef pick_words(const struct lookup *lookup, LLVMValueRef indices)
{
    struct widener *widener = lookup->move->widener;
    unsigned count = lookup->window->vector_count / 2;
    if (count == 0)
        return build_permutation(widener, lookup->vectors[0], indices);
    LLVMValueRef picked[MOST_WINDOW_VECTORS / 2];
    for (unsigned i = 0; i < count; i++)
        picked[i] = build_pair_permutation(widener, &lookup->vectors[2 * i], indices);
    for (int64_t bit = 2 * LLVMGetVectorSize(lookup->words); count > 1; count /= 2, bit *= 2)
        for (unsigned i = 0; i < count / 2; i++)
            picked[i] = LLVMBuildSelect(widener->builder, build_has_flag(widener->backend, indices, bit),
                                        picked[2 * i + 1], picked[2 * i], "");
    return picked[0];
}

/* `elements` has a vector's width, which may be more or less than that of the words. */
static LLVMValueRef pick_elements(const struct lookup *lookup, LLVMValueRef elements)
{
    struct widener *widener = lookup->move->widener;
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef word = LLVMGetElementType(lookup->words), type = wide_type(widener, word);
    unsigned bits = 8 * lookup->move->record->unit, per_word = bit_width(word) / bits;
    unsigned length = LLVMGetVectorSize(lookup->words), count = (widener->width + length - 1) / length;
    elements = LLVMBuildIntCast2(builder, elements, type, false, "");
    LLVMValueRef words = LLVMBuildLShr(builder, elements, constant_of(type, __builtin_ctz(per_word)), "");
    LLVMValueRef pieces[MOST_LANES];
    for (unsigned piece = 0; piece < count; piece++) {
        int lanes[MOST_LANES];
        for (unsigned i = 0; i < length; i++)
            lanes[i] = (int)((piece * length + i) % widener->width);
        pieces[piece] = pick_words(lookup, build_shuffle(widener, words, NULL, lanes, length));
    }
    LLVMValueRef picked = build_slice(widener, build_concatenation(widener, pieces, count), 0, widener->width);
    LLVMValueRef place = LLVMBuildAnd(builder, elements, constant_of(type, per_word - 1), "");
    picked = LLVMBuildLShr(builder, picked, LLVMBuildMul(builder, place, constant_of(type, bits), ""), "");
    picked =
        LLVMBuildTrunc(builder, picked, wide_type(widener, LLVMIntTypeInContext(widener->backend->context, bits)), "");
    return build_reinterpretation(widener, picked, lookup->move->type);
}

/* `records` counts from the window's start, in 32 bits. */
static void pick_fields(const struct lookup *lookup, LLVMValueRef records, unsigned part)
{
    const struct move *move = lookup->move;
    LLVMBuilderRef builder = move->widener->builder;
    LLVMTypeRef type = LLVMTypeOf(records);
    LLVMValueRef starts =
        LLVMBuildMul(builder, records, constant_of(type, lookup->window->address.scale / move->record->unit), "");
    for (unsigned field = 0; field < move->record->length; field++)
        if (move->record->used[field])
            move->vectors[part * move->record->length + field] =
                pick_elements(lookup, LLVMBuildAdd(builder, starts, constant_of(type, field), ""));
}

static LLVMValueRef build_window_start(const struct lookup *lookup, LLVMValueRef index)
{
    struct widener *widener = lookup->move->widener;
    return build_constant_offset(widener->backend, build_indexed_address(widener, &lookup->window->address, index),
                                 lookup->move->record->begin);
}

static LLVMValueRef frozen_indices(const struct lookup *lookup, unsigned part)
{
    struct widener *widener = lookup->move->widener;
    return LLVMBuildFreeze(widener->builder, vector_of(widener, lookup->window->address.index, 0, part), "");
}

static void load_from_table(struct lookup *lookup, LLVMValueRef start)
{
    struct widener *widener = lookup->move->widener;
    struct backend *backend = widener->backend;
    for (unsigned i = 0; i < lookup->window->vector_count; i++)
        lookup->vectors[i] =
            LLVMBuildFreeze(widener->builder,
                            build_move(lookup->move, lookup->words, NULL,
                                       build_constant_offset(backend, start, i * vector_size(widener))),
                            "");
    LLVMTypeRef type = wide_type(widener, backend->i32);
    FOR_EACH_PART (part, widener) {
        LLVMValueRef records = LLVMBuildIntCast2(widener->builder, frozen_indices(lookup, part), type, false, "");
        pick_fields(lookup, LLVMBuildSub(widener->builder, records, constant_of(type, lookup->window->first_index), ""),
                    part);
    }
}

static void gather_instead(struct move move)
{
    move.method = ACCESS_ANYWHERE;
    move_under_mask(move);
}

/* The table may be shorter than its index allows. Some lane reads from it, so the rest of that page is readable. */
static void load_from_table_in_page(struct lookup *lookup, LLVMValueRef start)
{
    const struct move *move = lookup->move;
    struct widener *widener = move->widener;
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef i64 = widener->backend->i64;
    LLVMValueRef place =
        LLVMBuildAnd(builder, LLVMBuildPtrToInt(builder, start, i64, ""), constant_of(i64, SMALLEST_PAGE - 1), "");
    LLVMValueRef last = constant_of(i64, SMALLEST_PAGE - lookup->window->vector_count * vector_size(widener));
    struct fork fork =
        begin_usual(widener, LLVMBuildICmp(builder, LLVMIntULE, place, last, ""), move->vectors, result_count(move));
    load_from_table(lookup, start);
    begin_rare(widener, &fork);
    gather_instead(*move);
    end_fork(widener, &fork);
}

/* Loads the elements from the first lane's record to the last lane's, which is `span` records on. */
static void load_span(struct lookup *lookup, LLVMValueRef start, LLVMValueRef span)
{
    const struct move *move = lookup->move;
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    unsigned length = vector_size(widener) / move->record->unit;
    LLVMTypeRef element = LLVMIntTypeInContext(backend->context, 8 * move->record->unit),
                type = LLVMVectorType(element, length);
    LLVMValueRef last = LLVMBuildIntCast2(builder, span, element, false, "");
    last = LLVMBuildMul(builder, last, constant_of(element, lookup->window->address.scale / move->record->unit), "");
    last = LLVMBuildAdd(builder, last, constant_of(element, move->record->length - 1), "");
    last = build_shuffle(widener, build_with_component(widener, LLVMGetPoison(type), 0, last), NULL,
                         (const int[MOST_LANES]){0}, length);
    for (unsigned i = 0; i < lookup->window->vector_count; i++) {
        LLVMValueRef numbers[MOST_LANES];
        for (unsigned n = 0; n < length; n++)
            numbers[n] = constant_of(element, i * length + n);
        LLVMValueRef mask = LLVMBuildICmp(builder, LLVMIntULE, LLVMConstVector(numbers, length), last, "");
        LLVMValueRef pointer = build_constant_offset(backend, start, i * vector_size(widener));
        LLVMValueRef loaded = is_thread_memory(start) ? build_move(move, type, NULL, pointer)
                                                      : build_masked_move(move, type, NULL, pointer, mask);
        lookup->vectors[i] = LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, loaded, ""), lookup->words, "");
    }
}

/* Whether every lane is active, and has an index from the first lane's to the last's, which are near each other. */
static LLVMValueRef build_within_windows(const struct lookup *lookup, LLVMValueRef *firsts, LLVMValueRef *distances)
{
    struct widener *widener = lookup->move->widener;
    LLVMBuilderRef builder = widener->builder;
    const struct indexed_address *address = &lookup->window->address;
    int64_t room =
        lookup->window->vector_count * vector_size(widener) - lookup->move->record->length * lookup->move->record->unit;
    int64_t capacity = room / address->scale + 1;
    LLVMValueRef holds =
        widener->mask.parts[0] ? build_all(widener, widener->mask) : constant_of(widener->backend->i1, 1);
    LLVMValueRef strays = LLVMConstNull(wide_type(widener, widener->backend->i1));
    FOR_EACH_PART (part, widener) {
        LLVMValueRef indices = frozen_indices(lookup, part);
        firsts[part] = build_component(widener, indices, 0);
        distances[part] = LLVMBuildSub(builder, indices, build_splat(widener, firsts[part]), "");
        LLVMValueRef span = build_splat(widener, build_component(widener, distances[part], widener->width - 1));
        span = build_minimum(widener->backend, span, constant_of(LLVMTypeOf(span), capacity - 1));
        strays = LLVMBuildOr(builder, strays, LLVMBuildICmp(builder, LLVMIntUGT, distances[part], span, ""), "");
        LLVMValueRef end = LLVMBuildAdd(builder, firsts[part], constant_of(LLVMTypeOf(firsts[part]), capacity), "");
        holds = LLVMBuildAnd(
            builder, holds, LLVMBuildICmp(builder, address->is_signed ? LLVMIntSLT : LLVMIntULT, firsts[part], end, ""),
            "");
    }
    return LLVMBuildAnd(builder, holds, build_none(widener, strays), "");
}

static void load_from_sliding_windows(struct lookup *lookup)
{
    const struct move *move = lookup->move;
    struct widener *widener = move->widener;
    LLVMValueRef firsts[MOST_PARTS] = {0}, distances[MOST_PARTS] = {0};
    struct fork fork =
        begin_usual(widener, build_within_windows(lookup, firsts, distances), move->vectors, result_count(move));
    FOR_EACH_PART (part, widener) {
        LLVMValueRef records =
            LLVMBuildTrunc(widener->builder, distances[part], wide_type(widener, widener->backend->i32), "");
        load_span(lookup, build_window_start(lookup, firsts[part]),
                  build_component(widener, records, widener->width - 1));
        pick_fields(lookup, records, part);
    }
    begin_rare(widener, &fork);
    gather_instead(*move);
    end_fork(widener, &fork);
}

void load_through_window(const struct move *move)
{
    struct backend *backend = move->widener->backend;
    const struct window *window = &move->plan->window;
    LLVMTypeRef word = move->record->unit == sizeof(uint64_t) ? backend->i64 : backend->i32;
    struct lookup lookup = {move, window, .words = LLVMVectorType(word, backend->plan->vector_bits / bit_width(word))};
    if (window->slides) {
        load_from_sliding_windows(&lookup);
        return;
    }
    LLVMValueRef start = build_window_start(&lookup, constant_of(backend->i64, window->first_index));
    if (is_thread_memory(start))
        load_from_table(&lookup, start);
    else
        load_from_table_in_page(&lookup, start);
}
