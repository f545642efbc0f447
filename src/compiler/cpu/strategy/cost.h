/* Estimates of what a region costs, in rough machine operations for one work-item. Loops count several times. */
#ifndef ANYCL_COMPILER_CPU_STRATEGY_COST_H
#define ANYCL_COMPILER_CPU_STRATEGY_COST_H

#include "compiler/cpu/vector/memory/plan.h"
#include "compiler/cpu/vector/vector.h"

/* Whether the instruction runs once for each lane. */
bool runs_by_lanes(const struct shapes *shapes, const struct map *plans, LLVMValueRef instruction);

/* The lanes of a vector that suit the types which the region mostly computes with. */
unsigned choose_width(struct backend *backend, const struct shapes *shapes);

/* How many vectors to run at once, so that their latencies overlap but their values stay in registers. */
unsigned choose_parts(struct backend *backend, const struct shapes *shapes, unsigned width);

/* About the most registers that one part needs at once. */
double peak_registers(struct backend *backend, const struct shapes *shapes, unsigned width);

double vector_cost(struct backend *backend, const struct shapes *shapes, unsigned width);

/* `function` is the region as it would run, with its OpenCL vectors whole. */
double scalar_cost(struct backend *backend, LLVMValueRef function);

#endif
