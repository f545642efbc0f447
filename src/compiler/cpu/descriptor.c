/* The fields here follow those of the ABI's structs, one for one. */
#include "compiler/cpu/descriptor.h"

#include "bundle/kernel_abi.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/loops/loops.h"
#include "compiler/cpu/passes.h"
#include "compiler/cpu/spans/spans.h"
#include "compiler/linker/linker.h"

#include <llvm-c/DebugInfo.h>
#include <math.h>
#include <string.h>

static LLVMValueRef address_or_null(struct backend *backend, LLVMValueRef contents)
{
    return contents ? add_constant(backend, contents) : LLVMConstNull(backend->pointer);
}

static LLVMValueRef argument_offsets(struct backend *backend, const struct item *item)
{
    LLVMValueRef *offsets = pool_allocate(backend->pool, item->argument_count, sizeof *offsets);
    for (unsigned i = 0; i < item->argument_count; i++)
        offsets[i] = constant_of(backend->i32, item->arguments[i].offset);
    return add_constant(backend, LLVMConstArray2(backend->i32, offsets, item->argument_count));
}

static LLVMValueRef describe_privatized_atomics(struct backend *backend, const struct item *item)
{
    LLVMValueRef *privatized = pool_allocate(backend->pool, item->privatized_count, sizeof *privatized);
    for (unsigned i = 0; i < item->privatized_count; i++) {
        LLVMValueRef fields[] = {constant_of(backend->i32, item->privatized[i].argument),
                                 constant_of(backend->i32, item->privatized[i].operation),
                                 constant_of(backend->i32, item->privatized[i].element_size)};
        privatized[i] = LLVMConstStructInContext(backend->context, fields, COUNT_OF(fields), false);
    }
    return item->privatized_count ? LLVMConstArray2(LLVMTypeOf(privatized[0]), privatized, item->privatized_count)
                                  : NULL;
}

/* A constant struct abi_kernel for the first build, with the others as its alternatives. */
static LLVMValueRef describe_kernel(struct backend *backend, const struct kernel *source)
{
    const struct kernel_build *builds = source->builds;
    unsigned count = source->build_count;
    const struct item *item = builds->item;
    LLVMValueRef name =
        add_constant(backend, LLVMConstStringInContext2(backend->context, item->name, strlen(item->name), false));
    LLVMValueRef offsets = argument_offsets(backend, item), kernel = NULL;
    LLVMValueRef privatized =
        item->checks ? item->checks : address_or_null(backend, describe_privatized_atomics(backend, item));
    unsigned flags = (item->is_group_independent ? ABI_KERNEL_GROUP_INDEPENDENT : 0) |
                     (source->omits_builds ? ABI_KERNEL_OMITS_BUILDS : 0) | (item->prints ? ABI_KERNEL_PRINTS : 0) |
                     (item->is_lone ? ABI_KERNEL_FOR_LONE_ITEMS : 0) | (item->checks ? ABI_KERNEL_CHECKED : 0) |
                     (source->only_derives ? ABI_KERNEL_ONLY_DERIVES : 0) |
                     (backend->flushes_denormals ? ABI_KERNEL_MAY_FLUSH_DENORMALS : 0) |
                     (item->has_loops ? ABI_KERNEL_OPEN_COST : 0) |
                     (source->item->has_atomics ? 0 : ABI_KERNEL_NO_ATOMICS) |
                     (item->may_run_alone ? ABI_KERNEL_MAY_RUN_ALONE : 0) | (item->may_wait ? 0 : ABI_KERNEL_ANY_ORDER);
    while (count--) {
        const struct kernel_build *build = &builds[count];
        LLVMValueRef fields[] = {
            name,
            build->run,
            offsets,
            constant_of(backend->i32, item->argument_count),
            constant_of(backend->i32, item->argument_block_size),
            constant_of(backend->i32,
                        flags | span_flags(backend, source, build) | (has_stack(build) ? ABI_KERNEL_STACKS_ROWS : 0)),
            constant_of(backend->i32, build->dimension),
            constant_of(backend->i32, build->lane_count),
            constant_of(backend->i32, (int64_t)fmin(item->inlined_size, INT32_MAX)),
            constant_of(backend->i64, item->local_memory_size),
            constant_of(backend->i64, build->private_memory_fixed),
            constant_of(backend->i64, build->private_memory_per_item),
            address_or_null(backend, kernel),
            privatized,
            constant_of(backend->i64, item->privatized_count),
        };
        kernel = LLVMConstStructInContext(backend->context, fields, COUNT_OF(fields), false);
    }
    return kernel;
}

static LLVMValueRef add_kernel_table(struct backend *backend, LLVMValueRef *kernels, unsigned count)
{
    LLVMValueRef table = add_constant(backend, LLVMConstArray2(LLVMTypeOf(kernels[0]), kernels, count));
    LLVMSetSection(table, KERNEL_TABLE_SECTION);
    LLVMSetAlignment(table, _Alignof(struct abi_kernel));
    return table;
}

void describe_module(struct backend *backend)
{
    LLVMValueRef *ordinary = NULL, by_role[DESTRUCTOR + 1] = {0};
    unsigned count = 0;
    for (struct kernel *kernel = backend->kernels; kernel < backend->kernels + backend->kernel_count; kernel++) {
        by_role[kernel->role] = describe_kernel(backend, kernel);
        if (kernel->role == ORDINARY_KERNEL)
            POOL_APPEND(backend->pool, ordinary, count, by_role[ORDINARY_KERNEL]);
        LLVMSetLinkage(kernel->item->function, LLVMInternalLinkage);
        if (kernel->item->checks)
            LLVMSetLinkage(kernel->item->checks, LLVMPrivateLinkage);
    }
    LLVMValueRef fields[] = {
        constant_of(backend->i32, 0), /* the linker counts them */
        constant_of(backend->i32, sizeof(struct abi_kernel)),
        count ? add_kernel_table(backend, ordinary, count) : LLVMConstNull(backend->pointer),
        address_or_null(backend, by_role[CONSTRUCTOR]),
        address_or_null(backend, by_role[DESTRUCTOR]),
        constant_of(backend->i64, backend->global_variable_size),
    };
    LLVMValueRef module =
        add_constant(backend, LLVMConstStructInContext(backend->context, fields, COUNT_OF(fields), false));
    LLVMSetValueName2(module, MODULE_SYMBOL, strlen(MODULE_SYMBOL));
    LLVMSetLinkage(module, LLVMExternalLinkage);
    LLVMSetVisibility(module, LLVMHiddenVisibility);
    if (backend->debugging == NO_DEBUGGING)
        LLVMStripModuleDebugInfo(backend->module);
}
