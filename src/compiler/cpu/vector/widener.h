/* The state of widening one region's function into a variant, shared by the files of this folder.
 *
 * A variant's lanes are divided into parts of one machine vector each. A value of the region becomes a scalar if it is
 * linear, and otherwise a vector for each of its components and each part. A block runs only while it has an active
 * lane, so a uniform load or store needs no mask. */
#ifndef ANYCL_COMPILER_CPU_VECTOR_WIDENER_H
#define ANYCL_COMPILER_CPU_VECTOR_WIDENER_H

#include "compiler/cpu/vector/calls.h"
#include "compiler/cpu/vector/memory/plan.h"
#include "compiler/cpu/vector/vector.h"

#define FOR_EACH_PART(part, widener) for (unsigned part = 0; part < (widener)->parts; part++) // NOLINT

/* The active lanes, in the form that condition_to_mask gives. All are active if the parts are NULL. */
struct mask {
    LLVMValueRef parts[MOST_PARTS];
};

struct wide {
    LLVMValueRef first;              /* lane 0 of a linear value, whether or not that lane is active */
    LLVMValueRef holds;              /* for a value that is only likely linear: whether it is */
    LLVMValueRef *vectors;           /* by component and then part */
    LLVMBasicBlockRef vectors_block; /* NULL, or the current_stretch in which vectors made on demand may be used */
};

struct widener {
    struct backend *backend;
    LLVMBuilderRef builder;
    const struct item *item;
    const struct shapes *shapes;
    unsigned width, parts;
    LLVMValueRef function;
    struct map values;       /* struct wide */
    struct map plans;        /* struct access_plan */
    struct map calls;        /* struct call_form */
    struct map stretches;    /* see current_stretch */
    const struct node *node; /* the one being widened */
    struct mask mask;
    LLVMBasicBlockRef give_up;
    LLVMValueRef sink; /* NULL, or memory for inactive lanes to access */
};

static inline unsigned lane_count(const struct widener *widener)
{
    return widener->width * widener->parts;
}

/* values.c */
struct wide *wide_of(struct widener *widener, LLVMValueRef value);
LLVMValueRef first_of(struct widener *widener, LLVMValueRef value);
LLVMValueRef holds_of(struct widener *widener, LLVMValueRef value);
LLVMValueRef vector_of(struct widener *widener, LLVMValueRef value, unsigned component, unsigned part);
LLVMValueRef mask_of(struct widener *widener, LLVMValueRef condition, unsigned component, unsigned part);
void set_vector(struct widener *widener, LLVMValueRef value, unsigned component, unsigned part, LLVMValueRef vector);
LLVMValueRef lane_of(struct widener *widener, LLVMValueRef value, unsigned lane);
LLVMValueRef take_lane(struct widener *widener, LLVMValueRef vector, unsigned lane);
LLVMValueRef *lane_operands(struct widener *widener, LLVMValueRef instruction, unsigned lane);
bool has_scalar_lanes(const struct widener *widener, LLVMValueRef value); /* lane_of takes nothing from a new vector */
bool is_invariant(const struct widener *widener, LLVMValueRef value);     /* it is from outside the current loop */
LLVMTypeRef wide_type(const struct widener *widener, LLVMTypeRef scalar);
LLVMValueRef build_splat(struct widener *widener, LLVMValueRef scalar);
LLVMValueRef build_component(struct widener *widener, LLVMValueRef whole, unsigned component);
LLVMValueRef build_with_component(struct widener *widener, LLVMValueRef whole, unsigned component, LLVMValueRef value);
/* A copy of the instruction with other operands. Its poison flags are kept only on request. */
LLVMValueRef build_like(struct widener *widener, LLVMValueRef instruction, LLVMValueRef *operands, bool with_flags);

/* shuffles.c */
LLVMValueRef lane_numbers(const struct widener *widener, LLVMTypeRef scalar, unsigned part, int64_t step);
/* `second` may be NULL, and a negative index takes any value. */
LLVMValueRef build_shuffle(struct widener *widener, LLVMValueRef first, LLVMValueRef second, const int *indices,
                           unsigned count);
LLVMValueRef build_slice(struct widener *widener, LLVMValueRef vector, unsigned start, unsigned count);
LLVMValueRef build_concatenation(struct widener *widener, const LLVMValueRef *vectors, unsigned count);
/* Lane i takes lane i ^ `twist`, a scalar below the width. */
LLVMValueRef build_twist(struct widener *widener, LLVMValueRef vector, LLVMValueRef twist);
/* Transposes each square of `count` vectors by `count` elements, a power of two. */
void build_transposition(struct widener *widener, LLVMValueRef *vectors, unsigned count);
/* Turns records of `count` fields, laid end to end in as many vectors, into a vector for each field, or back. The count
 * is a power of two. */
void build_unzipping(struct widener *widener, LLVMValueRef *vectors, unsigned count);
void build_zipping(struct widener *widener, LLVMValueRef *vectors, unsigned count);
/* Converts between vectors of integers, floats and pointers of one size. */
LLVMValueRef build_reinterpretation(struct widener *widener, LLVMValueRef vector, LLVMTypeRef scalar);
/* The bits from `start` on of the `count` vectors laid end to end in each lane, as a vector of `scalar`. */
LLVMValueRef build_bit_field(struct widener *widener, const LLVMValueRef *vectors, unsigned count, unsigned start,
                             LLVMTypeRef scalar);

/* optimization_barriers.c: for vectors of integers. A barrier changes nothing, and also takes an i64. A permutation
 * takes the lanes that `indices` name. */
LLVMValueRef build_optimization_barrier(struct widener *widener, LLVMValueRef lanes);
LLVMValueRef build_permutation(struct widener *widener, LLVMValueRef lanes, LLVMValueRef indices);
/* From two of the plan's widest vectors, laid end to end. An index wraps around. */
LLVMValueRef build_pair_permutation(struct widener *widener, const LLVMValueRef pair[2], LLVMValueRef indices);

/* masks.c */
LLVMTypeRef mask_type(const struct widener *widener);

LLVMValueRef condition_to_mask(struct widener *widener, LLVMValueRef condition);
LLVMValueRef build_condition_splat(struct widener *widener, LLVMValueRef condition);
LLVMValueRef mask_to_condition(struct widener *widener, LLVMValueRef lanes);
LLVMValueRef build_mask_logic(struct widener *widener, LLVMValueRef instruction, unsigned part); /* or NULL */
struct mask narrow_mask(struct widener *widener, struct mask mask, LLVMValueRef condition, bool wanted);
LLVMValueRef build_none(struct widener *widener, LLVMValueRef conditions); /* of one vector */
LLVMValueRef build_any(struct widener *widener, struct mask mask);
LLVMValueRef build_all(struct widener *widener, struct mask mask);
LLVMValueRef build_mask_bits(struct widener *widener, struct mask mask); /* an i64 with a bit for each lane */

/* masks.c: two ways of making the same values, of which the first is taken nearly always. */
struct fork {
    LLVMBasicBlockRef stretch, rare, join, usual_end;
    LLVMValueRef *values, *usual_values;
    unsigned count;
};

struct fork begin_usual(struct widener *widener, LLVMValueRef condition, LLVMValueRef *values, unsigned count);
void begin_rare(struct widener *widener, struct fork *fork);
void end_fork(struct widener *widener, struct fork *fork);
/* The builder's block, or if that is where a fork ends, the stretch that the fork began in. */
LLVMBasicBlockRef current_stretch(const struct widener *widener);

/* guards.c */
LLVMValueRef build_guard(struct widener *widener, LLVMValueRef instruction, enum guard guard);
/* An index `own + shared`, of which only `own` differs between the lanes, and only `shared` between a loop's turns. */
struct row_walk {
    LLVMValueRef own, shared;
};

/* NULLs if the group's index is not of that form. If it is, build_unwrapped_record also shows that the sum is exact. */
struct row_walk find_row_walk(const struct widener *widener, const struct access_group *group);
LLVMValueRef build_unwrapped_record(struct widener *widener, const struct access_group *group);
void give_up_unless(struct widener *widener, LLVMValueRef condition);

/* operations.c */
void widen_instruction(struct widener *widener, LLVMValueRef instruction);
void widen_operation(struct widener *widener, LLVMValueRef instruction);
bool is_widened_call(LLVMValueRef call);

/* quotients.c: a division or a remainder of integers. */
LLVMValueRef build_division(struct widener *widener, LLVMValueRef division, LLVMValueRef dividend,
                            LLVMValueRef divisor);

/* arithmetic.c: other operations that vector units lack. These return false or NULL for any other instruction. */
bool widen_long_conversion(struct widener *widener, LLVMValueRef conversion);
bool widen_long_comparison(struct widener *widener, LLVMValueRef comparison);
LLVMValueRef build_half_product(struct widener *widener, LLVMValueRef truncation, unsigned part);

/* lanes.c: runs an instruction for each active lane in turn. */
void widen_by_lanes(struct widener *widener, LLVMValueRef instruction);
void widen_atomic(struct widener *widener, LLVMValueRef atomic);
bool is_combined_atomic(const struct shapes *shapes, LLVMValueRef instruction);

/* calls.c: these are for one part. The first declares the function, and makes its parameters the values of the scalar
 * one's. */
LLVMValueRef add_wide_subroutine(struct widener *widener);
void widen_subroutine_call(struct widener *widener, LLVMValueRef call, const struct call_form *form);
LLVMTypeRef stored_vector_type(const struct widener *widener, LLVMTypeRef scalar); /* a condition is kept as a mask */

/* sub_groups.c */
void widen_sub_group_call(struct widener *widener, LLVMValueRef call);

/* accesses.c */
void widen_accesses(struct widener *widener, const struct access_plan *plan);

#endif
