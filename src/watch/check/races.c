/* Compares each access with the earlier ones that the shadow holds. Two are a race unless something orders them, so the
 * order in which this device happened to run them does not matter.
 *
 * Barriers are followed exactly. Atomic operations are given the benefit of the doubt: an access that came before a
 * fence and an atomic write precedes all that another group does once it has used the result of any atomic read.
 *
 * Threads share the shadow of global memory with no lock. Each stamp is whole, and so tells of an access that was made.
 * One may replace another unread, so at worst a race goes unseen in the few nanoseconds that an update takes. */
#include "watch/check/launch.h"

#define INLINE static inline __attribute__((always_inline))

struct visit {
    struct thread_checks *thread;
    struct stamp stamp;
    uint32_t kind;
    enum space space;
};

union stamp_bits {
    struct stamp stamp;
    uint32_t vector __attribute__((vector_size(sizeof(struct stamp))));
};

INLINE struct stamp load_stamp(const stamp_cell *cell)
{
    return (union stamp_bits){.vector = *cell}.stamp;
}

INLINE void store_stamp(stamp_cell *cell, struct stamp stamp)
{
    *cell = (union stamp_bits){stamp}.vector;
}

INLINE bool is_concurrent(const struct visit *visit, struct stamp earlier)
{
    const struct thread_checks *thread = visit->thread;
    const struct group *group = &thread->group;
    if (earlier.group != group->serial) {
        const struct launch_checks *checks = thread->checks;
        uint32_t number = earlier.group - checks->first_group;
        return visit->space == GLOBAL_SPACE && number < checks->group_count &&
               !(group->has_acquired[GLOBAL_SPACE] && checks->published && earlier.time < checks->published[number]);
    }
    if (earlier.item == visit->stamp.item || earlier.time < thread->meeting.ordered[visit->space])
        return false;
    unsigned sub_group = earlier.item >> thread->sub_group_shift;
    if (group->has_sub_group_barriers && sub_group == (unsigned)visit->stamp.item >> thread->sub_group_shift &&
        earlier.time < thread->sub_group_meetings[sub_group].ordered[visit->space])
        return false;
    return !(group->has_acquired[LOCAL_SPACE] && earlier.time < group->released);
}

/* OpenCL C 1 has no atomic load or store, so beside a fence it is volatile accesses that signal to other groups. */
INLINE uint32_t kind_of(const struct thread_checks *thread, uint32_t site, enum space space)
{
    uint32_t kind = thread->sites[site].kind;
    return kind & SITE_IS_VOLATILE && space == GLOBAL_SPACE && thread->checks->has_fences ? kind | SITE_IS_ATOMIC
                                                                                          : kind;
}

/* For the same reason a plain read may fetch the first guess for a compare-and-exchange, and a volatile one may poll.
 */
INLINE bool may_precede_atomic(uint32_t kind, uint32_t atomic)
{
    return atomic & SITE_IS_ATOMIC &&
           (kind & SITE_IS_ATOMIC || (!(kind & SITE_WRITES) && (kind & SITE_IS_VOLATILE || atomic & SITE_COMPARES)));
}

INLINE bool conflicts(const struct visit *visit, struct stamp earlier)
{
    uint32_t other = kind_of(visit->thread, earlier.site, visit->space);
    return (visit->kind | other) & SITE_WRITES && !may_precede_atomic(visit->kind, other) &&
           !may_precede_atomic(other, visit->kind);
}

/* Keeps two that are concurrent, and of two groups if it can. */
INLINE void share(const struct visit *visit, struct sharers *sharers)
{
    struct stamp first = load_stamp(&sharers->stamps[0]);
    if (!is_concurrent(visit, first)) {
        store_stamp(&sharers->stamps[0], visit->stamp);
        return;
    }
    struct stamp second = load_stamp(&sharers->stamps[1]);
    if (!is_concurrent(visit, second) || (first.group == second.group && first.group != visit->stamp.group))
        store_stamp(&sharers->stamps[1], visit->stamp);
}

/* Returns whether this group has written the granule before. Sets the access that this one races with, if any. */
INLINE bool visit_granule(const struct visit *visit, struct shadow shadow, uint64_t granule, struct stamp *rival)
{
    struct stamp last = load_stamp(&shadow.writes[granule]);
    bool is_plain_write = (visit->kind & (SITE_WRITES | SITE_IS_ATOMIC)) == SITE_WRITES;
    bool was_written = last.group == visit->stamp.group;
    for (unsigned i = 0; shadow.sharers && i < 2; i++) {
        struct stamp sharer = load_stamp(&shadow.sharers[granule].stamps[i]);
        if (is_concurrent(visit, sharer) && conflicts(visit, sharer))
            *rival = sharer;
    }
    if (shadow.sharers && !is_plain_write)
        share(visit, &shadow.sharers[granule]);
    if (is_concurrent(visit, last) && !(is_plain_write && last.value == visit->stamp.value) && conflicts(visit, last))
        *rival = last;
    if (is_plain_write || (visit->kind & SITE_WRITES && visit->space == LOCAL_SPACE && !was_written))
        store_stamp(&shadow.writes[granule], visit->stamp);
    return was_written;
}

static __attribute__((noinline)) void watch_any_access(struct thread_checks *thread, uint32_t site_number,
                                                       uint32_t item, uint32_t tag, uint64_t offset, uint32_t value)
{
    if (may_be_waiting(thread, item))
        end_meetings(thread, item);
    const struct object *object = object_of(thread, tag);
    const struct check_site *site = &thread->sites[site_number];
    if (!object->shadow.writes)
        return;
    enum space space = object->is_local ? LOCAL_SPACE : GLOBAL_SPACE;
    struct visit visit = {thread,
                          {thread->group.serial, site_number, item, thread->group.time, site->size ? value : item},
                          kind_of(thread, site_number, space),
                          space};
    uint64_t length = site->size ? site->size : value, step = UINT64_C(1) << object->granule_shift;
    struct stamp rival = {0};
    bool was_written = false;
    for (uint64_t done = 0; done < length; done += step)
        if (!site->component_size || site->components >> (done >> __builtin_ctz(site->component_size)) & 1)
            was_written |= visit_granule(&visit, object->shadow, (offset + done) >> object->granule_shift, &rival);

    if (rival.group && thread->checks_races)
        report_race(thread, (struct touch){visit.stamp, tag, offset, length}, rival);
    /* The atomic store of a half is a loop that reads first. */
    bool may_be_store = visit.kind & SITE_IS_ATOMIC && length == sizeof(uint16_t);
    if (!was_written && space == LOCAL_SPACE && visit.kind & SITE_READS && length && !may_be_store)
        report_unset(thread, (struct touch){visit.stamp, tag, offset, length});
    if (visit.kind & SITE_IS_ATOMIC && visit.kind & SITE_WRITES)
        release_accesses(thread, space, visit.kind & SITE_RELEASES || thread->group.has_volatile_accesses);
    else if (visit.kind & SITE_IS_VOLATILE)
        thread->group.has_volatile_accesses = true;
}

/* The usual case of visit_granule: a plain access with no rival, where none is atomic. Returns false for any other. */
INLINE bool visit_quietly(const struct visit *visit, struct shadow shadow, uint64_t granule)
{
    struct stamp last = load_stamp(&shadow.writes[granule]);
    if (is_concurrent(visit, last))
        return false;
    if (visit->kind == SITE_READS) {
        if (shadow.sharers)
            share(visit, &shadow.sharers[granule]);
        return visit->space == GLOBAL_SPACE || last.group == visit->stamp.group;
    }
    if (shadow.sharers && (is_concurrent(visit, load_stamp(&shadow.sharers[granule].stamps[0])) ||
                           is_concurrent(visit, load_stamp(&shadow.sharers[granule].stamps[1]))))
        return false;
    store_stamp(&shadow.writes[granule], visit->stamp);
    return true;
}

void watch_access(struct check_frame *frame, uint32_t site_number, uint32_t item, uint32_t tag, uint64_t offset,
                  uint32_t value)
{
    struct thread_checks *thread = thread_of(frame);
    const struct object *object = object_of(thread, tag);
    const struct check_site *site = &thread->sites[site_number];
    bool is_usual = object->shadow.writes && !(object->use.kinds & (SITE_IS_ATOMIC | SITE_IS_VOLATILE)) &&
                    site->size == 1U << object->granule_shift && !site->component_size && !may_be_waiting(thread, item);
    struct visit visit = {thread,
                          {thread->group.serial, site_number, item, thread->group.time, value},
                          site->kind,
                          object->is_local ? LOCAL_SPACE : GLOBAL_SPACE};
    if (!is_usual || !visit_quietly(&visit, object->shadow, offset >> object->granule_shift))
        watch_any_access(thread, site_number, item, tag, offset, value);
}
