/* General variants are half of the code, and seldom run. So a large one stays a function of its own, which another core
 * can compile, and which serves every build that has the same region. */
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/passes.h"

/* In instructions, beside which it costs little to make a call and to compute again what the lanes have in common.
 * Without mask registers, more of them are on paths that do not run. */
static unsigned smallest_apart(const struct backend *backend)
{
    return backend->plan->has_mask_registers ? 1000 : 1500;
}

/* NULL if the region has no faster one. */
static struct variant *general_variant(struct region *region)
{
    return region->variant_count > 1 ? &region->variants[region->variant_count - 1] : NULL;
}

/* One of an earlier build that is apart, and has at least as many lanes. Failing that, the build's own. */
static struct variant find_earliest(const struct kernel *kernel, const struct kernel_build *build, unsigned index)
{
    struct region *region = &build->regions[index];
    for (const struct kernel_build *earlier = kernel->builds; earlier < build; earlier++) {
        if (index >= earlier->region_count || earlier->regions[index].function != region->function)
            continue;
        const struct variant *other = general_variant(&earlier->regions[index]);
        if (other && is_apart(*other) && other->lanes >= general_variant(region)->lanes)
            return *other;
    }
    return *general_variant(region);
}

void set_general_variants_apart(struct backend *backend, struct kernel *kernel)
{
    for (const struct kernel_build *build = kernel->builds; build < kernel->builds + kernel->build_count; build++) {
        /* Only in a run function do atomic operations get their plain forms. */
        if (!build->interleaves || build->item->may_run_alone || build->item->has_sub_groups)
            continue;
        for (unsigned i = 0; i < build->region_count; i++) {
            struct variant *general = general_variant(&build->regions[i]);
            if (!general)
                continue;
            *general = find_earliest(kernel, build, i);
            if (count_instructions(general->function) >= smallest_apart(backend))
                add_attribute(general->function, LLVMAttributeFunctionIndex, "noinline", 0);
        }
    }
}
