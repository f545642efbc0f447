/* How the runtime reaches the checker of `anycl check`, which is a library that only that command has it load. The
 * runtime has kernels built with checks, describes each launch, and lets the checker run the groups. */
#ifndef ANYCL_RUNTIME_CORE_CHECKER_H
#define ANYCL_RUNTIME_CORE_CHECKER_H

#include "bundle/containers/buffer.h"
#include "bundle/kernel_abi.h"

/* A program linked today will meet a newer command, so these names never change. */
#define CHECKER_VARIABLE "ANYCL_CHECKER"
#define CHECKER_FUNCTION "anycl_find_checker"

/* The number rises with any change to this file. A checker serves only the runtime of its own version. */
#define CHECKER_VERSION (1 << 20 | sizeof(struct abi_kernel) << 10 | sizeof(struct abi_launch))

/* A buffer, an image, local memory, or a block of shared virtual memory. */
struct checked_memory {
    const void *start;
    uint64_t size;
    uint64_t flags; /* cl_mem_flags */
};

struct checked_argument {
    uint32_t kind;          /* enum argument_kind */
    bool is_shared_pointer; /* only its start is set then */
    struct checked_memory memory;
};

/* The name, the source and the code last as long as the launch. */
struct checked_launch {
    const char *kernel_name;
    struct bytes source; /* as the compiler was given it; empty if the program was linked */
    const struct abi_kernel *code;
    const uint64_t *chosen_local_size; /* NULL if the application left it to the device */
    const struct checked_argument *arguments;
    const struct checked_memory *shared_blocks;
    size_t shared_block_count;
};

struct launch_checks;
struct thread_checks;

/* `begin` and `join` return NULL if memory has run out. */
struct checker {
    uint32_t request_flags;              /* for the compiler */
    void (*explain)(const char *reason); /* why the call that this thread is in fails */
    struct launch_checks *(*begin)(const struct checked_launch *launch);
    struct thread_checks *(*join)(struct launch_checks *checks, const struct abi_launch *launch,
                                  const struct abi_worker *worker);
    void (*run)(struct thread_checks *thread, uint64_t first, uint64_t count);
    void (*leave)(struct thread_checks *thread);
    void (*end)(struct launch_checks *checks);
};

typedef const struct checker *checker_finder(uint32_t version);

/* NULL unless the program runs under `anycl check`. */
const struct checker *anycl__checker(void);

/* The enum request_flag bits that a build for the built-in device must have, or 0. */
static inline uint32_t wanted_checks(void)
{
    return anycl__checker() ? anycl__checker()->request_flags : 0;
}

#endif
