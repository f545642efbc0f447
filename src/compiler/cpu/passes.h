/* Declares the passes of passes.def, and the rules that they may ask about. */
#ifndef ANYCL_COMPILER_CPU_PASSES_H
#define ANYCL_COMPILER_CPU_PASSES_H

#include "compiler/cpu/backend.h"

struct item;
struct candidate;
struct region_choice;
struct kernel_build;

/* A pass is called once for each of what its scope names, and is given that after the back end. */
typedef void MODULE_pass(struct backend *backend);
typedef void FUNCTION_pass(struct backend *backend, LLVMValueRef function); /* each that has a body */
typedef void KERNEL_pass(struct backend *backend, struct kernel *kernel);
typedef void ITEM_pass(struct backend *backend,
                       struct item *item); /* the subroutines, callees first, then the kernel's own */
typedef FUNCTION_pass ITEM_FUNCTION_pass;
typedef void CANDIDATE_pass(struct backend *backend, struct candidate *candidate);
typedef void REGION_pass(struct backend *backend, struct region_choice *choice); /* each that may still be widened */
typedef void BUILD_pass(struct backend *backend, struct kernel_build *build);
typedef MODULE_pass PIECE_pass;
typedef FUNCTION_pass PIECE_FUNCTION_pass;

#define PASS(name, scope, need, function) scope##_pass function; /* NOLINT(readability-redundant-declaration) */
#define LLVM(...)
#define RULE(...)
#include "compiler/cpu/passes.def"
#undef PASS
#undef RULE

enum rule {
#define PASS(...)
#define RULE(name, id) USE_##id,
#include "compiler/cpu/passes.def"
#undef PASS
#undef LLVM
#undef RULE
};

static inline bool is_on(const struct backend *backend, enum rule rule)
{
    return !(backend->skipped_rules >> rule & 1);
}

#endif
