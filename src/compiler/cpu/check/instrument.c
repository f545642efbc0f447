/* The pass that adds the checks, in the order of its steps. */
#include "compiler/cpu/check/checks.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/lower/lower.h"

#include <string.h>

/* Instructions as they were at one moment, without those that checking adds. */
struct listing {
    LLVMValueRef *instructions;
    size_t count;
};

static struct listing list_instructions(struct backend *backend)
{
    struct listing listing = {0};
    FOR_EACH_FUNCTION (function, backend->module)
        if (has_mark(function, USER_FUNCTION_MARK) || is_item_function(function))
            FOR_EACH_IN_FUNCTION (instruction, function)
                POOL_APPEND(backend->pool, listing.instructions, listing.count, instruction);
    return listing;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first parameter is a name being declared.
#define FOR_EACH_LISTED(instruction, listing)                                                               \
    for (LLVMValueRef *instruction##_at = (listing).instructions, instruction;                              \
         instruction##_at != (listing).instructions + (listing).count && (instruction = *instruction##_at); \
         instruction##_at++)
// NOLINTEND(bugprone-macro-parentheses)

/* An item function still only calls its kernel. */
static void name_arguments(const struct item *item)
{
    LLVMValueRef kernel = LLVMGetCalledValue(first_in_function(item->function));
    for (unsigned i = 0; i < item->argument_count; i++) {
        const char *name = value_name(LLVMGetParam(kernel, i));
        LLVMSetValueName2(LLVMGetParam(item->function, ITEM_ARGUMENTS + i), name, strlen(name));
    }
}

static void check_calls(struct instrumenter *instrumenter, bool has_inlined)
{
    struct listing listing = list_instructions(instrumenter->backend);
    FOR_EACH_LISTED(call, listing)
    {
        if (primitive_of(call) == PRIMITIVE_CHECK_SCALAR)
            check_scalar_read(instrumenter, call);
        else if (LLVMIsACallInst(call))
            check_builtin_call(instrumenter, call, has_inlined);
    }
}

static void prepare_memory(struct instrumenter *instrumenter)
{
    struct listing listing = list_instructions(instrumenter->backend);
    FOR_EACH_LISTED(instruction, listing)
    {
        if (LLVMIsAStoreInst(instruction))
            split_component_store(instrumenter->backend, instruction);
        else if (LLVMIsAAllocaInst(instruction) && is_checking(instrumenter, REQUEST_CHECK_UNSET))
            add_marks(instrumenter, instruction);
    }
}

/* A kernel that rounds an address up must find an offset that is as well aligned. */
static void align_if_inspected(struct instrumenter *instrumenter, LLVMValueRef instruction)
{
    struct roots roots = {0};
    if (LLVMIsAPtrToIntInst(instruction))
        roots = roots_of(instrumenter, LLVMGetOperand(instruction, 0));
    for (unsigned i = 0; i < roots.count; i++)
        if (LLVMIsAAllocaInst(roots.list[i]) && LLVMGetAlignment(roots.list[i]) < ABI_ALIGNMENT)
            LLVMSetAlignment(roots.list[i], ABI_ALIGNMENT);
}

struct found_accesses {
    struct access accesses[2];
    unsigned count;
};

/* All origins are found before any guard puts a phi in place of a load. */
static void check_memory(struct instrumenter *instrumenter)
{
    struct listing listing = list_instructions(instrumenter->backend);
    struct found_accesses *list = NULL, found;
    size_t count = 0;
    FOR_EACH_LISTED(instruction, listing)
    {
        align_if_inspected(instrumenter, instruction);
        found.count = find_accesses(instrumenter, instruction, found.accesses);
        if (found.count)
            POOL_APPEND(instrumenter->backend->pool, list, count, found);
    }
    FOR_EACH_LISTED(instruction, listing)
    {
        if (instrumenter->recalls)
            remember_escape(instrumenter, instruction);
        if (LLVMIsAAllocaInst(instruction))
            clear_marks(instrumenter, instruction);
    }
    for (size_t i = 0; i < count; i++)
        check_accesses(instrumenter, list[i].accesses, list[i].count);
}

void add_checks(struct backend *backend)
{
    struct map empty = {.pool = backend->pool};
    struct instrumenter instrumenter = {backend,          backend->builder, empty, empty, empty, .argument_uses = empty,
                                        .origins = empty, .roots = empty};
    for (unsigned i = 0; i < backend->kernel_count; i++)
        name_arguments(backend->kernels[i].item);
    optimize_module(backend, "globaldce"); /* later it would take the tables' rows */
    check_calls(&instrumenter, false);
    inline_pointer_functions(backend);
    if (backend->failed)
        return;
    prepare_memory(&instrumenter);
    check_memory(&instrumenter);
    check_calls(&instrumenter, true);
    describe_checks(&instrumenter);
}
