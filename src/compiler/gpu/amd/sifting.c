/* Finds the kernels that cannot be built, by halving. Each attempt is a job, since LLVM ends the process on some. */
#include "compiler/gpu/amd/amd.h"
#include "compiler/support/memory.h"

#include <string.h>

struct sifting {
    const struct sieve *sieve;
    const struct bundle_image *whole;
    bool *is_faulty;     /* by kernel */
    uint32_t first, end; /* the kernels of the current attempt, but for the faulty ones */
    struct buffer warnings;
};

static bool run_attempt(const void *argument, struct job_result *result)
{
    const struct sifting *sifting = argument;
    const struct sieve *sieve = sifting->sieve;
    struct buffer *log = sieve->build->log;
    anycl__buffer_free(log);
    for (uint32_t i = 0; i < sifting->whole->kernel_count; i++)
        if (i < sifting->first || i >= sifting->end || sifting->is_faulty[i])
            LLVMSetLinkage(LLVMGetNamedFunction(sieve->module, sifting->whole->kernels[i].name), LLVMInternalLinkage);
    bool built = run_passes(sieve->module, "globaldce", NULL, log) && sieve->compile(sieve, &result->output);
    anycl__buffer_append_text(&result->log, buffer_contents(log));
    return built;
}

static struct job_result attempt(struct sifting *sifting, uint32_t first, uint32_t end)
{
    sifting->first = first;
    sifting->end = end;
    struct job job = {.run = run_attempt, .argument = sifting};
    run_jobs(&job, 1);
    return job.result;
}

static void give_up_on(struct sifting *sifting, uint32_t kernel, const char *reason)
{
    sifting->is_faulty[kernel] = true;
    anycl__buffer_printf(&sifting->warnings, "warning: kernel '%s' has no code for %s, because of this:\n",
                         sifting->whole->kernels[kernel].name, sifting->sieve->build->target);
    append_quoted_log(&sifting->warnings, reason);
}

static bool has_hope(const struct sifting *sifting, uint32_t first, uint32_t end)
{
    return memchr(sifting->is_faulty + first, false, end - first);
}

static void sift(struct sifting *sifting, uint32_t first, uint32_t end, bool is_known_to_fail)
{
    if (!has_hope(sifting, first, end))
        return;
    struct job_result result =
        is_known_to_fail && end - first > 1 ? (struct job_result){0} : attempt(sifting, first, end);
    if (!result.succeeded && end - first == 1) {
        give_up_on(sifting, first, buffer_contents(&result.log));
    } else if (!result.succeeded) {
        sift(sifting, first, first + (end - first) / 2, false);
        sift(sifting, first + (end - first) / 2, end, false);
    }
    job_result_free(&result);
}

static bool builds_without_kernels(struct sifting *sifting)
{
    struct job_result result = attempt(sifting, 0, 0);
    job_result_free(&result);
    return result.succeeded;
}

/* Their descriptors differ between families, and could not be checked without the hardware. */
static bool takes_image(const struct bundle_kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].kind == ARGUMENT_IMAGE || kernel->arguments[i].kind == ARGUMENT_SAMPLER)
            return true;
    return false;
}

static void list_sound_kernels(const struct sifting *sifting, struct bundle_image *image)
{
    struct bundle_kernel *kernels = pool_allocate(sifting->sieve->build->pool, image->kernel_count, sizeof *kernels);
    uint32_t count = 0;
    for (uint32_t i = 0; i < image->kernel_count; i++)
        if (!sifting->is_faulty[i])
            kernels[count++] = image->kernels[i];
    image->kernels = kernels;
    image->kernel_count = count;
}

bool compile_sound_kernels(const struct sieve *sieve, struct bundle_image *image, struct buffer *output)
{
    struct gpu_build *build = sieve->build;
    uint32_t count = image->kernel_count;
    struct sifting sifting = {sieve, image, .is_faulty = pool_allocate(build->pool, count + 1, sizeof(bool))};
    for (uint32_t i = 0; i < count; i++)
        if (takes_image(&image->kernels[i]))
            give_up_on(&sifting, i, "it takes an image or a sampler, which AMD code objects do not support");
    struct job_result result = {0};
    if (!count || has_hope(&sifting, 0, count))
        result = attempt(&sifting, 0, count);
    if (!result.succeeded && count > 1 && has_hope(&sifting, 0, count) && builds_without_kernels(&sifting)) {
        sift(&sifting, 0, count, true);
        job_result_free(&result);
        result = has_hope(&sifting, 0, count) ? attempt(&sifting, 0, count) : (struct job_result){0};
    }
    anycl__buffer_append_text(build->log, buffer_contents(&sifting.warnings));
    anycl__buffer_append_text(build->log, buffer_contents(&result.log));
    if (count && !has_hope(&sifting, 0, count))
        anycl__buffer_printf(build->log, "error: no kernel is left for %s\n", build->target);
    anycl__buffer_append(output, buffer_contents(&result.output), result.output.size);
    list_sound_kernels(&sifting, image);
    anycl__buffer_free(&sifting.warnings);
    job_result_free(&result);
    return result.succeeded;
}
