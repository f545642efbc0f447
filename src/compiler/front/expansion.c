/* Works out how large each kernel would be with every call inlined, without inlining any. A few lines of source can
 * double that size many times over, and the back ends would find out only by running out of memory. */
#include "compiler/front/front.h"

#include "compiler/analysis/ir.h"
#include "compiler/support/llvm.h"
#include "compiler/support/memory.h"

#include <stdlib.h>

enum { MILLION = 1000000, MOST_INSTRUCTIONS = 4 * MILLION };

struct sizes {
    struct hash_index functions;
    size_t *instruction_counts; /* by number in the index; 0 while a function is being counted */
    size_t count;
};

static size_t expanded_size(struct sizes *sizes, LLVMValueRef function);

static size_t count_with_callees(struct sizes *sizes, LLVMValueRef function)
{
    size_t count = 0;
    FOR_EACH_IN_FUNCTION (instruction, function) {
        LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
        count += 1 + (callee ? expanded_size(sizes, callee) : 0);
        if (count > MOST_INSTRUCTIONS)
            return count;
    }
    return count;
}

static size_t expanded_size(struct sizes *sizes, LLVMValueRef function)
{
    uint32_t number;
    bool is_new = anycl__hash_index_add(&sizes->functions, anycl__hash(&function, sizeof function), &number);
    if (sizes->functions.failed)
        out_of_memory();
    if (is_new) {
        APPEND(sizes->instruction_counts, sizes->count, 0);
        size_t count = count_with_callees(sizes, function);
        sizes->instruction_counts[number] = count;
    }
    return sizes->instruction_counts[number];
}

bool check_kernel_sizes(LLVMModuleRef module, struct buffer *log)
{
    struct sizes sizes = {0};
    LLVMValueRef function = LLVMGetFirstFunction(module);
    while (function && !(is_kernel(function) && expanded_size(&sizes, function) > MOST_INSTRUCTIONS))
        function = LLVMGetNextFunction(function);
    if (function)
        anycl__buffer_printf(log,
                             "error: with its calls inlined, the kernel '%s' is larger than the limit of %d million "
                             "instructions\n",
                             value_name(function), MOST_INSTRUCTIONS / MILLION);
    anycl__hash_index_free(&sizes.functions);
    free(sizes.instruction_counts);
    return !function;
}
