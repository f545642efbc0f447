/* Built-in functions, which SPIR-V has as instructions. Each group of them has a file with a table. */
#ifndef ANYCL_COMPILER_GPU_SPIRV_BUILTINS_H
#define ANYCL_COMPILER_GPU_SPIRV_BUILTINS_H

#include "compiler/gpu/mangling.h"
#include "compiler/gpu/spirv/writer.h"

struct builtin_call {
    struct writer *writer;
    LLVMValueRef instruction;
    unsigned argument_count;
    spirv_id type;            /* of the result */
    struct number_type first; /* of the first argument, or of what that points to */
    const char *suffix;       /* what the table's '*' stands for */
    uint32_t code;            /* from the table */
};

struct builtin {
    const char *name; /* a final '*' matches anything; NULL ends a table */
    spirv_id (*write)(const struct builtin_call *call);
    uint32_t codes[NUMBER_KIND_COUNT]; /* by the first argument's kind; the first serves where another is 0 */
};

extern const struct builtin math_builtins[], memory_builtins[], atomic_builtins[], group_builtins[], image_builtins[],
    sub_group_builtins[];

/* groups.c: the value of a built-in variable. */
spirv_id load_input(struct writer *writer, SpvBuiltIn name, spirv_id type);

LLVMValueRef argument(const struct builtin_call *call, unsigned index);
spirv_id argument_id(const struct builtin_call *call, unsigned index);

/* A pointer argument, in its own address space if it was only just cast to the generic one. */
LLVMValueRef specific_pointer(const struct builtin_call *call, unsigned index);
spirv_id pointer_argument(const struct builtin_call *call, unsigned index, spirv_id pointee);

/* The value of an integer argument, or `otherwise` if it is not passed or not constant. */
uint64_t constant_argument(const struct builtin_call *call, unsigned index, uint64_t otherwise);

/* The call's result for a condition: 1 for a true scalar and -1 for each true lane of a vector. */
spirv_id truth_value(const struct builtin_call *call, spirv_id condition);

/* The mode that a name such as "4_sat_rtz" ends with, or SpvFPRoundingModeMax. */
SpvFPRoundingMode named_rounding(const char *suffix);

/* A memory_scope argument as a constant, and the semantics for the cl_mem_fence_flags in the first argument. Where
 * they are not constant, these are the strongest that could be meant. */
spirv_id scope_argument(const struct builtin_call *call, unsigned index);
uint32_t fenced_memory(const struct builtin_call *call);

#endif
