/* Moves whose address is linear with a short stride move whole vectors. The rest are left to gather.c. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/vector/memory/narrow.h"

#include <stdlib.h>

/* Whether inactive lanes may touch the memory. That takes an active lane close by, but a pattern is tested for each
 * part on its own, and a part with no active lane passes wherever it lies. */
static bool is_forgiving(const struct move *move)
{
    bool may_be_far = move->plan->test == TEST_PATTERN && move->widener->parts > 1;
    return !move->twist && !may_be_far && is_thread_memory(access_pointer(move->access));
}

/* Whether the hardware can apply the mask to a contiguous access. */
static bool can_mask(const struct move *move)
{
    const struct cpu_target *plan = move->widener->backend->plan;
    return plan->has_mask_registers || (plan->has_gathers && move->record->unit >= sizeof(float));
}

static LLVMValueRef build_linear_address(const struct move *move, unsigned lane, int64_t field)
{
    int64_t offset = move->record->begin + move->plan->stride * lane + field * move->record->unit;
    return build_constant_offset(move->widener->backend, move->firsts[move->part], offset);
}

static LLVMValueRef build_in_memory_order(const struct move *move, LLVMValueRef vector)
{
    unsigned width = move->widener->width;
    if (move->twist)
        return build_twist(move->widener, vector, move->twist);
    int indices[MOST_LANES];
    for (unsigned i = 0; i < width; i++)
        indices[i] = (int)(width - 1 - i);
    return move->plan->stride < 0 ? build_shuffle(move->widener, vector, NULL, indices, width) : vector;
}

/* What a block has read and then replaces, as in a reduction, is soon read again. A masked store cannot hand its value
 * on to that load, which would wait for it to reach the cache. */
static bool is_update(const struct move *move)
{
    FOR_EACH_USE (use, access_pointer(move->access))
        if (LLVMIsALoadInst(LLVMGetUser(use)) &&
            LLVMGetInstructionParent(LLVMGetUser(use)) == LLVMGetInstructionParent(move->access))
            return true;
    return false;
}

static void move_contiguous(const struct move *move, unsigned field)
{
    struct widener *widener = move->widener;
    LLVMTypeRef type = wide_type(widener, move->type);
    LLVMValueRef pointer = build_linear_address(move, move->plan->stride < 0 ? widener->width - 1 : 0, field);
    LLVMValueRef value = move->is_store ? build_in_memory_order(move, move->vectors[field]) : NULL;
    LLVMValueRef mask = move->mask ? build_in_memory_order(move, mask_to_condition(widener, move->mask)) : NULL;
    if (mask && is_forgiving(move) && (!value || !widener->backend->plan->has_mask_registers || is_update(move))) {
        if (value) {
            /* Volatile, or LLVM would make a masked store of it, and a stack would put another row's store between. */
            LLVMValueRef old = build_move(move, type, NULL, pointer);
            LLVMSetVolatile(old, true);
            value = LLVMBuildSelect(widener->builder, mask, value, old, "");
        }
        mask = NULL;
    }
    value = mask ? build_masked_move(move, type, value, pointer, mask) : build_move(move, type, value, pointer);
    if (!move->is_store)
        move->vectors[field] = build_in_memory_order(move, value);
}

static bool is_used(const struct move *move, unsigned field)
{
    return field < move->record->length && move->record->used[field];
}

/* Of the elements in one vector of dense records, those that active lanes access. */
static LLVMValueRef build_piece_mask(const struct move *move, unsigned piece)
{
    struct widener *widener = move->widener;
    unsigned width = widener->width, step = move->plan->stride / move->record->unit;
    LLVMTypeRef type = wide_type(widener, widener->backend->i1);
    int lanes[MOST_LANES];
    for (unsigned i = 0; i < width; i++)
        lanes[i] = (int)(is_used(move, (piece * width + i) % step) ? (piece * width + i) / step : width);
    return build_shuffle(widener, move->mask ? move->mask : LLVMConstAllOnes(type), LLVMConstNull(type), lanes, width);
}

/* Where one instruction picks from two vectors, a few rounds of those beat picking each field from all the vectors. */
static bool moves_in_rounds(const struct move *move, unsigned step)
{
    return move->widener->backend->plan->has_mask_registers && move->record->unit >= sizeof(float) && step > 2 &&
           !(step & (step - 1)) && step <= move->widener->width && move->record->length <= step;
}

static void unzip_pieces(const struct move *move, LLVMValueRef *pieces, unsigned step, unsigned overlap)
{
    struct widener *widener = move->widener;
    int indices[MOST_LANES];
    for (unsigned i = 0; i < widener->width; i++)
        indices[i] = i + overlap < widener->width ? (int)(i + overlap) : -1;
    pieces[step - 1] = build_shuffle(widener, pieces[step - 1], NULL, indices, widener->width);
    build_unzipping(widener, pieces, step);
    for (unsigned field = 0; field < move->record->length; field++)
        move->vectors[field] = move->record->used[field] ? pieces[field] : NULL;
}

/* Without a mask, the last vector is moved back to end with the last record, so that nothing beyond it is read. */
static void load_dense(const struct move *move)
{
    struct widener *widener = move->widener;
    if (moves_triples(move)) {
        load_triples(move, build_linear_address(move, 0, 0));
        return;
    }
    unsigned width = widener->width, step = move->plan->stride / move->record->unit;
    unsigned total = (width - 1) * step + move->record->length, count = (total + width - 1) / width;
    unsigned overlap = move->mask ? 0 : count * width - total;
    LLVMTypeRef type = wide_type(widener, move->type);
    LLVMValueRef pieces[count];
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef pointer = build_linear_address(move, 0, i * width - (i + 1 == count ? overlap : 0));
        pieces[i] = move->mask ? build_masked_move(move, type, NULL, pointer, build_piece_mask(move, i))
                               : build_move(move, type, NULL, pointer);
    }
    if (moves_in_rounds(move, step)) {
        unzip_pieces(move, pieces, step, overlap);
        return;
    }
    LLVMValueRef all = build_concatenation(widener, pieces, count);
    for (unsigned field = 0; field < move->record->length; field++) {
        int indices[MOST_LANES];
        for (unsigned i = 0; i < width; i++)
            indices[i] = (int)(i * step + field + (i * step + field >= (count - 1) * width ? overlap : 0));
        move->vectors[field] = move->record->used[field] ? build_shuffle(widener, all, NULL, indices, width) : NULL;
    }
}

static void pick_pieces(struct widener *widener, LLVMValueRef *vectors, unsigned step)
{
    unsigned width = widener->width;
    LLVMValueRef all = build_concatenation(widener, vectors, step);
    for (unsigned piece = 0; piece < step; piece++) {
        int indices[MOST_LANES];
        for (unsigned i = 0; i < width; i++)
            indices[i] = (int)((piece * width + i) % step * width + (piece * width + i) / step);
        vectors[piece] = build_shuffle(widener, all, NULL, indices, width);
    }
}

static void store_dense(const struct move *move)
{
    struct widener *widener = move->widener;
    unsigned width = widener->width, step = move->plan->stride / move->record->unit;
    LLVMTypeRef type = wide_type(widener, move->type);
    LLVMValueRef vectors[step];
    for (unsigned field = 0; field < step; field++)
        vectors[field] = is_used(move, field) ? move->vectors[field] : LLVMGetPoison(type);
    if (moves_triples(move))
        pack_triples(move, vectors);
    else
        (moves_in_rounds(move, step) ? build_zipping : pick_pieces)(widener, vectors, step);
    for (unsigned piece = 0; piece < step; piece++) {
        LLVMValueRef value = vectors[piece], pointer = build_linear_address(move, 0, piece * width);
        if (!move->mask && is_gapless(move->record, move->plan->stride))
            build_move(move, NULL, value, pointer);
        else
            build_masked_move(move, type, value, pointer, build_piece_mask(move, piece));
    }
}

/* Records that run backwards are moved as those of the lanes in reverse. */
static void move_dense(const struct move *move)
{
    LLVMValueRef vectors[MOST_RECORD_BYTES] = {0};
    struct access_plan plan = *move->plan;
    struct move forwards = *move;
    plan.stride = llabs(plan.stride);
    forwards.plan = &plan;
    forwards.vectors = vectors;
    forwards.mask = move->mask ? build_in_memory_order(move, move->mask) : NULL;
    if (move->plan->stride < 0)
        forwards.firsts[move->part] = build_constant_offset(move->widener->backend, move->firsts[move->part],
                                                            move->plan->stride * (move->widener->width - 1));
    for (unsigned field = 0; move->is_store && field < move->record->length; field++)
        vectors[field] = is_used(move, field) ? build_in_memory_order(move, move->vectors[field]) : NULL;
    (move->is_store ? store_dense : load_dense)(&forwards);
    for (unsigned field = 0; !move->is_store && field < move->record->length; field++)
        move->vectors[field] = is_used(move, field) ? build_in_memory_order(move, vectors[field]) : NULL;
}

/* Two overlapping halves cover exactly the elements from the lowest that a lane reads to the highest. */
static void load_pattern(const struct move *move)
{
    const struct lane_pattern *pattern = &move->plan->pattern;
    unsigned half = 1;
    while (2 * half <= pattern->length && half < move->widener->width)
        half *= 2;
    LLVMTypeRef type = LLVMVectorType(move->type, half);
    LLVMValueRef low = build_move(move, type, NULL, build_linear_address(move, 0, 0));
    LLVMValueRef high = build_move(move, type, NULL, build_linear_address(move, 0, pattern->length - half));
    int indices[MOST_LANES];
    for (unsigned i = 0; i < move->widener->width; i++)
        indices[i] =
            (int)(pattern->steps[i] < half ? pattern->steps[i] : pattern->steps[i] + 2 * half - pattern->length);
    move->vectors[0] = build_shuffle(move->widener, low, high, indices, move->widener->width);
}

/* The last piece is moved back to end with the last record, so that nothing beyond it is read. */
static void load_record_pattern(const struct move *move)
{
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    const struct lane_pattern *pattern = &move->plan->pattern;
    unsigned size = backend->plan->vector_bits / 8 / pattern->spacing, share = move->record->unit / pattern->spacing;
    while (size > pattern->length)
        size /= 2;
    unsigned count = (pattern->length + size - 1) / size, overlap = count * size - pattern->length;
    LLVMTypeRef type = LLVMVectorType(LLVMIntTypeInContext(backend->context, 8 * pattern->spacing), size);
    LLVMValueRef pieces[count], start = build_linear_address(move, 0, 0);
    for (unsigned i = 0; i < count; i++) {
        int64_t offset = (int64_t)((i * size - (i + 1 == count ? overlap : 0)) * pattern->spacing);
        pieces[i] = build_move(move, type, NULL, build_constant_offset(backend, start, offset));
    }
    LLVMValueRef all = build_concatenation(widener, pieces, count);
    for (unsigned field = 0; field < move->record->length; field++) {
        int indices[widener->width * share];
        for (unsigned i = 0; i < widener->width * share; i++) {
            unsigned place = pattern->steps[i / share] + field * share + i % share;
            indices[i] = (int)(place + (place >= (count - 1) * size ? overlap : 0));
        }
        LLVMValueRef lanes = build_shuffle(widener, all, NULL, indices, widener->width * share);
        move->vectors[field] = move->record->used[field]
                                   ? LLVMBuildBitCast(widener->builder, lanes, wide_type(widener, move->type), "")
                                   : NULL;
    }
}

static bool can_mask_records(const struct move *move)
{
    return move->widener->backend->plan->has_mask_registers &&
           llabs(move->plan->stride) >= move->record->length * move->record->unit;
}

static void move_if_agreed(const struct move *move)
{
    struct widener *widener = move->widener;
    struct access_plan plan = *move->plan;
    struct move agreed = *move;
    agreed.plan = &plan;
    plan.stride = is_private(access_pointer(move->access)) ? move->record->unit : 0;
    struct fork fork = begin_usual(widener, test_agreement(&agreed, plan.stride), move->vectors,
                                   move->is_store ? 0 : move->record->length);
    for (unsigned field = 0; field < move->record->length; field++) {
        if (plan.stride)
            move_contiguous(&agreed, field);
        else if (move->record->used[field])
            move->vectors[field] =
                build_splat(widener, build_move(move, move->type, NULL, build_linear_address(&agreed, 0, field)));
    }
    begin_rare(widener, &fork);
    move_by_lanes(move);
    end_fork(widener, &fork);
}

static void move_part(const struct move *move)
{
    if (move->method == ACCESS_CONTIGUOUS && (!move->mask || can_mask(move) || is_forgiving(move))) {
        for (unsigned field = 0; field < move->record->length; field++)
            if (move->record->used[field])
                move_contiguous(move, field);
    } else if (move->method == ACCESS_PATTERN && !move->mask) {
        (move->plan->pattern.has_records ? load_record_pattern : load_pattern)(move);
    } else if (move->method == ACCESS_SHUFFLED && (!move->mask || can_mask_records(move))) {
        move_dense(move);
    } else if (move->plan->runs.length && !move->mask) {
        move_in_runs(move);
    } else if (move->plan->tries_agreement) {
        move_if_agreed(move);
    } else {
        struct move by_lanes = *move;
        by_lanes.method = has_stride(move) && !move->twist ? ACCESS_STRIDED : ACCESS_ANYWHERE;
        move_by_lanes(&by_lanes);
    }
}

/* Without AVX-512, narrowing several vectors at once takes a quarter of the shuffles. Returns false if the parts are
 * not all narrowed words. */
static bool store_narrowed_parts(const struct move *move)
{
    struct widener *widener = move->widener;
    LLVMValueRef words[MOST_PARTS];
    if (!move->is_store || move->method != ACCESS_CONTIGUOUS || move->plan->test > TEST_GUARDS ||
        move->plan->stride < 0 || move->record->length > 1 || widener->parts == 1 ||
        widener->backend->plan->has_mask_registers || may_stream(move))
        return false;
    FOR_EACH_PART (part, widener) {
        LLVMValueRef narrow = move->vectors[part];
        words[part] = LLVMIsATruncInst(narrow) ? LLVMGetOperand(narrow, 0) : NULL;
        if (!words[part] || LLVMTypeOf(words[part]) != wide_type(widener, widener->backend->i32))
            return false;
    }
    LLVMValueRef all = LLVMBuildTrunc(widener->builder, build_concatenation(widener, words, widener->parts),
                                      LLVMVectorType(move->type, lane_count(widener)), "");
    build_move(move, NULL, all, build_linear_address(move, 0, 0));
    return true;
}

/* `move` has the vectors of all parts, one part after another. */
static void move_parts(struct move move, struct mask mask)
{
    if (!mask.parts[0] && store_narrowed_parts(&move))
        return;
    LLVMValueRef before = LLVMGetLastInstruction(LLVMGetInsertBlock(move.widener->builder));
    FOR_EACH_PART (part, move.widener) {
        move.part = part;
        move.mask = mask.parts[part];
        move_part(&move);
        move.vectors += move.record->length;
    }
    if (!mask.parts[0] && may_stream(&move))
        add_streaming_form(&move, before);
}

unsigned result_count(const struct move *move)
{
    return move->is_store ? 0 : move->record->length * move->widener->parts;
}

/* Some lane is active, so the inactive ones may load too if all lie in one page. NULL if that cannot be told. */
static LLVMValueRef build_is_all_readable(const struct move *move)
{
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    LLVMValueRef pointer = access_pointer(move->access);
    int64_t stride = move->plan->stride, length = move->record->length * move->record->unit;
    if (move->is_store || move->method > ACCESS_TRANSPOSED || move->plan->test > TEST_GUARDS || stride <= 0 ||
        stride + length > ABI_MEMORY_SLACK || stride * (lane_count(widener) - 1) + length > ABI_MEMORY_SLACK ||
        may_be_program_variable(backend, pointer))
        return NULL;
    if (is_thread_memory(pointer))
        return constant_of(backend->i1, 1);
    LLVMValueRef first = LLVMBuildFreeze(widener->builder, build_linear_address(move, 0, 0), "");
    LLVMValueRef place = LLVMBuildAnd(widener->builder, LLVMBuildPtrToInt(widener->builder, first, backend->i64, ""),
                                      constant_of(backend->i64, SMALLEST_PAGE - 1), "");
    return LLVMBuildICmp(widener->builder, LLVMIntULE, place,
                         constant_of(backend->i64, SMALLEST_PAGE - stride * (lane_count(widener) - 1) - length), "");
}

/* Masks are mostly full, and without one nearly every access is much cheaper. AMD's masked stores are very slow. */
void move_under_mask(struct move move)
{
    struct widener *widener = move.widener;
    bool has_mask_registers = widener->backend->plan->has_mask_registers;
    bool is_mask_cheap =
        move.method == ACCESS_CONTIGUOUS
            ? (is_forgiving(&move) && (!move.is_store || is_update(&move))) ||
                  (move.is_store ? has_mask_registers : can_mask(&move))
            : move.method == ACCESS_ANYWHERE && !avoids_instruction(&move) && (has_mask_registers || !move.is_store);
    if (!widener->mask.parts[0] || (is_mask_cheap && !move.plan->runs.length)) {
        move_parts(move, widener->mask);
        return;
    }
    LLVMValueRef is_readable = build_is_all_readable(&move);
    if (is_readable == constant_of(widener->backend->i1, 1)) {
        move_parts(move, (struct mask){0});
        return;
    }
    LLVMValueRef needs_no_mask = build_all(widener, widener->mask);
    needs_no_mask = is_readable ? LLVMBuildOr(widener->builder, is_readable, needs_no_mask, "") : needs_no_mask;
    struct fork fork = begin_usual(widener, needs_no_mask, move.vectors, result_count(&move));
    move_parts(move, (struct mask){0});
    begin_rare(widener, &fork);
    move_parts(move, widener->mask);
    end_fork(widener, &fork);
}

/* The last active lane's value stays, as it would if the lanes took turns. */
static void store_uniform(const struct move *move)
{
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    LLVMValueRef zeros =
        build_intrinsic(backend, "llvm.ctlz", (LLVMTypeRef[]){backend->i64, NULL},
                        (LLVMValueRef[]){build_mask_bits(widener, widener->mask), constant_of(backend->i1, 1)});
    LLVMValueRef last = LLVMBuildXor(widener->builder, zeros, constant_of(backend->i64, 63), "");
    for (unsigned field = 0; field < move->record->length; field++) {
        LLVMValueRef parts[MOST_PARTS];
        FOR_EACH_PART (part, widener)
            parts[part] = move->vectors[part * move->record->length + field];
        if (move->record->used[field])
            build_move(move, NULL,
                       LLVMBuildExtractElement(widener->builder, build_concatenation(widener, parts, widener->parts),
                                               last, ""),
                       build_linear_address(move, 0, field));
    }
}

void move_uniform(const struct move *move)
{
    struct widener *widener = move->widener;
    if (move->is_store) {
        store_uniform(move);
        return;
    }
    for (unsigned field = 0; field < move->record->length; field++) {
        LLVMValueRef value =
            build_splat(widener, build_move(move, move->type, NULL, build_linear_address(move, 0, field)));
        FOR_EACH_PART (part, widener)
            move->vectors[part * move->record->length + field] = value;
    }
}
