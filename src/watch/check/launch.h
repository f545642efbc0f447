/* What the checker keeps for one launch, and for each thread that works on it. */
#ifndef ANYCL_WATCH_CHECK_LAUNCH_H
#define ANYCL_WATCH_CHECK_LAUNCH_H

#include "bundle/check_abi.h"
#include "os/lock.h"
#include "runtime/core/checker.h"
#include "watch/check/findings.h"
#include "watch/check/table.h"

/* Who made an access, and when. A group's time advances at each barrier and fence. */
struct stamp {
    uint32_t group; /* a serial number, so that what earlier launches left means nothing. It is never 0. */
    uint16_t site, item;
    uint32_t time;
    uint32_t value; /* a hash of what it wrote */
};

/* A stamp in a shadow. One instruction loads or stores it, so no thread sees parts of two. An older processor may move
 * the halves apart, but the first still holds a group together with a site of its own launch. */
typedef volatile uint32_t stamp_cell __attribute__((vector_size(sizeof(struct stamp))));

/* Reads and atomic operations. Two suffice to show any later write that it is not alone. */
struct sharers {
    stamp_cell stamps[2];
};

/* A shadow has one of each for a granule, which is the largest piece of an object that no access divides. */
struct shadow {
    stamp_cell *writes;      /* the last */
    struct sharers *sharers; /* NULL if the kernel only writes */
};

struct object {
    struct check_extent extent;
    const char *name;
    const char *role; /* such as "global argument", or NULL if there is no such object */
    struct check_use use;
    bool is_local, is_image;
    unsigned granule_shift;
    uint64_t first_granule; /* in the shadow of the launch, or for local memory in that of a thread */
    struct shadow shadow;
};

/* Shadows are kept from launch to launch, and never cleared. */
struct arena {
    struct shadow shadow;
    uint64_t capacity; /* in granules */
    uint32_t last_group;
};

struct launch_checks {
    const char *kernel_name;
    struct bytes source;
    const struct abi_kernel *code;
    const struct check_kernel *description;
    struct check_extent *arguments;
    struct object *objects; /* by their numbers */
    size_t object_count;
    struct object **by_address; /* those in global and constant memory */
    size_t addressed_count;
    uint64_t global_granules, local_granules;
    bool has_fences, may_release;

    /* The first thread to join sets these. */
    struct os_mutex lock;
    bool has_started;
    struct arena arena;
    uint32_t first_group, group_count;
    _Atomic uint32_t *published; /* for each group: its accesses before this time have been released to all others */
};

enum space { LOCAL_SPACE, GLOBAL_SPACE, SPACE_COUNT }; /* in the order of the bits of cl_mem_fence_flags */

/* The barriers of a group, or of one sub-group. */
struct meeting {
    uint32_t round; /* it counts them, from 1 */
    uint32_t arrival_count, site, fences;
    bool has_strays;
    uint32_t ordered[SPACE_COUNT]; /* accesses before this time precede all that is to come */
    uint32_t last_time;
};

/* The latest meetings that a work-item came to. */
struct arrivals {
    uint32_t group_round, sub_group_round;
};

/* All that starts afresh in each group. */
struct group {
    uint64_t id[3], size[3];
    uint32_t serial, item_count, time;
    uint32_t fenced, released; /* the times of its latest fence, and of the latest that an atomic write has followed */
    bool has_acquired[SPACE_COUNT];
    bool has_volatile_accesses; /* which keep their order with atomic ones, and so stand for a fence */
    bool has_sub_group_barriers;
    uint32_t copy_count, copy_site; /* of the asynchronous copies that are yet to be waited for, by all work-items */
};

struct thread_checks {
    struct check_frame frame;
    struct abi_launch launch;
    const struct abi_worker *worker;
    struct launch_checks *checks;
    const struct check_site *sites;
    struct object *objects; /* a copy, with this thread's shadows of local memory */
    struct shadow local_shadow;
    bool checks_races, checks_unset;
    bool has_warned;       /* of lock-step */
    bool has_lost_pointer; /* to private or local memory, which may since have been written unseen */

    struct group group;
    struct meeting meeting, *sub_group_meetings;
    struct arrivals *arrivals;
    unsigned sub_group_shift;

    struct table tallies;    /* see reports.c */
    struct table remembered; /* extents, by a pointer's address */
};
_Static_assert(offsetof(struct thread_checks, launch) == sizeof(struct check_frame), "the code relies on it");

static inline struct thread_checks *thread_of(struct check_frame *frame)
{
    return (struct thread_checks *)frame;
}

static inline struct object *object_of(const struct thread_checks *thread, uint32_t tag)
{
    return &thread->objects[tag >> TAG_NUMBER_SHIFT];
}

static inline const struct abi_image *image_at(uint64_t address)
{
    return (const struct abi_image *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static inline bool may_be_waiting(const struct thread_checks *thread, uint32_t item)
{
    return thread->arrivals[item].group_round == thread->meeting.round || thread->group.has_sub_group_barriers;
}

/* objects.c: returns false if memory has run out. */
bool list_objects(struct launch_checks *checks, const struct checked_launch *launch);

/* pointers.c */
void remember_pointer(struct check_frame *frame, uint64_t address, uint64_t offset, uint64_t size, uint32_t tag);
const struct check_extent *recall_pointer(struct check_frame *frame, uint64_t address);

/* barriers.c */
uint32_t synchronize(struct check_frame *frame, uint32_t site, uint32_t item, uint32_t fences);
void end_meetings(struct thread_checks *thread, uint32_t item); /* those that it was waiting at */
void end_group(struct thread_checks *thread);
void release_accesses(struct thread_checks *thread, enum space space, bool is_fence_too);

/* races.c */
void watch_access(struct check_frame *frame, uint32_t site, uint32_t item, uint32_t tag, uint64_t offset,
                  uint32_t value);

/* reports.c */
struct touch {
    struct stamp stamp;
    uint32_t tag;
    uint64_t offset, length;
};

void report_fault(struct check_frame *frame, uint32_t site, uint32_t item, uint32_t tag, uint64_t offset,
                  uint64_t length);
void report_unset(struct thread_checks *thread, struct touch read);
void report_race(struct thread_checks *thread, struct touch access, struct stamp earlier);
#define NO_ITEM UINT32_MAX

/* The format takes the two numbers. `other` is NULL, or a work-item at another barrier. */
struct divergence {
    const char *kind, *format;
    uint32_t site, item, count, total;
    const struct stamp *other;
};
void report_divergence(struct thread_checks *thread, struct divergence divergence);
void send_tallies(struct thread_checks *thread);

/* portability.c */
void check_portability(const struct checked_launch *launch, const struct check_kernel *description);

#endif
