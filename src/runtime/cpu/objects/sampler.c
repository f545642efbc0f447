/* The calls on samplers. */
#include "runtime/cpu/objects/sampler.h"

#include "bundle/kernel_abi.h"
#include "runtime/cpu/objects/context.h"
#include "runtime/cpu/objects/entry_points.h"

#include <stdlib.h>

/* From CL_ADDRESS_NONE on. */
static const uint8_t addressing_bits[] = {ABI_SAMPLER_ADDRESS_NONE, ABI_SAMPLER_CLAMP_TO_EDGE, ABI_SAMPLER_CLAMP,
                                          ABI_SAMPLER_REPEAT, ABI_SAMPLER_MIRRORED_REPEAT};

static cl_sampler_properties *find_setting(struct sampler_settings *settings, cl_sampler_properties name)
{
    switch (name) {
    case CL_SAMPLER_NORMALIZED_COORDS:
        return &settings->normalized;
    case CL_SAMPLER_ADDRESSING_MODE:
        return &settings->addressing;
    case CL_SAMPLER_FILTER_MODE:
        return &settings->filter;
    }
    return NULL;
}

static cl_int read_property_list(cl_context context, const cl_sampler_properties *list,
                                 struct sampler_settings *settings, unsigned *length)
{
    unsigned i = 0;
    for (; list[i] != 0; i += 2) {
        for (unsigned earlier = 0; earlier < i; earlier += 2)
            REQUIRE(context, list[earlier] != list[i], CL_INVALID_VALUE, "a sampler property is repeated");
        cl_sampler_properties *setting = find_setting(settings, list[i]);
        REQUIRE(context, setting, CL_INVALID_VALUE, "0x%llx is not a sampler property", (unsigned long long)list[i]);
        *setting = list[i + 1];
    }
    *length = i + 1;
    return CL_SUCCESS;
}

static cl_int encode(cl_context context, struct sampler_settings settings, uint32_t *bits)
{
    REQUIRE(context, settings.normalized <= CL_TRUE, CL_INVALID_VALUE,
            "normalized coordinates are CL_TRUE or CL_FALSE");
    REQUIRE(context, settings.addressing - CL_ADDRESS_NONE < sizeof addressing_bits, CL_INVALID_VALUE,
            "0x%llx is not an addressing mode", (unsigned long long)settings.addressing);
    REQUIRE(context, settings.filter == CL_FILTER_NEAREST || settings.filter == CL_FILTER_LINEAR, CL_INVALID_VALUE,
            "0x%llx is not a filter mode", (unsigned long long)settings.filter);
    *bits = (settings.normalized ? ABI_SAMPLER_NORMALIZED : 0) |
            addressing_bits[settings.addressing - CL_ADDRESS_NONE] |
            (settings.filter == CL_FILTER_LINEAR ? ABI_SAMPLER_LINEAR : ABI_SAMPLER_NEAREST);
    return CL_SUCCESS;
}

static cl_int create_sampler(cl_context context, struct sampler_settings settings, const cl_sampler_properties *list,
                             cl_sampler *created)
{
    REQUIRE_OBJECT(context, OBJECT_CONTEXT, CL_INVALID_CONTEXT);
    unsigned list_length = 0;
    if (list)
        TRY(read_property_list(context, list, &settings, &list_length));
    uint32_t bits;
    TRY(encode(context, settings, &bits));
    cl_sampler sampler = calloc(1, sizeof *sampler);
    REQUIRE_MEMORY(context, sampler);

    object_start(&sampler->object, OBJECT_SAMPLER, APPLICATION_REFERENCE);
    object_retain(&context->header.object, DEVICE_REFERENCE);
    sampler->context = context;
    sampler->settings = settings;
    sampler->bits = bits;
    sampler->property_list_length = list_length;
    if (list)
        memcpy(sampler->property_list, list, list_length * sizeof *list);
    *created = sampler;
    return CL_SUCCESS;
}

cl_sampler CL_API_CALL anycl__cpu_clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                                                  cl_filter_mode filter, cl_int *error)
{
    cl_sampler sampler = NULL;
    cl_int status = create_sampler(context, (struct sampler_settings){normalized, addressing, filter}, NULL, &sampler);
    return reply_object(sampler, status, error);
}

cl_sampler CL_API_CALL anycl__cpu_clCreateSamplerWithProperties(cl_context context,
                                                                const cl_sampler_properties *properties, cl_int *error)
{
    struct sampler_settings defaults = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    cl_sampler sampler = NULL;
    cl_int status = create_sampler(context, defaults, properties, &sampler);
    return reply_object(sampler, status, error);
}

cl_int CL_API_CALL anycl__cpu_clRetainSampler(cl_sampler sampler)
{
    REQUIRE_OBJECT(sampler, OBJECT_SAMPLER, CL_INVALID_SAMPLER);
    object_retain(&sampler->object, APPLICATION_REFERENCE);
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clReleaseSampler(cl_sampler sampler)
{
    REQUIRE_OWNED(sampler, OBJECT_SAMPLER, CL_INVALID_SAMPLER);
    if (object_release(&sampler->object, APPLICATION_REFERENCE)) {
        anycl__context_release(sampler->context, DEVICE_REFERENCE);
        free(sampler);
    }
    return CL_SUCCESS;
}

cl_int CL_API_CALL anycl__cpu_clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t capacity, void *value,
                                               size_t *size)
{
    REQUIRE_OBJECT(sampler, OBJECT_SAMPLER, CL_INVALID_SAMPLER);
    struct info_reply reply = {capacity, value, size};
    switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT:
        return REPLY_VALUE(reply, cl_uint, object_reference_count(&sampler->object));
    case CL_SAMPLER_CONTEXT:
        return REPLY_VALUE(reply, cl_context, sampler->context);
    case CL_SAMPLER_PROPERTIES:
        return reply_bytes(reply, sampler->property_list,
                           sampler->property_list_length * sizeof(cl_sampler_properties));
    }
    const cl_sampler_properties *setting = find_setting(&sampler->settings, name);
    return setting ? REPLY_VALUE(reply, cl_uint, (cl_uint)*setting) : anycl__refuse_query(name);
}
