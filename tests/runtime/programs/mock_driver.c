/* The mock driver. It never calls malloc, so that injected faults are the runtime's alone. */
#include "mock_driver.h"

#include "runtime/core/info.h"
#include "support/test.h"

#include <stdio.h>

enum { MAX_OBJECTS = 32 };

const struct mock_model mock_nvidia = {
    "Mock GeForce", "NVIDIA Corporation", "OpenCL 3.0 CUDA", "1", "cl_khr_fp64", "", 86, false};
const struct mock_model mock_amd = {
    "gfx1031:xnack-", "Advanced Micro Devices, Inc.", "OpenCL 2.0", "1", "cl_khr_fp64", "", 0, false};
const struct mock_model mock_spirv = {
    "Mock Arc", "Mock", "OpenCL 3.0", "1", "cl_khr_il_program", "SPIR-V_1.0 SPIR-V_1.2", 0, false};
const struct mock_model mock_source_only = {"Mock Mali", "Mock", "OpenCL 1.2", "1", "", "", 0, false};

struct mock_driver mock;

/* Any handle. */
static struct mock_object {
    const struct dispatch *dispatch;
    int references;
    char text[MOCK_TEXT_SIZE]; /* a program's source or binary, or a kernel's name */
    bool is_source, is_unacceptable;
    cl_program_binary_type type;
    cl_device_id device;
    struct mock_object *program;
} objects[MAX_OBJECTS], platform, context, devices[MOCK_DEVICE_COUNT];

static const struct dispatch table;

static void *create(const void *text, size_t size, cl_int *error)
{
    struct mock_object *object = objects;
    while (object->references > 0)
        assert_true(++object < objects + MAX_OBJECTS);
    *object = (struct mock_object){.dispatch = &table, .references = 1};
    snprintf(object->text, sizeof object->text, "%.*s", (int)size, (const char *)text);
    mock.live_objects++;
    return reply_object(object, CL_SUCCESS, error);
}

static struct mock_object *live(const void *handle)
{
    struct mock_object *object = (struct mock_object *)handle;
    assert_true(object >= objects && object < objects + MAX_OBJECTS && object->references > 0);
    return object;
}

static cl_int CL_API_CALL retain_program(cl_program program)
{
    live(program)->references++;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL release_program(cl_program program)
{
    mock.live_objects -= --live(program)->references == 0;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL retain_kernel(cl_kernel kernel)
{
    return retain_program((cl_program)kernel);
}

static cl_int CL_API_CALL release_kernel(cl_kernel kernel)
{
    if (live(kernel)->references == 1)
        release_program((cl_program)live(kernel)->program);
    return release_program((cl_program)kernel);
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *list, context_error_callback callback, void *user_data,
                                             cl_int *error)
{
    assert_true(!properties && count == 1 && list && !callback && !user_data);
    mock.context_references++;
    return reply_object(&context, CL_SUCCESS, error);
}

static cl_int CL_API_CALL retain_context(cl_context handle)
{
    (void)handle;
    mock.context_references++;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL release_context(cl_context handle)
{
    (void)handle;
    mock.context_references--;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL get_platform_info(cl_platform_id handle, cl_platform_info name, size_t capacity, void *value,
                                            size_t *size)
{
    (void)handle;
    (void)name;
    return reply_text((struct info_reply){capacity, value, size}, "Mock");
}

static cl_int CL_API_CALL get_device_info(cl_device_id handle, cl_device_info name, size_t capacity, void *value,
                                          size_t *size)
{
    (void)handle;
    struct info_reply reply = {capacity, value, size};
    switch (name) {
    case CL_DEVICE_NAME:
        return reply_text(reply, mock.model.name);
    case CL_DEVICE_TYPE:
        return REPLY_VALUE(reply, cl_device_type, mock.is_cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_VENDOR:
        return reply_text(reply, mock.model.vendor);
    case CL_DEVICE_VERSION:
        return reply_text(reply, mock.model.version);
    case CL_DRIVER_VERSION:
        return reply_text(reply, mock.model.driver_version);
    case CL_DEVICE_EXTENSIONS:
        return reply_text(reply, mock.model.extensions);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return reply_bytes(reply, &(cl_name_version){0, "cl_mock"}, sizeof(cl_name_version));
    case CL_DEVICE_IL_VERSION:
        return reply_text(reply, mock.model.il_version);
    case CL_DEVICE_PLATFORM:
        return REPLY_VALUE(reply, void *, &platform);
    case CL_DEVICE_COMPILER_AVAILABLE:
        return REPLY_VALUE(reply, cl_bool, !mock.model.lacks_compiler);
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV:
        return REPLY_VALUE(reply, cl_uint, mock.model.capability / 10);
    case CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV:
        return REPLY_VALUE(reply, cl_uint, mock.model.capability % 10);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL get_context_info(cl_context handle, cl_context_info name, size_t capacity, void *value,
                                           size_t *size)
{
    (void)handle;
    assert_int_equal(name, CL_CONTEXT_DEVICES);
    cl_device_id list[] = {mock_device(0), mock_device(1)};
    return reply_bytes((struct info_reply){capacity, value, size}, list, mock.device_count * sizeof *list);
}

static cl_program CL_API_CALL create_with_source(cl_context handle, cl_uint count, const char **strings,
                                                 const size_t *lengths, cl_int *error)
{
    assert_true(handle && count > 0 && !lengths);
    struct mock_object *program = create("", 0, error);
    for (cl_uint i = 0; i < count; i++)
        strncat(program->text, strings[i], sizeof program->text - 1 - strlen(program->text));
    program->is_unacceptable = mock.accepts_source && !mock.accepts_source(program->text);
    program->is_source = true;
    return (cl_program)program;
}

static cl_program create_with_code(const void *code, size_t size, cl_int *error)
{
    struct mock_object *program = create(code, size, error);
    program->is_unacceptable = mock.accepts && !mock.accepts(code, size);
    return (cl_program)program;
}

static cl_program CL_API_CALL create_with_binary(cl_context handle, cl_uint count, const cl_device_id *list,
                                                 const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                                                 cl_int *error)
{
    assert_true(handle && count > 0 && list && !statuses);
    return create_with_code(binaries[0], sizes[0], error);
}

static cl_program CL_API_CALL create_with_il(cl_context handle, const void *il, size_t size, cl_int *error)
{
    assert_true(handle && (uintptr_t)il % sizeof(uint32_t) == 0);
    return create_with_code(il, size, error);
}

static bool is_refused(const struct mock_object *program)
{
    return program->is_unacceptable || (mock.refused && strstr(program->text, mock.refused));
}

static cl_int CL_API_CALL build(cl_program handle, cl_uint count, const cl_device_id *list, const char *options,
                                program_callback callback, void *user_data)
{
    struct mock_object *program = live(handle);
    assert_true(!callback && !user_data);
    snprintf(mock.built, sizeof mock.built, "%s", program->text);
    snprintf(mock.options, sizeof mock.options, "%s", options ? options : "");
    mock.built_device_count = count;
    mock.source_builds += program->is_source;
    program->device = count > 0 ? list[0] : mock_device(0);
    program->type = is_refused(program) ? CL_PROGRAM_BINARY_TYPE_NONE : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    return is_refused(program) ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

static void append_programs(struct mock_object *program, cl_uint count, const cl_program *parts)
{
    for (cl_uint i = 0; i < count; i++) {
        size_t length = strlen(program->text);
        snprintf(program->text + length, sizeof program->text - length, "[%.100s]", live(parts[i])->text);
    }
}

static cl_int CL_API_CALL compile(cl_program handle, cl_uint count, const cl_device_id *list, const char *options,
                                  cl_uint header_count, const cl_program *headers, const char **names,
                                  program_callback callback, void *user_data)
{
    assert_true((header_count > 0) == (headers != NULL) && (header_count > 0) == (names != NULL));
    append_programs(live(handle), header_count, headers);
    if (build(handle, count, list, options, callback, user_data) != CL_SUCCESS)
        return CL_COMPILE_PROGRAM_FAILURE;
    live(handle)->type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    return CL_SUCCESS;
}

static cl_program CL_API_CALL link_programs(cl_context handle, cl_uint count, const cl_device_id *list,
                                            const char *options, cl_uint input_count, const cl_program *inputs,
                                            program_callback callback, void *user_data, cl_int *error)
{
    (void)handle;
    cl_program program = create("", 0, error);
    append_programs(live(program), input_count, inputs);
    if (build(program, count, list, options, callback, user_data) != CL_SUCCESS)
        *error = CL_LINK_PROGRAM_FAILURE;
    return program;
}

static cl_int CL_API_CALL get_program_info(cl_program handle, cl_program_info name, size_t capacity, void *value,
                                           size_t *size)
{
    struct info_reply reply = {capacity, value, size};
    char binary[2 * MOCK_TEXT_SIZE];
    size_t binary_size = (size_t)snprintf(binary, sizeof binary, "built:%s", live(handle)->text);
    if (mock.compiled)
        binary_size = (size_t)snprintf(binary, sizeof binary, "%s", mock.compiled);
    switch (name) {
    case CL_PROGRAM_CONTEXT:
        return REPLY_VALUE(reply, void *, &context);
    case CL_PROGRAM_NUM_DEVICES:
        return REPLY_VALUE(reply, cl_uint, 1);
    case CL_PROGRAM_DEVICES:
        return REPLY_VALUE(reply, cl_device_id, live(handle)->device);
    case CL_PROGRAM_BINARY_SIZES:
        return mock.withholds_binaries ? CL_INVALID_PROGRAM : REPLY_VALUE(reply, size_t, binary_size);
    case CL_PROGRAM_BINARIES:
        memcpy(*(char **)value, binary, binary_size);
        return CL_SUCCESS;
    case CL_PROGRAM_KERNEL_NAMES:
        return reply_text(reply, "first;second");
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL get_build_info(cl_program handle, cl_device_id device, cl_program_build_info name,
                                         size_t capacity, void *value, size_t *size)
{
    (void)device;
    struct info_reply reply = {capacity, value, size};
    if (name == CL_PROGRAM_BUILD_LOG)
        return reply_text(reply, !is_refused(live(handle)) ? ""
                                 : mock.complaint          ? mock.complaint
                                                           : "mock: not today\n");
    return name == CL_PROGRAM_BINARY_TYPE ? REPLY_VALUE(reply, cl_uint, live(handle)->type) : CL_INVALID_VALUE;
}

static cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *error)
{
    if (strcmp(name, "first") != 0 && strcmp(name, "second") != 0)
        return reply_object(NULL, CL_INVALID_KERNEL_NAME, error);
    struct mock_object *kernel = create(name, strlen(name), error);
    kernel->program = live(program);
    retain_program(program);
    return (cl_kernel)kernel;
}

static cl_int CL_API_CALL create_kernels(cl_program program, cl_uint capacity, cl_kernel *kernels, cl_uint *count)
{
    if (kernels && capacity < 2)
        return CL_INVALID_VALUE;
    for (unsigned i = 0; kernels && i < 2; i++)
        kernels[i] = create_kernel(program, i == 0 ? "first" : "second", NULL);
    *count = 2;
    return CL_SUCCESS;
}

static cl_kernel CL_API_CALL clone_kernel(cl_kernel kernel, cl_int *error)
{
    return create_kernel((cl_program)live(kernel)->program, live(kernel)->text, error);
}

static cl_int CL_API_CALL get_kernel_info(cl_kernel kernel, cl_kernel_info name, size_t capacity, void *value,
                                          size_t *size)
{
    struct info_reply reply = {capacity, value, size};
    return name == CL_KERNEL_PROGRAM ? REPLY_VALUE(reply, void *, live(kernel)->program)
                                     : reply_text(reply, live(kernel)->text);
}

static cl_int CL_API_CALL get_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t capacity,
                                            void *value, size_t *size)
{
    (void)index;
    (void)name;
    if (!live(kernel)->program->is_source)
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    return reply_text((struct info_reply){capacity, value, size}, "from_driver");
}

static cl_int CL_API_CALL get_function_pointer(cl_device_id device, cl_program program, const char *name,
                                               cl_ulong *address)
{
    assert_true(device && name);
    *address = strlen(live(program)->text);
    return CL_SUCCESS;
}

static void *CL_API_CALL find_extension(cl_platform_id handle, const char *name)
{
    (void)handle;
    return strcmp(name, "clGetDeviceFunctionPointerINTEL") == 0 ? (void *)get_function_pointer : NULL;
}

static const struct dispatch table = {
    .clGetExtensionFunctionAddressForPlatform = find_extension,
    .clGetPlatformInfo = get_platform_info,
    .clGetDeviceInfo = get_device_info,
    .clCreateContext = create_context,
    .clRetainContext = retain_context,
    .clReleaseContext = release_context,
    .clGetContextInfo = get_context_info,
    .clCreateProgramWithSource = create_with_source,
    .clCreateProgramWithBinary = create_with_binary,
    .clCreateProgramWithIL = create_with_il,
    .clRetainProgram = retain_program,
    .clReleaseProgram = release_program,
    .clBuildProgram = build,
    .clCompileProgram = compile,
    .clLinkProgram = link_programs,
    .clGetProgramInfo = get_program_info,
    .clGetProgramBuildInfo = get_build_info,
    .clCreateKernel = create_kernel,
    .clCreateKernelsInProgram = create_kernels,
    .clCloneKernel = clone_kernel,
    .clRetainKernel = retain_kernel,
    .clReleaseKernel = release_kernel,
    .clGetKernelInfo = get_kernel_info,
    .clGetKernelArgInfo = get_argument_info,
};

cl_context mock_open(const struct mock_model *model)
{
    mock = (struct mock_driver){.model = *model, .device_count = 1};
    memset(objects, 0, sizeof objects);
    platform.dispatch = context.dispatch = devices[0].dispatch = devices[1].dispatch = &table;
    return (cl_context)&context;
}

cl_device_id mock_device(unsigned index)
{
    return (cl_device_id)&devices[index];
}

int mock_close(void **state)
{
    (void)state;
    assert_int_equal(mock.live_objects, 0);
    assert_int_equal(mock.context_references, 0);
    return 0;
}
