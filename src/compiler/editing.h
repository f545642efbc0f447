/* Shorthands for changing LLVM code, for every target. */
#ifndef ANYCL_COMPILER_EDITING_H
#define ANYCL_COMPILER_EDITING_H

#include "compiler/analysis/ir.h"

/* `scalar`, or a vector of it if `model` is one. */
LLVMTypeRef type_like(LLVMTypeRef model, LLVMTypeRef scalar);
LLVMValueRef splat_constant(LLVMTypeRef type, LLVMValueRef scalar);

/* An integer constant, or a vector of them. */
LLVMValueRef constant_of(LLVMTypeRef type, int64_t number);

/* `index` is LLVMAttributeFunctionIndex, or counts parameters from 1. */
void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name, uint64_t value);
void remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);
LLVMAttributeRef find_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);

/* `overloads` are the types in the intrinsic's full name, and end with NULL. */
LLVMValueRef call_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef *overloads, LLVMValueRef *arguments);

/* Calls `edit` on each instruction, with the builder in front of it. It may replace that instruction. */
void edit_instructions(LLVMModuleRef module, void (*edit)(LLVMBuilderRef builder, LLVMValueRef instruction));

#endif
