/* Work-items announce each barrier as they come to it. It is over once one of those that wait there does anything else,
 * since the device lets none go on before all others have arrived or ended. */
#include "watch/check/launch.h"

enum { IMAGE_FENCE = 4 }; /* CLK_IMAGE_MEM_FENCE. Images are in global memory here. */

static struct meeting *sub_group_meeting(const struct thread_checks *thread, uint32_t item)
{
    return &thread->sub_group_meetings[item >> thread->sub_group_shift];
}

static uint32_t *round_of(const struct thread_checks *thread, const struct meeting *meeting, uint32_t item)
{
    return meeting == &thread->meeting ? &thread->arrivals[item].group_round : &thread->arrivals[item].sub_group_round;
}

/* `first` and `count` are the work-items that it is for. */
static void end_meeting(struct thread_checks *thread, struct meeting *meeting, uint32_t first, uint32_t count)
{
    if (!meeting->arrival_count)
        return;
    if (meeting->arrival_count < count && !meeting->has_strays) {
        uint32_t absent = first;
        while (*round_of(thread, meeting, absent) == meeting->round)
            absent++;
        const char *format =
            meeting == &thread->meeting
                ? "only %u of the group's %u work-items reach this barrier; the one named does not"
                : "only %u of the sub-group's %u work-items reach this barrier; the one named does not";
        report_divergence(thread, (struct divergence){"barrier", format, meeting->site, absent, meeting->arrival_count,
                                                      .total = count});
    }
    meeting->last_time = ++thread->group.time;
    for (unsigned space = 0; space < SPACE_COUNT; space++)
        if (meeting->fences >> space & 1)
            meeting->ordered[space] = meeting->last_time;
    meeting->round++;
    meeting->arrival_count = 0;
    meeting->has_strays = false;
}

static void end_sub_group_meeting(struct thread_checks *thread, uint32_t item)
{
    uint32_t size = 1U << thread->sub_group_shift, first = item & -size, left = thread->group.item_count - first;
    end_meeting(thread, sub_group_meeting(thread, item), first, left < size ? left : size);
}

/* All work-items start each copy, so the calls are a multiple of their number. */
static void end_copies(struct thread_checks *thread)
{
    struct group *group = &thread->group;
    if (group->item_count > 1 && group->copy_count % group->item_count)
        report_divergence(thread,
                          (struct divergence){"async-copy", "only %u of the group's %u work-items start this copy",
                                              group->copy_site, NO_ITEM, group->copy_count % group->item_count,
                                              .total = group->item_count});
    group->copy_count = 0;
}

static void end_group_meeting(struct thread_checks *thread)
{
    if (thread->meeting.arrival_count && thread->sites[thread->meeting.site].kind & SITE_AWAITS_COPIES)
        end_copies(thread);
    end_meeting(thread, &thread->meeting, 0, thread->group.item_count);
}

void end_meetings(struct thread_checks *thread, uint32_t item)
{
    if (thread->arrivals[item].sub_group_round == sub_group_meeting(thread, item)->round)
        end_sub_group_meeting(thread, item);
    if (thread->arrivals[item].group_round == thread->meeting.round)
        end_group_meeting(thread);
}

static void forget_times(struct meeting *meeting)
{
    *meeting = (struct meeting){.round = meeting->round};
}

void end_group(struct thread_checks *thread)
{
    const struct group *group = &thread->group;
    for (uint32_t item = 0; group->has_sub_group_barriers && item < group->item_count;
         item += 1U << thread->sub_group_shift) {
        end_sub_group_meeting(thread, item);
        forget_times(sub_group_meeting(thread, item));
    }
    end_group_meeting(thread);
    forget_times(&thread->meeting);
    if (group->copy_count)
        report_divergence(thread, (struct divergence){"async-copy", "the group ends without waiting for this copy",
                                                      group->copy_site, .item = NO_ITEM});
}

static __attribute__((cold)) void report_stray(struct thread_checks *thread, struct meeting *meeting, uint32_t site,
                                               uint32_t item)
{
    struct stamp other = {thread->group.serial, .site = meeting->site};
    other.item = meeting == &thread->meeting ? 0 : item >> thread->sub_group_shift << thread->sub_group_shift;
    while (*round_of(thread, meeting, other.item) != meeting->round)
        other.item++;
    report_divergence(
        thread, (struct divergence){"barrier", "work-items wait at different barriers", site, item, .other = &other});
    meeting->has_strays = true;
}

/* Returns whether the others are at the same barrier. */
static inline bool arrive(struct thread_checks *thread, struct meeting *meeting, uint32_t site, uint32_t item,
                          uint32_t fences)
{
    if (meeting->arrival_count && meeting->site != site) {
        report_stray(thread, meeting, site, item);
        return false;
    }
    *round_of(thread, meeting, item) = meeting->round;
    meeting->arrival_count++;
    meeting->site = site;
    meeting->fences = fences & IMAGE_FENCE ? fences | 1U << GLOBAL_SPACE : fences;
    return true;
}

void release_accesses(struct thread_checks *thread, enum space space, bool is_fence_too)
{
    struct group *group = &thread->group;
    if (is_fence_too)
        group->fenced = ++group->time;
    group->released = group->fenced;
    uint32_t ordered = thread->meeting.ordered[GLOBAL_SPACE], time = group->fenced > ordered ? group->fenced : ordered;
    if (space == GLOBAL_SPACE && time && thread->checks->published)
        thread->checks->published[group->serial - thread->checks->first_group] = time;
}

/* After an atomic read, `fences` is the tag of its object. */
uint32_t synchronize(struct check_frame *frame, uint32_t site, uint32_t item, uint32_t fences)
{
    struct thread_checks *thread = thread_of(frame);
    struct group *group = &thread->group;
    uint32_t kind = thread->sites[site].kind;
    if (may_be_waiting(thread, item))
        end_meetings(thread, item);
    if (kind & SITE_BARRIER)
        return arrive(thread, &thread->meeting, site, item, fences);
    if (kind & SITE_SUB_GROUP_BARRIER) {
        group->has_sub_group_barriers = true;
        arrive(thread, sub_group_meeting(thread, item), site, item, fences);
    } else if (kind & SITE_FENCE) {
        group->fenced = ++group->time;
    } else if (kind & SITE_STARTS_COPY) {
        group->copy_count++;
        group->copy_site = site;
    } else {
        group->has_acquired[LOCAL_SPACE] = true;
        group->has_acquired[GLOBAL_SPACE] |= !object_of(thread, fences)->is_local;
    }
    return 1;
}
