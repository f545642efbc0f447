/* The built-ins that take pointers: vector loads and stores, copies, address space tests and printf. */
#include "compiler/support/memory.h"
#include "compiler/gpu/spirv/builtins.h"

#include <spirv/unified1/OpenCL.std.h>
#include <stdlib.h>
#include <string.h>

static spirv_id write_vector_load(const struct builtin_call *call)
{
    LLVMTypeRef type = LLVMTypeOf(call->instruction);
    spirv_id pointer = pointer_argument(call, 1, type_id(call->writer, lane_type(type)));
    return compute_extended(call->writer, OpenCLstd_Vloadn, call->type,
                            WORDS(argument_id(call, 0), pointer, lane_count(type)));
}

static spirv_id write_vector_store(const struct builtin_call *call)
{
    spirv_id pointer = pointer_argument(call, 2, type_id(call->writer, lane_type(LLVMTypeOf(argument(call, 0)))));
    return compute_extended(call->writer, OpenCLstd_Vstoren, call->type,
                            WORDS(argument_id(call, 0), argument_id(call, 1), pointer));
}

static spirv_id write_half_load(const struct builtin_call *call)
{
    unsigned width = lane_count(LLVMTypeOf(call->instruction));
    spirv_id offset = argument_id(call, 0), pointer = pointer_argument(call, 1, float_type(call->writer, 16));
    if (width == 1)
        return compute_extended(call->writer, OpenCLstd_Vload_half, call->type, WORDS(offset, pointer));
    return compute_extended(call->writer, call->code, call->type, WORDS(offset, pointer, width));
}

/* The instruction that takes a rounding mode has the number after the one that does not. */
static spirv_id write_half_store(const struct builtin_call *call)
{
    uint32_t op = call->first.width == 1 ? OpenCLstd_Vstore_half : call->code;
    SpvFPRoundingMode rounding = named_rounding(call->suffix);
    bool rounds = rounding != SpvFPRoundingModeMax;
    struct words operands = WORDS(argument_id(call, 0), argument_id(call, 1),
                                  pointer_argument(call, 2, float_type(call->writer, 16)), rounding);
    operands.count -= !rounds;
    return compute_extended(call->writer, op + rounds, call->type, operands);
}

static spirv_id write_nothing(const struct builtin_call *call)
{
    (void)call;
    return 0;
}

/* The arguments of llvm.memcpy and llvm.memset are a target, a source or a byte, a size, and whether it is volatile. */
static spirv_id write_copy_from(const struct builtin_call *call, LLVMValueRef source, unsigned source_alignment)
{
    unsigned target_alignment = argument_alignment(call->instruction, 0);
    uint32_t flags = SpvMemoryAccessAlignedMask | (constant_argument(call, 3, 0) ? SpvMemoryAccessVolatileMask : 0);
    if (constant_argument(call, 2, 1) != 0)
        perform(call->writer, SpvOpCopyMemorySized,
                WORDS(pointer_argument(call, 0, integer_type(call->writer, 8)), value_id(call->writer, source),
                      argument_id(call, 2), flags,
                      source_alignment < target_alignment ? source_alignment : target_alignment));
    return 0;
}

static spirv_id write_copy(const struct builtin_call *call)
{
    return write_copy_from(call, specific_pointer(call, 1), argument_alignment(call->instruction, 1));
}

/* SPIR-V cannot fill memory, so this copies from a constant array. Drivers recognise one of zeros. */
static spirv_id write_filling(const struct builtin_call *call)
{
    uint64_t size = constant_argument(call, 2, UINT64_MAX), byte = constant_argument(call, 1, UINT64_MAX);
    if (size == 0)
        return 0;
    if (size == UINT64_MAX || byte == UINT64_MAX)
        return refuse(call->writer, "a memset whose size or value is not known", NULL);
    LLVMValueRef bytes = LLVMConstNull(LLVMArrayType2(LLVMTypeOf(argument(call, 1)), size));
    if (byte != 0) {
        char *text = memset(allocate(size, 1), (int)byte, size);
        bytes = LLVMConstStringInContext2(LLVMGetValueContext(bytes), text, size, true);
        free(text);
    }
    LLVMValueRef source = LLVMAddGlobalInAddressSpace(call->writer->module, LLVMTypeOf(bytes), "", SPIRV_CONSTANT);
    LLVMSetInitializer(source, bytes);
    LLVMSetAlignment(source, argument_alignment(call->instruction, 0));
    return write_copy_from(call, source, LLVMGetAlignment(source));
}

static spirv_id write_space_test(const struct builtin_call *call)
{
    return compute(call->writer, SpvOpGenericCastToPtrExplicit, call->type,
                   WORDS(argument_id(call, 0), storage_class(space_of(call->instruction))));
}

/* CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE are SPIR-V's two bits, shifted down. */
static spirv_id write_fence_query(const struct builtin_call *call)
{
    spirv_id semantics = compute(call->writer, SpvOpGenericPtrMemSemantics, call->type, WORDS(argument_id(call, 0)));
    return compute(call->writer, SpvOpShiftRightLogical, call->type,
                   WORDS(semantics, word_constant(call->writer, SpvMemorySemanticsWorkgroupMemoryShift)));
}

static spirv_id write_printf(const struct builtin_call *call)
{
    struct buffer operands = {0};
    for (unsigned i = 0; i < call->argument_count; i++)
        append_word(&operands, argument_id(call, i));
    spirv_id id = compute_extended(call->writer, OpenCLstd_Printf, call->type, words_in(&operands));
    anycl__buffer_free(&operands);
    /* Success is 0 in OpenCL C, but some drivers give the count that C's printf has. */
    return compute(call->writer, SpvOpShiftRightArithmetic, call->type, WORDS(id, word_constant(call->writer, 31)));
}

const struct builtin memory_builtins[] = {
    {"vload_half*", write_half_load, {OpenCLstd_Vload_halfn}},
    {"vloada_half*", write_half_load, {OpenCLstd_Vloada_halfn}},
    {"vload*", write_vector_load, {0}},
    {"vstore_half*", write_half_store, {OpenCLstd_Vstore_halfn}},
    {"vstorea_half*", write_half_store, {OpenCLstd_Vstorea_halfn}},
    {"vstore*", write_vector_store, {0}},
    {"prefetch", write_nothing, {0}},
    {"memcpy", write_copy, {0}},
    {"memset", write_filling, {0}},
    {"__to_global", write_space_test, {0}},
    {"__to_local", write_space_test, {0}},
    {"__to_private", write_space_test, {0}},
    {"get_fence", write_fence_query, {0}},
    {"printf", write_printf, {0}},
    {0},
};
