/* Creating programs: from source, from a bundle given as a binary, and by name from the registered bundles. */
#include "anycl/anycl.h"
#include "bundle/source/text.h"
#include "bundle/source/unicode.h"
#include "runtime/programs/bundles/lookup.h"
#include "runtime/programs/calls.h"
#include "runtime/programs/program.h"
#include "runtime/programs/recording.h"

/* Hands out the program, or releases it if filling it failed. */
static cl_program hand_out(struct program *program, cl_int status, cl_int *error)
{
    if (status != CL_SUCCESS && program)
        anycl__program_drop(program, APPLICATION_REFERENCE);
    return reply_object(program, status, error);
}

static bool has_byte_order_mark(const char *text, size_t length)
{
    return (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) || anycl__marked_encoding(text, length);
}

/* Each of several strings may be a file of its own, whose mark and terminators must not end up amid the text. */
static void append_part(struct buffer *source, const char *text, size_t length)
{
    if (has_byte_order_mark(text, length)) {
        anycl__text_decode(text, length, source);
        return;
    }
    size_t end = length;
    while (end > 0 && text[end - 1] == '\0')
        end--;
    anycl__buffer_append(source, text, memchr(text, '\0', end) ? length : end);
}

static cl_int join_strings(struct program *program, cl_uint count, const char **strings, const size_t *lengths)
{
    cl_context listener = listening_context(program->context);
    REQUIRE(listener, count > 0 && strings, CL_INVALID_VALUE, "a program needs at least one string of source");
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE(listener, strings[i], CL_INVALID_VALUE, "string %u of the source is NULL", i);
        size_t length = lengths && lengths[i] > 0 ? lengths[i] : strlen(strings[i]);
        if (count > 1)
            append_part(&program->source, strings[i], length);
        else
            anycl__buffer_append(&program->source, strings[i], length);
    }
    REQUIRE_MEMORY(listener, !program->source.failed);
    return CL_SUCCESS;
}

cl_program CL_API_CALL anycl__program_create_with_source(cl_context context, cl_uint count, const char **strings,
                                                         const size_t *lengths, cl_int *error)
{
    struct program *program = NULL;
    cl_int status = anycl__program_create(context, 0, NULL, ORIGIN_SOURCE, &program);
    if (status == CL_SUCCESS)
        status = join_strings(program, count, strings, lengths);
    return hand_out(program, status, error);
}

static bool holds_one_program(const struct bundle *bundle)
{
    for (uint32_t i = 1; i < bundle->program_count; i++)
        if (strcmp(bundle->programs[i].name, bundle->programs[0].name) != 0)
            return false;
    return bundle->program_count > 0;
}

static cl_int read_binary(struct program *program, const unsigned char *binary, size_t size, struct bundle *bundle)
{
    cl_context listener = listening_context(program->context);
    REQUIRE(listener, binary && size > 0, CL_INVALID_VALUE, "a binary is NULL or empty");
    const char *copy = anycl__pool_copy(&program->pool, binary, size);
    REQUIRE_MEMORY(listener, copy);

    enum bundle_status status = anycl__bundle_read(copy, size, &program->pool, bundle);
    if (status == BUNDLE_OK && !anycl__bundle_is_intact(bundle))
        status = BUNDLE_DAMAGED;
    REQUIRE_MEMORY(listener, status != BUNDLE_OUT_OF_MEMORY);
    REQUIRE(listener, status == BUNDLE_OK, CL_INVALID_BINARY, "the binary %s", anycl__bundle_status_text(status));
    REQUIRE(listener, holds_one_program(bundle), CL_INVALID_BINARY,
            "a bundle given as a binary must hold one program; reach those of a larger one with "
            "anycl_register_bundle and anycl_create_program");
    return CL_SUCCESS;
}

static cl_int read_binaries(struct program *program, cl_uint count, const cl_device_id *devices, const size_t *sizes,
                            const unsigned char **binaries, cl_int *statuses)
{
    cl_int result = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        struct program_device *device = anycl__program_find_device(program, devices[i]);
        cl_int status = read_binary(program, binaries[i], sizes[i], &device->given_binary);
        if (statuses && status != CL_OUT_OF_HOST_MEMORY)
            statuses[i] = status;
        if (result == CL_SUCCESS)
            result = status;
    }
    return result;
}

/* Whether the call is for a driver to answer: the context is a vendor's, and no binary is a bundle. */
static bool is_for_driver(cl_context context, cl_uint count, const size_t *sizes, const unsigned char **binaries)
{
    if (!context || anycl__dispatch_of(context) == anycl__cpu_backend.dispatch)
        return false;
    for (cl_uint i = 0; i < count && sizes && binaries; i++)
        if (binaries[i] && anycl__is_bundle(binaries[i], sizes[i]))
            return false;
    return true;
}

cl_program CL_API_CALL anycl__program_create_with_binary(cl_context context, cl_uint device_count,
                                                         const cl_device_id *devices, const size_t *sizes,
                                                         const unsigned char **binaries, cl_int *statuses,
                                                         cl_int *error)
{
    for (cl_uint i = 0; i < device_count && sizes && binaries; i++)
        if (binaries[i])
            anycl__record_use_of_binary((struct bytes){binaries[i], sizes[i]});
    if (is_for_driver(context, device_count, sizes, binaries))
        return DISPATCH(clCreateProgramWithBinary, context, device_count, devices, sizes, binaries, statuses, error);

    struct program *program = NULL;
    cl_int status = anycl__program_create(context, device_count, devices, ORIGIN_BUNDLE, &program);
    if (status == CL_SUCCESS && (device_count == 0 || !devices || !sizes || !binaries))
        status = CL_INVALID_VALUE;
    if (status == CL_SUCCESS)
        status = read_binaries(program, device_count, devices, sizes, binaries, statuses);
    return hand_out(program, status, error);
}

static cl_int find_variants(struct program *program, const char *name)
{
    cl_context listener = listening_context(program->context);
    REQUIRE(listener, name, CL_INVALID_VALUE, "the program's name is NULL");
    struct name_match match;
    REQUIRE_MEMORY(listener, anycl__find_by_name(name, &program->pool, &match));
    bool is_found = match.holder_count > 0;
    REQUIRE(listener, is_found || !match.refusal, CL_INVALID_BINARY, "there is no program '%s', but one bundle %s",
            name, match.refusal);
    REQUIRE(listener, is_found, CL_INVALID_VALUE, "no registered bundle has a program '%s'", name);
    program->named = match;
    return CL_SUCCESS;
}

cl_program anycl_create_program(cl_context context, const char *name, cl_int *error)
{
    struct program *program = NULL;
    cl_int status = anycl__program_create(context, 0, NULL, ORIGIN_BUNDLE, &program);
    if (status == CL_SUCCESS)
        status = find_variants(program, name);
    return hand_out(program, status, error);
}
