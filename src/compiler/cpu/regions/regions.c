/* A region is all that a work-item can run from the kernel's start, or from one barrier, until it meets a barrier or
 * returns. It says which barrier it met, and the group then runs that one's region. Regions may overlap, so this one
 * mechanism serves barriers in loops and in branches alike. Region 0 is the start; barrier i begins region i + 1. */
#include "compiler/cpu/copy.h"
#include "compiler/cpu/lower/aliases.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/regions/live_values.h"

struct splitter {
    struct backend *backend;
    struct kernel_build *build;
    LLVMValueRef function;
    struct barrier *barriers;
    unsigned barrier_count;
    struct live_values live_values;
    uint64_t running_offset; /* unless barriers are convergent: a flag in the context, cleared on return */
};

static void isolate_barriers(struct splitter *splitter)
{
    struct backend *backend = splitter->backend;
    LLVMValueRef *calls = NULL;
    FOR_EACH_IN_FUNCTION (call, splitter->function)
        if (primitive_of(call) == PRIMITIVE_BARRIER)
            POOL_APPEND(backend->pool, calls, splitter->barrier_count, call);
    splitter->barriers = pool_allocate(backend->pool, splitter->barrier_count, sizeof *splitter->barriers);
    for (unsigned i = 0; i < splitter->barrier_count; i++) {
        LLVMBasicBlockRef after = LLVMGetInstructionParent(calls[i]);
        split_before(backend, calls[i]);
        LLVMBuildBr(backend->builder, after);
    }
    for (unsigned i = 0; i < splitter->barrier_count; i++) {
        LLVMBasicBlockRef after = LLVMGetInstructionParent(calls[i]);
        LLVMValueRef branch = LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(after)));
        splitter->barriers[i] = (struct barrier){LLVMGetInstructionParent(branch), after};
        LLVMInstructionEraseFromParent(calls[i]);
    }
}

static void return_at_barriers(const struct splitter *splitter)
{
    for (unsigned i = 0; i < splitter->barrier_count; i++) {
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(splitter->barriers[i].before));
        build_in(splitter->backend, splitter->barriers[i].before);
        LLVMBuildRetVoid(splitter->backend->builder);
    }
}

static LLVMValueRef build_running_address(const struct splitter *splitter)
{
    struct backend *backend = splitter->backend;
    return build_context_address(backend, current_function(backend), splitter->running_offset, sizeof(int32_t));
}

static void build_entry(const struct splitter *splitter, struct copy *copy, unsigned index, LLVMBasicBlockRef start)
{
    struct backend *backend = splitter->backend;
    if (index && !splitter->live_values.are_convergent) {
        LLVMBasicBlockRef running = add_block(backend, ""), finished = add_block(backend, "");
        LLVMValueRef flag = LLVMBuildLoad2(backend->builder, backend->i32, build_running_address(splitter), "");
        build_likely_branch(backend, LLVMBuildIsNotNull(backend->builder, flag, ""), running, finished);
        build_in(backend, finished);
        LLVMBuildRetVoid(backend->builder);
        build_in(backend, running);
    }
    for (unsigned i = 0; index && i < splitter->live_values.count; i++) {
        const struct live_value *live_value = &splitter->live_values.list[i];
        if (bitset_has(live_value->barriers, index - 1))
            LLVMBuildStore(backend->builder, build_restore(backend, splitter->build, live_value),
                           copied_value(copy, live_value->variable));
    }
    LLVMBuildBr(backend->builder, copied_block(copy, start));
}

/* A value that this region cannot have changed is still where an earlier one left it. */
static void save_values(const struct splitter *splitter, struct copy *copy, unsigned barrier)
{
    struct backend *backend = splitter->backend;
    for (unsigned i = 0; i < splitter->live_values.count; i++) {
        const struct live_value *live_value = &splitter->live_values.list[i];
        if (bitset_has(live_value->barriers, barrier) && copied_block(copy, live_value->definition))
            build_save(backend, splitter->build, live_value,
                       build_read(backend, copied_value(copy, live_value->variable)));
    }
    LLVMBuildStore(backend->builder, constant_of(backend->i32, barrier + 1),
                   LLVMGetParam(copy->function, ITEM_SHARED_OUT));
}

static void add_successor(struct pool *pool, struct region *region, unsigned successor)
{
    for (unsigned i = 0; i < region->successor_count; i++)
        if (region->successors[i] == successor)
            return;
    POOL_APPEND(pool, region->successors, region->successor_count, successor);
}

static void build_exit(const struct splitter *splitter, struct copy *copy, unsigned index, LLVMBasicBlockRef block)
{
    struct backend *backend = splitter->backend;
    unsigned successor = splitter->barrier_count;
    while (successor && splitter->barriers[successor - 1].before != block)
        successor--;
    add_successor(backend->pool, &splitter->build->regions[index], successor);
    build_before(backend, LLVMGetBasicBlockTerminator(copied_block(copy, block)));
    if (successor)
        save_values(splitter, copy, successor - 1);
    if (!splitter->live_values.are_convergent && (!successor || !index))
        LLVMBuildStore(backend->builder, constant_of(backend->i32, successor != 0), build_running_address(splitter));
}

static void build_region(const struct splitter *splitter, unsigned index)
{
    struct backend *backend = splitter->backend;
    struct region *region = &splitter->build->regions[index];
    LLVMBasicBlockRef start = index ? splitter->barriers[index - 1].after : LLVMGetEntryBasicBlock(splitter->function);
    struct copy copy = begin_copy(backend, start);
    build_entry(splitter, &copy, index, start);
    FOR_EACH_BLOCK (block, splitter->function)
        if (copied_block(&copy, block) && LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            build_exit(splitter, &copy, index, block);
    region->function = copy.function;
    mark_aliases(backend, region->function, splitter->build->item->has_distinct_buffers, true);
    optimize_function(backend, region->function,
                      "mem2reg,simplifycfg,early-cse<memssa>,loop-mssa(licm<allowspeculation>),adce");
}

void split_at_barriers(struct backend *backend, struct kernel_build *build)
{
    LLVMValueRef function = copy_function(backend, build->item->function);
    struct splitter splitter = {backend, build, function, .live_values = {.are_convergent = true}};
    place_private_arrays(backend, build, function);
    reserve_shared(backend, build, backend->i32);
    if (build->item->has_barriers) {
        normalize_control_flow(backend, function);
        add_barriers_at_junctions(backend, function);
        isolate_barriers(&splitter);
        splitter.live_values = find_live_values(backend, build, function, splitter.barriers, splitter.barrier_count);
        if (!splitter.live_values.are_convergent)
            splitter.running_offset = reserve_context(build, sizeof(int32_t), sizeof(int32_t));
        return_at_barriers(&splitter);
    }
    build->region_count = splitter.barrier_count + 1;
    build->regions = pool_allocate(backend->pool, build->region_count, sizeof *build->regions);
    for (unsigned i = 0; i < build->region_count; i++)
        build_region(&splitter, i);
    LLVMDeleteFunction(function);
}
