/* What the compiler is given to build. */
#ifndef ANYCL_COMPILER_FRONT_INPUT_H
#define ANYCL_COMPILER_FRONT_INPUT_H

#include "bundle/format/protocol.h"

enum input_devices { FOR_ALL_DEVICES, FOR_CPUS, FOR_GPUS };

/* One variant of one program. */
struct build_input {
    const char *name;
    const char *path;           /* its file, which is named in messages and has its headers beside it, or NULL */
    const char *options;        /* as for clBuildProgram, or NULL */
    struct bytes text;          /* decoded or not */
    enum input_devices devices; /* for which targets to build it; "spirv" and "opencl-c" are for both */
    const char *parameters;     /* as for --param, with commas between, or NULL */
    bool is_recorded;           /* it lacks those of them that it uses without defining them */
};

#endif
