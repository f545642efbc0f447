/* Shorthands for changing LLVM code, for every target. */
#ifndef ANYCL_COMPILER_EDITING_EDITING_H
#define ANYCL_COMPILER_EDITING_EDITING_H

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

/* Calls `visit` on each instruction, which it may delete, or put others in front of. */
typedef void instruction_visitor(LLVMValueRef instruction, LLVMBuilderRef before_it, void *state);
void visit_instructions(LLVMModuleRef module, instruction_visitor *visit, void *state);

/* Makes the callers of a declared function call the one of this name. */
void redirect_declaration(LLVMModuleRef module, LLVMValueRef declaration, const char *name);

/* Calls a function by name, and declares it first where the module has not. */
LLVMValueRef call_by_name(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                          unsigned count);

/* A NULL value removes the attribute. */
void set_text_attribute(LLVMValueRef function, const char *name, const char *value);

#endif
