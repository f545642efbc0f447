/* Any format, with one argument of each kind. */
#include "runtime/cpu/launch/code/print.h"
#include "support/fuzz.h"

#include <stddef.h>

struct values {
    int32_t integer;
    float reals[4];
    const char *string;
    int8_t bytes[2];
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct values values = {-12, {0.5F, 1e30F, -0.0F, 3}, "text", {-128, 127}};
    static const struct abi_print_argument arguments[] = {
        {ABI_PRINT_INTEGER, sizeof(int32_t), 1, offsetof(struct values, integer)},
        {ABI_PRINT_FLOAT, sizeof(float), 4, offsetof(struct values, reals)},
        {ABI_PRINT_POINTER, sizeof(char *), 1, offsetof(struct values, string)},
        {ABI_PRINT_INTEGER, sizeof(int8_t), 2, offsetof(struct values, bytes)},
    };
    struct buffer format = {0}, text = {0};
    anycl__buffer_append(&format, data, size);
    anycl__print_format(&(struct print_call){anycl__buffer_text(&format), arguments, 4, (const char *)&values}, &text);
    ENSURE(!text.failed);
    anycl__buffer_free(&format);
    anycl__buffer_free(&text);
    return 0;
}

void make_seeds(void)
{
    add_text_seed("%-+8.3d %#12.4v4hlg 100%% %6.2s %v2hhx\n");
    add_text_seed("%*a %p %c");
}
