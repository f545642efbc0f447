/* clCreateProgramWithIL, specialisation constants, and what devices say of SPIR-V. */
#include "runtime/programs/il.h"

#include "bundle/source/il.h"
#include "runtime/programs/bundles/registry.h"
#include "runtime/programs/calls.h"
#include "runtime/programs/recording.h"
#include "runtime/programs/source/compiler.h"

#define IL_VERSIONS(X) X(0) X(1) X(2) X(3) X(4)
#define IL_EXTENSIONS(X) \
    X(cl_khr_il_program) X(cl_khr_spirv_no_integer_wrap_decoration) X(cl_khr_spirv_linkonce_odr) X(cl_khr_spirv_queries)

/* These many, at the ends of their lists, are for sub-groups. */
enum { SUB_GROUP_EXTENSIONS = 1, SUB_GROUP_CAPABILITIES = 9 };

static const char *const instruction_sets[] = {"OpenCL.std"};
static const char *const spirv_extensions[] = {"SPV_KHR_no_integer_wrap_decoration",
                                               "SPV_KHR_linkonce_odr",
                                               "SPV_KHR_bit_instructions",
                                               "SPV_KHR_integer_dot_product",
                                               "SPV_EXT_shader_atomic_float_add",
                                               "SPV_EXT_shader_atomic_float16_add",
                                               "SPV_EXT_shader_atomic_float_min_max",
                                               "SPV_KHR_subgroup_rotate"};

/* The numbers are the SPIR-V specification's. */
static const cl_uint capabilities[] = {
    4,    /* Addresses */
    5,    /* Linkage */
    6,    /* Kernel */
    7,    /* Vector16 */
    8,    /* Float16Buffer */
    9,    /* Float16 */
    10,   /* Float64 */
    11,   /* Int64 */
    12,   /* Int64Atomics */
    13,   /* ImageBasic */
    14,   /* ImageReadWrite */
    18,   /* Groups */
    20,   /* LiteralSampler */
    22,   /* Int16 */
    38,   /* GenericPointer */
    39,   /* Int8 */
    43,   /* Sampled1D */
    44,   /* Image1D */
    46,   /* SampledBuffer */
    47,   /* ImageBuffer */
    5612, /* AtomicFloat32MinMaxEXT */
    5613, /* AtomicFloat64MinMaxEXT */
    5616, /* AtomicFloat16MinMaxEXT */
    6017, /* DotProductInput4x8Bit */
    6018, /* DotProductInput4x8BitPacked */
    6019, /* DotProduct */
    6025, /* BitInstructions */
    6033, /* AtomicFloat32AddEXT */
    6034, /* AtomicFloat64AddEXT */
    6095, /* AtomicFloat16AddEXT */
    58,   /* SubgroupDispatch */
    61,   /* GroupNonUniform */
    62,   /* GroupNonUniformVote */
    63,   /* GroupNonUniformArithmetic */
    64,   /* GroupNonUniformBallot */
    65,   /* GroupNonUniformShuffle */
    66,   /* GroupNonUniformShuffleRelative */
    67,   /* GroupNonUniformClustered */
    6026, /* GroupNonUniformRotateKHR */
};

static bool has_bundled_il(void)
{
    const struct registry *registry = anycl__registry_open();
    if (!registry)
        return false;
    uint32_t flags = 0;
    for (const struct registered_bundle *listed = registry->first; listed; listed = listed->next)
        for (uint32_t i = 0; i < listed->bundle.program_count; i++)
            flags |= listed->bundle.programs[i].flags;
    anycl__registry_close();
    return flags & PROGRAM_FROM_IL;
}

bool anycl__can_build_il(void)
{
    return anycl__compiler_has_tool(IL_TRANSLATOR) || has_bundled_il();
}

bool anycl__supplies_il(const struct device_profile *device)
{
    return device->family == FAMILY_NVIDIA && device->spirv_version == 0;
}

bool anycl__is_il_query(cl_device_info name)
{
    return name == CL_DEVICE_IL_VERSION || name == CL_DEVICE_ILS_WITH_VERSION ||
           (name >= DEVICE_SPIRV_INSTRUCTION_SETS && name <= DEVICE_SPIRV_CAPABILITIES);
}

cl_int anycl__reply_il_query(cl_device_info name, bool has_sub_groups, struct info_reply reply)
{
#define SPACE_AND_NAME(minor) " SPIR-V_1." #minor
#define VERSIONED(minor) {CL_MAKE_VERSION(1, minor, 0), "SPIR-V"},
    static const char names[] = IL_VERSIONS(SPACE_AND_NAME);
    static const cl_name_version versions[] = {IL_VERSIONS(VERSIONED)};
    bool has_il = anycl__can_build_il();
    size_t extensions_size = sizeof spirv_extensions - !has_sub_groups * sizeof(char *[SUB_GROUP_EXTENSIONS]);
    size_t capabilities_size = sizeof capabilities - !has_sub_groups * sizeof(cl_uint[SUB_GROUP_CAPABILITIES]);
    switch (name) {
    case CL_DEVICE_IL_VERSION:
        return reply_text(reply, has_il ? names + 1 : "");
    case DEVICE_SPIRV_INSTRUCTION_SETS:
        return reply_bytes(reply, (const void *)instruction_sets, has_il ? sizeof instruction_sets : 0);
    case DEVICE_SPIRV_EXTENSIONS:
        return reply_bytes(reply, (const void *)spirv_extensions, has_il ? extensions_size : 0);
    case DEVICE_SPIRV_CAPABILITIES:
        return reply_bytes(reply, capabilities, has_il ? capabilities_size : 0);
    default:
        return reply_bytes(reply, versions, has_il ? sizeof versions : 0);
    }
}

static cl_int reply_joined(struct bytes first, struct bytes second, struct info_reply reply)
{
    struct buffer both = {0};
    anycl__buffer_append(&both, first.data, first.size);
    anycl__buffer_append(&both, second.data, second.size);
    cl_int status = both.failed ? CL_OUT_OF_HOST_MEMORY : reply_bytes(reply, both.data, both.size);
    anycl__buffer_free(&both);
    return status;
}

cl_int anycl__reply_with_il_extensions(const char *list, struct info_reply reply)
{
#define SPACE_AND_EXTENSION(name) " " #name
    static const char names[] = IL_EXTENSIONS(SPACE_AND_EXTENSION);
    if (!anycl__can_build_il())
        return reply_text(reply, list);
    size_t length = strlen(list), skipped = length == 0 || list[length - 1] == ' ';
    return reply_joined((struct bytes){list, length}, (struct bytes){names + skipped, sizeof names - skipped}, reply);
}

cl_int anycl__reply_with_versioned_il_extensions(struct bytes list, struct info_reply reply)
{
#define VERSIONED_EXTENSION(name) {CL_MAKE_VERSION(1, 0, 0), #name},
    static const cl_name_version extensions[] = {IL_EXTENSIONS(VERSIONED_EXTENSION)};
    return reply_joined(list, (struct bytes){extensions, anycl__can_build_il() ? sizeof extensions : 0}, reply);
}

static cl_int check_supplied(const struct program *program, bool *is_supplied)
{
    *is_supplied = program->backend == &anycl__cpu_backend;
    for (cl_uint i = 0; i < program->device_count && !*is_supplied; i++) {
        struct device_profile profile;
        TRY(anycl__profile_device(program->devices[i].id, &profile));
        *is_supplied = anycl__supplies_il(&profile);
    }
    return CL_SUCCESS;
}

static cl_int take_module(struct program *program, struct bytes il)
{
    cl_context listener = listening_context(program->context);
    REQUIRE(listener, il.data && il.size > 0, CL_INVALID_VALUE, "the SPIR-V module is NULL or empty");
    const char *problem = anycl__il_read(il, &program->specialized_il);
    REQUIRE_MEMORY(listener, !program->specialized_il.failed);
    REQUIRE(listener, !problem, CL_INVALID_VALUE, "the SPIR-V module %s", problem);
    program->il = (struct bytes){anycl__pool_copy(&program->pool, il.data, il.size), il.size};
    REQUIRE_MEMORY(listener, program->il.data);
    return CL_SUCCESS;
}

static cl_program leave_to_driver(cl_context context, const void *il, size_t size, cl_int *error)
{
    if (!anycl__dispatch_of(context)->clCreateProgramWithIL)
        return reply_object(NULL, CL_INVALID_OPERATION, error);
    cl_program program = DISPATCH(clCreateProgramWithIL, context, il, size, error);
    if (program)
        anycl__record_warning("a driver took a SPIR-V module itself; that can be recorded with ANYCL_DEVICE=cpu");
    return program;
}

cl_program CL_API_CALL anycl__program_create_with_il(cl_context context, const void *il, size_t size, cl_int *error)
{
    struct program *program = NULL;
    bool is_supplied = false;
    cl_int status = anycl__program_create(context, 0, NULL, ORIGIN_SOURCE, &program);
    if (status == CL_SUCCESS)
        status = check_supplied(program, &is_supplied);
    if (status == CL_SUCCESS && is_supplied)
        status = take_module(program, (struct bytes){il, size});
    if (program && (status != CL_SUCCESS || !is_supplied))
        anycl__program_drop(program, APPLICATION_REFERENCE);
    if (status == CL_SUCCESS && !is_supplied)
        return leave_to_driver(context, il, size, error);
    return reply_object(program, status, error);
}

cl_int CL_API_CALL anycl__program_set_specialization_constant(cl_program handle, cl_uint id, size_t size,
                                                              const void *value)
{
    struct program *program = anycl__program_from_handle(handle);
    REQUIRE_PROGRAM(program);
    cl_context listener = listening_context(program->context);
    REQUIRE(listener, program->il.size > 0, CL_INVALID_PROGRAM, "the program was not made from SPIR-V");
    REQUIRE(listener, value, CL_INVALID_VALUE, "the constant's value is NULL");
    anycl__mutex_lock(&program->lock);
    enum il_constant_status status = anycl__il_specialize(&program->specialized_il, id, (struct bytes){value, size});
    anycl__mutex_unlock(&program->lock);
    REQUIRE(listener, status != IL_CONSTANT_UNKNOWN, CL_INVALID_SPEC_ID, "the module has no constant with id %u", id);
    REQUIRE(listener, status == IL_CONSTANT_SET, CL_INVALID_VALUE, "the size of constant %u is not %zu", id, size);
    return CL_SUCCESS;
}

void anycl__program_il_text(struct program *program, struct buffer *text)
{
    anycl__mutex_lock(&program->lock);
    anycl__il_write_text(&program->specialized_il, text);
    anycl__mutex_unlock(&program->lock);
}
