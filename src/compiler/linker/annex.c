/* Sections of one name are laid end to end, each at an address that is its offset in the whole. */
#include "compiler/linker/annex.h"

#include "compiler/linker/relocation.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"

#include <string.h>

#define UNWINDING_SECTION ".eh_frame"

struct annex {
    struct objects *objects;
    struct image_sections *sections;
    struct buffer contents[MOST_SECTIONS], addresses;
};

static unsigned number_of(const struct image_sections *sections, const char *name)
{
    unsigned number = 1;
    while (number < sections->count && strcmp(sections->list[number].name, name) != 0)
        number++;
    return number;
}

static void gather(struct annex *annex, const char *prefix)
{
    struct image_sections *sections = annex->sections;
    for (size_t i = 0; i < annex->objects->section_count; i++) {
        struct section *section = &annex->objects->sections[i];
        unsigned number = number_of(sections, section->name);
        if (!starts_with(section->name, prefix) || !section->header->sh_size || number + 2 >= MOST_SECTIONS)
            continue;
        if (number == sections->count)
            sections->list[sections->count++] = (struct image_section){section->name, .header.type = SECTION_BYTES};
        struct buffer *contents = &annex->contents[number];
        section->place.address = contents->size;
        anycl__buffer_append(contents, section->contents, section->header->sh_size);
        sections->list[number].contents = buffer_contents(contents);
        sections->list[number].header.size = contents->size;
    }
}

static bool is_offset(unsigned machine, uint32_t type)
{
    return type == (machine == EM_X86_64 ? R_X86_64_32 : R_AARCH64_ABS32);
}

/* What was left out of the image has the address 0. */
static bool relocate_section(struct annex *annex, const struct section *section, unsigned number)
{
    unsigned machine = annex->objects->machine;
    for (const Elf64_Rela *at = section->relocations; at < section->relocations + section->relocation_count; at++) {
        const struct symbol *symbol = &section->symbols[ELF64_R_SYM(at->r_info)];
        uint32_t type = ELF64_R_TYPE(at->r_info);
        uint64_t place = section->place.address + at->r_offset;
        uint64_t target =
            (symbol->section ? symbol->section->place.address : 0) + symbol->offset + (uint64_t)at->r_addend;
        char *bytes = annex->contents[number].data + place;
        if (is_offset(machine, type)) {
            memcpy(bytes, &(uint32_t){(uint32_t)target}, sizeof(uint32_t));
        } else if (!is_absolute_relocation(machine, type)) {
            if (relocate(machine, type, bytes, place, target) != RELOCATED)
                return false;
        } else if (symbol->section && symbol->section->is_reached) {
            memcpy(bytes, &target, sizeof target);
            anycl__buffer_append(&annex->addresses, &(struct debug_address){number, (uint32_t)place},
                                 sizeof(struct debug_address));
        }
    }
    return true;
}

static bool relocate_all(struct annex *annex, struct buffer *log)
{
    for (size_t i = 0; i < annex->objects->section_count; i++) {
        const struct section *section = &annex->objects->sections[i];
        unsigned number = number_of(annex->sections, section->name);
        if (number < annex->sections->count && annex->contents[number].size &&
            !relocate_section(annex, section, number)) {
            anycl__buffer_printf(log, "internal error: cannot link the section %s\n", section->name);
            return false;
        }
    }
    return true;
}

static void list_functions(const struct annex *annex, struct symbol_table *table)
{
    uint16_t code = (uint16_t)number_of(annex->sections, ".text");
    for (size_t i = 0; i < annex->objects->function_count; i++) {
        const struct symbol *function = &annex->objects->functions[i];
        const char *end = strstr(function->name, END_OF_SHOWN_NAME);
        if (end && function->section->is_reached)
            anycl__symbols_add(table, (struct bytes){function->name, (size_t)(end - function->name)},
                               (struct elf_symbol){.section = code,
                                                   .address = function->section->place.address + function->offset,
                                                   .size = function->size});
    }
}

bool write_annex(struct objects *objects, struct image_sections *sections, struct buffer *file, struct buffer *log)
{
    struct annex annex = {objects, .sections = sections};
    struct symbol_table table = {0};
    gather(&annex, UNWINDING_SECTION);
    list_functions(&annex, &table);
    anycl__sections_add_symbols(sections, &table);
    gather(&annex, DEBUG_SECTION_PREFIX);
    bool linked = relocate_all(&annex, log);
    if (annex.addresses.size)
        sections->list[sections->count++] =
            (struct image_section){ADDRESSES_SECTION,
                                   {.type = SECTION_BYTES, .size = annex.addresses.size},
                                   buffer_contents(&annex.addresses)};
    sections->list[number_of(sections, ".dynamic")].header.link = number_of(sections, ".strtab");
    anycl__sections_write(sections, file);
    for (size_t i = 0; i < MOST_SECTIONS; i++)
        anycl__buffer_free(&annex.contents[i]);
    anycl__buffer_free(&annex.addresses);
    anycl__buffer_free(&table.symbols);
    anycl__buffer_free(&table.names);
    return linked;
}
