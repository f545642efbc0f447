/* The sub-group functions. Those of the extensions are instructions of SPIR-V 1.3. */
#include "compiler/gpu/spirv/builtins.h"

#include "compiler/support/memory.h"

#include <string.h>

static spirv_id enter_scope(const struct builtin_call *call, uint32_t feature)
{
    call->writer->needs |= FEATURE_SUB_GROUPS | feature;
    return word_constant(call->writer, SpvScopeSubgroup);
}

/* For the functions of cl_khr_subgroups itself. */
static spirv_id enter_core_scope(const struct builtin_call *call)
{
    call->writer->capabilities |= UINT64_C(1) << SpvCapabilityGroups;
    bool is_small = call->first.bits < 32 && call->first.kind != NUMBER_FLOAT;
    return enter_scope(call, is_small || call->first.width > 1 ? FEATURE_SUB_GROUP_TYPES : 0);
}

static spirv_id boolean_type(const struct builtin_call *call)
{
    return integer_type(call->writer, 1);
}

static spirv_id predicate_of(const struct builtin_call *call)
{
    return compute(call->writer, SpvOpINotEqual, boolean_type(call),
                   WORDS(argument_id(call, 0), word_constant(call->writer, 0)));
}

static spirv_id compute_truth(const struct builtin_call *call, SpvOp op, struct words operands)
{
    return truth_value(call, compute(call->writer, op, boolean_type(call), operands));
}

static SpvGroupOperation named_operation(const struct builtin_call *call)
{
    const char *name = callee_name(call->instruction);
    return strstr(name, "inclusive")   ? SpvGroupOperationInclusiveScan
           : strstr(name, "exclusive") ? SpvGroupOperationExclusiveScan
           : strstr(name, "clustered") ? SpvGroupOperationClusteredReduce
                                       : SpvGroupOperationReduce;
}

static spirv_id write_query(const struct builtin_call *call)
{
    call->writer->needs |=
        FEATURE_SUB_GROUPS | (call->code >= SpvBuiltInSubgroupEqMask ? FEATURE_SUB_GROUP_BALLOTS : 0);
    return load_input(call->writer, call->code, call->type);
}

static spirv_id write_barrier(const struct builtin_call *call)
{
    spirv_id scope = enter_scope(call, 0), memory_scope = call->argument_count > 1 ? scope_argument(call, 1) : scope;
    uint32_t semantics = fenced_memory(call) | SpvMemorySemanticsSequentiallyConsistentMask;
    perform(call->writer, SpvOpControlBarrier, WORDS(scope, memory_scope, word_constant(call->writer, semantics)));
    return 0;
}

static spirv_id write_core_vote(const struct builtin_call *call)
{
    return compute_truth(call, call->code, WORDS(enter_core_scope(call), predicate_of(call)));
}

static spirv_id write_core_broadcast(const struct builtin_call *call)
{
    return compute(call->writer, SpvOpGroupBroadcast, call->type,
                   WORDS(enter_core_scope(call), argument_id(call, 0), argument_id(call, 1)));
}

static spirv_id write_vote(const struct builtin_call *call)
{
    spirv_id scope = enter_scope(call, FEATURE_SUB_GROUP_VOTES);
    if (call->code == SpvOpGroupNonUniformElect)
        return compute_truth(call, call->code, WORDS(scope));
    bool takes_value = call->code == SpvOpGroupNonUniformAllEqual;
    return compute_truth(call, call->code, WORDS(scope, takes_value ? argument_id(call, 0) : predicate_of(call)));
}

/* The scope, and then the call's own arguments. */
static spirv_id compute_plainly(const struct builtin_call *call, SpvOp op, spirv_id type, uint32_t feature)
{
    uint32_t operands[MAX_BUILTIN_ARGUMENTS + 1] = {enter_scope(call, feature)};
    unsigned count = 1;
    for (; count <= call->argument_count && count < COUNT_OF(operands); count++)
        operands[count] = argument_id(call, count - 1);
    return compute(call->writer, op, type, (struct words){operands, count});
}

static spirv_id write_ballot(const struct builtin_call *call)
{
    return compute(call->writer, SpvOpGroupNonUniformBallot, call->type,
                   WORDS(enter_scope(call, FEATURE_SUB_GROUP_BALLOTS), predicate_of(call)));
}

static spirv_id write_ballot_function(const struct builtin_call *call)
{
    return compute_plainly(call, call->code, call->type, FEATURE_SUB_GROUP_BALLOTS);
}

static spirv_id write_ballot_test(const struct builtin_call *call)
{
    return truth_value(call, compute_plainly(call, call->code, boolean_type(call), FEATURE_SUB_GROUP_BALLOTS));
}

static spirv_id write_ballot_count(const struct builtin_call *call)
{
    return compute(call->writer, SpvOpGroupNonUniformBallotBitCount, call->type,
                   WORDS(enter_scope(call, FEATURE_SUB_GROUP_BALLOTS), named_operation(call), argument_id(call, 0)));
}

/* Before SPIR-V 1.5, a broadcast's source must be a constant. */
static spirv_id write_broadcast(const struct builtin_call *call)
{
    return LLVMIsAConstantInt(argument(call, 1))
               ? compute_plainly(call, SpvOpGroupNonUniformBroadcast, call->type, FEATURE_SUB_GROUP_BALLOTS)
               : compute_plainly(call, SpvOpGroupNonUniformShuffle, call->type, FEATURE_SUB_GROUP_SHUFFLES);
}

static spirv_id write_shuffle(const struct builtin_call *call)
{
    bool is_relative = call->code == SpvOpGroupNonUniformShuffleUp || call->code == SpvOpGroupNonUniformShuffleDown;
    return compute_plainly(call, call->code, call->type,
                           is_relative ? FEATURE_SUB_GROUP_RELATIVE_SHUFFLES : FEATURE_SUB_GROUP_SHUFFLES);
}

static spirv_id write_rotation(const struct builtin_call *call)
{
    return compute_plainly(call, SpvOpGroupNonUniformRotateKHR, call->type, FEATURE_SUB_GROUP_ROTATION);
}

#define UNIFORM(real, with_sign, without) {SpvOpGroup##real, SpvOpGroup##with_sign, SpvOpGroup##without}
#define NON_UNIFORM(real, with_sign, without) UNIFORM(NonUniform##real, NonUniform##with_sign, NonUniform##without)

/* The first whose name ends the function's is the one. */
static const struct operation {
    const char *name;
    SpvOp non_uniform[NUMBER_KIND_COUNT], uniform[NUMBER_KIND_COUNT];
} operations[] = {
    {"add", NON_UNIFORM(FAdd, IAdd, IAdd), UNIFORM(FAdd, IAdd, IAdd)},
    {"min", NON_UNIFORM(FMin, SMin, UMin), UNIFORM(FMin, SMin, UMin)},
    {"max", NON_UNIFORM(FMax, SMax, UMax), UNIFORM(FMax, SMax, UMax)},
    {"mul", NON_UNIFORM(FMul, IMul, IMul), {0}},
    {"logical_and", NON_UNIFORM(LogicalAnd, LogicalAnd, LogicalAnd), {0}},
    {"logical_or", NON_UNIFORM(LogicalOr, LogicalOr, LogicalOr), {0}},
    {"logical_xor", NON_UNIFORM(LogicalXor, LogicalXor, LogicalXor), {0}},
    {"and", NON_UNIFORM(BitwiseAnd, BitwiseAnd, BitwiseAnd), {0}},
    {"xor", NON_UNIFORM(BitwiseXor, BitwiseXor, BitwiseXor), {0}},
    {"or", NON_UNIFORM(BitwiseOr, BitwiseOr, BitwiseOr), {0}},
};

/* 0 if there is none. */
static SpvOp find_instruction(const struct builtin_call *call, bool is_uniform)
{
    for (const struct operation *operation = operations; operation < operations + COUNT_OF(operations); operation++)
        if (ends_with(call->suffix, operation->name))
            return (is_uniform ? operation->uniform : operation->non_uniform)[call->first.kind];
    return 0;
}

static spirv_id write_core_arithmetic(const struct builtin_call *call)
{
    SpvOp op = find_instruction(call, true);
    if (!op)
        return refuse(call->writer, "a call of", callee_name(call->instruction));
    return compute(call->writer, op, call->type,
                   WORDS(enter_core_scope(call), named_operation(call), argument_id(call, 0)));
}

static spirv_id write_arithmetic(const struct builtin_call *call)
{
    SpvOp op = find_instruction(call, false);
    if (!op)
        return refuse(call->writer, "a call of", callee_name(call->instruction));
    bool is_clustered = call->code == FEATURE_SUB_GROUP_CLUSTERS, is_logical = strstr(call->suffix, "logical");
    if (is_clustered && !LLVMIsAConstantInt(argument(call, 1)))
        return refuse(call->writer, "a cluster size that is not constant", NULL);
    struct words operands =
        WORDS(enter_scope(call, call->code), named_operation(call),
              is_logical ? predicate_of(call) : argument_id(call, 0), is_clustered ? argument_id(call, 1) : 0);
    operands.count -= !is_clustered;
    return is_logical ? compute_truth(call, op, operands) : compute(call->writer, op, call->type, operands);
}

const struct builtin sub_group_builtins[] = {
    {"get_sub_group_size", write_query, {SpvBuiltInSubgroupSize}},
    {"get_max_sub_group_size", write_query, {SpvBuiltInSubgroupMaxSize}},
    {"get_num_sub_groups", write_query, {SpvBuiltInNumSubgroups}},
    {"get_enqueued_num_sub_groups", write_query, {SpvBuiltInNumEnqueuedSubgroups}},
    {"get_sub_group_id", write_query, {SpvBuiltInSubgroupId}},
    {"get_sub_group_local_id", write_query, {SpvBuiltInSubgroupLocalInvocationId}},
    {"get_sub_group_eq_mask", write_query, {SpvBuiltInSubgroupEqMask}},
    {"get_sub_group_ge_mask", write_query, {SpvBuiltInSubgroupGeMask}},
    {"get_sub_group_gt_mask", write_query, {SpvBuiltInSubgroupGtMask}},
    {"get_sub_group_le_mask", write_query, {SpvBuiltInSubgroupLeMask}},
    {"get_sub_group_lt_mask", write_query, {SpvBuiltInSubgroupLtMask}},
    {"sub_group_barrier", write_barrier, {0}},
    {"sub_group_all", write_core_vote, {SpvOpGroupAll}},
    {"sub_group_any", write_core_vote, {SpvOpGroupAny}},
    {"sub_group_broadcast", write_core_broadcast, {0}},
    {"sub_group_reduce_*", write_core_arithmetic, {0}},
    {"sub_group_scan_*", write_core_arithmetic, {0}},
    {"sub_group_elect", write_vote, {SpvOpGroupNonUniformElect}},
    {"sub_group_non_uniform_all", write_vote, {SpvOpGroupNonUniformAll}},
    {"sub_group_non_uniform_any", write_vote, {SpvOpGroupNonUniformAny}},
    {"sub_group_non_uniform_all_equal", write_vote, {SpvOpGroupNonUniformAllEqual}},
    {"sub_group_non_uniform_broadcast", write_broadcast, {0}},
    {"sub_group_broadcast_first", write_ballot_function, {SpvOpGroupNonUniformBroadcastFirst}},
    {"sub_group_ballot", write_ballot, {0}},
    {"sub_group_inverse_ballot", write_ballot_test, {SpvOpGroupNonUniformInverseBallot}},
    {"sub_group_ballot_bit_extract", write_ballot_test, {SpvOpGroupNonUniformBallotBitExtract}},
    {"sub_group_ballot_bit_count", write_ballot_count, {0}},
    {"sub_group_ballot_inclusive_scan", write_ballot_count, {0}},
    {"sub_group_ballot_exclusive_scan", write_ballot_count, {0}},
    {"sub_group_ballot_find_lsb", write_ballot_function, {SpvOpGroupNonUniformBallotFindLSB}},
    {"sub_group_ballot_find_msb", write_ballot_function, {SpvOpGroupNonUniformBallotFindMSB}},
    {"sub_group_non_uniform_reduce_*", write_arithmetic, {FEATURE_SUB_GROUP_ARITHMETIC}},
    {"sub_group_non_uniform_scan_*", write_arithmetic, {FEATURE_SUB_GROUP_ARITHMETIC}},
    {"sub_group_clustered_reduce_*", write_arithmetic, {FEATURE_SUB_GROUP_CLUSTERS}},
    {"sub_group_shuffle", write_shuffle, {SpvOpGroupNonUniformShuffle}},
    {"sub_group_shuffle_xor", write_shuffle, {SpvOpGroupNonUniformShuffleXor}},
    {"sub_group_shuffle_up", write_shuffle, {SpvOpGroupNonUniformShuffleUp}},
    {"sub_group_shuffle_down", write_shuffle, {SpvOpGroupNonUniformShuffleDown}},
    {"sub_group_rotate", write_rotation, {0}},
    {"sub_group_clustered_rotate", write_rotation, {0}},
    {0},
};
