/* Ranks images for a device: native code, then portable code, then source. AMD code objects come after source,
 * because they have not run on hardware. */
#include "runtime/programs/bundles/selection.h"

#include "bundle/kernel_abi.h"
#include "os/ascii.h"

#include <stdlib.h>
#include <string.h>

/* A closer fit adds up to 99 to a kind's rank. */
enum rank {
    RANK_NONE = 0,
    RANK_LAST = 50,
    RANK_UNTRIED = 100,
    RANK_INCOMPLETE = 150,
    RANK_SOURCE = 200,
    RANK_UNLINKED = 300,
    RANK_OPENCL_C = 350,
    RANK_SPIRV = 400,
    RANK_PTX = 500,
    RANK_NATIVE = 600
};

/* The number that makes up the rest of a target after `prefix`, or 0. */
static long number_after(const char *target, const char *prefix)
{
    if (!starts_with(target, prefix))
        return 0;
    char *end = NULL;
    long number = strtol(target + strlen(prefix), &end, 10);
    return *end == '\0' && number > 0 ? number : 0;
}

static int rank_cpu_image(const char *device, const char *target)
{
    long level = number_after(target, "x86-64-v");
    if (level > 0)
        return level <= number_after(device, "x86-64-v") ? RANK_NATIVE + (int)level : RANK_NONE;
    return strcmp(device, target) == 0 ? RANK_NATIVE : RANK_NONE;
}

/* A cubin runs on later GPUs of its own major version. One for "sm_90a" runs on sm_90 alone. */
static int rank_cubin(const char *device, const char *target)
{
    long have = number_after(device, "sm_"), need = number_after(target, "sm_");
    if (need > 0)
        return need / 10 == have / 10 && need <= have ? RANK_NATIVE + (int)(need % 10) : RANK_NONE;
    size_t length = strlen(device);
    return have > 0 && strncmp(target, device, length) == 0 && strcmp(target + length, "a") == 0 ? RANK_NATIVE + 10
                                                                                                 : RANK_NONE;
}

/* Code for gfx9-generic relies on loads of 16 bits keeping the rest of a register, which they do not under SRAM ECC. */
static int rank_amd_image(const struct device_profile *device, const char *target)
{
    if (strcmp(device->target, target) == 0)
        return RANK_UNTRIED + 1;
    if (strcmp(target, "gfx9-generic") == 0 && strstr(device->name, "sramecc+"))
        return RANK_NONE;
    const struct amd_processor *processor = anycl__find_amd_processor(device->target);
    return processor && target[0] && strcmp(processor->generic_target, target) == 0 ? RANK_UNTRIED : RANK_NONE;
}

static uint32_t most_kernels(const struct bundle_program *variant, uint32_t kind)
{
    uint32_t most = 0;
    for (const struct bundle_image *image = variant->images; image < variant->images + variant->image_count; image++)
        most = image->kind == kind && image->kernel_count > most ? image->kernel_count : most;
    return most;
}

/* OpenCL C lacks the kernels that it cannot express, which source has. AMD's code may also have kernels whose
 * sub-groups the driver's compiler lacks. */
static int rank_text(const struct device_profile *device, const struct bundle_program *variant,
                     const struct bundle_image *image)
{
    if (device->family == FAMILY_AMD && most_kernels(variant, IMAGE_AMDGPU) > image->kernel_count)
        return RANK_LAST;
    uint32_t most = most_kernels(variant, IMAGE_OPENCL_C);
    return most_kernels(variant, IMAGE_CPU) > most || most_kernels(variant, IMAGE_PTX) > most ? RANK_INCOMPLETE
                                                                                              : RANK_OPENCL_C;
}

static int rank_kind(const struct device_profile *device, const struct bundle_program *variant,
                     const struct bundle_image *image)
{
    switch (image->kind) {
    case IMAGE_CPU:
        return device->family == FAMILY_BUILT_IN ? rank_cpu_image(device->target, image->target) : RANK_NONE;
    case IMAGE_CUBIN:
        return device->family == FAMILY_NVIDIA ? rank_cubin(device->target, image->target) : RANK_NONE;
    case IMAGE_PTX:
        return device->family == FAMILY_NVIDIA ? RANK_PTX : RANK_NONE;
    case IMAGE_SPIRV:
        return device->spirv_version > 0 && image->version <= device->spirv_version ? RANK_SPIRV : RANK_NONE;
    case IMAGE_AMDGPU:
        return device->family == FAMILY_AMD ? rank_amd_image(device, image->target) : RANK_NONE;
    case IMAGE_OPENCL_C:
        return device->has_compiler && device->family != FAMILY_BUILT_IN ? rank_text(device, variant, image)
                                                                         : RANK_NONE;
    case IMAGE_SOURCE:
        return device->has_compiler ? RANK_SOURCE : RANK_NONE;
    case IMAGE_OBJECT:
    case IMAGE_LIBRARY:
        return device->family == FAMILY_BUILT_IN ? RANK_UNLINKED : RANK_NONE;
    default:
        return RANK_NONE;
    }
}

/* In machine code and PTX, the compiler has already turned these into ordinary instructions. */
enum {
    LOWERED_FEATURES = FEATURE_GENERIC_ADDRESS_SPACE | FEATURE_PROGRAM_SCOPE_VARIABLES |
                       FEATURE_WORK_GROUP_COLLECTIVES | FEATURES_OF_SUB_GROUPS
};

static uint32_t missing_features(const struct device_profile *device, const struct bundle_image *image)
{
    bool is_lowered = image->kind != IMAGE_SPIRV && image->kind != IMAGE_OPENCL_C && image->kind != IMAGE_SOURCE;
    return image->needs & ~(device->features | (is_lowered ? LOWERED_FEATURES : 0));
}

static bool compiles_from_text(const struct device_profile *device)
{
    return (device->family == FAMILY_OTHER || device->family == FAMILY_AMD) && device->spirv_version == 0 &&
           device->has_compiler;
}

uint32_t anycl__absent_features(const struct device_profile *device)
{
    bool is_lowered = device->family == FAMILY_NVIDIA || (device->spirv_version == 0 && !compiles_from_text(device));
    return FEATURE_ALL & ~(device->features | (is_lowered ? LOWERED_FEATURES : 0));
}

static bool meets_needs(const struct device_profile *device, const struct bundle_image *image)
{
    return image->abi <= KERNEL_ABI_VERSION && missing_features(device, image) == 0;
}

/* An image made for devices without doubles, say, may lay out its data in floats. It is no fallback for a device whose
 * host code has seen doubles and whose driver has refused the image that uses them. */
static bool is_meant_for_lesser_devices(const struct device_profile *device, const struct bundle_program *variant,
                                        const struct bundle_image *image)
{
    for (const struct bundle_image *earlier = variant->images; earlier < image; earlier++)
        if (strcmp(earlier->target, image->target) == 0 && missing_features(device, earlier) == 0)
            return (earlier->needs & ~image->needs) != 0;
    return false;
}

static int rank_image(const struct device_profile *device, const struct bundle_program *variant,
                      const struct bundle_image *image)
{
    int rank = meets_needs(device, image) ? rank_kind(device, variant, image) : RANK_NONE;
    return rank != RANK_NONE && !is_meant_for_lesser_devices(device, variant, image) ? rank : RANK_NONE;
}

const struct bundle_image *anycl__next_image(const struct device_profile *device, const struct bundle_program *variant,
                                             const struct bundle_image *previous)
{
    int ceiling = previous ? rank_kind(device, variant, previous) : 0, best_rank = RANK_NONE;
    const struct bundle_image *best = NULL;
    for (uint32_t i = 0; i < variant->image_count; i++) {
        const struct bundle_image *image = &variant->images[i];
        int rank = rank_image(device, variant, image);
        bool comes_later = !previous || rank < ceiling || (rank == ceiling && image > previous);
        if (comes_later && rank > best_rank) {
            best = image;
            best_rank = rank;
        }
    }
    return best;
}

bool anycl__image_ranks_as_source(const struct device_profile *device, const struct bundle_program *variant,
                                  const struct bundle_image *image)
{
    return rank_kind(device, variant, image) <= RANK_SOURCE;
}

const char *anycl__target_for_device(const struct device_profile *device)
{
    if (device->family == FAMILY_NVIDIA)
        return "ptx";
    if (device->spirv_version > 0)
        return "spirv";
    if (compiles_from_text(device))
        return "opencl-c";
    return device->family == FAMILY_OTHER ? NULL : device->target;
}

static bool is_first_of_target(const struct bundle_program *variant, uint32_t index)
{
    for (uint32_t i = 0; i < index; i++)
        if (strcmp(variant->images[i].target, variant->images[index].target) == 0)
            return false;
    return true;
}

static void list_targets(const struct bundle_program *variant, struct buffer *text)
{
    for (uint32_t i = 0; i < variant->image_count; i++)
        if (is_first_of_target(variant, i))
            anycl__buffer_printf(text, "%s%s", i > 0 ? ", " : "", variant->images[i].target);
    if (variant->image_count == 0)
        anycl__buffer_append_text(text, "no image");
}

static void list_features(uint32_t features, struct buffer *text)
{
    static const char *const names[] = {"doubles",
                                        "half arithmetic",
                                        "images",
                                        "64-bit atomics",
                                        "the generic address space",
                                        "program-scope variables",
                                        "work-group collectives",
                                        "sub-groups",
                                        "cl_khr_subgroup_extended_types",
                                        "cl_khr_subgroup_non_uniform_vote",
                                        "cl_khr_subgroup_ballot",
                                        "cl_khr_subgroup_non_uniform_arithmetic",
                                        "cl_khr_subgroup_shuffle",
                                        "cl_khr_subgroup_shuffle_relative",
                                        "cl_khr_subgroup_clustered_reduce",
                                        "cl_khr_subgroup_rotate"};
    const char *separator = "";
    for (size_t bit = 0; bit < sizeof names / sizeof *names; bit++) {
        if (features >> bit & 1) {
            anycl__buffer_printf(text, "%s%s", separator, names[bit]);
            separator = ", ";
        }
    }
    if (features & ~(uint32_t)FEATURE_ALL)
        anycl__buffer_printf(text, "%sa feature unknown to this runtime", separator);
}

/* Says why an image of a kind that the device takes is of no use to it. Returns whether it is of such a kind. */
static bool explain_image(const struct device_profile *device, const struct bundle_program *variant,
                          const struct bundle_image *image, struct buffer *text)
{
    bool is_new_spirv =
        image->kind == IMAGE_SPIRV && device->spirv_version > 0 && image->version > device->spirv_version;
    if (is_new_spirv) {
        anycl__buffer_printf(text, "Its spirv image is of version %u.%u, and the device takes up to %u.%u.\n",
                             image->version / 100, image->version % 100, device->spirv_version / 100,
                             device->spirv_version % 100);
    } else if (rank_kind(device, variant, image) == RANK_NONE) {
        return false;
    } else if (image->abi > KERNEL_ABI_VERSION) {
        anycl__buffer_printf(text, "Its %s image needs a newer AnyCL runtime (ABI %u; this is %d).\n", image->target,
                             image->abi, KERNEL_ABI_VERSION);
    } else if (missing_features(device, image)) {
        anycl__buffer_printf(text, "Its %s image needs what the device lacks: ", image->target);
        list_features(missing_features(device, image), text);
        anycl__buffer_append_text(text, ".\n");
    }
    return true;
}

static bool has_target(const struct bundle_program *variant, const char *target)
{
    for (uint32_t i = 0; i < variant->image_count; i++)
        if (strcmp(variant->images[i].target, target) == 0)
            return true;
    return false;
}

static void explain_mending(const struct device_profile *device, const struct bundle_program *variant, bool has_kind,
                            struct buffer *text)
{
    const char *target = anycl__target_for_device(device);
    if (target && has_target(variant, target) && device->family != FAMILY_BUILT_IN && device->has_compiler)
        target = "opencl-c";
    if (device->family == FAMILY_BUILT_IN && has_kind)
        anycl__buffer_append_text(text,
                                  "To fix it, build the bundle again with the anycl that came with this runtime.");
    else if (!target || has_target(variant, target))
        anycl__buffer_append_text(text,
                                  "To let the driver compile it, add source: anycl build FILE -o OUT --with-source");
    else
        anycl__buffer_printf(text, "To fix it, add this target: anycl build FILE -o OUT -t %s",
                             number_after(target, "x86-64-v") ? "x86-64" : target);
}

void anycl__explain_targets(const struct device_profile *device, const struct bundle_program *variant,
                            struct buffer *text)
{
    const char *target = anycl__target_for_device(device);
    anycl__buffer_printf(text, "Program '%s' has no image that works on %s.\nThe device needs %s%s. The bundle has ",
                         variant->name, device->name, target ? target : "source",
                         target && number_after(target, "x86-64-v") > 1 ? " or a lower level" : "");
    list_targets(variant, text);
    anycl__buffer_append_text(text, ".\n");

    bool has_kind = false;
    for (uint32_t i = 0; i < variant->image_count; i++)
        has_kind |=
            explain_image(device, variant, &variant->images[i], text) && variant->images[i].kind != IMAGE_SOURCE;
    explain_mending(device, variant, has_kind, text);
}
