/* Numbers a launch's objects, and lays out the shadows of those that need one. Objects that overlap share theirs. */
#include "bundle/format/bundle.h"
#include "runtime/core/dispatch.h"
#include "watch/check/launch.h"

#include <stdlib.h>

enum { LARGEST_GRANULE = 128 };

static struct object *add_object(struct launch_checks *checks, struct object object)
{
    const struct check_use *recalled = &checks->description->recalled_use;
    object.extent.tag |= checks->object_count << TAG_NUMBER_SHIFT;
    if (!object.is_image)
        object.use = (struct check_use){object.use.kinds | recalled->kinds, object.use.steps | recalled->steps};
    checks->objects[checks->object_count] = object;
    if (object.extent.start && !object.is_image)
        checks->by_address[checks->addressed_count++] = &checks->objects[checks->object_count];
    return &checks->objects[checks->object_count++];
}

static void add_variable(struct launch_checks *checks, const struct check_variable *variable)
{
    static const char *const roles[] = {[CHECK_PRIVATE] = "private variable",
                                        [CHECK_GLOBAL] = "global variable",
                                        [CHECK_CONSTANT] = "constant",
                                        [CHECK_LOCAL] = "local variable"};
    add_object(checks, (struct object){{(uintptr_t)variable->address, variable->size, variable->tag},
                                       variable->name,
                                       roles[variable->space],
                                       variable->use,
                                       .is_local = variable->space == CHECK_LOCAL});
}

/* Where the program's own memory is shared, nothing is known of its bounds. */
static struct checked_memory find_block(const struct checked_launch *launch, const void *pointer)
{
    for (size_t i = 0; i < launch->shared_block_count; i++)
        if ((uintptr_t)pointer - (uintptr_t)launch->shared_blocks[i].start <= launch->shared_blocks[i].size)
            return launch->shared_blocks[i];
    return (struct checked_memory){0};
}

static void add_argument(struct launch_checks *checks, const struct checked_launch *launch, uint32_t index)
{
    static const char *const roles[] = {[ARGUMENT_GLOBAL] = "global argument",
                                        [ARGUMENT_CONSTANT] = "constant argument",
                                        [ARGUMENT_LOCAL] = "local argument",
                                        [ARGUMENT_IMAGE] = "image",
                                        [ARGUMENT_SAMPLER] = NULL};
    const struct checked_argument *argument = &launch->arguments[index];
    const struct check_argument *described = &checks->description->arguments[index];
    struct checked_memory memory =
        argument->is_shared_pointer ? find_block(launch, argument->memory.start) : argument->memory;
    bool is_local = argument->kind == ARGUMENT_LOCAL;
    uint64_t flags = (memory.flags & CL_MEM_READ_ONLY ? TAG_FORBIDS_WRITES : 0) |
                     (memory.flags & CL_MEM_WRITE_ONLY ? TAG_FORBIDS_READS : 0) |
                     (is_local && is_chosen(CHOICE_RACES | CHOICE_UNINITIALIZED) ? TAG_IS_WATCHED : 0);
    struct object *object = add_object(checks, (struct object){{(uintptr_t)memory.start, memory.size, flags},
                                                               described->name,
                                                               roles[argument->kind],
                                                               described->use,
                                                               is_local,
                                                               .is_image = argument->kind == ARGUMENT_IMAGE});
    if (argument->memory.start && !memory.start)
        object->extent = checks->objects[0].extent;
}

static int compare_addresses(const void *left, const void *right)
{
    const struct check_extent *a = &(*(struct object *const *)left)->extent,
                              *b = &(*(struct object *const *)right)->extent;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->size != b->size ? (a->size > b->size ? -1 : 1) : (a->tag > b->tag) - (a->tag < b->tag);
}

static uint64_t count_granules(uint64_t size, unsigned shift)
{
    return (size >> shift) + 1;
}

static void lay_out_local(struct launch_checks *checks, struct object *object)
{
    object->granule_shift = (unsigned)__builtin_ctz(object->use.steps | LARGEST_GRANULE);
    object->first_granule = checks->local_granules;
    checks->local_granules += count_granules(object->extent.size, object->granule_shift);
}

static void lay_out_image(struct launch_checks *checks, struct object *object)
{
    const struct abi_image *image = image_at(object->extent.start);
    object->extent.tag |= TAG_IS_WATCHED;
    object->first_granule = checks->global_granules;
    checks->global_granules += (uint64_t)image->width * image->height * image->depth;
}

/* Takes the objects that overlap the first, and those that overlap these. Returns how many they are. Memory that the
 * kernel cannot write has no races, and goes without a shadow. */
static size_t lay_out_overlap(struct launch_checks *checks, struct object **objects, size_t most)
{
    uint64_t start = objects[0]->extent.start, end = start + 1, steps = LARGEST_GRANULE, kinds = 0;
    bool is_written = false;
    size_t count = 0;
    for (; count < most && objects[count]->extent.start < end; count++) {
        const struct check_extent *extent = &objects[count]->extent;
        end = extent->start + extent->size > end ? extent->start + extent->size : end;
        steps |= objects[count]->use.steps | (extent->start - start);
        kinds |= objects[count]->use.kinds;
        is_written |= objects[count]->use.kinds & SITE_WRITES && !(extent->tag & TAG_FORBIDS_WRITES);
    }
    unsigned shift = (unsigned)__builtin_ctzll(steps);
    for (size_t i = 0; is_written && i < count; i++) {
        objects[i]->extent.tag |= TAG_IS_WATCHED;
        objects[i]->use.kinds = (uint32_t)kinds;
        objects[i]->granule_shift = shift;
        objects[i]->first_granule = checks->global_granules + ((objects[i]->extent.start - start) >> shift);
    }
    checks->global_granules += is_written ? count_granules(end - start, shift) : 0;
    return count;
}

/* The code has a variable's tag built in, and may call for one that turns out to need no shadow. */
static void lay_out_shadows(struct launch_checks *checks)
{
    for (struct object *object = checks->objects; object < checks->objects + checks->object_count; object++) {
        if (object->is_local && object->extent.tag & TAG_IS_WATCHED)
            lay_out_local(checks, object);
        else if (object->is_image && object->use.kinds & SITE_WRITES && is_chosen(CHOICE_RACES))
            lay_out_image(checks, object);
        else
            object->extent.tag &= ~(uint64_t)TAG_IS_WATCHED;
    }
    for (size_t i = 0; is_chosen(CHOICE_RACES) && i < checks->addressed_count;)
        i += lay_out_overlap(checks, checks->by_address + i, checks->addressed_count - i);
}

bool list_objects(struct launch_checks *checks, const struct checked_launch *launch)
{
    const struct check_kernel *description = checks->description;
    uint32_t argument_count = launch->code->argument_count;
    size_t block_count = description->recalled_use.kinds ? launch->shared_block_count : 0;
    size_t count = 1 + description->variable_count + argument_count + block_count;
    checks->objects = malloc(count * sizeof *checks->objects);
    checks->by_address = (struct object **)malloc(count * sizeof *checks->by_address);
    checks->arguments = malloc((argument_count + 1) * sizeof *checks->arguments);
    if (!checks->objects || !checks->by_address || !checks->arguments)
        return false;

    checks->objects[checks->object_count++] = (struct object){.extent = {UNKNOWN_START, UNKNOWN_SIZE, 0}};
    for (uint64_t i = 0; i < description->variable_count; i++)
        add_variable(checks, &description->variables[i]);
    for (uint32_t i = 0; i < argument_count; i++)
        add_argument(checks, launch, i);
    for (const struct checked_memory *block = launch->shared_blocks; block_count > 0; block++, block_count--)
        add_object(checks, (struct object){{(uintptr_t)block->start, block->size, 0}, "", .role = "shared allocation"});
    qsort((void *)checks->by_address, checks->addressed_count, sizeof *checks->by_address, compare_addresses);
    lay_out_shadows(checks);
    for (uint32_t i = 0; i < argument_count; i++)
        checks->arguments[i] = checks->objects[1 + description->variable_count + i].extent;
    return true;
}
