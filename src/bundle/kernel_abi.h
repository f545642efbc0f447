/* The ABI between a CPU image and the runtime. It is part of the bundle format: structs grow only at their ends,
 * flags are never reused, and an image that needs a newer field states a higher KERNEL_ABI_VERSION.
 *
 * An image is a position-independent ELF (ET_DYN) with no imports. Its only dynamic relocations are R_*_RELATIVE,
 * and its entry address (e_entry) is that of a struct abi_module. All calls across the boundary use the System V
 * convention on x86-64 and AAPCS64 on AArch64, on every operating system. Images use no red zone, probe their
 * stack frames, and leave x18 alone. They expect the default floating-point mode. */
#ifndef ANYCL_BUNDLE_KERNEL_ABI_H
#define ANYCL_BUNDLE_KERNEL_ABI_H

#include <stdint.h>

#if defined(__x86_64__) && defined(_WIN32)
#define ABI_CALL __attribute__((sysv_abi))
#else
#define ABI_CALL
#endif

enum {
    KERNEL_ABI_VERSION = 1,
    ABI_ALIGNMENT = 128,       /* of argument blocks, local memory, private memory and buffers: the size of long16 */
    ABI_MAX_GROUP_SIZE = 4096, /* work-items in a group, unless the kernel is ABI_KERNEL_GROUP_INDEPENDENT */
    ABI_STACKED_ROWS = 4,      /* see ABI_KERNEL_STACKS_ROWS */
    ABI_SHORT_ROW = 16,        /* with fewer work-items than this in dimension 0, see ABI_KERNEL_SPANS */
    ABI_MEMORY_SLACK = 1024    /* spare bytes on each side of a worker's local and private memory */
};

/* A kernel's sub-groups have the size that this attribute of its signature gives, or else ABI_SUB_GROUP_SIZE. */
#define ABI_SUB_GROUP_ATTRIBUTE "intel_reqd_sub_group_size"
enum { ABI_SUB_GROUP_SIZE = 16, ABI_LEAST_SUB_GROUP_SIZE = 4, ABI_MOST_SUB_GROUP_SIZE = 32 };

/* What an image2d_t or one of its kin points to. Unused extents are 1. The layers of any array, 1D arrays included,
 * are slice_pitch apart. */
struct abi_image {
    void *data;
    uint64_t row_pitch, slice_pitch;
    uint32_t width, height, depth, array_size;
    uint32_t channel_order, channel_type; /* CL_RGBA, CL_UNORM_INT8 and so on */
    uint32_t channel_count, element_size; /* element_size is the bytes of a whole pixel */
};

/* A sampler_t is these bits, which are the CLK_* constants of clang's OpenCL C headers. */
enum abi_sampler {
    ABI_SAMPLER_NORMALIZED = 0x01,
    ABI_SAMPLER_ADDRESS_NONE = 0x00,
    ABI_SAMPLER_CLAMP_TO_EDGE = 0x02,
    ABI_SAMPLER_CLAMP = 0x04,
    ABI_SAMPLER_REPEAT = 0x06,
    ABI_SAMPLER_MIRRORED_REPEAT = 0x08,
    ABI_SAMPLER_NEAREST = 0x10,
    ABI_SAMPLER_LINEAR = 0x20
};

enum abi_print_kind { ABI_PRINT_INTEGER, ABI_PRINT_FLOAT, ABI_PRINT_POINTER };

/* One argument of printf: count elements of element_size bytes, at offset in the call's values. */
struct abi_print_argument {
    uint32_t kind, element_size, count, offset;
};

struct abi_launch;

/* Returns what printf returns. Many threads may call it at once. */
typedef int32_t(ABI_CALL *abi_print_function)(const struct abi_launch *launch, const char *format,
                                              const struct abi_print_argument *arguments, uint32_t count,
                                              const void *values);

enum abi_launch_flag {
    /* A struct check_frame lies before the launch: see check_abi.h. */
    ABI_LAUNCH_CHECKED = 1 << 30,
    /* Each global or constant pointer is NULL or a buffer, and no two of the buffers share a byte. */
    ABI_LAUNCH_DISTINCT_BUFFERS = 1 << 0,
    /* The buffers are too large for the caches, so the kernel may use non-temporal stores. The runtime fences them. */
    ABI_LAUNCH_STREAMS = 1 << 1,
    /* No other thread uses the buffers of the kernel's privatised atomics. */
    ABI_LAUNCH_PRIVATIZED_ATOMICS = 1 << 2,
    /* No other thread uses atomic operations on the kernel's buffers, so its own may be plain. */
    ABI_LAUNCH_ALONE = 1 << 3
};

/* One enqueued kernel, shared by its workers. Unused dimensions have sizes of 1 and an offset of 0.
 * local_size need not divide global_size: the last group of a dimension is then smaller. */
struct abi_launch {
    /* Each argument lies at its abi_kernel.argument_offsets entry. A value is its bytes. The others take 8 bytes:
     * a global or constant pointer is the address; a local pointer is its offset in abi_worker.local_memory, a
     * multiple of ABI_ALIGNMENT at or after local_memory_size; an image is the address of a struct abi_image; a
     * sampler is its enum abi_sampler bits. */
    const void *arguments;
    uint64_t work_dim;
    uint64_t global_offset[3], global_size[3], local_size[3], group_count[3];
    abi_print_function print;
    uint64_t flags; /* enum abi_launch_flag */
};

/* Memory that one thread has to itself while it runs groups. Its contents need not be kept or cleared. Vector code
 * may read, and write back unchanged, ABI_MEMORY_SLACK bytes before and after each block. */
struct abi_worker {
    void *local_memory;
    uint64_t local_memory_size; /* the kernel's own variables and all local arguments */
    void *private_memory;       /* abi_private_memory_size() bytes */
};

/* Runs count groups (at least 1) from number first on. Groups are numbered with dimension 0 varying fastest. */
typedef void(ABI_CALL *abi_run_function)(const struct abi_launch *launch, const struct abi_worker *worker,
                                         uint64_t first, uint64_t count);

enum abi_kernel_flag {
    /* It was built for `anycl check`, and `privatized` leads to a struct check_kernel. No bundle has this flag. */
    ABI_KERNEL_CHECKED = 1 << 30,
    /* The kernel cannot tell how its range is cut into groups. Once the caller's local size has been validated, the
     * runtime may launch with any other, above ABI_MAX_GROUP_SIZE too and whatever reqd_work_group_size says. */
    ABI_KERNEL_GROUP_INDEPENDENT = 1 << 0,
    ABI_KERNEL_PRINTS = 1 << 1,
    ABI_KERNEL_MAY_FLUSH_DENORMALS = 1 << 2,
    /* The kernel has loops that the compiler could not bound, so item_cost is only a lower limit. */
    ABI_KERNEL_OPEN_COST = 1 << 3,
    /* No work-item can wait for one of another group. Without this flag, groups must start in ascending order. */
    ABI_KERNEL_ANY_ORDER = 1 << 4,
    /* The compiler has further builds, which it gives on request. No bundle has this flag. */
    ABI_KERNEL_OMITS_BUILDS = 1 << 5,
    /* It is a twin of the kernel before it in the table, and may run that one's launches if they have groups of one
     * work-item, no offset, and under 2^31 work-items. Each of its lanes needs abi_lane_room() bytes of local memory,
     * and the worker's local_memory_size is that of one. */
    ABI_KERNEL_FOR_LONE_ITEMS = 1 << 6,
    /* It is a module's constructor that only derives values from parameters: the source has none. */
    ABI_KERNEL_ONLY_DERIVES = 1 << 7,
    /* The lanes of this alternative span several short rows. In a bundle it runs any launch of the kernel. One that
     * came on request runs those that were asked for. */
    ABI_KERNEL_SPANS = 1 << 8,
    /* The compiler has such a build, which it gives on request. */
    ABI_KERNEL_MAY_SPAN = 1 << 9,
    /* With either of those: the rows are of neighbouring groups, so it runs best when given many at once. */
    ABI_KERNEL_JOINS_GROUPS = 1 << 10,
    /* It makes no atomic or volatile access to memory that other threads see. */
    ABI_KERNEL_NO_ATOMICS = 1 << 11,
    /* Its atomic updates are all through its arguments, and are faster with ABI_LAUNCH_ALONE. */
    ABI_KERNEL_MAY_RUN_ALONE = 1 << 12,
    /* This build is fastest on groups whose size in dimension 1 is a multiple of ABI_STACKED_ROWS. */
    ABI_KERNEL_STACKS_ROWS = 1 << 13
};

enum abi_atomic_operation {
    ABI_ATOMIC_ADD,
    ABI_ATOMIC_AND,
    ABI_ATOMIC_OR,
    ABI_ATOMIC_XOR,
    ABI_ATOMIC_SIGNED_MINIMUM,
    ABI_ATOMIC_SIGNED_MAXIMUM,
    ABI_ATOMIC_UNSIGNED_MINIMUM,
    ABI_ATOMIC_UNSIGNED_MAXIMUM,
    ABI_ATOMIC_OPERATION_COUNT
};

/* A global pointer that the kernel uses for nothing but one kind of atomic operation, on integers of 4 or 8 bytes,
 * whose results it ignores. The runtime may give each thread a copy, and combine the copies afterwards. */
struct abi_privatized_atomic {
    uint32_t argument, operation, element_size;
};

struct abi_kernel {
    const char *name;
    abi_run_function run;
    const uint32_t *argument_offsets;
    uint32_t argument_count, argument_block_size;
    uint32_t flags;
    uint32_t vector_dimension; /* the dimension along which work-items fill a vector */
    uint32_t lane_count;       /* it runs best when the local size there is a multiple of this power of two */
    uint32_t item_cost;        /* a rough count of the instructions that one work-item runs */
    uint64_t local_memory_size;
    uint64_t private_memory_fixed, private_memory_per_item;
    /* NULL, or another build of this kernel, present where the compiler could not tell which is faster. It takes the
     * same argument block and gives the same results, but has its own run function, vector fields and private memory
     * sizes, and may have an alternative in turn. The first is the compiler's guess; the runtime may time them. */
    const struct abi_kernel *alternative;
    const struct abi_privatized_atomic *privatized;
    uint64_t privatized_count;
};

struct abi_module {
    uint32_t kernel_count;
    uint32_t kernel_stride; /* the size of an abi_kernel when the image was built */
    const struct abi_kernel *kernels;
    /* NULL, or kernels without arguments to run as one work-item after loading and before unloading. */
    const struct abi_kernel *constructor, *destructor;
    uint64_t global_variable_size;
};

/* Each argument starts at the next multiple of this. It follows from the size alone, so the runtime can take arguments
 * for a kernel whose code is yet to be generated. Only images that come from an outline must keep to it. */
static inline uint64_t abi_argument_alignment(uint64_t size)
{
    return size % ABI_ALIGNMENT ? size & (~size + 1) : ABI_ALIGNMENT;
}

/* The extra line keeps the lanes from sharing their cache sets. */
static inline uint64_t abi_lane_room(uint64_t local_memory_size)
{
    return local_memory_size ? (local_memory_size + 2 * ABI_ALIGNMENT - 1) / ABI_ALIGNMENT * ABI_ALIGNMENT : 0;
}

static inline uint64_t abi_private_memory_size(const struct abi_kernel *kernel, const uint64_t local_size[3])
{
    uint64_t items = local_size[0] * local_size[1] * local_size[2];
    return kernel->private_memory_fixed + kernel->private_memory_per_item * items;
}

#endif
