/* How each value of a function differs between the lanes of a vector of work-items, and which branches diverge.
 *
 * A linear value is, in every active lane i, the first lane's value plus i times a stride; a uniform one has stride 0.
 * Many values are linear nearly always but not provably: a clamped index, a remainder, a 32-bit sum made 64 bits wide.
 * Those have a guard, a cheap scalar test of the first and last lane. Until a function has done anything observable it
 * can give up when a guard fails, so that its guarded values count as linear. Elsewhere they are only `likely`. */
#ifndef ANYCL_COMPILER_ANALYSIS_SHAPE_H
#define ANYCL_COMPILER_ANALYSIS_SHAPE_H

#include "compiler/analysis/schedule.h"

/* On a load, an integer: the loaded value is linear with this stride. */
#define STRIDE_METADATA "anycl.stride"

enum shape_kind { SHAPE_UNKNOWN, SHAPE_LINEAR, SHAPE_VARYING };

/* What must hold of the linear operand's lanes, given the uniform one, or of a choice's uniform condition. */
enum guard {
    GUARD_NONE,
    GUARD_NO_SIGNED_WRAP,
    GUARD_NO_UNSIGNED_WRAP,
    GUARD_SAME_RESULT,   /* a comparison or right shift gives one result for all */
    GUARD_SAME_QUOTIENT, /* so does a division, which also makes the remainder linear */
    GUARD_UNCLAMPED,     /* a minimum, maximum or absolute value is the linear operand in all */
    GUARD_USUAL_CHOICE,  /* a choice between two strides takes the one that its shape has */
    GUARD_BITS_SET,      /* the uniform operand has every bit in which they differ */
    GUARD_BITS_CLEAR     /* or none of them */
};

struct shape {
    enum shape_kind kind;
    int64_t stride; /* in bytes for a pointer */
    bool likely;    /* linear only while its guard, and those of the values that it derives from, hold */
    bool unwrapped; /* known to wrap neither as a signed nor as an unsigned number */
    bool is_brief;  /* of a parameter: it starts again after a few vectors */
    enum guard guard;
};

enum speculation {
    SPECULATE_NEVER,  /* a value that needs a guard is varying */
    SPECULATE_LIKELY, /* it is likely linear */
    SPECULATE_GIVE_UP /* it is linear where the function can still give up, and rare branches are not taken there */
};

struct shape_request {
    const struct shape *parameters;
    unsigned lanes;
    enum speculation speculation;
    bool without_guards; /* a value that needs one is varying, whatever the speculation */
    bool guards_bounds;  /* a bound on a brief parameter gets a guard, not a mask */
    bool is_sub_group;   /* the lanes are one sub-group */
    unsigned row_pitch;  /* 0, or the lanes span short rows, and this is the guess at a factor of the row's number */
    /* 0, or the first parameter counts this many positions, and a full vector starts at a multiple of its width. */
    unsigned position_count;
};

struct shapes {
    struct shape_request request;
    const struct cfg *cfg;
    struct schedule *schedule;
    struct map values;
};

/* The function must suit schedule.h and be in loop-closed SSA form. */
struct shapes *find_shapes(const struct cfg *cfg, const struct shape_request *request, struct pool *pool);

struct shape shape_of(const struct shapes *shapes, LLVMValueRef value);

/* Whether ids such as lane / 4 are the same in every vector, as in a sub-group or across short rows. */
static inline bool has_fixed_lanes(const struct shapes *shapes)
{
    return shapes->request.is_sub_group || shapes->request.row_pitch;
}

static inline bool is_linear(struct shape shape)
{
    return shape.kind == SHAPE_LINEAR && !shape.likely;
}

static inline bool is_uniform(struct shape shape)
{
    return is_linear(shape) && shape.stride == 0;
}

/* The operand that the guard of any instruction but a choice tests. If there is another, it is uniform. */
unsigned guarded_operand(const struct shapes *shapes, LLVMValueRef instruction);

/* The shape of anything but a phi, given those of its operands. `likely` is set only where it is inherited. */
struct shape apply_shape_rule(const struct shapes *shapes, LLVMValueRef instruction);

#endif
