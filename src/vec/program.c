/* A sealed operation names its program. Any other is built from generated source, which the runtime serves from a
 * registered bundle, its cache or a compiler. */
#include "vec/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void free_program(struct vec_program *program)
{
    for (cl_uint index = 0; index < program->kernel_count; index++)
        clReleaseKernel(program->kernels[index]);
    if (program->program)
        clReleaseProgram(program->program);
    free(program->identity);
    free(program);
}

void anycl__vec_release_programs(anycl_ctx *ctx)
{
    for (size_t bucket = 0; bucket < SITE_BUCKETS; bucket++) {
        while (ctx->sites[bucket]) {
            struct known_site *site = ctx->sites[bucket];
            ctx->sites[bucket] = site->next;
            free(site->dry_runs);
            free(site);
        }
    }
    while (ctx->programs) {
        struct vec_program *program = ctx->programs;
        ctx->programs = program->next;
        free_program(program);
    }
}

static bool create(const struct place *place, const struct anycl__descriptor *site, struct vec_program *program)
{
    const char *identity = program->identity;
    cl_int status;
    program->program = site->sealed ? anycl_create_program(place->ctx->context, identity, &status)
                                    : clCreateProgramWithSource(place->ctx->context, 1, &identity, NULL, &status);
    if (status == CL_INVALID_VALUE)
        return anycl__vec_fail(place, "the program is sealed, and no registered bundle has this operation for %s",
                               place->ctx->device_name);
    if (status == CL_INVALID_BINARY)
        return anycl__vec_fail(place, "the program is sealed, and its bundle is damaged");
    return anycl__vec_check(place, status, "create the kernel's program");
}

static bool build(const struct place *place, const struct anycl__descriptor *site, cl_program program)
{
    cl_device_id device = place->ctx->device;
    cl_int status = clBuildProgram(program, 1, &device, "", NULL, NULL);
    size_t size = 0;
    if (status == CL_SUCCESS || status == CL_OUT_OF_HOST_MEMORY ||
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) != CL_SUCCESS || size <= 1)
        return anycl__vec_check(place, status, "build the kernel");

    char *log = anycl__vec_allocate(place, size + 1, 1), message[MESSAGE_SIZE];
    if (!log)
        return false;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    anycl__vec_explain_log(site, log, message);
    free(log);
    return anycl__vec_fail(place, "%s", message);
}

static cl_int describe_kernel(cl_device_id device, struct vec_program *program, cl_uint index)
{
    size_t limit = 1;
    cl_kernel kernel = program->kernels[index];
    cl_int status = clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
    while (program->group_size > limit && program->group_size > 1)
        program->group_size /= 2;
    if (status == CL_SUCCESS)
        status = clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                          sizeof program->lanes, &program->lanes, NULL);
    if (status != CL_SUCCESS)
        return status;
    return clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof program->kernel_names[index],
                           program->kernel_names[index], NULL);
}

static bool create_kernels(const struct place *place, struct vec_program *program)
{
    cl_uint count = 0;
    cl_int status = clCreateKernelsInProgram(program->program, MAX_KERNELS, program->kernels, &count);
    program->kernel_count = status == CL_SUCCESS ? count : 0;
    program->group_size = GROUP_LIMIT;
    for (cl_uint index = 0; index < count && status == CL_SUCCESS; index++)
        status = describe_kernel(place->ctx->device, program, index);
    return anycl__vec_check(place, status, "create the kernel");
}

static const struct vec_program *program_for(const struct place *place, const struct anycl__descriptor *site,
                                             const char *identity)
{
    for (const struct vec_program *known = place->ctx->programs; known; known = known->next) {
        if (strcmp(known->identity, identity) == 0)
            return known;
    }
    struct vec_program *program = anycl__vec_allocate(place, 1, sizeof *program);
    if (!program)
        return NULL;
    size_t size = strlen(identity) + 1;
    program->identity = anycl__vec_allocate(place, size, 1);
    if (program->identity)
        memcpy(program->identity, identity, size);
    if (!program->identity || !create(place, site, program) || !build(place, site, program->program) ||
        !create_kernels(place, program)) {
        free_program(program);
        return NULL;
    }
    program->next = place->ctx->programs;
    return place->ctx->programs = program;
}

static bool has_precision(const struct place *place, int traits)
{
    if ((traits & TRAIT_PRECISION) != NEEDS_DOUBLES || place->ctx->has_doubles)
        return true;
    return anycl__vec_fail(
        place,
        "the expression or its result needs doubles, but %s lacks double precision. If floats will do, "
        "end literals with f, and cast integers to float",
        place->ctx->device_name);
}

static void resolve_sealed(const struct place *place, const struct anycl__descriptor *site, struct known_site *known)
{
    char name[PROGRAM_NAME_SIZE];
    if ((site->traits & TRAIT_PRECISION) != PREFERS_DOUBLES)
        known->variant &= ~VARIANT_WITHOUT_DOUBLES;
    anycl__vec_program_name(site, known->variant, name);
    memcpy(known->uses, site->uses, sizeof known->uses);
    known->traits = site->traits;
    if (has_precision(place, site->traits))
        known->program = program_for(place, site, name);
}

static void resolve_text(const struct place *place, const struct anycl__descriptor *site, vec_generator *generate,
                         struct known_site *known)
{
    struct vec_source source;
    if (!generate(site, known->functions, known->variant, &source))
        anycl__vec_fail(place, "%s", source.problem);
    else if (has_precision(place, source.traits))
        known->program = program_for(place, site, source.text.data);
    memcpy(known->uses, source.uses, sizeof known->uses);
    known->traits = source.traits;
    free(source.text.data);
}

/* A bundle has the wide variant only if it was built for such a CPU, and the other serves too. */
static void resolve(const struct place *place, const struct anycl__descriptor *site, vec_generator *generate,
                    struct known_site *known)
{
    anycl_ctx *ctx = place->ctx;
    for (bool is_wide = site->kind == ANYCL__FFT && ctx->family == FAMILY_CPU && ctx->has_wide_vectors;;
         is_wide = false) {
        known->variant = is_wide ? VARIANT_WIDE : (int)ctx->family | (ctx->has_doubles ? 0 : VARIANT_WITHOUT_DOUBLES);
        if (site->sealed)
            resolve_sealed(place, site, known);
        else
            resolve_text(place, site, generate, known);
        if (known->program || !is_wide)
            return;
        anycl_clear_error(ctx);
    }
}

struct known_site *anycl__vec_prepare(const struct place *place, const struct anycl__descriptor *site,
                                      const struct anycl__function *functions, vec_generator *generate)
{
    size_t size = sizeof *site + anycl__vec_text_size(site);
    struct known_site **bucket = &place->ctx->sites[(uintptr_t)site / sizeof *site % SITE_BUCKETS];
    for (struct known_site *known = *bucket; known; known = known->next) {
        if (known->address == site && known->functions == functions && known->size == size &&
            memcmp(known->copy, site, size) == 0)
            return known;
    }
    struct known_site *known = anycl__vec_allocate(place, 1, sizeof *known + size);
    if (!known)
        return NULL;
    *known = (struct known_site){.next = *bucket, .address = site, .functions = functions, .size = size};
    memcpy(known->copy, site, size);
    resolve(place, site, generate, known);
    if (!known->program) {
        free(known);
        return NULL;
    }
    return *bucket = known;
}
