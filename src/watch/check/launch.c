/* The checker as the runtime sees it: a launch begins, threads join it and run its groups one by one, and it ends. */
#include "watch/check/launch.h"

#include "bundle/format/protocol.h"
#include "os/memory.h"
#include "watch/check/calls.h"

#include <stdlib.h>
#include <string.h>

static struct os_mutex spare_lock;
static struct arena spare_arena;

static void free_arena(struct arena arena)
{
    anycl__pages_unmap((void *)arena.shadow.writes, arena.capacity * sizeof(stamp_cell));
    anycl__pages_unmap(arena.shadow.sharers, arena.capacity * sizeof(struct sharers));
}

static struct arena exchange_spare(struct arena arena)
{
    if (!anycl__mutex_try_lock(&spare_lock))
        return arena;
    struct arena spare = spare_arena;
    spare_arena = arena;
    anycl__mutex_unlock(&spare_lock);
    return spare;
}

static void *map_shadow(uint64_t size)
{
    return size >= 4 * anycl__huge_page_size() ? anycl__pages_map_huge(size) : anycl__pages_map(size);
}

static bool take_arena(struct launch_checks *checks)
{
    struct arena *arena = &checks->arena;
    *arena = exchange_spare((struct arena){0});
    if (arena->capacity < checks->global_granules || checks->group_count > UINT32_MAX - arena->last_group) {
        free_arena(*arena);
        *arena = (struct arena){{map_shadow(checks->global_granules * sizeof(stamp_cell)),
                                 map_shadow(checks->global_granules * sizeof(struct sharers))},
                                .capacity = checks->global_granules};
    }
    if (!arena->shadow.writes || !arena->shadow.sharers) {
        free_arena(*arena);
        *arena = (struct arena){0};
        return false;
    }
    checks->first_group = arena->last_group + 1;
    arena->last_group += checks->group_count;
    return true;
}

/* Not until the launch runs, since many may be waiting in a queue. */
static bool start_launch(struct launch_checks *checks, const struct abi_launch *launch)
{
    uint64_t count = launch->group_count[0] * launch->group_count[1] * launch->group_count[2];
    checks->group_count = count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
    checks->first_group = 1;
    if (!checks->global_granules)
        return true;
    if (checks->may_release && !checks->published)
        checks->published = anycl__pages_map(checks->group_count * sizeof *checks->published);
    return (checks->published || !checks->may_release) && take_arena(checks);
}

static void end_launch(struct launch_checks *checks)
{
    if (checks->arena.capacity)
        free_arena(exchange_spare(checks->arena));
    anycl__pages_unmap((void *)checks->published, checks->group_count * sizeof *checks->published);
    free((void *)checks->by_address);
    free(checks->objects);
    free(checks->arguments);
    free(checks);
}

static struct launch_checks *begin_launch(const struct checked_launch *launch)
{
    struct launch_checks *checks = calloc(1, sizeof *checks);
    if (!checks)
        return NULL;
    const struct check_kernel *description = (const void *)launch->code->privatized;
    *checks = (struct launch_checks){launch->kernel_name, launch->source, launch->code, .description = description};
    uint32_t kinds = 0;
    for (uint64_t i = 0; i < description->site_count; i++)
        kinds |= description->sites[i].kind;
    checks->has_fences = kinds & SITE_FENCE;
    checks->may_release = kinds & (SITE_IS_ATOMIC | SITE_FENCE);
    if (!list_objects(checks, launch)) {
        end_launch(checks);
        return NULL;
    }
    note_checked_launch();
    struct buffer record;
    if (begin_finding(&record, place_of("checked %s", launch->kernel_name), "checked", 0))
        send_finding(&record);
    if (is_chosen(CHOICE_PORTABILITY))
        check_portability(launch, description);
    return checks;
}

static void leave(struct thread_checks *thread)
{
    send_tallies(thread);
    table_free(&thread->remembered);
    free((void *)thread->local_shadow.writes);
    free(thread->local_shadow.sharers);
    free(thread->sub_group_meetings);
    free(thread->arrivals);
    free(thread->objects);
    free(thread);
}

static void place_shadows(struct thread_checks *thread)
{
    const struct launch_checks *checks = thread->checks;
    memcpy(thread->objects, checks->objects, checks->object_count * sizeof *checks->objects);
    for (struct object *object = thread->objects; object < thread->objects + checks->object_count; object++) {
        const struct shadow *whole = object->is_local ? &thread->local_shadow : &checks->arena.shadow;
        bool has_sharers = thread->checks_races && object->use.kinds & (SITE_READS | SITE_IS_ATOMIC | SITE_IS_VOLATILE);
        if (object->extent.tag & TAG_IS_WATCHED && whole->writes)
            object->shadow = (struct shadow){whole->writes + object->first_granule,
                                             has_sharers ? whole->sharers + object->first_granule : NULL};
    }
}

static bool equip_thread(struct thread_checks *thread)
{
    const struct launch_checks *checks = thread->checks;
    const uint64_t *size = thread->launch.local_size;
    size_t item_count = size[0] * size[1] * size[2], sub_group_count = (item_count >> thread->sub_group_shift) + 1;
    thread->objects = malloc(checks->object_count * sizeof *thread->objects);
    thread->arrivals = calloc(item_count, sizeof *thread->arrivals);
    thread->sub_group_meetings = calloc(sub_group_count, sizeof *thread->sub_group_meetings);
    thread->local_shadow = (struct shadow){calloc(checks->local_granules + 1, sizeof(stamp_cell)),
                                           calloc(checks->local_granules + 1, sizeof(struct sharers))};
    if (!thread->objects || !thread->arrivals || !thread->sub_group_meetings || !thread->local_shadow.writes ||
        !thread->local_shadow.sharers)
        return false;
    for (size_t i = 0; i < sub_group_count; i++)
        thread->sub_group_meetings[i].round = 1;
    place_shadows(thread);
    return true;
}

static struct thread_checks *join(struct launch_checks *checks, const struct abi_launch *launch,
                                  const struct abi_worker *worker)
{
    anycl__mutex_lock(&checks->lock);
    bool has_started = checks->has_started = checks->has_started || start_launch(checks, launch);
    anycl__mutex_unlock(&checks->lock);
    struct thread_checks *thread = has_started ? malloc(sizeof *thread) : NULL;
    if (!thread)
        return NULL;
    *thread = (struct thread_checks){
        .frame = {{report_fault, watch_access, synchronize, remember_pointer, recall_pointer}, checks->arguments},
        .launch = *launch,
        .worker = worker,
        .checks = checks,
        .sites = checks->description->sites,
        .checks_races = is_chosen(CHOICE_RACES),
        .checks_unset = is_chosen(CHOICE_UNINITIALIZED),
        .meeting = {.round = 1},
        .sub_group_shift = (unsigned)__builtin_ctzll(checks->description->sub_group_size),
    };
    thread->launch.flags = ABI_LAUNCH_CHECKED;
    if (equip_thread(thread))
        return thread;
    leave(thread);
    return NULL;
}

static void enter_group(struct thread_checks *thread, uint64_t number, const uint64_t id[3])
{
    const struct abi_launch *launch = &thread->launch;
    struct group *group = &thread->group;
    *group = (struct group){.serial = thread->checks->first_group +
                                      (uint32_t)(number < UINT32_MAX ? number : number % UINT32_MAX),
                            .item_count = 1};
    for (unsigned d = 0; d < 3; d++) {
        uint64_t left = launch->global_size[d] - id[d] * launch->local_size[d];
        group->id[d] = id[d];
        group->size[d] = left < launch->local_size[d] ? left : launch->local_size[d];
        group->item_count *= (uint32_t)group->size[d];
    }
}

static void run(struct thread_checks *thread, uint64_t first, uint64_t count)
{
    const uint64_t *counts = thread->launch.group_count;
    uint64_t id[3] = {first % counts[0], first / counts[0] % counts[1], first / counts[0] / counts[1]};
    for (uint64_t number = first; number < first + count; number++) {
        enter_group(thread, number, id);
        thread->checks->code->run(&thread->launch, thread->worker, number, 1);
        end_group(thread);
        for (unsigned d = 0; d < 3 && ++id[d] == counts[d]; d++)
            id[d] = 0;
    }
}

static struct checker checker = {0, explain_failure, begin_launch, join, run, leave, end_launch};

static void choose_request_flags(void)
{
    checker.request_flags = (is_chosen(CHOICES_OF_KERNELS) ? REQUEST_CHECK_BOUNDS : 0) |
                            (is_chosen(CHOICE_RACES) ? REQUEST_CHECK_RACES : 0) |
                            (is_chosen(CHOICE_BARRIERS) ? REQUEST_CHECK_BARRIERS : 0) |
                            (is_chosen(CHOICE_UNINITIALIZED) ? REQUEST_CHECK_UNSET : 0);
}

__attribute__((visibility("default"))) checker_finder anycl_find_checker;

/* A runtime is served only if its calls are watched too, since the findings have no other way to the command. */
const struct checker *anycl_find_checker(uint32_t version)
{
    static struct os_once once;
    anycl__once(&once, choose_request_flags);
    return version == CHECKER_VERSION && is_watching() ? &checker : NULL;
}
