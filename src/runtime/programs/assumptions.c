/* Works out a compiler's macros from its device's queries, since asking the compiler would cost as much as a build. */
#include "runtime/programs/assumptions.h"

#include "bundle/source/device_macros.h"
#include "os/ascii.h"
#include "runtime/programs/bundles/selection.h"
#include "runtime/programs/source/headers.h"

#include <stdio.h>

#define UNKNOWN UINT32_MAX
#define POCL_PLATFORM "Portable Computing Language"

struct check {
    struct translation *translation;
    enum language built_language;
    bool asks_driver, is_silent;
    struct pool pool;
};

static bool has_own_compiler(const struct translation *translation)
{
    return translation->profile.family != FAMILY_BUILT_IN && translation->profile.has_compiler &&
           (translation->profile.knows_cpp || !language_is_cpp(translation->task->options->language));
}

bool anycl__driver_compiles(const struct translation *translation)
{
    return !translation->task->is_private && has_own_compiler(translation);
}

static const char *answer(struct check *check, cl_device_info name, size_t *size)
{
    return anycl__device_answer(check->translation->device->id, name, &check->pool, size);
}

static bool answers_with(struct check *check, cl_device_info name, uint64_t bits)
{
    uint64_t value = 0;
    size_t size;
    const char *bytes = answer(check, name, &size);
    memcpy(&value, bytes, size < sizeof value ? size : sizeof value);
    return value & bits;
}

static bool is_on_platform(struct check *check, const char *part)
{
    char name[256] = "";
    cl_platform_id platform = NULL;
    DISPATCH(clGetDeviceInfo, check->translation->device->id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    if (platform)
        DISPATCH(clGetPlatformInfo, platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    return strstr(name, part) != NULL;
}

static bool is_gpu_of(struct check *check, const char *vendor)
{
    return !answers_with(check, CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU) &&
           strstr(answer(check, CL_DEVICE_VENDOR, NULL), vendor);
}

/* Two that AnyCL defines add nothing to the language, and drivers list them without a macro. */
static uint32_t extension_value(struct check *check, const char *macro)
{
    if (!anycl__lists_extension(answer(check, CL_DEVICE_EXTENSIONS, NULL), macro))
        return 0;
    return anycl__lists_extension("cl_khr_image2d_from_buffer cl_ext_cxx_for_opencl", macro) ? UNKNOWN : 1;
}

/* Only OpenCL C 3.0 promises these macros. Before it, compilers differ on the features that their device has. */
static uint32_t feature_value(struct check *check, const char *macro)
{
    size_t size;
    const cl_name_version *features = (const void *)answer(check, CL_DEVICE_OPENCL_C_FEATURES, &size);
    bool is_listed = false;
    for (size_t i = 0; i < size / sizeof *features; i++)
        is_listed |= strncmp(features[i].name, macro, sizeof features->name) == 0;
    uint32_t version = anycl__language_version(check->translation->task->options->language);
    return version >= 300 ? is_listed : is_listed || version == 200 ? UNKNOWN : 0;
}

static uint32_t driver_value(struct check *check, const char *macro)
{
    const struct build_options *options = check->translation->task->options;
    switch (anycl__macro_kind(macro, strlen(macro))) {
    case MACRO_EXTENSION:
        return extension_value(check, macro);
    case MACRO_FEATURE:
        return feature_value(check, macro);
    case MACRO_LANGUAGE_VERSION:
        return options->named_version > 300 ? options->named_version : anycl__own_macro_value(macro, options->language);
    case MACRO_DEVICE_VERSION:
        return check->translation->profile.version / 100 * 100 + check->translation->profile.version % 100 * 10;
    case MACRO_IMAGE_SUPPORT:
        return answers_with(check, CL_DEVICE_IMAGE_SUPPORT, CL_TRUE);
    case MACRO_EMBEDDED_PROFILE:
        return starts_with(answer(check, CL_DEVICE_PROFILE, NULL), "EMBEDDED");
    case MACRO_OF_NVIDIA:
        return is_gpu_of(check, "NVIDIA") ? UNKNOWN : 0;
    case MACRO_OF_AMD:
        return is_gpu_of(check, "AMD") || is_gpu_of(check, "Advanced Micro") ? UNKNOWN : 0;
    case MACRO_OF_APPLE:
        return is_on_platform(check, "Apple") ? UNKNOWN : 0;
    case MACRO_OF_POCL:
        return is_on_platform(check, POCL_PLATFORM) ? UNKNOWN : 0;
    case MACRO_OF_CPUS:
        return answers_with(check, CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU) ? UNKNOWN : 0;
    default:
        return UNKNOWN;
    }
}

static bool allows(const struct bundle_assumption *assumption, uint32_t value)
{
    return value != UNKNOWN && value >= assumption->least && value <= assumption->most;
}

static bool holds(struct check *check, const struct bundle_assumption *assumption, uint32_t *value)
{
    const char *macro = assumption->macro;
    *value = check->asks_driver ? driver_value(check, macro)
                                : anycl__own_macro_value(macro, check->translation->task->options->language);
    if (!check->asks_driver && *value == anycl__own_macro_value(macro, check->built_language))
        return true;
    /* NVIDIA's compiler always defines these, to whatever value. */
    if (check->asks_driver && assumption->least == 1 && assumption->most == UINT32_MAX &&
        check->translation->profile.maker == MAKER_NVIDIA &&
        anycl__lists_extension("__NV_CL_C_VERSION __NVPTX__ __PTX__", macro))
        return true;
    /* Without -cl-std the standard says 1.2, but PoCL may take 3.0. */
    if (check->asks_driver && allows(assumption, *value) && !check->translation->task->options->named_version &&
        anycl__macro_kind(macro, strlen(macro)) == MACRO_LANGUAGE_VERSION && is_on_platform(check, POCL_PLATFORM))
        *value = 300;
    return allows(assumption, *value) || (*value == UNKNOWN && check->translation->task->is_private);
}

/* The first bundles list nothing, but the source is at hand. Their second SPIR-V image was built without doubles. */
static void work_out_assumptions(struct check *check, const struct build_options *built, struct bundle_image *image)
{
    const struct task *task = check->translation->task;
    struct assumptions assumptions = {.pool = &check->pool};
    anycl__headers_assume(task->source, task->options, built, &assumptions);
    struct bundle_assumption *list = (void *)assumptions.list.data;
    bool lacks_doubles = image->kind == IMAGE_SPIRV && !(check->translation->profile.features & FEATURE_DOUBLE);
    for (size_t i = 0; i < assumptions.list.size / sizeof *list; i++)
        if (anycl__is_newer_than_first_bundles(list[i].macro) ||
            (lacks_doubles && !(image->needs & FEATURE_DOUBLE) && ends_with(list[i].macro, "_fp64")))
            list[i].least = list[i].most = 0;
    anycl__give_assumptions(&assumptions, image);
}

static void explain(struct check *check, const char *program, const char *target, const char *macro, uint32_t value)
{
    char state[sizeof "makes it 4294967295"];
    snprintf(state, sizeof state, "makes it %u", value);
    anycl__translation_note(check->translation,
                            "The %s image of %s is passed over: its code depends on the macro %s, and %s%s %s.", target,
                            program, macro, check->asks_driver ? "the compiler of " : "this -cl-std",
                            check->asks_driver ? check->translation->profile.name : "",
                            value == UNKNOWN ? "may define it otherwise"
                            : value == 0     ? "does not define it"
                            : value == 1     ? "defines it"
                                             : state);
}

static cl_int check_image(struct check *check, const struct bundle_program *variant, struct bundle_image image)
{
    struct build_options built;
    bool is_parsed =
        anycl__options_parse(variant->options, OPTIONS_FOR_COMPILING, &check->pool, &built, NULL) == OPTIONS_OK;
    check->built_language = built.language;
    if (!is_parsed || (!check->asks_driver && (built.language == check->translation->task->options->language ||
                                               language_is_cpp(built.language))))
        return CL_SUCCESS;
    if (!image.lists_assumptions && check->translation->program->origin == ORIGIN_SOURCE)
        work_out_assumptions(check, &built, &image);
    for (uint32_t i = 0; i < image.assumption_count; i++) {
        uint32_t value;
        if (!holds(check, &image.assumptions[i], &value)) {
            if (!check->is_silent)
                explain(check, variant->name[0] ? variant->name : "the program", image.target,
                        image.assumptions[i].macro, value);
            return CL_BUILD_PROGRAM_FAILURE;
        }
    }
    return CL_SUCCESS;
}

static bool has_agreeing_image(struct check *check, const struct bundle_program *variant)
{
    const struct bundle_image *image = NULL;
    check->is_silent = true;
    while ((image = anycl__next_image(&check->translation->profile, variant, image)) &&
           (image->kind == IMAGE_SOURCE || check_image(check, variant, *image) != CL_SUCCESS))
        continue;
    check->is_silent = false;
    return image != NULL;
}

/* Code that was recorded as one vendor's GPU may rely on that hardware, as on the size of a warp. */
static bool is_for_other_vendor(struct check *check, const struct bundle_image *image)
{
    for (uint32_t i = 0; i < image->assumption_count; i++) {
        const char *macro = image->assumptions[i].macro;
        enum macro_kind kind = anycl__macro_kind(macro, strlen(macro));
        if (kind >= MACRO_OF_NVIDIA && kind <= MACRO_OF_APPLE && image->assumptions[i].least > 0 &&
            driver_value(check, macro) == 0)
            return true;
    }
    return false;
}

/* Private source has nowhere else to go, so the driver's macros only choose between images. */
static bool heeds_driver(struct translation *translation, const struct bundle_program *variant,
                         const struct bundle_image *image)
{
    if (translation->program->origin != ORIGIN_SOURCE || !has_own_compiler(translation))
        return false;
    struct check check = {.translation = translation, .asks_driver = true};
    bool heeds = !translation->task->is_private || is_for_other_vendor(&check, image) ||
                 has_agreeing_image(&check, variant) || check.pool.failed;
    anycl__pool_free(&check.pool);
    return heeds;
}

cl_int anycl__check_assumptions(struct translation *translation, const struct bundle_program *variant,
                                const struct bundle_image *image)
{
    const struct build_options *options = translation->task->options;
    bool has_source = translation->program->origin == ORIGIN_SOURCE;
    struct check check = {.translation = translation, .asks_driver = heeds_driver(translation, variant, image)};
    bool names_language = has_source || (options->named_version && variant->name[0]);
    if ((image->lists_assumptions && !image->assumption_count) ||
        (!check.asks_driver && (!names_language || strcmp(variant->options, options->canonical) == 0)))
        return CL_SUCCESS;
    cl_int status = check_image(&check, variant, *image);
    status = check.pool.failed ? CL_OUT_OF_HOST_MEMORY : status;
    anycl__pool_free(&check.pool);
    return status;
}
