/* Finds the atomics that can be privatised, as kernel_abi.h defines it, and gives each update a second form for
 * launches in which the thread has a copy of its own. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/lower/item.h"
#include "compiler/cpu/passes.h"

struct updates {
    LLVMValueRef *atomics;
    unsigned count;
};

static bool find_operation(LLVMValueRef atomic, uint32_t *operation)
{
    static const struct {
        LLVMAtomicRMWBinOp llvm;
        enum abi_atomic_operation operation;
    } operations[] = {{LLVMAtomicRMWBinOpAdd, ABI_ATOMIC_ADD},
                      {LLVMAtomicRMWBinOpSub, ABI_ATOMIC_ADD},
                      {LLVMAtomicRMWBinOpAnd, ABI_ATOMIC_AND},
                      {LLVMAtomicRMWBinOpOr, ABI_ATOMIC_OR},
                      {LLVMAtomicRMWBinOpXor, ABI_ATOMIC_XOR},
                      {LLVMAtomicRMWBinOpMin, ABI_ATOMIC_SIGNED_MINIMUM},
                      {LLVMAtomicRMWBinOpMax, ABI_ATOMIC_SIGNED_MAXIMUM},
                      {LLVMAtomicRMWBinOpUMin, ABI_ATOMIC_UNSIGNED_MINIMUM},
                      {LLVMAtomicRMWBinOpUMax, ABI_ATOMIC_UNSIGNED_MAXIMUM}};
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        *operation = operations[i].operation;
        if (operations[i].llvm == LLVMGetAtomicRMWBinOp(atomic))
            return true;
    }
    return false;
}

/* Returns false if the pointer has any use but atomic operations whose results are ignored. */
static bool list_updates(struct backend *backend, LLVMValueRef pointer, struct updates *updates)
{
    LLVMValueRef *pending = NULL;
    size_t count = 0;
    POOL_APPEND(backend->pool, pending, count, pointer);
    for (size_t i = 0; i < count; i++) {
        FOR_EACH_USE (use, pending[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if (opcode_of(user) == LLVMGetElementPtr || opcode_of(user) == LLVMAddrSpaceCast)
                POOL_APPEND(backend->pool, pending, count, user);
            else if (LLVMIsAAtomicRMWInst(user) && !LLVMGetFirstUse(user))
                POOL_APPEND(backend->pool, updates->atomics, updates->count, user);
            else
                return false;
        }
    }
    return updates->count > 0;
}

static bool are_alike(const struct backend *backend, struct updates updates, struct abi_privatized_atomic *atomic)
{
    LLVMTypeRef type = LLVMTypeOf(updates.atomics[0]);
    if ((type != backend->i32 && type != backend->i64) || !find_operation(updates.atomics[0], &atomic->operation))
        return false;
    atomic->element_size = size_of(backend, type);
    for (unsigned i = 1; i < updates.count; i++) {
        uint32_t operation;
        if (LLVMTypeOf(updates.atomics[i]) != type || !find_operation(updates.atomics[i], &operation) ||
            operation != atomic->operation)
            return false;
    }
    return true;
}

void privatize_atomics(struct backend *backend, struct item *item)
{
    for (unsigned i = 0; backend->plan && i < item->argument_count; i++) {
        LLVMValueRef parameter = LLVMGetParam(item->function, ITEM_ARGUMENTS + i);
        struct abi_privatized_atomic atomic = {.argument = i};
        struct updates updates = {0};
        if (LLVMTypeOf(parameter) != LLVMPointerTypeInContext(backend->context, SPACE_GLOBAL) ||
            !list_updates(backend, parameter, &updates) || !are_alike(backend, updates, &atomic))
            continue;
        POOL_APPEND(backend->pool, item->privatized, item->privatized_count, atomic);
        build_before(backend, first_in_function(item->function));
        LLVMValueRef is_own =
            build_has_flag(backend, LLVMGetParam(item->function, ITEM_FLAGS), ABI_LAUNCH_PRIVATIZED_ATOMICS);
        for (unsigned u = 0; u < updates.count; u++) {
            struct copies forms = fork_instruction(backend, updates.atomics[u], is_own);
            LLVMSetAtomicSingleThread(forms.if_true, true);
            LLVMSetAtomicSingleThread(forms.if_false, false);
        }
    }
}
