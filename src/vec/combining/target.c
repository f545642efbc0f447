/* Where combined values go. */
#include "vec/combining/target.h"

#include "vec/generator/type.h"

enum { RANKED_SIZE = 16, GPU_FINISH_SHARE = 8, CPU_CHUNK_UNIT = 16384, CPU_MOST_CHUNKS = 256 };

bool anycl__vec_aim(const struct call *call, struct target *target)
{
    const struct anycl__descriptor *site = call->site;
    const struct element_type *type =
        anycl__vec_type(has_output(site) ? site->types[OUTPUT_OPERAND] : site->result_type);
    *target = (struct target){.call = call, .total_size = finds_index(site) ? RANKED_SIZE : type->size};
    if (has_output(site))
        target->output = *view_of(call, OUTPUT_OPERAND);
    if (combiner_of(site) != ANYCL__OWN_OPERATOR)
        return true;
    size_t operand = count_roles(site) - 1;
    target->identity = call->operands[operand];
    if (!is_vector(call, operand) &&
        anycl__vec_convert_value(site->types[operand], site->result_type, &target->identity))
        return true;
    return anycl__vec_fail(&call->place, "the identity is no number of the result's type, %s", type->name);
}

bool anycl__vec_reserve(struct target *target, size_t totals)
{
    target->partials = anycl__vec_scratch(&target->call->place, SCRATCH_FIRST, totals * target->total_size);
    return target->partials != NULL;
}

struct launch anycl__vec_begin_with(const struct target *target, const char *kernel_name)
{
    struct launch launch = anycl__vec_begin(target->call, kernel_name);
    if (combiner_of(target->call->site) == ANYCL__OWN_OPERATOR)
        anycl__vec_pass(&launch, &target->identity, target->total_size);
    anycl__vec_pass_buffer(&launch, target->partials);
    anycl__vec_pass_view(&launch, &target->output);
    anycl__vec_pass_long(&launch, target->output.count);
    return launch;
}

void anycl__vec_pass_keyed_operands(struct launch *launch)
{
    if (has_keys(launch->call->site))
        anycl__vec_pass_view(launch, view_of(launch->call, KEYS_OPERAND));
    anycl__vec_pass_operands(launch);
}

bool anycl__vec_finish_parts(const struct target *target, size_t parts)
{
    size_t group_size = target->call->program->group_size, width = group_size;
    if (!is_on_cpu(target->call))
        width /= power_of_two(divide_up(parts, GPU_FINISH_SHARE), group_size);
    struct launch launch = anycl__vec_begin_with(target, "anycl_finish");
    anycl__vec_pass_long(&launch, parts);
    anycl__vec_pass_buffer(&launch, target->mistake ? target->mistake : target->partials);
    anycl__vec_pass_long(&launch, width);
    return anycl__vec_launch(&launch, divide_up(target->output.count, width), group_size);
}

struct partition anycl__vec_cut_into_chunks(const struct call *call, size_t *group_size)
{
    *group_size = is_on_cpu(call) ? 1 : call->program->group_size;
    return is_on_cpu(call) ? partition(call->count, CPU_CHUNK_UNIT, CPU_MOST_CHUNKS)
                           : partition(call->count, *group_size * GPU_RUN, enough_groups(call));
}
