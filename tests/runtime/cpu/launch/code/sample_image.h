/* A real CPU image, for the tests of the loader. */
#ifndef ANYCL_TESTS_RUNTIME_CPU_LAUNCH_CODE_SAMPLE_IMAGE_H
#define ANYCL_TESTS_RUNTIME_CPU_LAUNCH_CODE_SAMPLE_IMAGE_H

#include "bundle/containers/buffer.h"

/* A copy of the first image of device.cl, for the caller to free. It is empty if the bundle cannot be read. */
struct buffer copy_sample_image(void);

#endif
