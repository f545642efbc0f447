/* Reductions of each row or column, and ANYCL_REDUCE, which takes all elements as one row. Where there are too few rows
 * or columns to fill the device, each is cut into parts. The cuts do not depend on a CPU's threads. */
#include "vec/combining/target.h"

#include "vec/generator/type.h"

enum { CPU_ELEMENTS_PER_ITEM = 16384, CPU_LEAST_ROWS = 128, CPU_MOST_PARTS = 512, GPU_ELEMENTS_PER_ITEM = 8 };

/* The launch, and what the kernel takes after the length. */
struct cutting {
    struct partition parts;
    size_t share, groups, group_size;
};

static struct cutting cut_for_cpu(bool by_columns, size_t outputs, size_t length)
{
    struct cutting cutting = {.group_size = 1};
    if (by_columns) {
        cutting.share = at_most(outputs, CPU_COLUMN_SHARE);
        cutting.parts =
            partition(length, at_least(CPU_ELEMENTS_PER_ITEM / cutting.share, CPU_LEAST_ROWS), CPU_MOST_PARTS);
    } else {
        cutting.share = divide_up(CPU_ELEMENTS_PER_ITEM, length);
        cutting.parts = partition(length, CPU_ELEMENTS_PER_ITEM, CPU_MOST_PARTS);
    }
    cutting.groups = divide_up(outputs, cutting.share) * cutting.parts.chunks;
    return cutting;
}

static struct cutting cut_for_gpu(const struct call *call, bool by_columns, size_t outputs, size_t length)
{
    size_t group_size = call->program->group_size;
    size_t members = by_columns ? 1 : power_of_two(divide_up(length, GPU_ELEMENTS_PER_ITEM), group_size);
    struct partition parts = partition(length, members * GPU_ELEMENTS_PER_ITEM,
                                       divide_up(enough_groups(call) * group_size, outputs * members));
    return (struct cutting){parts, members, divide_up(outputs * parts.chunks * members, group_size), group_size};
}

static bool reduce_lines(struct target *target, size_t length)
{
    const struct call *call = target->call;
    bool by_columns = call->site->kind == ANYCL__COLUMNS;
    size_t outputs = target->output.count;
    struct cutting cutting = is_on_cpu(call) ? cut_for_cpu(by_columns, outputs, at_least(length, 1))
                                             : cut_for_gpu(call, by_columns, outputs, at_least(length, 1));
    size_t parts = cutting.parts.chunks;
    if (!anycl__vec_reserve(target, parts > 1 ? parts * outputs : 1))
        return false;
    struct launch launch = anycl__vec_begin_with(target, "anycl_reduce");
    anycl__vec_pass_long(&launch, length);
    anycl__vec_pass_long(&launch, at_most(cutting.parts.chunk, length));
    anycl__vec_pass_long(&launch, parts);
    anycl__vec_pass_long(&launch, cutting.share);
    anycl__vec_pass_operands(&launch);
    return anycl__vec_launch(&launch, cutting.groups, cutting.group_size) &&
           (parts == 1 || anycl__vec_finish_parts(target, parts));
}

static void fold(struct target *target)
{
    const struct call *call = target->call;
    struct storage storage = {.memory = anycl__vec_scratch(&call->place, SCRATCH_TOTALS, target->total_size)};
    target->output = (struct view){&storage, 0, 1, target->total_size};
    union anycl__value result;
    if (storage.memory && reduce_lines(target, call->count) &&
        anycl__vec_fetch(call, storage.memory, target->total_size, &result))
        anycl__vec_store(call->site->result_type, result, call->result);
    target->output.storage = NULL;
}

static bool check_index_type(const struct call *call, size_t length)
{
    const struct element_type *type = anycl__vec_type(call->site->types[OUTPUT_OPERAND]);
    if (!finds_index(call->site) || length == 0 ||
        (cl_ulong)length - 1 <= CL_ULONG_MAX >> (64 - 8 * type->size + type->is_signed))
        return true;
    return anycl__vec_fail(&call->place, "the elements of %s cannot hold an index up to %zu",
                           anycl__vec_name(call, OUTPUT_OPERAND).text, length - 1);
}

void anycl__vec_reduce_along(const struct call *call)
{
    struct target target;
    if (!anycl__vec_aim(call, &target))
        return;
    if (call->site->kind == ANYCL__FOLD)
        fold(&target);
    else if (target.output.count && check_index_type(call, call->count / target.output.count))
        reduce_lines(&target, call->count / target.output.count);
}
