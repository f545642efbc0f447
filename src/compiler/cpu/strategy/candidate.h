/* What a kernel would cost with vectors along one dimension, and the builds that follow from that. */
#ifndef ANYCL_COMPILER_CPU_STRATEGY_CANDIDATE_H
#define ANYCL_COMPILER_CPU_STRATEGY_CANDIDATE_H

#include "compiler/cpu/regions/build.h"

/* A kernel of more instructions is built in one way, and without LLVM's own vectorisers. */
enum { LARGEST_WITH_CHOICES = 1500 };

/* The least factor that is worth more code, or a less usual way of running. */
#define CLEAR_GAIN 1.2

struct candidate {
    struct kernel_build build;
    unsigned row; /* the length that rows of work-items are known or expected to reach */
    struct region_choice *regions;
    double scalar_cost, best_cost;
};

struct candidate judge_rows(struct backend *backend, const struct item *item, unsigned dimension, unsigned row);

/* A region is widened unless it looks `bias` times slower for it. */
unsigned count_widened(const struct candidate *candidate, double bias);
struct kernel_build build_vector(struct backend *backend, const struct candidate *candidate, double bias, bool reports);

struct kernel_build build_scalar(struct backend *backend, const struct item *item, unsigned dimension);

/* Scalar code with a few work-items in step. Returns false if no region lends itself to that. */
bool build_lockstep(struct backend *backend, const struct item *item, struct kernel_build *build);

/* Vector or scalar code, whichever looks better. */
struct kernel_build build_likeliest(struct backend *backend, const struct candidate *best, bool reports);

/* Gives regions with loops twice as many vectors in flight. Returns false if none can have more. */
bool double_parts(struct backend *backend, struct candidate *candidate);

#endif
