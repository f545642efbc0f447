/* What a kernel would cost with vectors along one dimension. Each of its regions is judged on its own. */
#ifndef ANYCL_COMPILER_CPU_STRATEGY_CANDIDATE_H
#define ANYCL_COMPILER_CPU_STRATEGY_CANDIDATE_H

#include "compiler/cpu/kernel.h"

/* Limits in instructions, which bound the time that compiling takes. */
enum {
    LARGEST_WITH_CHOICES = 1500, /* of a kernel: a larger one is built in one way, and without LLVM's own vectorisers */
    LARGEST_WITH_TWO_VARIANTS = 1500, /* of a region */
    LARGEST_WITH_THREE_VARIANTS = 300,
    LARGEST_WITH_SCALAR_CHOICES = 6000 /* of a kernel */
};

enum { USUAL_TILE = 16 }; /* work-items in a row of a group that has several */

/* The least factor that is worth more code, or a less usual way of running. */
#define CLEAR_GAIN 1.2
/* Estimates within this factor of one another are not trusted. */
#define DOUBT 2.5

struct region_choice {
    const struct candidate *candidate;
    const struct region *region;
    const struct cfg *cfg; /* of a copy of the region's function, which is prepared for widening */
    const char *obstacle;  /* NULL, or why it stays scalar */
    LLVMValueRef obstacle_place;
    unsigned width;
    bool is_one_part_enough;              /* it has enough independent chains of arithmetic by itself */
    const struct shapes *shapes, *single; /* of the widest fast variant, and of one with a single part */
    const struct shapes *wider; /* NULL, or those with twice the parts, if that might hide a loop's latency better */
    double scalar_cost, vector_cost;
    double unrolled_cost; /* of `single`, in which an unrolled loop and the one that finishes its work both count */
};

struct candidate {
    struct kernel_build build;
    unsigned row; /* the length that rows of work-items are known or expected to reach */
    struct region_choice *regions;
};

/* judgement.c */
const struct shapes *analyse_region(struct backend *backend, const struct region_choice *choice, unsigned lanes,
                                    enum speculation speculation);
/* A region is widened unless it looks `bias` times slower for it. */
bool is_worth_widening(const struct region_choice *choice, double bias);
unsigned count_widened(const struct candidate *candidate, double bias);
double total_scalar_cost(const struct candidate *candidate);
double best_cost(const struct candidate *candidate);
/* A copy whose regions' choices are its own. */
struct candidate *copy_candidate(struct backend *backend, const struct candidate *candidate);
/* A copy that is judged again for rows of that length. */
struct candidate *fit_to_rows(struct backend *backend, const struct candidate *candidate, unsigned row);

/* builds.c */
/* Groups of one come a few to a core if the kernel requires them, or shares out the work by their number. */
bool expects_few_items(const struct item *item);
struct kernel_build build_vector(struct backend *backend, const struct candidate *candidate, double bias, bool reports);
struct kernel_build build_scalar(struct backend *backend, const struct item *item, unsigned dimension);

/* sub_groups.c */
struct kernel_build build_sub_groups(struct backend *backend, const struct item *item);

/* alternatives.c */
bool may_have_alternative(const struct kernel *kernel);

#endif
