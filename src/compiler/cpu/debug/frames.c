/* Gathers the variables that the front end has marked into frames. */
#include "compiler/cpu/debug/frames.h"

#include "compiler/cpu/lower/sub_groups/sub_groups.h"
#include "compiler/cpu/passes.h"
#include "compiler/front/debugging.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define PARAMETER_OF(name, parameter) parameter,
static const enum item_parameter work_item_fields[] = {WORK_ITEM_FIELDS(PARAMETER_OF)};

struct gathering {
    struct backend *backend;
    struct frame frame;
    struct map places; /* from descriptions and allocas to their struct frame_variable */
    LLVMValueRef *allocas;
    size_t alloca_count;
    uint64_t size, alignment;
};

static uint64_t reserve(struct gathering *gathering, LLVMValueRef memory)
{
    uint64_t alignment = LLVMGetAlignment(memory), offset = round_up(gathering->size, alignment);
    gathering->size = offset + size_of(gathering->backend, LLVMGetAllocatedType(memory));
    gathering->alignment = alignment > gathering->alignment ? alignment : gathering->alignment;
    return offset;
}

static void gather_variable(struct gathering *gathering, LLVMValueRef marker, LLVMValueRef memory)
{
    struct backend *backend = gathering->backend;
    LLVMMetadataRef description = LLVMValueAsMetadata(LLVMGetMetadata(marker, metadata_kind(backend, VARIABLE_MARKER)));
    struct frame_variable *variable = map_get(&gathering->places, description);
    const struct frame_variable *sharer = map_get(&gathering->places, memory);
    if (!variable) {
        LLVMMetadataRef subprogram = subprogram_of(backend->context, LLVMDIVariableGetScope(description));
        variable = pool_allocate(backend->pool, 1, sizeof *variable);
        *variable = (struct frame_variable){description, sharer ? sharer->offset : reserve(gathering, memory),
                                            strcmp(callee_name(marker), REFERENCE_MARKER) == 0,
                                            map_get(&gathering->frame.variables, subprogram)};
        map_put(&gathering->frame.variables, subprogram, variable);
        map_put(&gathering->places, description, variable);
    }
    if (!sharer) {
        map_put(&gathering->places, memory, variable);
        POOL_APPEND(backend->pool, gathering->allocas, gathering->alloca_count, memory);
    }
}

static void take_markers(struct gathering *gathering, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (call, function) {
        bool is_marker =
            strcmp(callee_name(call), VARIABLE_MARKER) == 0 || strcmp(callee_name(call), REFERENCE_MARKER) == 0;
        LLVMValueRef memory = is_marker ? LLVMIsAAllocaInst(LLVMGetOperand(call, 0)) : NULL;
        if (memory && LLVMIsAConstantInt(LLVMGetOperand(memory, 0)) &&
            LLVMGetMetadata(call, metadata_kind(gathering->backend, VARIABLE_MARKER)))
            gather_variable(gathering, call, memory);
        if (is_marker || calls_intrinsic(call, "lifetime.start") || calls_intrinsic(call, "lifetime.end"))
            LLVMInstructionEraseFromParent(call);
    }
}

/* The copy of a struct argument has line 0 of the callee, and would draw its breakpoint before the others are stored.
 */
static void drop_unknown_lines(LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (LLVMGetDebugLocLine(instruction) == 0)
            LLVMInstructionSetDebugLoc(instruction, NULL);
}

static void store_work_item(struct backend *backend, LLVMValueRef function, LLVMValueRef frame)
{
    for (unsigned i = 0; i < 3 * COUNT_OF(work_item_fields); i++) {
        LLVMValueRef value = LLVMGetParam(function, work_item_fields[i / 3] + i % 3);
        LLVMValueRef store = LLVMBuildStore(backend->builder, LLVMBuildZExt(backend->builder, value, backend->i64, ""),
                                            build_constant_offset(backend, frame, i * (int64_t)sizeof(uint64_t)));
        LLVMSetVolatile(store, true);
    }
}

static void show_frame(struct backend *backend, LLVMValueRef frame, LLVMValueRef before)
{
    build_before(backend, before);
    LLVMSetCurrentDebugLocation2(backend->builder, NULL);
    LLVMValueRef load = LLVMBuildLoad2(backend->builder, backend->i8, frame, "");
    LLVMSetVolatile(load, true);
    set_mark(backend, load, FRAME_METADATA, constant_of(backend->i32, backend->frame_count));
}

/* Work-items take turns at barriers, at sub-group calls and at the ends of some loops. */
static void show_frame_after_turns(struct backend *backend, LLVMValueRef function, LLVMValueRef frame)
{
    show_frame(backend, frame, LLVMGetNextInstruction(frame));
    FOR_EACH_BLOCK (block, function)
        if (block != LLVMGetEntryBasicBlock(function))
            show_frame(backend, frame, first_after_phis(block));
    FOR_EACH_IN_FUNCTION (call, function)
        if (primitive_of(call) == PRIMITIVE_BARRIER || is_sub_group_call(call))
            show_frame(backend, frame, LLVMGetNextInstruction(call));
}

void gather_variables(struct backend *backend, struct item *item)
{
    if (backend->debugging != DEBUG_VARIABLES)
        return;
    struct gathering gathering = {backend, .frame = {{.pool = backend->pool}}, .places = {.pool = backend->pool},
                                  .size = 3 * COUNT_OF(work_item_fields) * sizeof(uint64_t),
                                  .alignment = sizeof(uint64_t)};
    take_markers(&gathering, item->function);
    drop_unknown_lines(item->function);
    build_before(backend, first_in_function(item->function));
    LLVMSetCurrentDebugLocation2(backend->builder, NULL);
    LLVMValueRef frame = LLVMBuildAlloca(backend->builder, LLVMArrayType2(backend->i8, gathering.size), "");
    LLVMSetAlignment(frame, gathering.alignment);
    store_work_item(backend, item->function, frame);
    for (size_t i = 0; i < gathering.alloca_count; i++) {
        const struct frame_variable *variable = map_get(&gathering.places, gathering.allocas[i]);
        LLVMReplaceAllUsesWith(gathering.allocas[i], build_constant_offset(backend, frame, (int64_t)variable->offset));
    }
    for (size_t i = 0; i < gathering.alloca_count; i++)
        LLVMInstructionEraseFromParent(gathering.allocas[i]);
    show_frame_after_turns(backend, item->function, frame);
    POOL_APPEND(backend->pool, backend->frames, backend->frame_count, gathering.frame);
}
