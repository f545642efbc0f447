/* Every image names its functions after the kernels that they serve, which reveals nothing that the bundle does not,
 * and says how to unwind them. */
#include "compiler/cpu/debug/symbols.h"

#include "compiler/cpu/kernel.h"
#include "compiler/cpu/passes.h"
#include "compiler/linker/annex.h"

#include <string.h>

enum { UNWINDS_ANYWHERE = 2 }; /* uwtable(async) */

static const char shared_name[] = "anycl.builtin";

/* `owners` maps a function to its kernel's name, or to shared_name. Only a run function is used but not called. */
static void claim(struct map *owners, struct map *runs, LLVMValueRef function, const char *kernel)
{
    const char *owner = map_get(owners, function);
    if (owner && (owner == shared_name || strcmp(owner, kernel) == 0))
        return;
    map_put(owners, function, (void *)(owner ? shared_name : kernel));
    FOR_EACH_IN_FUNCTION (instruction, function) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef used = LLVMIsAFunction(LLVMGetOperand(instruction, i));
            if (used && !LLVMIsACallInst(instruction))
                map_put(runs, used, used);
            if (used && !LLVMIsDeclaration(used))
                claim(owners, runs, used, kernel);
        }
    }
}

void name_functions(struct backend *backend)
{
    struct map owners = {.pool = backend->pool}, runs = {.pool = backend->pool};
    for (const struct kernel *kernel = backend->kernels; kernel < backend->kernels + backend->kernel_count; kernel++) {
        for (unsigned i = 0; i < kernel->build_count; i++) {
            map_put(&runs, kernel->builds[i].run, kernel->builds[i].run);
            claim(&owners, &runs, kernel->builds[i].run, kernel->item->name);
        }
    }
    /* With debug information, the plain name belongs to the kernel that is inlined there. */
    const char *run_suffix = backend->debugging == NO_DEBUGGING ? "" : ".run";
    unsigned count = 0;
    FOR_EACH_FUNCTION (function, backend->module) {
        const char *owner = map_get(&owners, function);
        if (!owner || find_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline"))
            continue;
        const char *suffix = owner == shared_name ? "" : map_get(&runs, function) ? run_suffix : ".subroutine";
        const char *name = pool_format(backend->pool, "%s%s" END_OF_SHOWN_NAME "%u", owner, suffix, count++);
        LLVMSetValueName2(function, name, strlen(name));
        add_attribute(function, LLVMAttributeFunctionIndex, "uwtable", UNWINDS_ANYWHERE);
    }
}

const char *shown_name(struct backend *backend, LLVMValueRef function)
{
    const char *name = value_name(function), *end = strstr(name, END_OF_SHOWN_NAME);
    return end ? pool_copy(backend->pool, name, (size_t)(end - name)) : shared_name;
}
