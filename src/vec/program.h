/* Finding or building the program of an operation. A context keeps its programs until it is closed. */
#ifndef ANYCL_VEC_PROGRAM_H
#define ANYCL_VEC_PROGRAM_H

#include "vec/context.h"

enum { MAX_KERNELS = 12 };

struct vec_program {
    struct vec_program *next;
    char *identity; /* its source, or its name in a bundle */
    cl_program program;
    cl_kernel kernels[MAX_KERNELS];
    char kernel_names[MAX_KERNELS][32];
    cl_uint kernel_count;
    size_t group_size; /* a power of two that all its kernels allow, up to GROUP_LIMIT */
    size_t lanes;      /* how many work-items of its last kernel the device runs at once */
};

struct known_site {
    struct known_site *next;
    const struct anycl__descriptor *address;
    const struct anycl__function *functions;
    const struct vec_program *program;
    uint16_t uses[ANYCL__MAX_OPERANDS]; /* enum operand_use */
    unsigned char traits;               /* enum operation_trait */
    int variant;                        /* enum program_variant */
    struct dry_runs *dry_runs;          /* those that passed, for free(); or NULL */
    size_t size;
    unsigned char copy[]; /* of the descriptor, since a library may be unloaded and another take its address */
};

/* Reports a failure and returns NULL. */
struct known_site *anycl__vec_prepare(const struct place *place, const struct anycl__descriptor *site,
                                      const struct anycl__function *functions, vec_generator *generate);

void anycl__vec_release_programs(anycl_ctx *ctx);

#endif
