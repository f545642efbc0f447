/* Transfers whose address is linear with a short stride move whole vectors. The rest are left to gather.c. */
#include "compiler/cpu/vector/transfer.h"

#include <stdlib.h>

/* Whether inactive lanes may touch the memory. */
static bool is_forgiving(const struct transfer *transfer)
{
    return !transfer->twist && is_thread_memory(access_pointer(transfer->access));
}

bool is_contiguous(const struct transfer *transfer)
{
    return transfer->is_linear && !transfer->pattern && labs(transfer->stride) == transfer->unit;
}

/* Whether the hardware can apply the mask to a contiguous access. */
static bool can_mask(const struct transfer *transfer)
{
    const struct cpu_target *plan = transfer->widener->backend->plan;
    return plan->has_mask_registers || (plan->has_gathers && transfer->unit >= sizeof(float));
}

static LLVMValueRef build_linear_address(const struct transfer *transfer, unsigned lane, int64_t field)
{
    int64_t offset = transfer->offset + transfer->stride * lane + field * transfer->unit;
    return build_constant_offset(transfer->widener->backend, transfer->firsts[transfer->part], offset);
}

static LLVMValueRef build_in_memory_order(const struct transfer *transfer, LLVMValueRef vector)
{
    unsigned width = transfer->widener->width;
    if (transfer->twist)
        return build_twist(transfer->widener, vector, transfer->twist);
    int indices[MOST_LANES];
    for (unsigned i = 0; i < width; i++)
        indices[i] = (int)(width - 1 - i);
    return transfer->stride < 0 ? build_shuffle(transfer->widener, vector, NULL, indices, width) : vector;
}

static void transfer_contiguous(const struct transfer *transfer, unsigned field)
{
    struct widener *widener = transfer->widener;
    LLVMTypeRef type = wide_type(widener, transfer->type);
    LLVMValueRef pointer = build_linear_address(transfer, transfer->stride < 0 ? widener->width - 1 : 0, field);
    LLVMValueRef value = transfer->is_store ? build_in_memory_order(transfer, transfer->vectors[field]) : NULL;
    LLVMValueRef mask =
        transfer->mask ? build_in_memory_order(transfer, unseal_condition(widener, transfer->mask)) : NULL;
    if (mask && is_forgiving(transfer) && !(value && widener->backend->plan->has_mask_registers)) {
        if (value) {
            /* Volatile, or LLVM would make a masked store of it. */
            LLVMValueRef old = build_move(transfer, type, NULL, pointer);
            LLVMSetVolatile(old, true);
            value = LLVMBuildSelect(widener->builder, mask, value, old, "");
        }
        mask = NULL;
    }
    value = mask ? build_masked_move(transfer, type, value, pointer, mask) : build_move(transfer, type, value, pointer);
    if (!transfer->is_store)
        transfer->vectors[field] = build_in_memory_order(transfer, value);
}

unsigned used_count(const struct transfer *transfer)
{
    unsigned count = 0;
    for (unsigned i = 0; i < transfer->length; i++)
        count += transfer->used[i];
    return count;
}

bool is_gapless(const struct transfer *transfer)
{
    return transfer->stride == transfer->length * transfer->unit && used_count(transfer) == transfer->length;
}

/* Whether the lanes' records lie so close that shuffling whole vectors beats moving each record on its own. */
bool is_dense(const struct transfer *transfer)
{
    int64_t step = transfer->stride / transfer->unit;
    bool permutes_freely = transfer->widener->backend->plan->has_mask_registers;
    int64_t longest = permutes_freely ? 8 : transfer->unit < sizeof(float) || transfer->length == 1 ? 4 : 3;
    if (!transfer->is_linear || transfer->stride % transfer->unit || step < 2 || step > longest)
        return false;
    return !transfer->is_store || is_gapless(transfer) ||
           (permutes_freely && step >= transfer->length && step <= SPARSEST_ACCESS * used_count(transfer));
}

static bool is_used(const struct transfer *transfer, unsigned field)
{
    return field < transfer->length && transfer->used[field];
}

/* Of the elements in one vector of dense records, those that active lanes access. */
static LLVMValueRef build_piece_mask(const struct transfer *transfer, unsigned piece)
{
    struct widener *widener = transfer->widener;
    unsigned width = widener->width, step = transfer->stride / transfer->unit;
    LLVMTypeRef type = wide_type(widener, widener->backend->i1);
    int lanes[MOST_LANES];
    for (unsigned i = 0; i < width; i++)
        lanes[i] = (int)(is_used(transfer, (piece * width + i) % step) ? (piece * width + i) / step : width);
    return build_shuffle(widener, transfer->mask ? transfer->mask : LLVMConstAllOnes(type), LLVMConstNull(type), lanes,
                         width);
}

/* Without a mask, the last vector is moved back to end with the last record, so that nothing beyond it is read. */
static void load_dense(const struct transfer *transfer)
{
    struct widener *widener = transfer->widener;
    unsigned width = widener->width, step = transfer->stride / transfer->unit;
    unsigned total = (width - 1) * step + transfer->length, count = (total + width - 1) / width;
    unsigned overlap = transfer->mask ? 0 : count * width - total;
    LLVMTypeRef type = wide_type(widener, transfer->type);
    LLVMValueRef pieces[count];
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef pointer = build_linear_address(transfer, 0, i * width - (i + 1 == count ? overlap : 0));
        pieces[i] = transfer->mask ? build_masked_move(transfer, type, NULL, pointer, build_piece_mask(transfer, i))
                                   : build_move(transfer, type, NULL, pointer);
    }
    LLVMValueRef all = build_concatenation(widener, pieces, count);
    for (unsigned field = 0; field < transfer->length; field++) {
        int indices[MOST_LANES];
        for (unsigned i = 0; i < width; i++)
            indices[i] = (int)(i * step + field + (i * step + field >= (count - 1) * width ? overlap : 0));
        transfer->vectors[field] = transfer->used[field] ? build_shuffle(widener, all, NULL, indices, width) : NULL;
    }
}

static void store_dense(const struct transfer *transfer)
{
    struct widener *widener = transfer->widener;
    unsigned width = widener->width, step = transfer->stride / transfer->unit;
    LLVMTypeRef type = wide_type(widener, transfer->type);
    LLVMValueRef fields[step];
    for (unsigned field = 0; field < step; field++)
        fields[field] = is_used(transfer, field) ? transfer->vectors[field] : LLVMGetPoison(type);
    LLVMValueRef all = build_concatenation(widener, fields, step);
    for (unsigned piece = 0; piece < step; piece++) {
        int indices[MOST_LANES];
        for (unsigned i = 0; i < width; i++)
            indices[i] = (int)((piece * width + i) % step * width + (piece * width + i) / step);
        LLVMValueRef value = build_shuffle(widener, all, NULL, indices, width),
                     pointer = build_linear_address(transfer, 0, piece * width);
        if (!transfer->mask && is_gapless(transfer))
            build_move(transfer, NULL, value, pointer);
        else
            build_masked_move(transfer, type, value, pointer, build_piece_mask(transfer, piece));
    }
}

/* Two overlapping halves cover exactly the elements from the lowest that a lane reads to the highest. */
static void load_pattern(const struct transfer *transfer)
{
    const struct lane_pattern *pattern = transfer->pattern;
    unsigned half = 1;
    while (2 * half <= pattern->length && half < transfer->widener->width)
        half *= 2;
    LLVMTypeRef type = LLVMVectorType(transfer->type, half);
    LLVMValueRef low = build_move(transfer, type, NULL, build_linear_address(transfer, 0, 0));
    LLVMValueRef high = build_move(transfer, type, NULL, build_linear_address(transfer, 0, pattern->length - half));
    int indices[MOST_LANES];
    for (unsigned i = 0; i < transfer->widener->width; i++)
        indices[i] =
            (int)(pattern->steps[i] < half ? pattern->steps[i] : pattern->steps[i] + 2 * half - pattern->length);
    transfer->vectors[0] = build_shuffle(transfer->widener, low, high, indices, transfer->widener->width);
}

static bool can_mask_records(const struct transfer *transfer)
{
    return transfer->widener->backend->plan->has_mask_registers &&
           transfer->stride >= transfer->length * transfer->unit;
}

static void transfer_part(const struct transfer *transfer)
{
    if (is_contiguous(transfer) && (!transfer->mask || can_mask(transfer) || is_forgiving(transfer))) {
        for (unsigned field = 0; field < transfer->length; field++)
            if (transfer->used[field])
                transfer_contiguous(transfer, field);
    } else if (transfer->pattern && !transfer->mask) {
        load_pattern(transfer);
    } else if (is_dense(transfer) && (!transfer->mask || can_mask_records(transfer))) {
        (transfer->is_store ? store_dense : load_dense)(transfer);
    } else {
        struct transfer anywhere = *transfer;
        anywhere.is_linear &= !transfer->twist && !transfer->pattern;
        transfer_by_lanes(&anywhere);
    }
}

/* `transfer` has the vectors of all parts, one part after another. */
static void transfer_parts(struct transfer transfer, struct mask mask)
{
    LLVMValueRef before = LLVMGetLastInstruction(LLVMGetInsertBlock(transfer.widener->builder));
    FOR_EACH_PART (part, transfer.widener) {
        transfer.part = part;
        transfer.mask = mask.parts[part];
        transfer_part(&transfer);
        transfer.vectors += transfer.length;
    }
    if (!mask.parts[0] && may_stream(&transfer))
        add_streaming_form(&transfer, before);
}

unsigned result_count(const struct transfer *transfer)
{
    return transfer->is_store ? 0 : transfer->length * transfer->widener->parts;
}

/* Masks are mostly full, and without one nearly every access is much cheaper. AMD's masked stores are very slow. */
void transfer_under_mask(struct transfer transfer)
{
    struct widener *widener = transfer.widener;
    bool has_mask_registers = widener->backend->plan->has_mask_registers;
    bool is_mask_cheap = is_contiguous(&transfer)
                             ? is_forgiving(&transfer) || (transfer.is_store ? has_mask_registers : can_mask(&transfer))
                             : !transfer.is_linear && (has_mask_registers || !transfer.is_store);
    if (!widener->mask.parts[0] || is_mask_cheap) {
        transfer_parts(transfer, widener->mask);
        return;
    }
    struct fork fork =
        begin_usual(widener, build_all(widener, widener->mask), transfer.vectors, result_count(&transfer));
    transfer_parts(transfer, (struct mask){0});
    begin_rare(widener, &fork);
    transfer_parts(transfer, widener->mask);
    end_fork(widener, &fork);
}

/* The last active lane's value stays, as it would if the lanes took turns. */
static void store_uniform(const struct transfer *transfer)
{
    struct widener *widener = transfer->widener;
    struct backend *backend = widener->backend;
    LLVMValueRef zeros =
        build_intrinsic(backend, "llvm.ctlz", (LLVMTypeRef[]){backend->i64, NULL},
                        (LLVMValueRef[]){build_mask_bits(widener, widener->mask), constant_of(backend->i1, 1)});
    LLVMValueRef last = LLVMBuildXor(widener->builder, zeros, constant_of(backend->i64, 63), "");
    for (unsigned field = 0; field < transfer->length; field++) {
        LLVMValueRef parts[MOST_PARTS];
        FOR_EACH_PART (part, widener)
            parts[part] = transfer->vectors[part * transfer->length + field];
        if (transfer->used[field])
            build_move(transfer, NULL,
                       LLVMBuildExtractElement(widener->builder, build_concatenation(widener, parts, widener->parts),
                                               last, ""),
                       build_linear_address(transfer, 0, field));
    }
}

void transfer_linear(struct transfer transfer)
{
    struct widener *widener = transfer.widener;
    if (transfer.stride) {
        transfer_under_mask(transfer);
    } else if (transfer.is_store) {
        store_uniform(&transfer);
    } else {
        for (unsigned field = 0; field < transfer.length; field++) {
            LLVMValueRef value = build_splat(
                widener, build_move(&transfer, transfer.type, NULL, build_linear_address(&transfer, 0, field)));
            FOR_EACH_PART (part, widener)
                transfer.vectors[part * transfer.length + field] = value;
        }
    }
}
