/* Every value that leaves its block is kept in the context memory, so a step can start anywhere. */
#include "compiler/cpu/regions/steps.h"

#include "compiler/cpu/lower/atomics/waiting.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/lower/sub_groups/sub_groups.h"
#include "compiler/cpu/regions/interleaving.h"

struct meeting {
    LLVMValueRef place;  /* a sub-group call, or the branch that repeats a loop */
    LLVMValueRef branch; /* once it is split: from the one step into the next */
};

struct stepper {
    struct backend *backend;
    struct region *region;
    struct meeting *meetings;
    unsigned meeting_count;
};

LLVMValueRef build_step_slot(struct backend *backend, const struct region *region, LLVMValueRef index,
                             enum step_slot slot)
{
    struct area area = area_of(current_function(backend), true);
    area.place = index;
    return build_block_address(backend, area, constant_of(backend->i64, region->step_slots + slot * sizeof(int32_t)),
                               sizeof(int32_t));
}

static LLVMValueRef build_own_slot(const struct stepper *stepper, enum step_slot slot)
{
    return build_step_slot(stepper->backend, stepper->region, LLVMGetParam(stepper->region->function, ITEM_INDEX),
                           slot);
}

static void write_slot(const struct stepper *stepper, enum step_slot slot, LLVMValueRef value)
{
    LLVMBuildStore(stepper->backend->builder, value, build_own_slot(stepper, slot));
}

static LLVMValueRef read_slot(const struct stepper *stepper, enum step_slot slot)
{
    return LLVMBuildLoad2(stepper->backend->builder, stepper->backend->i32, build_own_slot(stepper, slot), "");
}

/* A loop that may wait must also give the other sub-groups their turn. */
static bool needs_meeting(const struct cfg *cfg, const struct loop *loop, bool may_wait)
{
    for (unsigned i = loop->header->index; i <= loop->last->index; i++)
        FOR_EACH_INSTRUCTION (instruction, cfg->blocks[i]->llvm)
            if (is_sub_group_call(instruction) ||
                (may_wait && has_side_effects(instruction) && !is_plain_access(instruction)))
                return true;
    return false;
}

static void list_meetings(struct stepper *stepper)
{
    struct pool *pool = stepper->backend->pool;
    const struct cfg *cfg = cfg_build(stepper->region->function, pool);
    bool may_wait = find_wait(cfg, ANY_WORK_ITEM, pool);
    for (unsigned i = 0; i < cfg->block_count; i++) {
        const struct block *block = cfg->blocks[i];
        bool ends_turn = block->loop && block->loop->last == block && needs_meeting(cfg, block->loop, may_wait);
        FOR_EACH_INSTRUCTION (instruction, block->llvm)
            if (is_sub_group_call(instruction) || (ends_turn && LLVMIsATerminatorInst(instruction)))
                POOL_APPEND(pool, stepper->meetings, stepper->meeting_count, (struct meeting){.place = instruction});
    }
}

static LLVMValueRef wanted_by(const struct backend *backend, LLVMValueRef call)
{
    if (primitive_of(call) == PRIMITIVE_LANE_SHUFFLE)
        return LLVMGetOperand(call, 1);
    return constant_of(backend->i32, primitive_of(call) == PRIMITIVE_AGREED ? WANTS_FIRST : WANTS_BALLOT);
}

static void split_at_meeting(const struct stepper *stepper, unsigned index)
{
    struct backend *backend = stepper->backend;
    struct meeting *meeting = &stepper->meetings[index];
    LLVMValueRef place = meeting->place;
    bool exchanges = LLVMTypeOf(place) == backend->i32;
    split_before(backend, place);
    if (exchanges) {
        write_slot(stepper, SLOT_OFFERED, LLVMGetOperand(place, 0));
        write_slot(stepper, SLOT_WANTED, wanted_by(backend, place));
    }
    write_slot(stepper, SLOT_MEETING, constant_of(backend->i32, index + 1));
    meeting->branch = LLVMBuildBr(backend->builder, LLVMGetInstructionParent(place));
    build_before(backend, place);
    if (exchanges)
        replace_instruction(place, read_slot(stepper, SLOT_RECEIVED));
    else if (is_sub_group_call(place))
        LLVMInstructionEraseFromParent(place);
}

static void move_variables(struct backend *backend, struct kernel_build *build, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (variable, function) {
        if (!LLVMIsAAllocaInst(variable))
            continue;
        uint64_t size = round_up(size_of(backend, LLVMGetAllocatedType(variable)), LLVMGetAlignment(variable));
        LLVMValueRef address =
            build_context_address(backend, function, reserve_context(build, size, LLVMGetAlignment(variable)), size);
        replace_instruction(variable, LLVMBuildPointerCast(backend->builder, address, LLVMTypeOf(variable), ""));
    }
}

/* Returns the switch that chooses where. */
static LLVMValueRef resume_at_meetings(const struct stepper *stepper, LLVMBasicBlockRef start)
{
    struct backend *backend = stepper->backend;
    LLVMValueRef choice =
        LLVMBuildSwitch(backend->builder, read_slot(stepper, SLOT_MEETING), start, stepper->meeting_count);
    for (unsigned i = 0; i < stepper->meeting_count; i++) {
        LLVMValueRef branch = stepper->meetings[i].branch;
        LLVMAddCase(choice, constant_of(backend->i32, i + 1), LLVMGetSuccessor(branch, 0));
        build_before(backend, branch);
        LLVMBuildRetVoid(backend->builder);
        LLVMInstructionEraseFromParent(branch);
    }
    return choice;
}

void split_into_steps(struct backend *backend, struct kernel_build *build, struct region *region)
{
    struct stepper stepper = {backend, .region = region};
    LLVMValueRef function = region->function = copy_without_rows(backend, region->function);
    region->step_slots = reserve_context(build, SLOT_COUNT * sizeof(int32_t), sizeof(int32_t));
    normalize_control_flow(backend, function);
    list_meetings(&stepper);
    for (unsigned i = 0; i < stepper.meeting_count; i++)
        split_at_meeting(&stepper, i);
    FOR_EACH_IN_FUNCTION (end, function) {
        build_before(backend, end);
        if (LLVMIsAReturnInst(end))
            write_slot(&stepper, SLOT_MEETING, constant_of(backend->i32, MEETING_END));
    }
    optimize_function(backend, function, "reg2mem");
    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(function);
    build_in(backend, LLVMInsertBasicBlockInContext(backend->context, start, ""));
    build_before(backend, resume_at_meetings(&stepper, start));
    move_variables(backend, build, function);
    add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);
}
