/* From the x86-64 psABI and "ELF for the Arm 64-bit Architecture". Each type puts some bits of a value into a field of
 * one 32-bit word. */
#include "compiler/linker/relocation.h"

#include "compiler/support/memory.h"

#include <elf.h>
#include <string.h>

enum { PAGE_BITS = 12, R_AARCH64_PLT_32 = 314 };

enum value_kind { DISTANCE, PAGE_DISTANCE, OFFSET_IN_PAGE };

static const struct field {
    unsigned machine;
    uint32_t type;
    enum value_kind kind;
    unsigned dropped_bits, width, position;
} fields[] = {
    {EM_X86_64, R_X86_64_PC32, DISTANCE, 0, 32, 0},
    {EM_X86_64, R_X86_64_PLT32, DISTANCE, 0, 32, 0},
    {EM_AARCH64, R_AARCH64_PREL32, DISTANCE, 0, 32, 0},
    {EM_AARCH64, R_AARCH64_PLT_32, DISTANCE, 0, 32, 0},
    {EM_AARCH64, R_AARCH64_CALL26, DISTANCE, 2, 26, 0},
    {EM_AARCH64, R_AARCH64_JUMP26, DISTANCE, 2, 26, 0},
    {EM_AARCH64, R_AARCH64_CONDBR19, DISTANCE, 2, 19, 5},
    {EM_AARCH64, R_AARCH64_TSTBR14, DISTANCE, 2, 14, 5},
    {EM_AARCH64, R_AARCH64_ADR_PREL_PG_HI21, PAGE_DISTANCE, PAGE_BITS, 21, 0},
    {EM_AARCH64, R_AARCH64_ADD_ABS_LO12_NC, OFFSET_IN_PAGE, 0, 12, 10},
    {EM_AARCH64, R_AARCH64_LDST8_ABS_LO12_NC, OFFSET_IN_PAGE, 0, 12, 10},
    {EM_AARCH64, R_AARCH64_LDST16_ABS_LO12_NC, OFFSET_IN_PAGE, 1, 12, 10},
    {EM_AARCH64, R_AARCH64_LDST32_ABS_LO12_NC, OFFSET_IN_PAGE, 2, 12, 10},
    {EM_AARCH64, R_AARCH64_LDST64_ABS_LO12_NC, OFFSET_IN_PAGE, 3, 12, 10},
    {EM_AARCH64, R_AARCH64_LDST128_ABS_LO12_NC, OFFSET_IN_PAGE, 4, 12, 10},
};

bool is_absolute_relocation(unsigned machine, uint32_t type)
{
    return type == (machine == EM_X86_64 ? R_X86_64_64 : R_AARCH64_ABS64);
}

uint32_t loader_relocation(unsigned machine)
{
    return machine == EM_X86_64 ? R_X86_64_RELATIVE : R_AARCH64_RELATIVE;
}

static uint32_t insert_bits(uint32_t word, uint64_t value, unsigned width, unsigned position)
{
    uint64_t mask = ((UINT64_C(1) << width) - 1) << position;
    return (uint32_t)((word & ~mask) | (value << position & mask));
}

static int64_t field_value(enum value_kind kind, uint64_t place, uint64_t target)
{
    uint64_t in_page = (1 << PAGE_BITS) - 1;
    if (kind == PAGE_DISTANCE)
        return (int64_t)((target & ~in_page) - (place & ~in_page));
    return (int64_t)(kind == DISTANCE ? target - place : target & in_page);
}

static enum relocation_result fill_field(const struct field *field, void *bytes, int64_t value)
{
    int64_t unit = INT64_C(1) << field->dropped_bits, reach = unit << (field->width - 1);
    if (value % unit || (field->kind != OFFSET_IN_PAGE && (value < -reach || value >= reach)))
        return RELOCATION_OUT_OF_RANGE;
    uint64_t bits = (uint64_t)(value / unit);
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    if (field->kind == PAGE_DISTANCE) /* ADRP keeps its two lowest bits apart */
        word = insert_bits(insert_bits(word, bits, 2, 29), bits >> 2, field->width - 2, 5);
    else
        word = insert_bits(word, bits, field->width, field->position);
    memcpy(bytes, &word, sizeof word);
    return RELOCATED;
}

enum relocation_result relocate(unsigned machine, uint32_t type, void *bytes, uint64_t place, uint64_t target)
{
    for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++)
        if (field->machine == machine && field->type == type)
            return fill_field(field, bytes, field_value(field->kind, place, target));
    return RELOCATION_UNKNOWN;
}
