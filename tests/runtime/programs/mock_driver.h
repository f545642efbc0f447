/* A vendor's driver that lives in the test. Its handles have a dispatch table, which is all that the runtime asks of a
 * foreign handle. It compiles nothing: the binary of a program is "built:" and whatever it was made from. */
#ifndef ANYCL_TESTS_RUNTIME_PROGRAMS_MOCK_DRIVER_H
#define ANYCL_TESTS_RUNTIME_PROGRAMS_MOCK_DRIVER_H

#include "runtime/core/dispatch.h"

#include <stdbool.h>
#include <stddef.h>

enum { MOCK_DEVICE_COUNT = 2, MOCK_TEXT_SIZE = 256 };

struct mock_model {
    const char *name, *vendor, *version, *driver_version, *extensions, *il_version;
    cl_uint capability; /* NVIDIA's, such as 86 */
    bool lacks_compiler;
};

extern const struct mock_model mock_nvidia, mock_amd, mock_spirv, mock_source_only;

extern struct mock_driver {
    struct mock_model model;
    cl_uint device_count;
    const char *refused;   /* it builds nothing that has this text in it */
    const char *complaint; /* if set, the log of such a build */

    bool (*accepts)(const void *code, size_t size); /* if set, it builds only the binaries and SPIR-V that pass */
    bool (*accepts_source)(const char *text);       /* the same for source */
    const char *compiled;                           /* if set, the binary of every program */
    bool withholds_binaries, is_cpu;

    /* What it was last asked to build, and with which options. */
    char built[MOCK_TEXT_SIZE], options[MOCK_TEXT_SIZE];
    cl_uint built_device_count;
    unsigned source_builds;
    int live_objects, context_references;
} mock;

/* Starts afresh with one device, and returns the context. */
cl_context mock_open(const struct mock_model *model);

cl_device_id mock_device(unsigned index);

/* A cmocka teardown: fails if the runtime has leaked or over-released anything of the driver's. */
int mock_close(void **state);

#endif
