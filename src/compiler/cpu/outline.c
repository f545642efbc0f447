/* The back end rejects some code only if it survives optimisation, such as a call of an undefined function. No such
 * check is repeated here: a program with anything of the kind is built whole at once, and the back end decides. */
#include "compiler/cpu/outline.h"

#include "compiler/cpu/kernel.h"
#include "compiler/cpu/lower/sub_groups/sub_groups.h"
#include "compiler/cpu/passes.h"
#include "compiler/cpu/strategy/candidate.h"
#include "compiler/front/front.h"
#include "compiler/library/library.h"
#include "os/ascii.h"

#include <string.h>

/* In instructions. Below these, starting the compiler again would cost about as much as it could save. */
enum { SMALLEST_DEFERRED_PROGRAM = 40, SMALLEST_OMITTED_BUILDS = 700 };

/* In bytes. The runtime promises the largest group before it has any code, which it can up to twice this size. */
enum { MOST_PRIVATE_MEMORY = 128 << 10, SMALLEST_COUNTED_ARRAY = 512 };

/* Others may become calls of a C library, which an image lacks. */
static bool is_harmless_intrinsic(const char *name)
{
    static const char *const prefixes[] = {"llvm.lifetime.", "llvm.memcpy.", "llvm.memset.", "llvm.memmove.",
                                           "llvm.fmuladd.",  "llvm.fabs.",   "llvm.fptosi.", "llvm.fptoui.",
                                           "llvm.expect.",   "llvm.assume",  "llvm.abs.",    "llvm.fsh",
                                           "llvm.ctlz.",     "llvm.cttz.",   "llvm.ctpop.",  "llvm.bswap.",
                                           "llvm.smin.",     "llvm.smax.",   "llvm.umin.",   "llvm.umax."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(name, prefixes[i]))
            return true;
    return false;
}

static bool will_be_defined(LLVMValueRef function)
{
    if (LLVMGetIntrinsicID(function))
        return is_harmless_intrinsic(value_name(function));
    return is_builtin(value_name(function), BUILTINS_CPU) || find_primitive(function)->id == PRIMITIVE_CHECK_SCALAR ||
           find_primitive(function)->id == PRIMITIVE_PRINTF;
}

static bool needs_library(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(has_kind(type, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type);
    return kind == LLVMBFloatTypeKind || kind == LLVMFP128TypeKind;
}

static bool is_doubtful(LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    if (opcode == LLVMAlloca)
        return !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0));
    if (opcode == LLVMCall && !LLVMIsAFunction(LLVMGetCalledValue(instruction)))
        return true;
    bool is_atomic = access_pointer(instruction) && opcode != LLVMLoad && opcode != LLVMStore;
    return is_atomic || opcode == LLVMFRem || opcode == LLVMIndirectBr || opcode == LLVMCallBr || opcode == LLVMVAArg ||
           needs_library(LLVMTypeOf(instruction)) ||
           (LLVMGetNumOperands(instruction) && needs_library(LLVMTypeOf(LLVMGetOperand(instruction, 0))));
}

/* `verdicts` maps a function to itself once it has passed, and to the map meanwhile, so recursion does not pass. */
static bool is_sure_to_compile(LLVMValueRef function, struct map *verdicts)
{
    if (map_get(verdicts, function))
        return map_get(verdicts, function) == function;
    map_put(verdicts, function, verdicts);
    if (!is_only_called(function) || (LLVMIsDeclaration(function) && !will_be_defined(function)))
        return false;
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (is_doubtful(instruction) ||
            (LLVMIsACallInst(instruction) && !is_sure_to_compile(LLVMGetCalledValue(instruction), verdicts)))
            return false;
    map_put(verdicts, function, function);
    return true;
}

/* Of the large private arrays, with every call inlined. `sizes` has those of the functions seen so far. */
static double private_size(LLVMValueRef function, struct map *sizes)
{
    double *size = map_get(sizes, function);
    if (size)
        return *size;
    size = pool_allocate(sizes->pool, 1, sizeof *size);
    map_put(sizes, function, size);
    FOR_EACH_IN_FUNCTION (instruction, function) {
        if (LLVMIsACallInst(instruction))
            *size += private_size(LLVMGetCalledValue(instruction), sizes);
        if (!LLVMIsAAllocaInst(instruction))
            continue;
        double array = (double)LLVMABISizeOfType(layout_of(instruction), LLVMGetAllocatedType(instruction)) *
                       (double)LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0));
        *size += array >= SMALLEST_COUNTED_ARRAY ? array : 0;
    }
    return *size;
}

bool shares_variables(LLVMModuleRef module)
{
    FOR_EACH_GLOBAL (variable, module) {
        unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(variable));
        if (LLVMIsDeclaration(variable) || space == SPACE_GLOBAL ||
            (space != SPACE_LOCAL && !LLVMIsGlobalConstant(variable)))
            return true;
    }
    return LLVMGetFirstGlobalAlias(module) != NULL;
}

static bool has_assembly(LLVMModuleRef module)
{
    size_t length;
    LLVMGetModuleInlineAsm(module, &length);
    return length > 0;
}

bool suits_outline(LLVMModuleRef module, struct buffer *log)
{
    bool suits = !shares_variables(module) && !has_assembly(module) && run_passes(module, "globaldce", NULL, log);
    struct pool pool = {0};
    struct map verdicts = {.pool = &pool}, sizes = {.pool = &pool};
    size_t kernel_count = 0, size = 0;
    FOR_EACH_FUNCTION (function, module) {
        suits =
            suits && is_sure_to_compile(function, &verdicts) && private_size(function, &sizes) <= MOST_PRIVATE_MEMORY;
        suits &= is_sub_group_size(sub_group_size_of(function, ABI_SUB_GROUP_SIZE));
        kernel_count += is_kernel(function);
        size += has_loops(function) ? SMALLEST_DEFERRED_PROGRAM : count_instructions(function);
    }
    anycl__pool_free(&pool);
    return suits && (kernel_count > 1 || size >= SMALLEST_DEFERRED_PROGRAM);
}

bool keep_one_kernel(LLVMModuleRef module, const char *name, struct buffer *log)
{
    FOR_EACH_FUNCTION (function, module)
        if (is_kernel(function) && strcmp(value_name(function), name) != 0)
            LLVMSetLinkage(function, LLVMInternalLinkage);
    return run_passes(module, "globaldce", NULL, log);
}

/* With no candidate, a kernel gets one scalar build. */
void spare_few_items(struct backend *backend, struct kernel *kernel)
{
    if (backend->is_for_few_items)
        kernel->candidate_count = 0;
}

static unsigned build_size(const struct kernel_build *build)
{
    unsigned size = 0;
    for (const struct region *region = build->regions; region < build->regions + build->region_count; region++) {
        size += region->variant_count && !region->peels_edges ? 0 : count_instructions(region->function);
        size += region->stack.function ? count_instructions(region->stack.function) : 0;
        for (unsigned i = 0; i < region->variant_count; i++)
            size += count_instructions(region->variants[i].function);
    }
    return size;
}

static void keep_scalar_alternatives(struct kernel *kernel)
{
    unsigned count = 1;
    for (unsigned i = 1; i < kernel->build_count; i++)
        if (!kernel->builds[i].interleaves)
            kernel->builds[count++] = kernel->builds[i];
    kernel->build_count = count;
}

/* Making the alternatives was cheap. What costs time is LLVM's work on them from here on. */
void omit_costly_builds(struct backend *backend, struct kernel *kernel)
{
    if (backend->is_for_several_items && expects_few_items(kernel->item))
        keep_scalar_alternatives(kernel);
    unsigned size = 0;
    for (unsigned i = 1; backend->wanted_builds != ALL_BUILDS && i < kernel->build_count; i++)
        size += build_size(&kernel->builds[i]);
    if (size < SMALLEST_OMITTED_BUILDS)
        return;
    kernel->omits_builds = true;
    if (backend->wanted_builds == FIRST_BUILDS)
        kernel->build_count = 1;
    else
        memmove(kernel->builds, kernel->builds + 1, --kernel->build_count * sizeof *kernel->builds);
}
