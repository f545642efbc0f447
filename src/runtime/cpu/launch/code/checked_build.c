/* The checks are flags of a request, which keeps checked code apart in the cache. */
#include "runtime/cpu/launch/code/checked_build.h"

#include "runtime/core/checker.h"
#include "runtime/programs/source/compiler.h"

cl_int anycl__ask_for_checks(struct compiler_request *request, struct product *product)
{
    if (!wanted_checks())
        return CL_SUCCESS;
    struct buffer bytes = {0};
    request->flags &= ~(uint32_t)(REQUEST_DEBUG | REQUEST_VARIABLES);
    request->source_folder = NULL;
    anycl__request_write(request, &bytes);
    const char *kept = bytes.failed ? NULL : anycl__pool_copy(&product->pool, bytes.data, bytes.size);
    struct compiler_request *copy = anycl__pool_allocate(&product->pool, 1, sizeof *copy);
    bool is_copied = kept && copy && anycl__request_read(kept, bytes.size, &product->pool, copy) == BUNDLE_OK;
    anycl__buffer_free(&bytes);
    REQUIRE_MEMORY(NULL, is_copied);
    product->unchecked_request = copy;
    request->flags |= REQUEST_LINE_TABLES | wanted_checks();
    return CL_SUCCESS;
}

cl_int anycl__write_unchecked_binary(const struct product *product, struct buffer *binary)
{
    struct pool pool = {0};
    struct buffer problem = {0};
    struct compiler_reply reply;
    struct bundle bundle;
    cl_int status = anycl__compiler_serve(*product->unchecked_request, &pool, &reply, &problem);
    bool is_built = status == CL_SUCCESS && reply.status == REPLY_OK &&
                    anycl__bundle_read(reply.bundle.data, reply.bundle.size, &pool, &bundle) == BUNDLE_OK &&
                    bundle.program_count == 1 && bundle.programs[0].image_count > 0;
    status =
        is_built ? anycl__write_one_image(product->variant, bundle.programs[0].images, binary) : CL_OUT_OF_RESOURCES;
    anycl__buffer_free(&problem);
    anycl__pool_free(&pool);
    return status;
}
