/* What is known of each function that has no body. primitives.def is the table. */
#ifndef ANYCL_COMPILER_ANALYSIS_PRIMITIVES_H
#define ANYCL_COMPILER_ANALYSIS_PRIMITIVES_H

#include <llvm-c/Types.h>
#include <stdbool.h>

enum primitive_id {
    NO_PRIMITIVE,
#define PRIMITIVE(id, ...) PRIMITIVE_##id,
#include "compiler/analysis/primitives.def"
#undef PRIMITIVE
};

/* How the result differs between lanes. */
enum shape_rule {
    RULE_OPERANDS, /* it is uniform if all operands are, and otherwise varying */
    RULE_SMOOTH,   /* the same, but neighbouring operands give neighbouring results */
    RULE_CLAMP,    /* a linear operand is also the result, while a guard holds */
    RULE_AGREED,   /* it is uniform within a sub-group */
    RULE_VARYING
};

enum effects {
    EFFECTS_UNKNOWN, /* it is no primitive */
    EFFECTS_NONE,
    EFFECTS_HINT, /* it is advice to LLVM, and may be dropped */
    EFFECTS_WRITES,
    EFFECTS_SYNCHRONIZES /* all work-items of a group must meet at the same call */
};

/* How to call it on vectors. */
enum wide_form {
    WIDE_NONE,       /* once for each lane */
    WIDE_LANEWISE,   /* the intrinsic is overloaded on its first operand's type */
    WIDE_WITH_FLAG,  /* the same, and its second operand is a constant */
    WIDE_CONVERTING, /* it is overloaded on its result's type too */
    WIDE_SUB_GROUP,  /* the lanes of a sub-group make it together: see cpu/vector/sub_groups.c */
    WIDE_BY_NAME     /* it is our own, and takes vectors under a longer name: see build_named_vector_call() */
};

struct primitive {
    enum primitive_id id;
    const char *name; /* a function's name may go on after a dot */
    enum shape_rule shape_rule;
    enum effects effects;
    enum wide_form wide_form;
};

/* These never return NULL: any other function, and any value but a call of one, has the row NO_PRIMITIVE. */
const struct primitive *find_primitive(LLVMValueRef function);
const struct primitive *called_primitive(LLVMValueRef value);

static inline bool is_sub_group_call(LLVMValueRef value)
{
    return called_primitive(value)->wide_form == WIDE_SUB_GROUP;
}

static inline enum primitive_id primitive_of(LLVMValueRef value)
{
    return called_primitive(value)->id;
}

#endif
