/* Compares what a GPU and the built-in device can take from the registered bundles, and has the driver confirm it. */
#include "runtime/drivers/fitness.h"

#include "os/thread.h"
#include "runtime/core/log.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/drivers/loading/outcomes.h"
#include "runtime/programs/bundles/lookup.h"
#include "runtime/programs/bundles/registry.h"
#include "runtime/programs/bundles/selection.h"
#include "runtime/programs/source/compiler.h"
#include "runtime/programs/vendors/vendor.h"
#include "runtime/programs/vendors/vendor_image.h"

#include <string.h>

enum { MOST_OFFERS = 4, MOST_BUILDS = 16, VERDICTS_KEPT = 16 };

struct offer {
    struct bundle_image outline; /* see programs/lookup.h */
    const char *options;
};

/* All variants of one name, since an application may choose among them by what its device has. */
struct prospect {
    const char *name;
    bool runs_on_cpu, has_gpu_code, is_compiled_by_driver;
    unsigned offer_count; /* 0 also once the driver has refused them all */
    struct offer offers[MOST_OFFERS];
};

struct assessment {
    cl_device_id device;
    struct device_profile gpu, cpu;
    bool is_private;
    struct pool pool;
    struct prospect *prospects;
    size_t count;
    struct hash key; /* of all that the verdict depends on */
};

/* The lock guards the verdicts of this process, and is held while a driver is asked. */
static struct os_mutex lock;
static struct verdict {
    struct hash key;
    enum fitness fitness;
} verdicts[VERDICTS_KEPT];
static size_t verdict_count;
static _Atomic uintptr_t asking_thread;

bool anycl__is_asking_driver(void)
{
    return atomic_load(&asking_thread) == anycl__thread_id();
}

static bool runs_on_cpu(const struct assessment *assessment, const struct bundle_program *variant)
{
    const struct bundle_image *image = anycl__next_image(&assessment->cpu, variant, NULL);
    return image && (image->kind == IMAGE_CPU || anycl__compiler_is_present());
}

static void add_offer(struct assessment *assessment, struct prospect *prospect, const struct bundle_program *variant,
                      const struct bundle_image *image)
{
    if (image->kind == IMAGE_SOURCE) {
        prospect->is_compiled_by_driver |= !strstr(variant->options, "-cl-std=CLC++") || assessment->gpu.knows_cpp ||
                                           anycl__supplies_cpp(&assessment->gpu);
    } else if (prospect->offer_count < MOST_OFFERS) {
        struct bundle_image outline = {.kind = image->kind,
                                       .target = anycl__pool_copy_text(&assessment->pool, image->target),
                                       .version = image->version,
                                       .data = "",
                                       .checksum = image->checksum};
        prospect->offers[prospect->offer_count++] =
            (struct offer){outline, anycl__pool_copy_text(&assessment->pool, variant->options)};
    }
    assessment->key = anycl__hash_extend(assessment->key, &image->checksum, sizeof image->checksum);
}

static void add_variant(struct assessment *assessment, struct prospect *prospect, const struct bundle_program *variant)
{
    prospect->name = prospect->name ? prospect->name : anycl__pool_copy_text(&assessment->pool, variant->name);
    prospect->runs_on_cpu |= runs_on_cpu(assessment, variant);
    for (const struct bundle_image *image = variant->images; image < variant->images + variant->image_count; image++)
        prospect->has_gpu_code |= image->kind == IMAGE_PTX || image->kind == IMAGE_CUBIN || image->kind == IMAGE_AMDGPU;
    for (const struct bundle_image *image = NULL; (image = anycl__next_image(&assessment->gpu, variant, image));)
        if (image->kind != IMAGE_SOURCE || !assessment->is_private)
            add_offer(assessment, prospect, variant, image);
    bool facts[] = {prospect->runs_on_cpu, prospect->has_gpu_code, prospect->is_compiled_by_driver};
    assessment->key = anycl__hash_extend_text(anycl__hash_extend(assessment->key, facts, sizeof facts), variant->name);
}

static void add_programs(struct assessment *assessment, const struct registry *registry)
{
    size_t most = 0;
    for (const struct registered_bundle *listed = registry->first; listed; listed = listed->next)
        most += listed->bundle.program_count;
    assessment->prospects = anycl__pool_allocate(&assessment->pool, most, sizeof *assessment->prospects);

    struct hash_index names = {0};
    for (const struct registered_bundle *listed = registry->first; listed; listed = listed->next) {
        for (uint32_t i = 0, number = 0; i < listed->bundle.program_count; i++) {
            const struct bundle_program *variant = &listed->bundle.programs[i];
            anycl__hash_index_add(&names, anycl__hash(variant->name, strlen(variant->name)), &number);
            assessment->pool.failed |= names.failed;
            if (!assessment->pool.failed)
                add_variant(assessment, &assessment->prospects[number], variant);
        }
    }
    assessment->count = names.count;
    anycl__hash_index_free(&names);
}

/* Returns false if memory ran out. */
static bool assess(struct assessment *assessment)
{
    if (anycl__profile_device(assessment->device, &assessment->gpu) != CL_SUCCESS ||
        anycl__profile_device(anycl__cpu_device(), &assessment->cpu) != CL_SUCCESS)
        return false;
    assessment->key = assessment->gpu.identity;
    assessment->is_private = anycl__survey_bundles().is_private;
    const struct registry *registry = anycl__registry_open();
    if (!registry)
        return false;
    add_programs(assessment, registry);
    anycl__registry_close();
    return !assessment->pool.failed;
}

static bool runs_on_gpu(const struct prospect *prospect)
{
    return prospect->offer_count > 0 || prospect->is_compiled_by_driver;
}

/* Where some programs are for GPUs alone, the application picks programs by its device, as vector expressions do. It
 * will then not ask a GPU for those that were built for CPUs. */
static enum fitness judge(const struct assessment *assessment)
{
    const struct prospect *first = assessment->prospects, *end = first + assessment->count;
    bool runs_any = false, picks_by_device = false;
    for (const struct prospect *prospect = first; prospect < end; prospect++) {
        runs_any |= runs_on_gpu(prospect);
        picks_by_device |= runs_on_gpu(prospect) && !prospect->runs_on_cpu;
    }
    for (const struct prospect *prospect = first; prospect < end; prospect++) {
        if (!runs_on_gpu(prospect) &&
            (!runs_any || (prospect->runs_on_cpu && (prospect->has_gpu_code || !picks_by_device)))) {
            anycl__log("%s has no image of %s that it takes", assessment->gpu.name, prospect->name);
            return runs_any ? FITNESS_PARTIAL : FITNESS_NONE;
        }
    }
    return FITNESS_FULL;
}

static cl_int build_offer(struct assessment *assessment, cl_context context, const struct offer *offer)
{
    const struct bundle_image *image = &offer->outline;
    if (!anycl__fetch_image(&image, &assessment->pool))
        return CL_OUT_OF_HOST_MEMORY;
    if (!image || !anycl__image_is_intact(image))
        return CL_INVALID_BINARY;
    struct driver_build build = {.context = context, .device = assessment->device, .profile = &assessment->gpu};
    cl_int status = anycl__driver_build_image(&build, image, offer->options, "");
    if (status != CL_SUCCESS)
        anycl__log("%s refused a %s image with status %d: %s", assessment->gpu.name, image->target, status,
                   anycl__buffer_text(&build.log));
    anycl__driver_release(build.program);
    anycl__buffer_free(&build.options);
    anycl__buffer_free(&build.log);
    return status;
}

static bool needs_build(const struct prospect *prospect)
{
    return prospect->offer_count > 0 && !prospect->is_compiled_by_driver;
}

static bool has_new_format(const struct assessment *assessment, const struct prospect *prospect)
{
    const struct bundle_image *image = &prospect->offers[0].outline;
    for (const struct prospect *earlier = assessment->prospects; earlier < prospect; earlier++)
        if (needs_build(earlier) && earlier->offers[0].outline.version == image->version &&
            strcmp(earlier->offers[0].outline.target, image->target) == 0)
            return false;
    return true;
}

/* A library may hold hundreds of programs, so beyond the first few only one of each target and version is built.
 * Returns false if memory ran out. */
static bool build_programs(struct assessment *assessment, cl_context context)
{
    unsigned built_count = 0;
    for (struct prospect *prospect = assessment->prospects; prospect < assessment->prospects + assessment->count;
         prospect++) {
        if (!needs_build(prospect) || (built_count >= MOST_BUILDS && !has_new_format(assessment, prospect)))
            continue;
        cl_int status = CL_INVALID_BINARY;
        for (unsigned i = 0; i < prospect->offer_count && status != CL_SUCCESS; i++) {
            status = build_offer(assessment, context, &prospect->offers[i]);
            if (status == CL_OUT_OF_HOST_MEMORY)
                return false;
        }
        built_count += status == CL_SUCCESS;
        prospect->offer_count = status == CL_SUCCESS ? prospect->offer_count : 0;
    }
    return true;
}

/* Returns false if there is no answer. A GPU that gives no context may only be busy, and its user should be told. */
static bool ask_driver(struct assessment *assessment)
{
    const struct dispatch *table = anycl__dispatch_of(assessment->device);
    if (!table->clCreateContext || !table->clCreateProgramWithBinary)
        return false;
    anycl__log("trying the registered programs on %s", assessment->gpu.name);
    atomic_store(&asking_thread, anycl__thread_id());
    cl_int status = CL_SUCCESS;
    cl_context context = table->clCreateContext(NULL, 1, &assessment->device, NULL, NULL, &status);
    bool has_answer = context && build_programs(assessment, context);
    if (context)
        table->clReleaseContext(context);
    atomic_store(&asking_thread, 0);
    return has_answer;
}

/* A refusal expires, since it may have been for lack of the GPU's memory. */
static enum fitness recall_or_ask(struct assessment *assessment)
{
    static const char *const words[] = {
        [FITNESS_NONE] = "useless", [FITNESS_PARTIAL] = "unfit", [FITNESS_FULL] = "fit"};
    char name[HASH_TEXT_SIZE];
    anycl__hash_format(assessment->key, name);
    struct outcome_subject subject = {name, &(struct os_names){0}};
    char outcome[sizeof "useless"] = "";
    bool is_recalled = anycl__recall_outcome(subject, outcome, sizeof outcome);
    for (enum fitness fitness = FITNESS_NONE; is_recalled && fitness <= FITNESS_FULL; fitness++) {
        if (strcmp(outcome, words[fitness]) == 0) {
            anycl__log("%s is remembered as %s for the registered programs", assessment->gpu.name, outcome);
            return fitness;
        }
    }
    if (!ask_driver(assessment))
        return FITNESS_FULL;
    enum fitness fitness = judge(assessment);
    anycl__remember_outcome(subject, words[fitness], fitness == FITNESS_FULL ? OUTCOME_FOR_EVER : OUTCOME_LONG);
    return fitness;
}

/* GPUs of one model share a verdict. */
static enum fitness confirm(struct assessment *assessment)
{
    bool needs_builds = false;
    for (size_t i = 0; i < assessment->count; i++)
        needs_builds |= needs_build(&assessment->prospects[i]);
    if (!needs_builds)
        return FITNESS_FULL;

    anycl__mutex_lock(&lock);
    size_t place = 0;
    while (place < verdict_count && !anycl__hash_equal(verdicts[place].key, assessment->key))
        place++;
    enum fitness fitness = place < verdict_count ? verdicts[place].fitness : recall_or_ask(assessment);
    if (place == verdict_count && place < VERDICTS_KEPT) {
        verdicts[place] = (struct verdict){assessment->key, fitness};
        verdict_count++;
    }
    anycl__mutex_unlock(&lock);
    return fitness;
}

enum fitness anycl__fitness_for_programs(cl_device_id device, bool asks_driver)
{
    struct assessment assessment = {.device = device};
    bool is_assessed = assess(&assessment);
    enum fitness fitness = is_assessed ? judge(&assessment) : FITNESS_FULL;
    if (is_assessed && fitness == FITNESS_FULL && asks_driver)
        fitness = confirm(&assessment);
    anycl__pool_free(&assessment.pool);
    return fitness;
}
