/* Under `--as`, source sees the macros of the device that the CPU poses as. They may lead it to code that only that
 * device's own compiler takes, such as inline assembly, so a build that fails is tried again with fewer of them. */
#ifndef ANYCL_COMPILER_FRONT_GUISE_H
#define ANYCL_COMPILER_FRONT_GUISE_H

#include "compiler/front/front.h"

/* A guise is a list of NAME=VALUE, with a space before each. This name is no macro, but says how large sub-groups are.
 */
#define GUISE_SUB_GROUP_SIZE "sub_group_size"

enum guise_depth {
    GUISE_WHOLE,
    GUISE_WITHOUT_ADDITIONS, /* it defines nothing that AnyCL's compiler would not */
    GUISE_DOUBLES_ALONE,     /* AnyCL's halves and sub-groups work on devices whose drivers do not list them */
    GUISE_DEPTH_COUNT
};

/* The target as the source's guise, if it has one, makes it. The result points into `pool`. */
struct front_target guise_target(const struct source *source, const struct front_target *target, struct pool *pool);

/* Makes each kernel that names no size of sub-group require the guise's. */
void impose_sub_group_size(const struct source *source, LLVMModuleRef module);

#endif
