/* Gives each atomic update a plain form, for launches with ABI_LAUNCH_ALONE. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/lower/item.h"
#include "compiler/cpu/lower/lower.h"

#include <stddef.h>

/* A load waits for a narrower store to its place, unless it is taken apart. */
static void split_wider_loads(struct backend *backend, LLVMValueRef atomic)
{
    LLVMValueRef pointer = access_pointer(atomic), *loads = NULL;
    size_t count = 0, size = size_of(backend, LLVMTypeOf(LLVMGetOperand(atomic, 1)));
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef load = LLVMIsALoadInst(LLVMGetUser(use));
        if (load && component_count(LLVMTypeOf(load)) > 1 && has_kind(LLVMTypeOf(load), LLVMVectorTypeKind) &&
            size_of(backend, component_type(LLVMTypeOf(load), 0)) == size)
            POOL_APPEND(backend->pool, loads, count, load);
    }
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef vector = LLVMGetPoison(LLVMTypeOf(loads[i]));
        build_before(backend, loads[i]);
        for (unsigned c = 0; c < component_count(LLVMTypeOf(vector)); c++) {
            LLVMValueRef part = build_load(backend, component_type(LLVMTypeOf(vector), c),
                                           build_constant_offset(backend, pointer, c * size), 1);
            LLVMSetVolatile(part, LLVMGetVolatile(loads[i]));
            vector = LLVMBuildInsertElement(backend->builder, vector, part, constant_of(backend->i32, c), "");
        }
        replace_instruction(loads[i], vector);
    }
}

void add_lone_atomics(struct backend *backend, LLVMValueRef function)
{
    if (!has_mark(function, MAY_RUN_ALONE_MARK))
        return;
    LLVMValueRef *updates = NULL, start = first_in_function(function);
    size_t count = 0;
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (is_atomic_update(instruction))
            POOL_APPEND(backend->pool, updates, count, instruction);
    while (LLVMIsAAllocaInst(start))
        start = LLVMGetNextInstruction(start);
    build_before(backend, start);
    LLVMValueRef place = build_constant_offset(backend, LLVMGetParam(function, 0), offsetof(struct abi_launch, flags));
    LLVMValueRef is_alone =
        build_has_flag(backend, build_load(backend, backend->i64, place, sizeof(uint64_t)), ABI_LAUNCH_ALONE);
    for (size_t i = 0; i < count; i++) {
        split_wider_loads(backend, updates[i]);
        make_update_plain(backend, fork_instruction(backend, updates[i], is_alone).if_true);
    }
}
