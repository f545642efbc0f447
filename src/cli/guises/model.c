/* Reads a customer's device from the output of `anycl devices --json`. */
#include "cli/guises/model.h"

#include "bundle/limits.h"
#include "bundle/source/text.h"
#include "cli/bundles/files.h"
#include "cli/command.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"

#include <cjson/cJSON.h>
#include <string.h>

const char **answer_to(struct model *model, cl_uint query)
{
    size_t i = 0;
    while (i + 1 < QUERY_COUNT && queries[i].number != query)
        i++;
    return &model->answers[i];
}

/* Sets *number to -1 if the name has none. */
static const char *split_name(const char *name, struct pool *pool, long *number)
{
    struct os_file_status status;
    const char *colon = anycl__file_status(name, &status) ? NULL : strrchr(name, ':');
    *number = colon ? read_count(colon + 1) : -1;
    return *number < 0 ? name : pool_copy(pool, name, (size_t)(colon - name));
}

bool names_model_file(const char *name, struct pool *pool)
{
    struct os_file_status status;
    return anycl__file_status(split_name(name, pool, &(long){0}), &status);
}

static const char *copy_string(const cJSON *device, const char *key, struct pool *pool)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(device, key));
    return text ? pool_format(pool, "%s", text) : NULL;
}

static bool append_number(const cJSON *item, struct buffer *text)
{
    anycl__buffer_printf(text, " %.0f", item->valuedouble);
    return cJSON_IsNumber(item) && item->valuedouble >= 0;
}

/* Returns NULL if the value does not suit the query. */
static const char *read_answer(const cJSON *value, enum answer_type type, struct pool *pool)
{
    if (cJSON_IsNull(value))
        return REFUSED;
    if (type == ANSWER_TEXT || type == ANSWER_NAMES)
        return cJSON_IsString(value) ? pool_format(pool, "%s", value->valuestring) : NULL;
    struct buffer text = {0};
    bool is_list = type == ANSWER_SIZES || type == ANSWER_VERSIONS;
    bool is_valid = is_list ? cJSON_IsArray(value) : append_number(value, &text);
    for (const cJSON *item = value->child; item; item = item->next)
        is_valid &= append_number(item, &text);
    const char *answer = is_valid ? pool_format(pool, "%s", buffer_contents(&text)) : NULL;
    anycl__buffer_free(&text);
    return answer;
}

static bool read_device(const cJSON *device, const char *path, struct pool *pool, struct model *model)
{
    const cJSON *answers = cJSON_GetObjectItemCaseSensitive(device, "answers");
    const char *level = copy_string(device, "isa", pool);
    *model = (struct model){.target = level ? level : copy_string(device, "target", pool),
                            .is_built_in = level != NULL,
                            .is_described = cJSON_IsObject(answers)};
    *answer_to(model, CL_PLATFORM_NAME) = copy_string(device, "platform", pool);
    *answer_to(model, CL_DEVICE_NAME) = copy_string(device, "name", pool);
    *answer_to(model, CL_DEVICE_VENDOR) = copy_string(device, "vendor", pool);
    const char *type = copy_string(device, "type", pool);
    *answer_to(model, CL_DEVICE_TYPE) =
        pool_format(pool, "%d", type && strcmp(type, "GPU") == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU);
    for (size_t i = 0; i < QUERY_COUNT; i++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(answers, queries[i].name);
        if (value)
            model->answers[i] = read_answer(value, queries[i].type, pool);
        if (value && !model->answers[i])
            return !fail("%s has the wrong kind of value for %s", path, queries[i].name);
    }
    return true;
}

static const cJSON *choose_device(const cJSON *devices, long number)
{
    for (const cJSON *device = devices->child; device; device = device->next)
        if (number < 0 ? cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(device, "default"))
                       : cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(device, "index")) == (double)number)
            return device;
    return NULL;
}

bool read_model(const char *name, struct pool *pool, struct model *model)
{
    long number;
    const char *path = split_name(name, pool, &number);
    struct bytes bytes;
    if (!read_input_file(path, LIMIT_SOURCE_SIZE, pool, &bytes))
        return false;
    struct buffer text = {0};
    anycl__text_decode(bytes.data, bytes.size, &text);
    cJSON *root = cJSON_ParseWithOpts(buffer_contents(&text), NULL, true);
    const cJSON *devices = cJSON_GetObjectItemCaseSensitive(root, "devices");
    const cJSON *device = cJSON_IsArray(devices) ? choose_device(devices, number) : NULL;
    if (!cJSON_IsArray(devices))
        fail("%s is not the whole output of `anycl devices --json`", path);
    else if (!device && number < 0)
        fail("%s has no default device; choose one by its index, as in %s:0", path, path);
    else if (!device)
        fail("%s has no device with the index %ld", path, number);
    bool is_read = device && read_device(device, path, pool, model);
    cJSON_Delete(root);
    anycl__buffer_free(&text);
    return is_read;
}
