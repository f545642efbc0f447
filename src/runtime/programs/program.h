/* The object behind a cl_program. On the built-in device it is the program, and on a vendor's it wraps the driver's
 * own programs, so that it can choose what to make them from when it is built. A backend supplies what differs. */
#ifndef ANYCL_RUNTIME_PROGRAMS_PROGRAM_H
#define ANYCL_RUNTIME_PROGRAMS_PROGRAM_H

#include "bundle/format/protocol.h"
#include "os/lock.h"
#include "runtime/core/info.h"
#include "runtime/core/object.h"
#include "runtime/programs/bundles/lookup.h"
#include "runtime/programs/bundles/signature.h"

struct device_profile;
struct translation;
struct module;
struct deferred_program;

/* What building, compiling or linking made for one device. It is {0} if there is nothing. */
struct product {
    cl_program_binary_type type;
    struct pool pool;
    struct buffer binary; /* the answer to CL_PROGRAM_BINARIES, once asked for */
    /* What was loaded, unless a driver compiled it. These point into the pool or the program. */
    const struct bundle_program *variant;
    const struct bundle_image *image;
    struct module *module;                            /* on the built-in device */
    struct deferred_program *deferred;                /* in place of that, if the image is an outline */
    const struct compiler_request *unchecked_request; /* NULL, or how to make it without `anycl check` */
    cl_program driver_program;                        /* on a vendor's, with the options that the driver was given */
    const char *driver_options;
};

struct program_device {
    cl_device_id id;
    struct bundle given_binary; /* from clCreateProgramWithBinary, or empty */
    cl_build_status status;
    struct buffer options, log;
    struct product product;
};

enum program_origin { ORIGIN_SOURCE, ORIGIN_BUNDLE, ORIGIN_LINK };

struct program {
    struct object object; /* each attached kernel holds a DEVICE_REFERENCE */
    const struct program_backend *backend;
    cl_context context;
    enum program_origin origin;
    struct buffer source;    /* as the application gave it */
    struct bytes il;         /* or the SPIR-V that it gave instead */
    struct name_match named; /* from anycl_create_program, or empty */
    struct pool pool;
    cl_uint device_count;
    struct program_device *devices;

    /* Guards what follows, and each device from its status on. The child of a fork finds it free. */
    struct os_mutex lock;
    bool is_building; /* the builder may then read the products without the lock */
    size_t kernel_count;
    struct buffer specialized_il; /* with the constants that have been set */
    struct product joined;        /* see anycl__driver_executable */
};

struct program_backend {
    const struct dispatch *dispatch;
    void (*profile)(struct device_profile *profile); /* NULL where the standard queries tell */
    /* Each of these two fills translation->product, or says in the translation why it cannot. */
    cl_int (*load_image)(struct translation *translation, const struct bundle_program *variant,
                         const struct bundle_image *image);
    cl_int (*translate)(struct translation *translation); /* compiles, links or builds the translation's task */
    void (*unload)(struct product *product);
    cl_int (*write_binary)(const struct program_device *device, struct buffer *binary);
    /* The queries that only a product can answer. `device` has an executable. */
    cl_int (*get_info)(const struct program_device *device, cl_program_info name, struct info_reply reply);
    cl_int (*get_build_info)(const struct program_device *device, cl_program_build_info name, struct info_reply reply);
};

/* The first is all that this folder knows of the built-in device, which defines it. */
extern const struct program_backend anycl__cpu_backend, anycl__vendor_backend;

static inline cl_program program_handle(struct program *program)
{
    return (cl_program)program;
}

/* NULL unless the handle is one of these objects. */
struct program *anycl__program_from_handle(cl_program handle);

/* Makes an empty program for the listed devices, or for all those of the context if the list is NULL. */
cl_int anycl__program_create(cl_context context, cl_uint device_count, const cl_device_id *devices,
                             enum program_origin origin, struct program **result);

/* Drops an APPLICATION_REFERENCE or a DEVICE_REFERENCE. */
void anycl__program_drop(struct program *program, uint64_t reference);

/* NULL if the program is not for that device. */
struct program_device *anycl__program_find_device(const struct program *program, cl_device_id id);

/* Under the lock: the first device that has an executable, or NULL. */
struct program_device *anycl__program_executable(const struct program *program);

/* Counts one more kernel, which keeps the program alive and its products as they are. Returns the first device that
 * has an executable, or NULL and counts nothing. */
const struct program_device *anycl__program_attach(struct program *program);
void anycl__program_detach(struct program *program);

cl_program_binary_type anycl__binary_type_of(const struct bundle_image *image);

/* Appends a program binary: a bundle of this image alone. */
cl_int anycl__write_one_image(const struct bundle_program *variant, const struct bundle_image *image,
                              struct buffer *binary);

/* Under the lock: what CL_PROGRAM_BINARIES says of a device. */
cl_int anycl__program_binary(struct program *program, struct program_device *device, struct bytes *result);

void anycl__product_free(const struct program_backend *backend, struct product *product);

/* The context to name in REQUIRE: only the built-in device's can be told of errors. */
static inline cl_context listening_context(cl_context context)
{
    return is_object(context, OBJECT_CONTEXT) ? context : NULL;
}

#define REQUIRE_PROGRAM(program) REQUIRE(NULL, program, CL_INVALID_PROGRAM, "the handle is not a program")

#endif
