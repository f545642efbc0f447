/* Changes to code that has parameters: see analysis/parameters.h. */
#ifndef ANYCL_COMPILER_EDITING_PARAMETERS_H
#define ANYCL_COMPILER_EDITING_PARAMETERS_H

#include "compiler/analysis/parameters.h"

/* `type` is an integer of 32 or 64 bits. */
LLVMValueRef build_parameter(LLVMBuilderRef builder, unsigned number, LLVMTypeRef type);

/* Does to real arithmetic on parameters what LLVM would do to constants, so that results are rounded alike. */
void round_as_constants(LLVMValueRef function);

/* For machine code: each call becomes a load from a variable in that address space, which holds the entry's marker. */
void load_parameters_from_memory(LLVMModuleRef module, unsigned address_space);

/* A load of a variable that no kernel changes. */
LLVMValueRef build_invariant_load(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef variable);

#endif
