/* Loads through a window: whole vectors, and permutations that pick each lane's element from them. */
#include "compiler/cpu/vector/memory/narrow.h"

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

/* `indices` has a vector's width, which may be more or less than that of the words. */
static LLVMValueRef pick_for_lanes(const struct lookup *lookup, LLVMValueRef indices)
{
    struct widener *widener = lookup->move->widener;
    unsigned length = LLVMGetVectorSize(lookup->words), count = (widener->width + length - 1) / length;
    LLVMValueRef pieces[MOST_LANES];
    for (unsigned piece = 0; piece < count; piece++) {
        int lanes[MOST_LANES];
        for (unsigned i = 0; i < length; i++)
            lanes[i] = (int)((piece * length + i) % widener->width);
        pieces[piece] = pick_words(lookup, build_shuffle(widener, indices, NULL, lanes, length));
    }
    return build_slice(widener, build_concatenation(widener, pieces, count), 0, widener->width);
}

/* Sets `count` words: those that start with each lane's element. The last of them is cut off where the word of the
 * window that it starts in ends. */
static void pick_from_element(const struct lookup *lookup, LLVMValueRef elements, LLVMValueRef *words, unsigned count)
{
    struct widener *widener = lookup->move->widener;
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef word = LLVMGetElementType(lookup->words), type = wide_type(widener, word);
    unsigned bits = 8 * lookup->move->record->unit, per_word = bit_width(word) / bits;
    elements = LLVMBuildIntCast2(builder, elements, type, false, "");
    LLVMValueRef first = LLVMBuildLShr(builder, elements, constant_of(type, __builtin_ctz(per_word)), "");
    LLVMValueRef shift = LLVMBuildMul(builder, LLVMBuildAnd(builder, elements, constant_of(type, per_word - 1), ""),
                                      constant_of(type, bits), "");
    for (unsigned i = 0; i < count; i++)
        words[i] = pick_for_lanes(lookup, LLVMBuildAdd(builder, first, constant_of(type, i), ""));
    for (unsigned i = 0; i + 1 < count; i++)
        words[i] = build_intrinsic(widener->backend, "llvm.fshr", (LLVMTypeRef[]){type, NULL},
                                   (LLVMValueRef[]){words[i + 1], words[i], shift});
    words[count - 1] = LLVMBuildLShr(builder, words[count - 1], shift, "");
}

/* `starts` counts elements from the window's start, in 32 bits. */
static void pick_fields(const struct lookup *lookup, LLVMValueRef starts, unsigned part)
{
    const struct move *move = lookup->move;
    const struct record *record = move->record;
    LLVMValueRef words[MOST_WINDOW_VECTORS] = {0}, *fields = &move->vectors[part * record->length];
    unsigned count = count_picks(record);
    if (count < record->used_count)
        pick_from_element(lookup, starts, words, count);
    for (unsigned field = 0; field < record->length; field++) {
        if (record->used[field] && count < record->used_count) {
            fields[field] = build_bit_field(move->widener, words, count, 8 * record->unit * field, move->type);
        } else if (record->used[field]) {
            LLVMValueRef number = constant_of(LLVMTypeOf(starts), field);
            pick_from_element(lookup, LLVMBuildAdd(move->widener->builder, starts, number, ""), words, 1);
            fields[field] = build_bit_field(move->widener, words, 1, 0, move->type);
        }
    }
}

/* From a difference of indices to one of elements. */
static LLVMValueRef build_element_count(const struct lookup *lookup, LLVMValueRef distances)
{
    struct widener *widener = lookup->move->widener;
    LLVMTypeRef type = LLVMTypeOf(distances);
    int64_t scale = lookup->window->address.scale, unit = lookup->move->record->unit;
    return scale >= unit ? LLVMBuildMul(widener->builder, distances, constant_of(type, scale / unit), "")
                         : LLVMBuildUDiv(widener->builder, distances, constant_of(type, unit / scale), "");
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

static void load_contents(struct lookup *lookup, LLVMValueRef start)
{
    struct widener *widener = lookup->move->widener;
    for (unsigned i = 0; i < lookup->window->vector_count; i++) {
        LLVMValueRef pointer = build_constant_offset(widener->backend, start, i * vector_size(widener));
        lookup->vectors[i] =
            LLVMBuildFreeze(widener->builder, build_move(lookup->move, lookup->words, NULL, pointer), "");
    }
}

static void load_from_table(struct lookup *lookup, LLVMValueRef start)
{
    struct widener *widener = lookup->move->widener;
    LLVMTypeRef type = wide_type(widener, widener->backend->i32);
    LLVMValueRef elements[MOST_PARTS] = {0};
    load_contents(lookup, start);
    FOR_EACH_PART (part, widener) {
        LLVMValueRef records = LLVMBuildIntCast2(widener->builder, frozen_indices(lookup, part), type, false, "");
        records = LLVMBuildSub(widener->builder, records, constant_of(type, lookup->window->first_index), "");
        elements[part] = build_element_count(lookup, records);
    }
    if (shuffles_bytes(widener->backend, lookup->move->record)) {
        pick_bytes(lookup->move, lookup->vectors, lookup->window->vector_count, elements);
        return;
    }
    FOR_EACH_PART (part, widener)
        pick_fields(lookup, elements[part], part);
}

static bool is_within_variable(const struct lookup *lookup)
{
    const struct window *window = lookup->window;
    const struct widener *widener = lookup->move->widener;
    int64_t begin = window->address.offset + window->first_index * window->address.scale + lookup->move->record->begin;
    return LLVMIsAGlobalVariable(window->address.base) && begin >= 0 &&
           (uint64_t)begin + window->vector_count * vector_size(widener) <=
               size_of(widener->backend, LLVMGlobalGetValueType(window->address.base));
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

/* Whether the window ends in the page in which the last lane's record starts, given that it holds that record. */
static LLVMValueRef build_is_readable(const struct lookup *lookup, LLVMValueRef start, LLVMValueRef distances)
{
    struct widener *widener = lookup->move->widener;
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef i32 = widener->backend->i32;
    LLVMValueRef last = LLVMBuildTrunc(builder, build_component(widener, distances, widener->width - 1), i32, "");
    last = LLVMBuildMul(builder, last, constant_of(i32, lookup->window->address.scale), "");
    start = LLVMBuildPtrToInt(builder, start, i32, "");
    LLVMValueRef end =
        LLVMBuildAdd(builder, start, constant_of(i32, lookup->window->vector_count * vector_size(widener) - 1), "");
    return LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildXor(builder, LLVMBuildAdd(builder, start, last, ""), end, ""),
                         constant_of(i32, SMALLEST_PAGE), "");
}

/* Whether every lane is active, and its record lies in the window that starts with its part's first. */
static LLVMValueRef build_within_windows(const struct lookup *lookup, LLVMValueRef *starts, LLVMValueRef *distances)
{
    struct widener *widener = lookup->move->widener;
    LLVMBuilderRef builder = widener->builder;
    const struct indexed_address *address = &lookup->window->address;
    const struct record *record = lookup->move->record;
    int64_t room =
        (lookup->window->vector_count * vector_size(widener) - record->length * record->unit) / address->scale;
    LLVMTypeRef index = LLVMTypeOf(address->index), type = wide_type(widener, index);
    LLVMValueRef holds =
        widener->mask.parts[0] ? build_all(widener, widener->mask) : constant_of(widener->backend->i1, 1);
    LLVMValueRef furthest = NULL, bits = LLVMConstNull(type);
    FOR_EACH_PART (part, widener) {
        LLVMValueRef indices = frozen_indices(lookup, part), first = build_component(widener, indices, 0);
        starts[part] = build_window_start(lookup, first);
        distances[part] = LLVMBuildSub(builder, indices, build_splat(widener, first), "");
        furthest = part ? build_intrinsic(widener->backend, "llvm.umax", (LLVMTypeRef[]){type, NULL},
                                          (LLVMValueRef[]){furthest, distances[part]})
                        : distances[part];
        bits = LLVMBuildOr(builder, bits, distances[part], "");
        LLVMValueRef end = LLVMBuildAdd(builder, first, constant_of(index, room), "");
        holds = LLVMBuildAnd(builder, holds,
                             LLVMBuildICmp(builder, address->is_signed ? LLVMIntSLE : LLVMIntULE, first, end, ""), "");
        if (!is_thread_memory(starts[part]))
            holds = LLVMBuildAnd(builder, holds, build_is_readable(lookup, starts[part], distances[part]), "");
    }
    LLVMValueRef strays = LLVMBuildICmp(builder, LLVMIntUGT, furthest, constant_of(type, room), "");
    if (address->scale < record->unit)
        strays =
            LLVMBuildOr(builder, strays, build_has_flag(widener->backend, bits, record->unit / address->scale - 1), "");
    return LLVMBuildAnd(builder, holds, build_none(widener, strays), "");
}

static void load_from_windows(struct lookup *lookup, LLVMValueRef holds, const LLVMValueRef *starts,
                              const LLVMValueRef *distances)
{
    const struct move *move = lookup->move;
    struct widener *widener = move->widener;
    struct fork fork = begin_usual(widener, holds, move->vectors, result_count(move));
    FOR_EACH_PART (part, widener) {
        load_contents(lookup, starts[part]);
        LLVMValueRef records =
            LLVMBuildTrunc(widener->builder, distances[part], wide_type(widener, widener->backend->i32), "");
        pick_fields(lookup, build_element_count(lookup, records), part);
    }
    begin_rare(widener, &fork);
    gather_instead(*move);
    end_fork(widener, &fork);
}

/* The bytes from a window's start to the record at `pointer`. It is whole cache lines of that record's page. */
static LLVMValueRef build_lead(const struct lookup *lookup, LLVMValueRef pointer)
{
    struct backend *backend = lookup->move->widener->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef i32 = backend->i32;
    int64_t size = lookup->window->vector_count * vector_size(lookup->move->widener);
    LLVMValueRef place =
        LLVMBuildAnd(builder, LLVMBuildPtrToInt(builder, pointer, i32, ""), constant_of(i32, SMALLEST_PAGE - 1), "");
    LLVMValueRef start = build_intrinsic(backend, "llvm.usub.sat", (LLVMTypeRef[]){i32, NULL},
                                         (LLVMValueRef[]){place, constant_of(i32, (size - CACHE_LINE) / 2)});
    start = build_minimum(backend, LLVMBuildAnd(builder, start, constant_of(i32, -CACHE_LINE), ""),
                          constant_of(i32, SMALLEST_PAGE - size));
    return LLVMBuildSub(builder, place, start, "");
}

/* Returns whether the part's lanes lie in the window around its first. Of 32-bit indices, none that is negative does,
 * so that no difference wraps around. */
static LLVMValueRef test_neighborhood(const struct lookup *lookup, unsigned part, LLVMValueRef *start,
                                      LLVMValueRef *distances)
{
    struct widener *widener = lookup->move->widener;
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    const struct indexed_address *address = &lookup->window->address;
    const struct record *record = lookup->move->record;
    LLVMTypeRef index = bit_width(LLVMTypeOf(address->index)) > 32 ? backend->i64 : backend->i32;
    LLVMTypeRef type = wide_type(widener, index);
    LLVMValueRef indices = LLVMBuildIntCast2(builder, frozen_indices(lookup, part), type, address->is_signed, "");
    LLVMValueRef first = build_component(widener, indices, 0), pointer = build_window_start(lookup, first);
    LLVMValueRef lead = build_lead(lookup, pointer);
    *start = build_offset(backend, pointer, LLVMBuildNeg(builder, lead, ""));
    LLVMValueRef before = LLVMBuildUDiv(builder, lead, constant_of(backend->i32, address->scale), "");
    first = LLVMBuildSub(builder, first, LLVMBuildZExt(builder, before, index, ""), "");
    *distances = LLVMBuildSub(builder, indices, build_splat(widener, first), "");
    int64_t room = lookup->window->vector_count * vector_size(widener) - record->length * record->unit;
    LLVMValueRef strays = LLVMBuildICmp(builder, LLVMIntUGT, *distances, constant_of(type, room / address->scale), "");
    if (index == backend->i32)
        strays = LLVMBuildOr(builder, strays, LLVMBuildICmp(builder, LLVMIntSLT, indices, LLVMConstNull(type), ""), "");
    if (address->scale < record->unit)
        strays =
            LLVMBuildOr(builder, strays, build_has_flag(backend, *distances, record->unit / address->scale - 1), "");
    LLVMValueRef is_aligned = LLVMBuildNot(builder, build_has_flag(backend, lead, record->unit - 1), "");
    return LLVMBuildAnd(builder, is_aligned, build_none(widener, strays), "");
}

static LLVMValueRef build_within_neighborhoods(const struct lookup *lookup, LLVMValueRef *starts,
                                               LLVMValueRef *distances)
{
    struct widener *widener = lookup->move->widener;
    LLVMValueRef holds =
        widener->mask.parts[0] ? build_all(widener, widener->mask) : constant_of(widener->backend->i1, 1);
    FOR_EACH_PART (part, widener)
        holds =
            LLVMBuildAnd(widener->builder, holds, test_neighborhood(lookup, part, &starts[part], &distances[part]), "");
    return holds;
}

void load_through_window(const struct move *move)
{
    struct backend *backend = move->widener->backend;
    const struct window *window = &move->plan->window;
    LLVMTypeRef word = move->record->unit == sizeof(uint64_t) ? backend->i64 : backend->i32;
    struct lookup lookup = {move, window, .words = LLVMVectorType(word, backend->plan->vector_bits / bit_width(word))};
    if (window->slides) {
        LLVMValueRef starts[MOST_PARTS] = {0}, distances[MOST_PARTS] = {0};
        LLVMValueRef holds = (move->plan->tries_neighborhood ? build_within_neighborhoods
                                                             : build_within_windows)(&lookup, starts, distances);
        load_from_windows(&lookup, holds, starts, distances);
        return;
    }
    LLVMValueRef variable = LLVMIsAGlobalVariable(window->address.base);
    if (variable && LLVMPreferredAlignmentOfGlobal(backend->layout, variable) < CACHE_LINE)
        LLVMSetAlignment(variable, CACHE_LINE);
    LLVMValueRef start = build_window_start(&lookup, constant_of(backend->i64, window->first_index));
    if (is_thread_memory(start) || is_within_variable(&lookup))
        load_from_table(&lookup, start);
    else
        load_from_table_in_page(&lookup, start);
}
