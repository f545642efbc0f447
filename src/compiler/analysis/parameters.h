/* How parameters (--param) stand in a module, and which values are made of them alone.
 *
 * Entry K of a program's list is a call of the pure function PARAMETER_FUNCTION "K", which returns its bits as an
 * integer of 32 or 64. A back end turns each call into something that patches.c can find in its image. */
#ifndef ANYCL_COMPILER_ANALYSIS_PARAMETERS_H
#define ANYCL_COMPILER_ANALYSIS_PARAMETERS_H

#include "compiler/analysis/ir.h"
#include "compiler/analysis/map.h"

#define PARAMETER_FUNCTION "__anycl_parameter."

/* In text, this and K stand for the bits. */
#define PARAMETER_TOKEN "__anycl_parameter_"

/* K for such a function or a call of one, and otherwise -1. */
int parameter_number(LLVMValueRef value);

bool has_parameters(LLVMModuleRef module);

/* What a variable that holds entry K starts as. */
uint64_t parameter_marker(unsigned number);

/* Whether the value is computed from constants and at least one parameter, without memory or branches. `known` keeps
 * the answers while no instruction is deleted, and may be NULL. */
bool is_parametric(LLVMValueRef value, struct map *known);

/* Whether it would be a constant in a build from source. */
bool is_constant_or_parametric(LLVMValueRef value, struct map *known);

#endif
