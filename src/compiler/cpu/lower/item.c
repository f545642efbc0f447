/* Makes a kernel's item function. */
#include "compiler/cpu/lower/item.h"

#include "bundle/kernel_abi.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/lower/aliases.h"
#include "compiler/cpu/lower/atomics/waiting.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/front/front.h"

#include <string.h>

static LLVMTypeRef parameter_type(struct backend *backend, enum item_parameter parameter)
{
    switch (parameter) {
    case ITEM_LOCAL_MEMORY:
        return LLVMPointerTypeInContext(backend->context, SPACE_LOCAL);
    case ITEM_SCRATCH:
        return LLVMPointerTypeInContext(backend->context, SPACE_SCRATCH);
    case ITEM_CONTEXT:
        return LLVMPointerTypeInContext(backend->context, SPACE_CONTEXT);
    default:
        return parameter >= ITEM_LAUNCH ? backend->pointer : parameter >= ITEM_GLOBAL_ID ? backend->i64 : backend->i32;
    }
}

static void read_required_size(struct backend *backend, LLVMValueRef kernel, struct item *item)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(kernel, &count);
    for (size_t i = 0; i < count; i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) != metadata_kind(backend, "reqd_work_group_size"))
            continue;
        LLVMValueRef sizes[3];
        LLVMGetMDNodeOperands(LLVMMetadataAsValue(backend->context, LLVMValueMetadataEntriesGetMetadata(entries, i)),
                              sizes);
        for (unsigned d = 0; d < 3; d++)
            item->required_size[d] = LLVMConstIntGetZExtValue(sizes[d]);
    }
    LLVMDisposeValueMetadataEntries(entries);
}

static bool has_uniform_groups(LLVMValueRef kernel)
{
    const char *key = "uniform-work-group-size";
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, key, strlen(key));
    unsigned length;
    return attribute && *LLVMGetStringAttributeValue(attribute, &length) == 't';
}

static void place_argument(struct backend *backend, LLVMValueRef kernel, struct item *item, unsigned index)
{
    LLVMAttributeRef by_value = find_attribute(kernel, index + 1, "byval");
    LLVMAttributeRef stated = by_value ? find_attribute(kernel, index + 1, "align") : NULL;
    LLVMTypeRef type = by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(LLVMGetParam(kernel, index));
    uint64_t alignment = stated ? LLVMGetEnumAttributeValue(stated) : LLVMABIAlignmentOfType(backend->layout, type);
    uint64_t placed = abi_argument_alignment(size_of(backend, type));
    alignment = alignment < placed ? alignment : placed;
    item->arguments[index] = (struct item_argument){round_up(item->argument_block_size, placed), alignment, by_value};
    item->argument_block_size = item->arguments[index].offset + size_of(backend, type);
    if (by_value) {
        add_attribute(item->function, ITEM_ARGUMENTS + index + 1, "noalias", 0);
        add_attribute(item->function, ITEM_ARGUMENTS + index + 1, "readonly", 0);
        add_attribute(item->function, ITEM_ARGUMENTS + index + 1, "align", alignment);
        add_attribute(item->function, ITEM_ARGUMENTS + index + 1, "dereferenceable", size_of(backend, type));
    }
}

static void set_range(struct backend *backend, LLVMValueRef function, unsigned parameter, uint64_t least, uint64_t end)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("range", strlen("range"));
    LLVMAddAttributeAtIndex(function, parameter + 1,
                            LLVMCreateConstantRangeAttribute(backend->context, kind, 32, &least, &end));
}

void describe_ranges(struct backend *backend, const struct item *item)
{
    for (unsigned d = 0; d < 3; d++) {
        unsigned most = item->required_size[d] ? item->required_size[d] : ABI_MAX_GROUP_SIZE;
        set_range(backend, item->function, ITEM_LOCAL_ID + d, 0, most);
        set_range(backend, item->function, ITEM_LOCAL_SIZE + d, 1, (uint64_t)most + 1);
        set_range(backend, item->function, ITEM_ENQUEUED_SIZE + d, 1, (uint64_t)most + 1);
    }
}

struct item *begin_item(struct backend *backend, LLVMValueRef kernel)
{
    unsigned count = LLVMCountParams(kernel);
    struct item *item = pool_allocate(backend->pool, 1, sizeof *item);
    *item = (struct item){pool_format(backend->pool, "%s", value_name(kernel)), .argument_count = count,
                          .arguments = pool_allocate(backend->pool, count, sizeof *item->arguments),
                          .has_uniform_groups = has_uniform_groups(kernel)};
    read_required_size(backend, kernel, item);
    item->sub_group_size = sub_group_size_of(kernel, ABI_SUB_GROUP_SIZE);
    LLVMTypeRef *types = pool_allocate(backend->pool, ITEM_ARGUMENTS + count, sizeof *types);
    for (unsigned i = 0; i < ITEM_ARGUMENTS; i++)
        types[i] = parameter_type(backend, i);
    LLVMGetParamTypes(LLVMGlobalGetValueType(kernel), types + ITEM_ARGUMENTS);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(backend->context), types, ITEM_ARGUMENTS + count, false);
    item->function = add_function(backend, pool_format(backend->pool, "%s.item", item->name), type);
    describe_ranges(backend, item);
    for (unsigned i = 0; i < LLVMCountParams(item->function); i++)
        add_attribute(item->function, i + 1, "noundef", 0);
    for (unsigned i = 0; i < count; i++)
        place_argument(backend, kernel, item, i);

    LLVMValueRef *parameters = pool_allocate(backend->pool, ITEM_ARGUMENTS + count, sizeof *parameters);
    LLVMGetParams(item->function, parameters);
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, item->function, ""));
    build_call(backend, kernel, parameters + ITEM_ARGUMENTS);
    LLVMBuildRetVoid(backend->builder);
    return item;
}

bool uses_parameter(LLVMValueRef function, unsigned parameter)
{
    return LLVMGetFirstUse(LLVMGetParam(function, parameter)) != NULL;
}

bool uses_local_memory(LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (LLVMTypeOf(LLVMGetParam(function, i)) == LLVMTypeOf(LLVMGetParam(function, ITEM_LOCAL_MEMORY)) &&
            uses_parameter(function, i))
            return true;
    return false;
}

static bool is_group_independent(const struct item *item)
{
    static const enum item_parameter telling[] = {ITEM_LOCAL_ID, ITEM_LOCAL_SIZE, ITEM_ENQUEUED_SIZE, ITEM_GROUP_ID,
                                                  ITEM_GROUP_COUNT};
    for (size_t i = 0; i < 3 * COUNT_OF(telling); i++)
        if (uses_parameter(item->function, telling[i / 3] + i % 3))
            return false;
    return !uses_local_memory(item->function) && !item->has_barriers && !item->has_sub_groups && !item->checks;
}

bool uses_dimension(LLVMValueRef function, unsigned dimension)
{
    return uses_parameter(function, ITEM_LOCAL_ID + dimension) ||
           uses_parameter(function, ITEM_GLOBAL_ID + dimension) ||
           uses_parameter(function, ITEM_NARROW_GLOBAL_ID + dimension);
}

bool works_on_wide_vectors(LLVMValueRef function)
{
    enum { WIDE = 8, LEAST_SHARE = 8 };
    unsigned count = 0;
    FOR_EACH_IN_FUNCTION (instruction, function)
        count +=
            has_kind(LLVMTypeOf(instruction), LLVMVectorTypeKind) && component_count(LLVMTypeOf(instruction)) >= WIDE;
    return count * LEAST_SHARE > count_instructions(function);
}

bool is_tiled(const struct item *item)
{
    if (item->span.kind != NO_SPAN)
        return false;
    if (item->required_size[0])
        return !item->is_group_independent && item->required_size[1] > 1;
    return !item->is_group_independent && uses_dimension(item->function, 1) &&
           (uses_parameter(item->function, ITEM_LOCAL_ID + 1) || !item->has_barriers);
}

/* A field of a struct argument is then read once for all groups, like any other argument. */
void mark_constant_fields(struct backend *backend, struct item *item)
{
    FOR_EACH_IN_FUNCTION (load, item->function) {
        LLVMValueRef object = LLVMIsALoadInst(load) ? underlying_object(access_pointer(load)) : NULL;
        for (unsigned i = 0; object && i < item->argument_count; i++)
            if (item->arguments[i].is_in_place && object == LLVMGetParam(item->function, ITEM_ARGUMENTS + i))
                set_mark(backend, load, "invariant.load", NULL);
    }
}

static void summarize_atomics(struct item *item)
{
    bool has_updates = false, has_indirect = false;
    FOR_EACH_IN_FUNCTION (instruction, item->function) {
        LLVMValueRef pointer = access_pointer(instruction);
        item->has_atomics |= LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
        if (!pointer || is_plain_access(instruction) || is_unshared(instruction))
            continue;
        item->has_atomics = true;
        has_updates |= is_atomic_update(instruction);
        has_indirect |= is_atomic_update(instruction) && !LLVMIsAArgument(underlying_object(pointer));
    }
    item->may_run_alone = has_updates && !has_indirect;
}

/* `subroutines` maps the function of each that has been summarised to its item. */
static void summarize_item(struct item *item, const struct map *subroutines, unsigned subroutine_size)
{
    item->inlined_size = count_instructions(item->function);
    item->code_size = subroutine_size + count_instructions(item->function);
    item->has_loops = has_loops(item->function);
    FOR_EACH_IN_FUNCTION (call, item->function) {
        const struct item *callee = called_subroutine(call) ? map_get(subroutines, called_subroutine(call)) : NULL;
        item->inlined_size += callee ? callee->inlined_size : 0;
        item->has_loops |= callee && callee->has_loops;
        item->prints |= callee && callee->prints;
        item->has_atomics |= callee && callee->has_atomics;
    }
    summarize_atomics(item);
    item->is_group_independent = item->is_lone || is_group_independent(item);
    item->outputs = find_outputs(item->function);
}

void summarize_kernel(struct backend *backend, struct kernel *kernel)
{
    struct map subroutines = {.pool = backend->pool};
    unsigned size = 0;
    for (unsigned i = 0; i < kernel->subroutine_count; i++) {
        summarize_item(kernel->subroutines[i], &subroutines, 0);
        map_put(&subroutines, kernel->subroutines[i]->function, kernel->subroutines[i]);
        size += kernel->subroutines[i]->code_size;
    }
    summarize_item(kernel->item, &subroutines, size);
    kernel->item->may_wait = may_wait_for_groups(backend, kernel->item->function);
    if (kernel->with_distinct_buffers) {
        summarize_item(kernel->with_distinct_buffers, &subroutines, size);
        kernel->with_distinct_buffers->may_wait = kernel->item->may_wait;
    }
}

const struct shape *parameter_shapes(struct backend *backend, LLVMValueRef function, unsigned dimension)
{
    unsigned count = LLVMCountParams(function);
    struct shape *shapes = pool_allocate(backend->pool, count, sizeof *shapes);
    for (unsigned i = 0; i < count; i++)
        shapes[i].kind = SHAPE_LINEAR;
    struct shape counting = {dimension == WHOLE_GROUP ? SHAPE_VARYING : SHAPE_LINEAR, .stride = 1, .unwrapped = true};
    shapes[ITEM_INDEX] = shapes[ITEM_LANE] = counting;
    for (unsigned d = 0; d < 3; d++) {
        if (d != dimension && dimension != WHOLE_GROUP)
            continue;
        shapes[ITEM_LOCAL_ID + d] = shapes[ITEM_NARROW_GLOBAL_ID + d] = shapes[ITEM_GLOBAL_ID + d] = counting;
        shapes[ITEM_GLOBAL_ID + d].unwrapped = false;
        shapes[ITEM_LOCAL_ID + d].is_brief = true;
    }
    return shapes;
}

static unsigned trace_dimensions(LLVMValueRef function, LLVMValueRef value, struct map *seen)
{
    enum { MOST_VALUES = 64, ALL = 7 };
    static const enum item_parameter ids[] = {ITEM_LOCAL_ID, ITEM_GROUP_ID, ITEM_GLOBAL_ID, ITEM_NARROW_GLOBAL_ID};
    unsigned dimensions = 0;
    for (unsigned i = 0; LLVMIsAArgument(value) && i < 3 * COUNT_OF(ids); i++)
        dimensions |= (value == LLVMGetParam(function, ids[i / 3] + i % 3)) << i % 3;
    if (!LLVMIsAInstruction(value) || map_get(seen, value))
        return dimensions;
    /* What a work-item has kept in its private or local memory may derive from anything. */
    if (seen->count > MOST_VALUES || (LLVMIsALoadInst(value) && is_thread_memory(access_pointer(value))))
        return ALL;
    map_put(seen, value, value);
    for (unsigned i = 0; i < data_operand_count(value); i++)
        dimensions |= trace_dimensions(function, LLVMGetOperand(value, i), seen);
    return dimensions;
}

unsigned find_dimensions(LLVMValueRef function, LLVMValueRef value, struct pool *pool)
{
    return trace_dimensions(function, value, &(struct map){.pool = pool});
}
