#include "sample_image.h"

#include "bundle/format/bundle.h"

extern const unsigned char anycl_bundle_device[];
extern const size_t anycl_bundle_device_size;

struct buffer copy_sample_image(void)
{
    struct pool pool = {0};
    struct bundle bundle;
    struct buffer copy = {0};
    if (anycl__bundle_read(anycl_bundle_device, anycl_bundle_device_size, &pool, &bundle) == BUNDLE_OK)
        anycl__buffer_append(&copy, bundle.programs[0].images[0].data, bundle.programs[0].images[0].size);
    anycl__pool_free(&pool);
    return copy;
}
