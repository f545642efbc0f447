/* AnyCL's additions to the OpenCL API: running kernels that were compiled ahead of time into bundles.
 * Everything else is standard OpenCL, from <CL/cl.h>. All functions may be called from any thread. */
#ifndef ANYCL_ANYCL_H
#define ANYCL_ANYCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
#include <stddef.h>

#define ANYCL_VERSION_MAJOR 0
#define ANYCL_VERSION_MINOR 1
#define ANYCL_VERSION_PATCH 0

#if defined(__GNUC__) && !defined(_WIN32)
#define ANYCL_API __attribute__((visibility("default")))
#else
#define ANYCL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a bundle's programs available to anycl_create_program, and to clBuildProgram for the source that they were
 * made from. The data is not copied: keep it until it is unregistered. The bundle registered last has the first claim
 * to a name, so registering a linked bundle's bytes again chooses it. Register before the first OpenCL call, because
 * bundles take part in ranking the platforms. Returns CL_SUCCESS, CL_INVALID_VALUE (no data), CL_INVALID_BINARY or
 * CL_OUT_OF_HOST_MEMORY. */
ANYCL_API cl_int anycl_register_bundle(const void *data, size_t size);

/* What a generated .c calls. The same, but such bundles come after all others, and in no order among themselves. */
ANYCL_API cl_int anycl_register_linked_bundle(const void *data, size_t size);

/* Forgets the bundle that was registered at that address, however often. The data may then be freed or unloaded.
 * Programs that have been built from it keep working. A generated .c does this itself when its library is unloaded.
 * Returns CL_SUCCESS, or CL_INVALID_VALUE if there is no such bundle. */
ANYCL_API cl_int anycl_unregister_bundle(const void *data);

/* Creates the program of that name in the registered bundles, for every device of the context. Build it with
 * clBuildProgram, whose options choose among its variants. Where several bundles hold the name, those of
 * ANYCL_BUNDLES come first, then the one registered last, then the linked ones. If two of those fit equally, the
 * build fails. On failure it returns NULL, and sets *error unless that is NULL: CL_INVALID_CONTEXT, CL_INVALID_VALUE
 * (no such program), CL_INVALID_BINARY (a bundle was refused as damaged) or CL_OUT_OF_HOST_MEMORY. */
ANYCL_API cl_program anycl_create_program(cl_context context, const char *name, cl_int *error);

/* What a program needs of its device. A member that is zero or NULL asks for nothing. */
typedef struct anycl_device_filter {
    cl_device_type type;    /* one of these types */
    const char *name;       /* part of the device's or its platform's name, in any case */
    const char *extensions; /* all of these, separated by spaces, such as "cl_khr_fp64" */
} anycl_device_filter;

/* Chooses the device that this process was given. The first of these that says anything decides:
 *   1. BOINC's init_data.xml in the working folder;
 *   2. --device in argv, with the values that ANYCL_DEVICE takes;
 *   3. ANYCL_DEVICE;
 *   4. the process's rank on its node under MPI or Slurm, spread over the GPUs that pass the filter;
 *   5. the best device that passes the filter.
 * It also gives the built-in device BOINC's number of CPUs, that of --nthreads, or this rank's share of the node.
 * Other arguments are ignored, and every pointer may be NULL. A named device that is missing or fails the filter is an
 * error, and `message` then lists the devices that are present. On success it says what was chosen and why.
 * Returns CL_SUCCESS, CL_DEVICE_NOT_FOUND, CL_INVALID_VALUE (a bad argument or file) or CL_OUT_OF_HOST_MEMORY. */
ANYCL_API cl_int anycl_choose_device(int argc, char *const *argv, const anycl_device_filter *filter,
                                     cl_platform_id *platform, cl_device_id *device, char *message,
                                     size_t message_size);

#ifdef __cplusplus
}
#endif

#endif
