/* An ordinary store first reads its cache line. Where a launch's data cannot stay in the caches anyway, whole lines of
 * a buffer that is only written go straight to memory instead. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/lower/aliases.h"
#include "compiler/cpu/passes.h"
#include "compiler/cpu/vector/memory/move.h"

enum { SMALLEST_STREAMED = 16 };

bool may_stream(const struct move *move)
{
    const struct widener *widener = move->widener;
    if (!move->is_store || !is_on(widener->backend, USE_STREAMING) || !widener->backend->plan->has_streaming_stores ||
        widener->shapes->request.speculation != SPECULATE_GIVE_UP)
        return false;
    LLVMValueRef pointer = access_pointer(move->access);
    bool is_whole = (move->method == ACCESS_CONTIGUOUS || move->method == ACCESS_SHUFFLED) &&
                    is_gapless(move->record, move->plan->stride) &&
                    shape_of(widener->shapes, pointer).kind == SHAPE_LINEAR;
    bool repeats = is_invariant(widener, pointer);
    return is_whole && !repeats && move->plan->stride * lane_count(widener) % CACHE_LINE == 0 &&
           move->record->unit * widener->width >= SMALLEST_STREAMED &&
           (argument_bit(move->access) & widener->item->outputs);
}

static void build_streaming_copy(struct widener *widener, LLVMValueRef store)
{
    struct backend *backend = widener->backend;
    LLVMValueRef copy = LLVMInstructionClone(store);
    LLVMInsertIntoBuilder(widener->builder, copy);
    uint64_t size = size_of(backend, access_type(store));
    LLVMSetAlignment(copy, size < CACHE_LINE ? size : CACHE_LINE);
    set_mark(backend, copy, "nontemporal", constant_of(backend->i32, 1));
}

void add_streaming_form(const struct move *move, LLVMValueRef before)
{
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef *stores = NULL;
    size_t count = 0;
    for (LLVMValueRef next = before ? LLVMGetNextInstruction(before)
                                    : LLVMGetFirstInstruction(LLVMGetInsertBlock(builder));
         next; next = LLVMGetNextInstruction(next))
        if (LLVMIsAStoreInst(next))
            POOL_APPEND(widener->values.pool, stores, count, next);
    if (!count)
        return;

    LLVMValueRef start = LLVMBuildPtrToInt(builder, access_pointer(stores[0]), backend->i64, "");
    LLVMValueRef streams = build_has_flag(backend, LLVMGetParam(widener->function, ITEM_FLAGS), ABI_LAUNCH_STREAMS);
    LLVMValueRef is_ordinary =
        LLVMBuildOr(builder, build_has_flag(backend, start, CACHE_LINE - 1), LLVMBuildNot(builder, streams, ""), "");
    struct fork fork = begin_usual(widener, is_ordinary, &start, 0);
    prefetch_row(move);
    for (size_t i = 0; i < count; i++) {
        LLVMInstructionRemoveFromParent(stores[i]);
        LLVMInsertIntoBuilder(builder, stores[i]);
    }
    begin_rare(widener, &fork);
    for (size_t i = 0; i < count; i++)
        build_streaming_copy(widener, stores[i]);
    end_fork(widener, &fork);
}
