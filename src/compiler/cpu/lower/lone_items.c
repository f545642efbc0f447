/* Programs that detect a CPU tend to launch groups of one work-item. For those launches a kernel that can tell its
 * groups apart gets a twin, in which each work-item is its own group. The twin is group-independent, so its lanes span
 * what were groups, and it goes through the remaining passes like any kernel. See ABI_KERNEL_FOR_LONE_ITEMS. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/copy.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/lower/atomics/waiting.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/passes.h"

static void assume(LLVMValueRef function, unsigned parameter, LLVMValueRef value)
{
    LLVMReplaceAllUsesWith(LLVMGetParam(function, parameter), value);
}

static void assume_lone_ids(struct backend *backend, LLVMValueRef function)
{
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef id =
            LLVMBuildZExt(backend->builder, LLVMGetParam(function, ITEM_NARROW_GLOBAL_ID + d), backend->i64, "");
        LLVMSetNNeg(id, true);
        assume(function, ITEM_GROUP_ID + d, id);
        assume(function, ITEM_GROUP_COUNT + d, LLVMGetParam(function, ITEM_GLOBAL_SIZE + d));
        assume(function, ITEM_GLOBAL_OFFSET + d, constant_of(backend->i64, 0));
        assume(function, ITEM_LOCAL_ID + d, constant_of(backend->i32, 0));
        assume(function, ITEM_LOCAL_SIZE + d, constant_of(backend->i32, 1));
        assume(function, ITEM_ENQUEUED_SIZE + d, constant_of(backend->i32, 1));
    }
}

static bool is_local_pointer(LLVMValueRef value)
{
    return has_kind(LLVMTypeOf(value), LLVMPointerTypeKind) && address_space_of(value) == SPACE_LOCAL;
}

static void give_each_lane_local_memory(struct backend *backend, const struct item *item)
{
    LLVMValueRef function = item->function, size = constant_of(backend->i64, abi_lane_room(item->local_memory_size));
    for (unsigned i = ITEM_ARGUMENTS; i < LLVMCountParams(function); i++)
        if (is_local_pointer(LLVMGetParam(function, i)))
            size = LLVMGetParam(function, ITEM_LOCAL_MEMORY_SIZE);
    LLVMValueRef offset = LLVMBuildNUWMul(backend->builder, LLVMGetParam(function, ITEM_LANE), size, "");
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        if (!is_local_pointer(LLVMGetParam(function, i)))
            continue;
        LLVMValueRef own = build_offset(backend, LLVMGetParam(function, i), offset);
        assume(function, i, own);
        LLVMSetOperand(own, 0, LLVMGetParam(function, i));
    }
}

/* A barrier also keeps a store ahead of the atomic operation that tells other groups of it. */
static void remove_barriers(struct backend *backend, LLVMValueRef function)
{
    bool may_signal = false;
    FOR_EACH_IN_FUNCTION (access, function)
        may_signal |= access_pointer(access) && !is_plain_access(access) && !is_local_pointer(access_pointer(access));
    FOR_EACH_IN_FUNCTION (call, function) {
        if (primitive_of(call) != PRIMITIVE_BARRIER)
            continue;
        build_before(backend, call);
        if (may_signal)
            LLVMBuildFence(backend->builder, LLVMAtomicOrderingAcquireRelease, false, "");
        LLVMInstructionEraseFromParent(call);
    }
}

static struct item *add_lone_item(struct backend *backend, const struct item *original)
{
    if (!original)
        return NULL;
    struct item *item = pool_allocate(backend->pool, 1, sizeof *item);
    *item = *original;
    item->function = copy_function(backend, original->function);
    item->is_lone = true;
    item->is_tuned_for_cpus = original->required_size[0];
    item->has_barriers = false;
    item->required_size[0] = item->required_size[1] = item->required_size[2] = 0;
    build_before(backend, first_in_function(item->function));
    assume_lone_ids(backend, item->function);
    give_each_lane_local_memory(backend, item);
    remove_barriers(backend, item->function);
    optimize_function(backend, item->function,
                      "sccp," TIDY
                      ",loop(loop-deletion),early-cse<memssa>,loop-mssa(licm<allowspeculation>),dse," TIDY);
    return item;
}

static bool may_have_lone_items(const struct item *item)
{
    const unsigned *size = item->required_size;
    return !item->is_group_independent && !item->has_sub_groups &&
           (size[0] ? size[0] * size[1] * size[2] == 1 && !works_on_wide_vectors(item->function) : !is_tiled(item));
}

static bool uses_id(LLVMValueRef function, enum item_parameter id)
{
    return uses_parameter(function, id) || uses_parameter(function, id + 1) || uses_parameter(function, id + 2);
}

/* In a larger group all the work-items would do the same, or race for the same local memory. */
static bool is_written_for_lone_items(const struct item *item)
{
    bool has_own_id = uses_id(item->function, ITEM_GLOBAL_ID) || uses_id(item->function, ITEM_NARROW_GLOBAL_ID);
    return item->required_size[0] || (!uses_id(item->function, ITEM_LOCAL_ID) && !item->has_barriers &&
                                      (!has_own_id || uses_parameter(item->function, ITEM_LOCAL_MEMORY)));
}

static bool make_lone_twin(struct backend *backend, struct kernel *twin)
{
    struct item *original = twin->item;
    if (!backend->plan || !may_have_lone_items(original))
        return false;
    twin->item = add_lone_item(backend, original);
    if (may_wait_for_groups(backend, twin->item->function))
        return false;
    twin->with_distinct_buffers = add_lone_item(backend, twin->with_distinct_buffers);
    twin->item->has_spare = original->is_spare = is_written_for_lone_items(original);
    return true;
}

/* Where code comes on demand, the runtime asks for a twin if it meets such a launch. */
void add_lone_twins(struct backend *backend)
{
    if (backend->wanted_builds == ALL_BUILDS || backend->is_for_lone_items)
        add_twins(backend, make_lone_twin, backend->is_for_lone_items);
}
