/* What a checked CPU image and the checker of `anycl check` agree on. Such an image is never part of a bundle or of a
 * program's binary, and one installation supplies both sides, so all of this may change.
 *
 * Each pointer of a kernel has an origin: the size and the tag of the object that it was derived from, and its offset
 * there. The code tests that itself. It calls the checker for a fault, and for what needs a memory of earlier accesses.
 */
#ifndef ANYCL_BUNDLE_CHECK_ABI_H
#define ANYCL_BUNDLE_CHECK_ABI_H

#include "bundle/kernel_abi.h"

/* A tag is an object's number above these flags. Number 0 is no known object. The program's variables come next, and
 * then the launch's own objects. */
enum check_tag {
    TAG_HAS_MARKS = 1 << 0, /* it is private, and followed by as many bytes that are 0 where it is yet to be written */
    TAG_IS_WATCHED = 1 << 1,
    TAG_FORBIDS_READS = 1 << 2,
    TAG_FORBIDS_WRITES = 1 << 3,
    TAG_NUMBER_SHIFT = 4
};

struct check_extent {
    uint64_t start, size, tag;
};

/* For a pointer to memory that nobody has described. It may go anywhere but near the null pointer. */
#define UNKNOWN_START UINT64_C(4096)
#define UNKNOWN_SIZE (UINT64_C(1) << 62)

enum site_kind {
    SITE_READS = 1 << 0,
    SITE_WRITES = 1 << 1,
    SITE_IS_ATOMIC = 1 << 2,
    SITE_IS_VOLATILE = 1 << 3,
    SITE_COMPARES = 1 << 4,    /* it is a compare-and-exchange */
    SITE_RELEASES = 1 << 5,    /* by its own memory order */
    SITE_READS_UNSET = 1 << 6, /* the fault is that the private memory was never written */
    SITE_IS_IN_IMAGE = 1 << 7, /* the fault's offset is x and y in its halves, and its length is the abi_image */

    SITE_BARRIER = 1 << 8,
    SITE_SUB_GROUP_BARRIER = 1 << 9,
    SITE_FENCE = 1 << 10,
    SITE_STARTS_COPY = 1 << 11,
    SITE_AWAITS_COPIES = 1 << 12,
    SITE_ACQUIRES = 1 << 13 /* it follows an atomic read whose value may tell that others have finished */
};

enum { MOST_SITES = UINT16_MAX };

struct check_site {
    const char *file;
    uint32_t line, kind;
    uint32_t size, alignment; /* a size of 0 is not constant, and takes the place of the value */
    /* If only some components of a vector matter: a bit for each of those. Otherwise the component's size is 0. */
    uint32_t component_size, components;
};

/* How a kernel may access an object. */
struct check_use {
    uint32_t kinds; /* of all the sites */
    uint32_t steps; /* all their sizes and alignments, ored, so the lowest bit divides every offset */
};

enum check_space { CHECK_PRIVATE, CHECK_GLOBAL, CHECK_CONSTANT, CHECK_LOCAL };

struct check_variable {
    const char *name;
    const void *address; /* NULL in private and local memory */
    uint64_t size, space, tag;
    struct check_use use;
};

struct check_argument {
    const char *name;
    struct check_use use;
};

/* What abi_kernel.privatized points to under ABI_KERNEL_CHECKED. Sites and variables are those of the whole image. */
struct check_kernel {
    const struct check_site *sites;
    const struct check_variable *variables;
    const struct check_argument *arguments;
    uint64_t site_count, variable_count;
    uint64_t local_memory_size; /* of the variables that its author declared */
    uint64_t sub_group_size;
    struct check_use recalled_use; /* through pointers that come from memory, which may lead to any object */
};

struct check_frame;

/* `site` is an index, and `item` the work-item's linear local id. */
struct check_hooks {
    /* The access is not made. */
    void(ABI_CALL *fault)(struct check_frame *, uint32_t site, uint32_t item, uint32_t tag, uint64_t offset,
                          uint64_t length);
    /* Before a good access to a watched object. `value` is a hash of what is written. */
    void(ABI_CALL *access)(struct check_frame *, uint32_t site, uint32_t item, uint32_t tag, uint64_t offset,
                           uint32_t value);
    /* Returns 0 if the work-item must end, since others wait at another barrier. */
    uint32_t(ABI_CALL *synchronize)(struct check_frame *, uint32_t site, uint32_t item, uint32_t fences);
    /* A pointer goes into memory or becomes an integer, and one comes back. The extent lasts as long as the frame. */
    void(ABI_CALL *remember)(struct check_frame *, uint64_t address, uint64_t offset, uint64_t size, uint32_t tag);
    const struct check_extent *(ABI_CALL *recall)(struct check_frame *, uint64_t address);
};

/* Under ABI_LAUNCH_CHECKED each thread has one of these just before its abi_launch. */
struct check_frame {
    struct check_hooks hooks;
    const struct check_extent *arguments; /* one for each, which matters only for pointers */
};

#endif
