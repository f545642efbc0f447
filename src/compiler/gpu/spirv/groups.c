/* The built-ins by which work-items find their place and work together: queries, barriers and collectives. */
#include "compiler/gpu/spirv/builtins.h"

#include <string.h>

spirv_id load_input(struct writer *writer, SpvBuiltIn name, spirv_id type)
{
    spirv_id *input = &writer->inputs[name < SpvBuiltInSubgroupEqMask ? name : name - SpvBuiltInSubgroupEqMask];
    if (!*input) {
        spirv_id pointer = declare(writer, SpvOpTypePointer, 0, WORDS(SpvStorageClassInput, type));
        *input = new_id(writer);
        write_instruction(writer, DECLARATIONS, SpvOpVariable, WORDS(pointer, *input, SpvStorageClassInput));
        decorate(writer, WORDS(*input, SpvDecorationBuiltIn, name));
        decorate(writer, WORDS(*input, SpvDecorationConstant));
        append_word(&writer->interface, *input);
    }
    return compute(writer, SpvOpLoad, type, WORDS(*input));
}

static spirv_id write_scalar_query(const struct builtin_call *call)
{
    return load_input(call->writer, call->code, call->type);
}

static spirv_id write_query(const struct builtin_call *call, int64_t beyond_third_dimension)
{
    struct writer *writer = call->writer;
    spirv_id values = load_input(writer, call->code, vector_type(writer, call->type, 3));
    uint64_t known = constant_argument(call, 0, UINT64_MAX);
    if (known < 3)
        return compute(writer, SpvOpCompositeExtract, call->type, WORDS(values, (uint32_t)known));

    spirv_id result = integer_constant(writer, LLVMTypeOf(call->instruction), beyond_third_dimension);
    for (uint32_t dimension = 0; dimension < 3; dimension++) {
        spirv_id value = compute(writer, SpvOpCompositeExtract, call->type, WORDS(values, dimension));
        spirv_id is_asked = compute(writer, SpvOpIEqual, integer_type(writer, 1),
                                    WORDS(argument_id(call, 0), word_constant(writer, dimension)));
        result = compute(writer, SpvOpSelect, call->type, WORDS(is_asked, value, result));
    }
    return result;
}

static spirv_id write_id_query(const struct builtin_call *call)
{
    return write_query(call, 0);
}

static spirv_id write_size_query(const struct builtin_call *call)
{
    return write_query(call, 1);
}

static spirv_id group_scope(const struct builtin_call *call)
{
    return word_constant(call->writer, SpvScopeWorkgroup);
}

static spirv_id write_barrier(const struct builtin_call *call)
{
    spirv_id scope = call->argument_count > 1 ? scope_argument(call, 1) : group_scope(call);
    uint32_t semantics = fenced_memory(call) | SpvMemorySemanticsSequentiallyConsistentMask;
    perform(call->writer, SpvOpControlBarrier, WORDS(group_scope(call), scope, word_constant(call->writer, semantics)));
    return 0;
}

/* The arguments are a target, a source, a count, perhaps a stride, and an event. */
static spirv_id write_group_copy(const struct builtin_call *call)
{
    struct writer *writer = call->writer;
    struct number_type type = call->first;
    spirv_id scalar = type.kind == NUMBER_FLOAT ? float_type(writer, type.bits) : integer_type(writer, type.bits);
    spirv_id element = vector_type(writer, scalar, type.width);
    bool has_stride = call->argument_count == 5;
    spirv_id stride = has_stride ? argument_id(call, 3) : integer_constant(writer, LLVMTypeOf(argument(call, 2)), 1);
    return compute(writer, SpvOpGroupAsyncCopy, call->type,
                   WORDS(group_scope(call), pointer_argument(call, 0, element), pointer_argument(call, 1, element),
                         argument_id(call, 2), stride, argument_id(call, 3 + has_stride)));
}

static spirv_id write_wait(const struct builtin_call *call)
{
    spirv_id events = pointer_argument(call, 1, declare(call->writer, SpvOpTypeEvent, 0, NO_WORDS));
    perform(call->writer, SpvOpGroupWaitEvents, WORDS(group_scope(call), argument_id(call, 0), events));
    return 0;
}

static spirv_id compute_in_group(const struct builtin_call *call, spirv_id type, struct words operands)
{
    require_capability(call->writer, SpvCapabilityGroups);
    return compute(call->writer, call->code, type, operands);
}

static spirv_id write_vote(const struct builtin_call *call)
{
    spirv_id boolean = integer_type(call->writer, 1);
    spirv_id vote =
        compute(call->writer, SpvOpINotEqual, boolean, WORDS(argument_id(call, 0), word_constant(call->writer, 0)));
    return truth_value(call, compute_in_group(call, boolean, WORDS(group_scope(call), vote)));
}

static spirv_id write_broadcast(const struct builtin_call *call)
{
    uint32_t place[3] = {argument_id(call, 1)};
    unsigned count = 1;
    for (; count < 3 && count + 1 < call->argument_count; count++)
        place[count] = argument_id(call, count + 1);
    spirv_id type = vector_type(call->writer, integer_type(call->writer, 64), count);
    spirv_id id =
        count == 1 ? place[0] : compute(call->writer, SpvOpCompositeConstruct, type, (struct words){place, count});
    return compute_in_group(call, call->type, WORDS(group_scope(call), argument_id(call, 0), id));
}

static spirv_id write_collective(const struct builtin_call *call)
{
    const char *name = callee_name(call->instruction);
    SpvGroupOperation operation = strstr(name, "inclusive")   ? SpvGroupOperationInclusiveScan
                                  : strstr(name, "exclusive") ? SpvGroupOperationExclusiveScan
                                                              : SpvGroupOperationReduce;
    return compute_in_group(call, call->type, WORDS(group_scope(call), operation, argument_id(call, 0)));
}

#define COLLECTIVES(prefix)                                                                 \
    {prefix "add", write_collective, {SpvOpGroupFAdd, SpvOpGroupIAdd, SpvOpGroupIAdd}},     \
        {prefix "min", write_collective, {SpvOpGroupFMin, SpvOpGroupSMin, SpvOpGroupUMin}}, \
    {                                                                                       \
        prefix "max", write_collective,                                                     \
        {                                                                                   \
            SpvOpGroupFMax, SpvOpGroupSMax, SpvOpGroupUMax                                  \
        }                                                                                   \
    }

const struct builtin group_builtins[] = {
    {"get_global_id", write_id_query, {SpvBuiltInGlobalInvocationId}},
    {"get_local_id", write_id_query, {SpvBuiltInLocalInvocationId}},
    {"get_group_id", write_id_query, {SpvBuiltInWorkgroupId}},
    {"get_global_offset", write_id_query, {SpvBuiltInGlobalOffset}},
    {"get_global_size", write_size_query, {SpvBuiltInGlobalSize}},
    {"get_local_size", write_size_query, {SpvBuiltInWorkgroupSize}},
    {"get_enqueued_local_size", write_size_query, {SpvBuiltInEnqueuedWorkgroupSize}},
    {"get_num_groups", write_size_query, {SpvBuiltInNumWorkgroups}},
    {"get_work_dim", write_scalar_query, {SpvBuiltInWorkDim}},
    {"get_global_linear_id", write_scalar_query, {SpvBuiltInGlobalLinearId}},
    {"get_local_linear_id", write_scalar_query, {SpvBuiltInLocalInvocationIndex}},
    {"barrier", write_barrier, {0}},
    {"work_group_barrier", write_barrier, {0}},
    {"async_work_group_copy", write_group_copy, {0}},
    {"async_work_group_strided_copy", write_group_copy, {0}},
    {"wait_group_events", write_wait, {0}},
    {"work_group_all", write_vote, {SpvOpGroupAll}},
    {"work_group_any", write_vote, {SpvOpGroupAny}},
    {"work_group_broadcast", write_broadcast, {SpvOpGroupBroadcast}},
    COLLECTIVES("work_group_reduce_"),
    COLLECTIVES("work_group_scan_inclusive_"),
    COLLECTIVES("work_group_scan_exclusive_"),
    {0},
};
