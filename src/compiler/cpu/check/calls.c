/* Barriers and their kin are checked as calls, since their fences are lost once they are inlined. */
#include "compiler/cpu/check/checks.h"
#include "compiler/cpu/lower/lower.h"
#include "os/ascii.h"

#include <string.h>

enum { NO_FENCES = 0, BOTH_FENCES = 3, FIRST_ARGUMENT = -1 };

/* The first row that a name starts with counts. */
static const struct synchronizer {
    const char *name;
    uint32_t kind;
    int fences;
} synchronizers[] = {
    {"barrier", SITE_BARRIER, FIRST_ARGUMENT},
    {"work_group_barrier", SITE_BARRIER, FIRST_ARGUMENT},
    {"work_group_", SITE_BARRIER, NO_FENCES},
    {"wait_group_events", SITE_BARRIER | SITE_AWAITS_COPIES, BOTH_FENCES},
    {"async_work_group_", SITE_STARTS_COPY, NO_FENCES},
    {"sub_group_barrier", SITE_SUB_GROUP_BARRIER, FIRST_ARGUMENT},
    {"mem_fence", SITE_FENCE, FIRST_ARGUMENT},
    {"read_mem_fence", SITE_FENCE, FIRST_ARGUMENT},
    {"write_mem_fence", SITE_FENCE, FIRST_ARGUMENT},
    {"atomic_work_item_fence", SITE_FENCE, FIRST_ARGUMENT},
};

/* The name of a built-in function, with its mangled parameters after it, or "". */
static const char *called_builtin(LLVMValueRef instruction)
{
    const char *name = callee_name(instruction);
    if (!starts_with(name, "_Z") || has_mark(LLVMGetCalledValue(instruction), USER_FUNCTION_MARK))
        return "";
    return name + strlen("_Z") + strspn(name + strlen("_Z"), "0123456789");
}

static const struct synchronizer *find_synchronizer(LLVMValueRef instruction)
{
    const char *name = called_builtin(instruction);
    for (size_t i = 0; *name && i < COUNT_OF(synchronizers); i++)
        if (starts_with(name, synchronizers[i].name))
            return &synchronizers[i];
    return NULL;
}

bool is_collective_call(LLVMValueRef instruction)
{
    return find_synchronizer(instruction) && find_synchronizer(instruction)->kind & SITE_BARRIER;
}

/* A work-item at the wrong barrier would go on after the others' one, with values that it never had. So it ends. */
static void announce(struct instrumenter *instrumenter, LLVMValueRef call, const struct synchronizer *synchronizer)
{
    struct backend *backend = instrumenter->backend;
    LLVMValueRef site = site_at(instrumenter, call, (struct check_site){.kind = synchronizer->kind});
    LLVMValueRef fences = synchronizer->fences == FIRST_ARGUMENT ? LLVMGetOperand(call, 0)
                                                                 : constant_of(backend->i32, synchronizer->fences);
    build_before(backend, call);
    LLVMValueRef may_go_on = build_hook(backend, HOOK_SYNCHRONIZE, (LLVMValueRef[]){site, fences});
    if (!(synchronizer->kind & SITE_BARRIER) || !is_item_function(current_function(backend)))
        return;
    LLVMValueRef end = build_if(backend, call, LLVMBuildIsNull(backend->builder, may_go_on, ""), RARELY);
    LLVMBuildRetVoid(backend->builder);
    LLVMInstructionEraseFromParent(end);
}

void check_builtin_call(struct instrumenter *instrumenter, LLVMValueRef call, bool has_inlined)
{
    const struct synchronizer *synchronizer = find_synchronizer(call);
    if (synchronizer && (synchronizer->kind == SITE_STARTS_COPY) != has_inlined &&
        is_checking(instrumenter, REQUEST_CHECK_RACES | REQUEST_CHECK_BARRIERS))
        announce(instrumenter, call, synchronizer);
    if (has_inlined)
        check_image_call(instrumenter, call, called_builtin(call));
}
