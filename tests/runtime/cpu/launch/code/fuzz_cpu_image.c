/* The image loader, up to the point where code would run. */
#include "runtime/cpu/launch/code/module.h"
#include "sample_image.h"
#include "support/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct module module;
    const char *reason = NULL;
    if (anycl__module_check(data, size, &module, &reason) != CL_SUCCESS) {
        ENSURE(reason && !module.image.pages);
        return 0;
    }
    for (uint32_t i = 0; i < module.kernel_count; i++) {
        const struct abi_kernel *kernel = &module.kernels[i].builds[0];
        ENSURE(strcmp(anycl__module_find_kernel(&module, kernel->name)->name, kernel->name) == 0);
        if (kernel->argument_count > 0)
            (void)*(const volatile uint32_t *)&kernel->argument_offsets[kernel->argument_count - 1];
    }
    anycl__module_unload(&module);
    return 0;
}

void make_seeds(void)
{
    struct buffer image = copy_sample_image();
    ENSURE(image.size > 0);
    add_seed(image.data, image.size);
    anycl__buffer_free(&image);
}
