/* Fences, and the atomic functions of OpenCL C 1.1 and of C11. SPIR-V has atomics on integers alone. */
#include "compiler/gpu/spirv/builtins.h"
#include "compiler/support/memory.h"

#include <string.h>

/* As OpenCL C numbers them. */
enum { ORDER_RELAXED = 0, ORDER_ACQUIRE = 2, ORDER_RELEASE, ORDER_ACQUIRE_RELEASE, ORDER_SEQUENTIAL };
enum { SCOPE_WORK_ITEM, SCOPE_GROUP, SCOPE_DEVICE, SCOPE_ALL_DEVICES };
enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2, FENCE_IMAGE = 4 };

spirv_id scope_argument(const struct builtin_call *call, unsigned index)
{
    static const SpvScope scopes[] = {[SCOPE_WORK_ITEM] = SpvScopeInvocation,
                                      [SCOPE_GROUP] = SpvScopeWorkgroup,
                                      [SCOPE_DEVICE] = SpvScopeDevice,
                                      [SCOPE_ALL_DEVICES] = SpvScopeCrossDevice};
    uint64_t scope = constant_argument(call, index, index < call->argument_count ? SCOPE_ALL_DEVICES : SCOPE_DEVICE);
    return word_constant(call->writer, scope < COUNT_OF(scopes) ? scopes[scope] : SpvScopeWorkgroup);
}

uint32_t fenced_memory(const struct builtin_call *call)
{
    uint64_t flags = constant_argument(call, 0, FENCE_LOCAL | FENCE_GLOBAL);
    return (flags & FENCE_LOCAL ? SpvMemorySemanticsWorkgroupMemoryMask : 0) |
           (flags & FENCE_GLOBAL ? SpvMemorySemanticsCrossWorkgroupMemoryMask : 0) |
           (flags & FENCE_IMAGE ? SpvMemorySemanticsImageMemoryMask : 0);
}

static uint32_t order_argument(const struct builtin_call *call, unsigned index)
{
    switch (constant_argument(call, index, ORDER_SEQUENTIAL)) {
    case ORDER_RELAXED:
        return SpvMemorySemanticsMaskNone;
    case ORDER_ACQUIRE:
        return SpvMemorySemanticsAcquireMask;
    case ORDER_RELEASE:
        return SpvMemorySemanticsReleaseMask;
    case ORDER_ACQUIRE_RELEASE:
        return SpvMemorySemanticsAcquireReleaseMask;
    default:
        return SpvMemorySemanticsSequentiallyConsistentMask;
    }
}

/* The older fences have their order in the table. */
static spirv_id write_fence(const struct builtin_call *call)
{
    uint32_t order = call->code ? call->code : order_argument(call, 1);
    spirv_id scope = call->code ? word_constant(call->writer, SpvScopeWorkgroup) : scope_argument(call, 2);
    if (order != SpvMemorySemanticsMaskNone)
        perform(call->writer, SpvOpMemoryBarrier,
                WORDS(scope, word_constant(call->writer, fenced_memory(call) | order)));
    return 0;
}

/* The operands with which every atomic instruction starts. */
struct atomic_access {
    spirv_id type, pointer, scope, semantics;
};

/* The arguments of a C11 function end with an order at `order_index` and a scope, or have defaults for them. */
static struct atomic_access start_access(const struct builtin_call *call, unsigned order_index, unsigned scope_index)
{
    struct writer *writer = call->writer;
    if (call->first.bits == 64)
        require_capability(writer, SpvCapabilityInt64Atomics);
    spirv_id type = integer_type(writer, call->first.bits);
    bool is_c11 = strstr(callee_name(call->instruction), "_Atomic");
    uint32_t order = is_c11 ? order_argument(call, order_index) : SpvMemorySemanticsMaskNone;
    return (struct atomic_access){type, pointer_argument(call, 0, type), scope_argument(call, scope_index),
                                  word_constant(writer, order)};
}

static spirv_id reinterpret(const struct builtin_call *call, spirv_id value, spirv_id type)
{
    return call->first.kind == NUMBER_FLOAT ? compute(call->writer, SpvOpBitcast, type, WORDS(value)) : value;
}

static spirv_id write_without_operand(const struct builtin_call *call)
{
    struct atomic_access access = start_access(call, 1, 2);
    spirv_id old =
        compute(call->writer, call->code, access.type, WORDS(access.pointer, access.scope, access.semantics));
    return reinterpret(call, old, call->type);
}

static spirv_id write_with_operand(const struct builtin_call *call)
{
    struct atomic_access access = start_access(call, 2, 3);
    struct words operands =
        WORDS(access.pointer, access.scope, access.semantics, reinterpret(call, argument_id(call, 1), access.type));
    if (call->code != SpvOpAtomicStore)
        return reinterpret(call, compute(call->writer, call->code, access.type, operands), call->type);
    perform(call->writer, SpvOpAtomicStore, operands);
    return 0;
}

static spirv_id write_initialization(const struct builtin_call *call)
{
    spirv_id pointer = pointer_argument(call, 0, type_id_of(call->writer, argument(call, 1)));
    perform(call->writer, SpvOpStore, WORDS(pointer, argument_id(call, 1)));
    return 0;
}

static spirv_id write_old_compare_exchange(const struct builtin_call *call)
{
    struct atomic_access access = start_access(call, 3, 4);
    return compute(call->writer, SpvOpAtomicCompareExchange, access.type,
                   WORDS(access.pointer, access.scope, access.semantics, access.semantics, argument_id(call, 2),
                         argument_id(call, 1)));
}

static spirv_id write_compare_exchange(const struct builtin_call *call)
{
    struct writer *writer = call->writer;
    struct atomic_access access = start_access(call, 3, 5);
    spirv_id place = pointer_argument(call, 1, access.type);
    spirv_id expected = compute(writer, SpvOpLoad, access.type, WORDS(place));
    spirv_id old =
        compute(writer, SpvOpAtomicCompareExchange, access.type,
                WORDS(access.pointer, access.scope, access.semantics, word_constant(writer, order_argument(call, 4)),
                      reinterpret(call, argument_id(call, 2), access.type), expected));
    perform(writer, SpvOpStore, WORDS(place, old));
    return truth_value(call, compute(writer, SpvOpIEqual, integer_type(writer, 1), WORDS(old, expected)));
}

static spirv_id write_flag_change(const struct builtin_call *call)
{
    struct atomic_access access = start_access(call, 1, 2);
    struct words operands = WORDS(access.pointer, access.scope, access.semantics);
    if (call->code == SpvOpAtomicFlagTestAndSet)
        return truth_value(call, compute(call->writer, call->code, integer_type(call->writer, 1), operands));
    perform(call->writer, call->code, operands);
    return 0;
}

#define OLD(name, ...)             \
    {"atomic_" name, __VA_ARGS__}, \
    {                              \
        "atom_" name, __VA_ARGS__  \
    }
#define OLD_AND_NEW(name, ...)                \
    OLD(name, __VA_ARGS__),                   \
    {                                         \
        "atomic_fetch_" name "*", __VA_ARGS__ \
    }

const struct builtin atomic_builtins[] = {
    {"mem_fence", write_fence, {SpvMemorySemanticsAcquireReleaseMask}},
    {"read_mem_fence", write_fence, {SpvMemorySemanticsAcquireMask}},
    {"write_mem_fence", write_fence, {SpvMemorySemanticsReleaseMask}},
    {"atomic_work_item_fence", write_fence, {0}},
    OLD_AND_NEW("add", write_with_operand, {SpvOpAtomicIAdd}),
    OLD_AND_NEW("sub", write_with_operand, {SpvOpAtomicISub}),
    OLD_AND_NEW("and", write_with_operand, {SpvOpAtomicAnd}),
    OLD_AND_NEW("or", write_with_operand, {SpvOpAtomicOr}),
    OLD_AND_NEW("xor", write_with_operand, {SpvOpAtomicXor}),
    OLD_AND_NEW("min", write_with_operand, {0, SpvOpAtomicSMin, SpvOpAtomicUMin}),
    OLD_AND_NEW("max", write_with_operand, {0, SpvOpAtomicSMax, SpvOpAtomicUMax}),
    OLD("inc", write_without_operand, {SpvOpAtomicIIncrement}),
    OLD("dec", write_without_operand, {SpvOpAtomicIDecrement}),
    OLD("xchg", write_with_operand, {SpvOpAtomicExchange}),
    OLD("cmpxchg", write_old_compare_exchange, {0}),
    {"atomic_init", write_initialization, {0}},
    {"atomic_load*", write_without_operand, {SpvOpAtomicLoad}},
    {"atomic_store*", write_with_operand, {SpvOpAtomicStore}},
    {"atomic_exchange*", write_with_operand, {SpvOpAtomicExchange}},
    {"atomic_compare_exchange_*", write_compare_exchange, {0}},
    {"atomic_flag_test_and_set*", write_flag_change, {SpvOpAtomicFlagTestAndSet}},
    {"atomic_flag_clear*", write_flag_change, {SpvOpAtomicFlagClear}},
    {0},
};
