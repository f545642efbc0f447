/* Reading descriptors. */
#include "vec/generator/descriptor.h"

#include <stdio.h>
#include <string.h>

static uint32_t read_number(const unsigned char bytes[4])
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

size_t anycl__vec_text_size(const struct anycl__descriptor *descriptor)
{
    return read_number(descriptor->text_size);
}

int anycl__vec_line(const struct anycl__descriptor *descriptor)
{
    return (int)(read_number(descriptor->line) & INT_MAX);
}

size_t anycl__vec_operand_count(const struct anycl__descriptor *descriptor)
{
    size_t count = 0;
    while (count < ANYCL__MAX_OPERANDS && descriptor->types[count])
        count++;
    return count;
}

const char *anycl__vec_field(const struct anycl__descriptor *descriptor, enum descriptor_field field)
{
    const char *text = (const char *)(descriptor + 1), *end = text + anycl__vec_text_size(descriptor);
    for (int skipped = 0; skipped < (int)field && text < end; skipped++)
        text += strlen(text) + 1;
    return text < end ? text : "";
}

void anycl__vec_program_name(const struct anycl__descriptor *sealed, int variant, char name[PROGRAM_NAME_SIZE])
{
    char digits[2 * sizeof sealed->hash + 1];
    for (size_t index = 0; index < sizeof sealed->hash; index++)
        snprintf(digits + 2 * index, 3, "%02x", sealed->hash[index]);
    snprintf(name, PROGRAM_NAME_SIZE, "vec-%s-%s%s", digits, (variant & VARIANT_FAMILY) == FAMILY_CPU ? "cpu" : "gpu",
             variant & VARIANT_WITHOUT_DOUBLES ? "-floats"
             : variant & VARIANT_WIDE          ? "-wide"
                                               : "");
}

const struct anycl__descriptor *anycl__vec_template(template_list list, const char *name)
{
    for (size_t index = 0;; index++) {
        const struct anycl__descriptor *template = list[index];
        if (!template || strcmp(anycl__vec_field(template, FIELD_FILE), name) == 0)
            return template;
    }
}
