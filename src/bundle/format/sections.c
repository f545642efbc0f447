/* Reads and writes the table of sections. */
#include "bundle/format/sections.h"

#include <string.h>

enum { CONTENTS_ALIGNMENT = 8, LOCAL_FUNCTION = 2 };

static bool fits_within(uint64_t offset, uint64_t size, uint64_t limit)
{
    return offset <= limit && size <= limit - offset;
}

static bool read_header(struct bytes file, const struct elf_header *elf, unsigned index, struct section_header *header)
{
    memcpy(header, (const char *)file.data + elf->sections_offset + index * sizeof *header, sizeof *header);
    return header->type == SECTION_ZEROS || fits_within(header->offset, header->size, file.size);
}

bool anycl__sections_read(struct bytes file, struct image_sections *sections)
{
    struct elf_header elf;
    struct section_header names;
    sections->count = 0;
    if (file.size < sizeof elf)
        return false;
    memcpy(&elf, file.data, sizeof elf);
    if (elf.section_size != sizeof names || elf.section_count > MOST_SECTIONS ||
        elf.section_names + 1 != elf.section_count ||
        !fits_within(elf.sections_offset, elf.section_count * sizeof names, file.size) ||
        !read_header(file, &elf, elf.section_names, &names) || names.type != SECTION_STRINGS)
        return false;
    const char *bytes = file.data;
    for (; sections->count < elf.section_names; sections->count++) {
        struct image_section *section = &sections->list[sections->count];
        struct section_header *header = &section->header;
        if (!read_header(file, &elf, sections->count, header) || header->name >= names.size ||
            !memchr(bytes + names.offset + header->name, '\0', names.size - header->name))
            return false;
        section->name = bytes + names.offset + header->name;
        bool is_apart = header->size && header->type != SECTION_ZEROS && !(header->flags & SECTION_IS_LOADED);
        section->contents = is_apart ? bytes + header->offset : NULL;
    }
    return true;
}

static uint64_t align_end(struct buffer *file)
{
    static const char zeros[CONTENTS_ALIGNMENT];
    anycl__buffer_append(file, zeros, -file->size % CONTENTS_ALIGNMENT);
    return file->size;
}

static uint32_t append_name(struct buffer *file, uint64_t start, const char *name)
{
    uint32_t offset = (uint32_t)(file->size - start);
    anycl__buffer_append(file, name, strlen(name) + 1);
    return offset;
}

void anycl__sections_write(struct image_sections *sections, struct buffer *file)
{
    struct image_section *const end = sections->list + sections->count;
    for (struct image_section *section = sections->list; section < end; section++) {
        if (!section->contents)
            continue;
        section->header.offset = align_end(file);
        anycl__buffer_append(file, section->contents, section->header.size);
    }
    struct section_header names = {.type = SECTION_STRINGS, .offset = file->size};
    for (struct image_section *section = sections->list; section < end; section++)
        section->header.name = append_name(file, names.offset, section->name ? section->name : "");
    names.name = append_name(file, names.offset, ".shstrtab");
    names.size = file->size - names.offset;
    uint64_t table = align_end(file);
    for (const struct image_section *section = sections->list; section < end; section++)
        anycl__buffer_append(file, &section->header, sizeof names);
    anycl__buffer_append(file, &names, sizeof names);
    if (file->failed)
        return;
    struct elf_header *elf = (void *)file->data;
    elf->sections_offset = table;
    elf->section_size = sizeof names;
    elf->section_names = (uint16_t)sections->count;
    elf->section_count = (uint16_t)(sections->count + 1);
}

void anycl__symbols_add(struct symbol_table *table, struct bytes name, struct elf_symbol function)
{
    if (table->symbols.size == 0) {
        anycl__buffer_append(&table->symbols, &(struct elf_symbol){0}, sizeof function);
        anycl__buffer_append(&table->names, "", 1);
    }
    function.name = (uint32_t)table->names.size;
    function.kind = LOCAL_FUNCTION;
    anycl__buffer_append(&table->symbols, &function, sizeof function);
    anycl__buffer_append(&table->names, name.data, name.size);
    anycl__buffer_append(&table->names, "", 1);
}

void anycl__sections_add_symbols(struct image_sections *sections, const struct symbol_table *table)
{
    if (table->symbols.size == 0 || table->symbols.failed || table->names.failed)
        return;
    struct section_header symbols = {.type = SECTION_SYMBOLS,
                                     .size = table->symbols.size,
                                     .link = sections->count + 1,
                                     .information = (uint32_t)(table->symbols.size / sizeof(struct elf_symbol)),
                                     .alignment = CONTENTS_ALIGNMENT,
                                     .entry_size = sizeof(struct elf_symbol)};
    sections->list[sections->count++] = (struct image_section){".symtab", symbols, table->symbols.data};
    sections->list[sections->count++] =
        (struct image_section){".strtab", {.type = SECTION_STRINGS, .size = table->names.size}, table->names.data};
}
