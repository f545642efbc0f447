/* Decides which kernels get a spanning build. Until it has its run function, that is a kernel of its own. */
#include "compiler/cpu/spans/spans.h"

#include "bundle/kernel_abi.h"
#include "compiler/cpu/copy.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/passes.h"
#include "compiler/cpu/strategy/candidate.h"

#include <string.h>

static enum span_kind suitable_kind(struct backend *backend, const struct item *item)
{
    if (!backend->plan || item->is_lone || item->has_sub_groups || item->prints || item->checks ||
        item->code_size > LARGEST_WITH_SCALAR_CHOICES || item->may_wait)
        return NO_SPAN;
    if (item->is_group_independent)
        return SPAN_ROWS_OF_RANGE;
    return item->has_barriers || uses_local_memory(item->function) ? SPAN_ROWS_OF_GROUP : SPAN_GROUPS;
}

static uint64_t count_items(const uint32_t size[3])
{
    return (uint64_t)size[0] * size[1] * size[2];
}

/* `size` is as in compiler_request.span_size. */
static struct span find_span(struct backend *backend, const struct item *item, const uint32_t size[3])
{
    if (size[0] == 0 || size[0] >= ABI_SHORT_ROW || size[1] > ABI_MAX_GROUP_SIZE || size[2] > ABI_MAX_GROUP_SIZE)
        return (struct span){0};
    struct span span = {suitable_kind(backend, item), {size[0], size[1], size[2]}, .digit_count = 2};
    bool fits = count_items(size) > 1 && count_items(size) <= ABI_MAX_GROUP_SIZE;
    if (span.kind == SPAN_ROWS_OF_RANGE) {
        span.digit_count += size[1] > 0;
        fits = size[2] == 0;
    } else if (span.kind == SPAN_ROWS_OF_GROUP) {
        span.digit_count += size[2] > 1;
        fits &= count_items(size) > size[0];
    }
    return fits ? span : (struct span){0};
}

static struct item *add_spanning_item(struct backend *backend, const struct item *original, struct span span)
{
    if (!original)
        return NULL;
    struct item *item = pool_allocate(backend->pool, 1, sizeof *item);
    *item = *original;
    item->function = copy_function(backend, original->function);
    item->span = span;
    item->has_uniform_groups = span.kind != SPAN_ROWS_OF_RANGE;
    derive_spanned_ids(backend, item);
    bool is_one_group = span.kind == SPAN_ROWS_OF_GROUP;
    item->required_size[0] = is_one_group ? count_items(span.size) : 0;
    item->required_size[1] = item->required_size[2] = is_one_group;
    describe_ranges(backend, item);
    optimize_function(backend, item->function, "early-cse<memssa>," TIDY ",loop-mssa(licm<allowspeculation>)," TIDY);
    return item;
}

/* Unasked, only a required size shows what the launches will be. A long column fills vectors as it is. */
static struct span choose_span(struct backend *backend, const struct item *item)
{
    if (backend->span_size[0])
        return find_span(backend, item, backend->span_size);
    bool is_known =
        backend->wanted_builds == ALL_BUILDS && item->has_uniform_groups && item->code_size <= LARGEST_WITH_CHOICES;
    struct span span = is_known ? find_span(backend, item, item->required_size) : (struct span){0};
    bool is_column = span.kind == SPAN_ROWS_OF_GROUP && span.size[0] == 1 && span.size[1] >= ABI_SHORT_ROW;
    return is_column ? (struct span){0} : span;
}

static bool make_spanning_twin(struct backend *backend, struct kernel *twin)
{
    struct span span = choose_span(backend, twin->item);
    if (span.kind == NO_SPAN)
        return false;
    twin->item = add_spanning_item(backend, twin->item, span);
    twin->with_distinct_buffers = add_spanning_item(backend, twin->with_distinct_buffers, span);
    return true;
}

void add_spanning_twins(struct backend *backend)
{
    add_twins(backend, make_spanning_twin, backend->span_size[0] != 0);
}

/* A twin that did not come on request follows its kernel, and becomes its second build. */
void adopt_spanning_builds(struct backend *backend)
{
    unsigned count = 0;
    for (struct kernel *twin = backend->kernels; twin < backend->kernels + backend->kernel_count; twin++) {
        if (twin->item->span.kind == NO_SPAN || backend->span_size[0]) {
            backend->kernels[count++] = *twin;
        } else if (twin->builds[0].lane_count > 1) {
            struct kernel *kernel = &backend->kernels[count - 1];
            kernel->build_count += kernel->build_count < MOST_BUILDS;
            memmove(kernel->builds + 2, kernel->builds + 1, (kernel->build_count - 2) * sizeof *kernel->builds);
            kernel->builds[1] = twin->builds[0];
        }
    }
    backend->kernel_count = count;
}

unsigned span_flags(struct backend *backend, const struct kernel *kernel, const struct kernel_build *build)
{
    enum span_kind kind = build->item->span.kind;
    if (kind != NO_SPAN)
        return ABI_KERNEL_SPANS | (kind == SPAN_GROUPS ? ABI_KERNEL_JOINS_GROUPS : 0);
    if (backend->wanted_builds == OMITTED_BUILDS || !kernel->best || !count_widened(kernel->best, DOUBT))
        return 0;
    kind = suitable_kind(backend, build->item);
    return kind == NO_SPAN ? 0 : ABI_KERNEL_MAY_SPAN | (kind == SPAN_GROUPS ? ABI_KERNEL_JOINS_GROUPS : 0);
}
