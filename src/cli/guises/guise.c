/* Makes a guise from a typical GPU's answers, or from a customer's. */
#include "cli/guises/guise.h"

#include "cli/command.h"
#include "cli/drop_in.h"
#include "cli/guises/model.h"
#include "compiler/front/guise.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"
#include "runtime/core/guise.h"

#include <stdlib.h>
#include <string.h>

#define NVIDIA_MACROS " __NV_CL_C_VERSION=__OPENCL_C_VERSION__ __NVPTX__=1 __PTX__=1"

/* What no query of a device tells. */
static const struct family {
    const char *name, *platform_start, *target, *macros;
    unsigned sub_group_size;    /* of AnyCL's images for it, or 0 where the CPU's is one that its driver might choose */
    unsigned kernel_group_size; /* what its driver says of every kernel, or 0 for the device's limit */
    unsigned group_size_multiple; /* for a device that does not say */
} families[TYPICAL_COUNT + 1] = {
    [TYPICAL_NVIDIA] = {"nvidia", "NVIDIA", "ptx", NVIDIA_MACROS, 32, 256, 32},
    [TYPICAL_AMD] = {"amd", "AMD", "amdgpu", " __AMD__=1 __AMDGPU__=1 __AMDGCN__=1", 32, 0, 32},
    [TYPICAL_INTEL] = {"intel", "Intel", "spirv", "", 0, 0, 64},
    [TYPICAL_APPLE] = {"apple", "Apple", "opencl-c", " __APPLE__=1", 0, 0, 32},
    [TYPICAL_COUNT] = {.macros = ""},
};

static const char *text_of(struct model *model, cl_uint query)
{
    const char *answer = *answer_to(model, query);
    return answer && strcmp(answer, REFUSED) != 0 ? answer : "";
}

static uint64_t number_of(struct model *model, cl_uint query)
{
    return strtoull(text_of(model, query), NULL, 0);
}

static void append_hexadecimal(struct buffer *text, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        unsigned char byte;
        memcpy(&byte, (const char *)data + i, 1);
        anycl__buffer_printf(text, "%02x", byte);
    }
}

static void append_item(const struct query *query, const char *item, size_t length, struct buffer *text)
{
    uint64_t number = strtoull(item, NULL, 0);
    cl_name_version pair = {.version = (cl_version)number};
    if (query->type == ANSWER_NAMES) {
        pair.version = CL_MAKE_VERSION(query->number == CL_DEVICE_OPENCL_C_FEATURES ? 3 : 1, 0, 0);
        memcpy(pair.name, item, length < sizeof pair.name ? length : sizeof pair.name - 1);
    } else if (query->type == ANSWER_VERSIONS) {
        const char *name = query->number == CL_DEVICE_ILS_WITH_VERSION ? "SPIR-V" : "OpenCL C";
        memcpy(pair.name, name, strlen(name) + 1);
    }
    if (query->type == ANSWER_NAMES || query->type == ANSWER_VERSIONS)
        append_hexadecimal(text, &pair, sizeof pair);
    else
        append_hexadecimal(text, &number, query->type == ANSWER_UINT ? sizeof(cl_uint) : sizeof number);
}

static void append_answer(const struct query *query, const char *answer, struct buffer *text)
{
    anycl__buffer_printf(text, GUISE_QUERY_FORMAT, query->number);
    if (strcmp(answer, REFUSED) == 0)
        anycl__buffer_append_text(text, "-");
    else if (query->type == ANSWER_TEXT)
        append_hexadecimal(text, answer, strlen(answer) + 1);
    else
        for (const char *item = answer; *(item += strspn(item, " ")); item += strcspn(item, " "))
            append_item(query, item, strcspn(item, " "), text);
}

/* Takes the first of two sizes that is not 0. */
static void append_kernel_answer(cl_uint query, uint64_t size, uint64_t other_size, struct buffer *text)
{
    size = size ? size : other_size;
    if (!size)
        return;
    anycl__buffer_printf(text, GUISE_QUERY_FORMAT, query);
    append_hexadecimal(text, &size, sizeof size);
}

static void write_answers(struct model *model, const struct family *family, struct buffer *text)
{
    for (size_t i = 0; i < QUERY_COUNT; i++)
        if (model->answers[i])
            append_answer(&queries[i], model->answers[i], text);
    uint64_t wave = number_of(model, CL_DEVICE_WAVEFRONT_WIDTH_AMD);
    append_kernel_answer(CL_KERNEL_WORK_GROUP_SIZE, family->kernel_group_size,
                         number_of(model, CL_DEVICE_MAX_WORK_GROUP_SIZE), text);
    append_kernel_answer(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                         number_of(model, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
                         wave ? wave : family->group_size_multiple, text);
}

/* The list may be a customer's, so only words that are such names become macros. */
static void define_each(const char *list, const char *start, struct buffer *text)
{
    for (const char *name = list; *(name += strspn(name, " ")); name += strcspn(name, " ")) {
        size_t length = strspn(name, "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
        if (starts_with(name, start) && length == strcspn(name, " "))
            anycl__buffer_printf(text, " %.*s=1", (int)length, name);
    }
}

static void write_macros(struct model *model, const struct family *family, struct buffer *text)
{
    const char *version = text_of(model, CL_DEVICE_VERSION), *features = text_of(model, CL_DEVICE_OPENCL_C_FEATURES);
    char *end;
    unsigned long major = strtoul(version + strcspn(version, " "), &end, 10);
    anycl__buffer_printf(text, "%s " GUISE_SUB_GROUP_SIZE "=%u", family->macros, family->sub_group_size);
    if (*end == '.')
        anycl__buffer_printf(text, " __OPENCL_VERSION__=%lu", 100 * major + 10 * strtoul(end + 1, NULL, 10));
    if (number_of(model, CL_DEVICE_IMAGE_SUPPORT))
        anycl__buffer_append_text(text, " __IMAGE_SUPPORT__=1");
    define_each(text_of(model, CL_DEVICE_EXTENSIONS), "cl_", text);
    define_each(features, "__opencl_c_", text);
}

static void make_guise(struct model *model, enum typical_gpu typical, struct pool *pool, struct guise *guise)
{
    const struct family *family = &families[typical];
    for (size_t i = 0; i < QUERY_COUNT && typical < TYPICAL_COUNT; i++)
        model->answers[i] = model->answers[i] ? model->answers[i] : queries[i].typical[typical];
    struct buffer answers = {0}, macros = {0};
    write_answers(model, family, &answers);
    guise->answers = pool_format(pool, "%s", buffer_contents(&answers));
    guise->targets = model->is_described || model->is_built_in ? model->target : family->target;
    if (!model->is_built_in) {
        write_macros(model, family, &macros);
        guise->macros = pool_format(pool, "%s", buffer_contents(&macros));
        guise->targets = pool_format(pool, "%s,opencl-c", guise->targets ? guise->targets : "");
    }
    anycl__buffer_free(&answers);
    anycl__buffer_free(&macros);
}

static bool read_guise(struct pool *pool, struct guise *guise)
{
    struct model model;
    if (!read_model(guise->name, pool, &model))
        return false;
    enum typical_gpu typical = number_of(&model, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU ? 0 : TYPICAL_COUNT;
    while (typical < TYPICAL_COUNT && !starts_with(text_of(&model, CL_PLATFORM_NAME), families[typical].platform_start))
        typical++;
    if (typical == TYPICAL_COUNT && !model.is_described && !model.is_built_in)
        return !fail("%s says too little about its device; have it written by this version of anycl", guise->name);
    make_guise(&model, typical, pool, guise);
    return true;
}

bool find_guise(const char *name, struct pool *pool, struct guise *guise)
{
    *guise = (struct guise){.name = name, .targets = "x86-64,aarch64"};
    if (equals_ignoring_case(name, "cpu"))
        return true;
    for (enum typical_gpu typical = 0; typical < TYPICAL_COUNT; typical++) {
        if (equals_ignoring_case(name, families[typical].name)) {
            make_guise(&(struct model){0}, typical, pool, guise);
            return true;
        }
    }
    if (names_model_file(name, pool))
        return read_guise(pool, guise);
    return !fail("there is no device or file '%s'; --as takes " GUISE_NAMES, name);
}

void use_guise(const struct guise *guise)
{
    set_variable("ANYCL_VENDORS", "none");
    set_variable("ANYCL_DEVICE", NULL);
    set_variable(GUISE_ANSWERS_VARIABLE, guise->answers);
    set_variable(GUISE_MACROS_VARIABLE, guise->macros);
}
