/* Optimising and generating machine code is most of a build, so a large module is cut into pieces for all cores. */
#ifndef ANYCL_COMPILER_LINKER_PIECES_H
#define ANYCL_COMPILER_LINKER_PIECES_H

#include "compiler/support/llvm.h"

struct generation {
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
    struct buffer *log; /* that of the module's context */
    /* The last work on each function of the module, which by then may hold one piece alone. It inlines those marked
     * `alwaysinline`. False is a failure. */
    bool (*finish)(void *argument);
    void *argument;
};

/* Emits the module and links it, as link_image does. The cuts depend on the module alone, so the image is the same on
 * any number of cores. It may change names and linkage in the module. */
bool generate_image(const struct generation *generation, const char *entry_symbol, struct buffer *image);

#endif
