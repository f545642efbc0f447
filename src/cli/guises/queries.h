/* The table of answers.def, which the command and the program behind `anycl devices` share. */
#ifndef ANYCL_CLI_GUISES_QUERIES_H
#define ANYCL_CLI_GUISES_QUERIES_H

#include <CL/cl_ext.h>

/* NVIDIA's and AMD's drivers answer these, but Khronos's headers lack them. */
enum {
    CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV = 0x4007,
    CL_DEVICE_PCI_BUS_ID_NV,
    CL_DEVICE_PCI_SLOT_ID_NV,
    CL_DEVICE_PCI_DOMAIN_ID_NV,
    CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD = 0x404d,
    CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD
};

enum answer_type {
    ANSWER_UINT,
    ANSWER_ULONG, /* or size_t */
    ANSWER_SIZES,
    ANSWER_TEXT,
    ANSWER_NAMES,   /* a list of cl_name_version, whose names are what counts */
    ANSWER_VERSIONS /* one whose names are all the same */
};

enum typical_gpu { TYPICAL_NVIDIA, TYPICAL_AMD, TYPICAL_INTEL, TYPICAL_APPLE, TYPICAL_COUNT };

/* An answer is written as text, with spaces between the items of a list, or is one of these. */
#define OWN NULL
#define REFUSED "-"

static const struct query {
    const char *name;
    cl_uint number;
    enum answer_type type;
    const char *typical[TYPICAL_COUNT];
} queries[] = {
#define ANSWER(query, type, ...) {#query, query, ANSWER_##type, {__VA_ARGS__}},
#include "cli/guises/answers.def"
#undef ANSWER
};

enum { QUERY_COUNT = sizeof queries / sizeof *queries };

#endif
