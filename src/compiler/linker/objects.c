/* Reads the sections and symbols of LLVM's objects, and joins each use of a global symbol to its definition. */
#include "compiler/linker/objects.h"

#include "compiler/linker/linker.h"
#include "compiler/linker/relocation.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

struct reader {
    struct objects *objects;
    struct hash_index names;
    struct symbol *definitions; /* by number in `names` */
    struct symbol **uses;
    size_t definition_count, use_count;
};

/* Its section is NULL until an object defines it. The result is valid until the next call. */
static struct symbol *definition_of(struct reader *reader, const char *name)
{
    uint32_t number;
    if (anycl__hash_index_add(&reader->names, anycl__hash(name, strlen(name)), &number))
        APPEND(reader->definitions, reader->definition_count, (struct symbol){.name = name});
    if (reader->names.failed)
        out_of_memory();
    return &reader->definitions[number];
}

static const struct symbol *read_symbols(struct reader *reader, struct section *sections, const struct section *table)
{
    const Elf64_Sym *entries = table->contents;
    const char *names = sections[table->header->sh_link].contents;
    size_t count = table->header->sh_size / sizeof *entries;
    struct symbol *symbols = pool_allocate(&reader->objects->pool, count, sizeof *symbols);
    for (size_t i = 0; i < count; i++) {
        bool is_defined = entries[i].st_shndx != SHN_UNDEF && entries[i].st_shndx < SHN_LORESERVE;
        symbols[i] = (struct symbol){names + entries[i].st_name, is_defined ? &sections[entries[i].st_shndx] : NULL,
                                     entries[i].st_value, entries[i].st_size};
        if (is_defined && ELF64_ST_TYPE(entries[i].st_info) == STT_FUNC)
            APPEND(reader->objects->functions, reader->objects->function_count, symbols[i]);
        if (!is_defined)
            APPEND(reader->uses, reader->use_count, &symbols[i]);
        else if (ELF64_ST_BIND(entries[i].st_info) != STB_LOCAL && !definition_of(reader, symbols[i].name)->section)
            *definition_of(reader, symbols[i].name) = symbols[i];
    }
    return symbols;
}

static void read_file(struct reader *reader, const Elf64_Ehdr *file, struct section *sections)
{
    const Elf64_Shdr *headers = (const void *)((const char *)file + file->e_shoff);
    const char *names = (const char *)file + headers[file->e_shstrndx].sh_offset;
    for (size_t i = 0; i < file->e_shnum; i++)
        sections[i] = (struct section){names + headers[i].sh_name, &headers[i],
                                       .contents = (const char *)file + headers[i].sh_offset};
    const struct symbol *symbols = NULL;
    for (size_t i = 0; i < file->e_shnum; i++)
        if (headers[i].sh_type == SHT_SYMTAB)
            symbols = read_symbols(reader, sections, &sections[i]);
    for (size_t i = 0; i < file->e_shnum; i++) {
        if (headers[i].sh_type != SHT_RELA)
            continue;
        struct section *relocated = &sections[headers[i].sh_info];
        relocated->relocations = sections[i].contents;
        relocated->relocation_count = headers[i].sh_size / sizeof(Elf64_Rela);
        relocated->symbols = symbols;
    }
}

static bool reach(struct objects *objects, const struct symbol *symbol, struct buffer *log)
{
    struct section *section = symbol->section;
    if (!section)
        anycl__buffer_printf(log, "error: '%s' is used but not defined\n", symbol->name);
    if (!section || section->is_reached)
        return section != NULL;
    section->is_reached = true;
    for (size_t i = 0; i < section->relocation_count; i++) {
        uint64_t information = section->relocations[i].r_info;
        objects->absolute_count += is_absolute_relocation(objects->machine, ELF64_R_TYPE(information));
        if (!reach(objects, &section->symbols[ELF64_R_SYM(information)], log))
            return false;
    }
    return true;
}

bool is_kernel_table(const struct section *section)
{
    return strcmp(section->name, KERNEL_TABLE_SECTION) == 0;
}

bool read_objects(const struct bytes *files, size_t count, const char *entry_symbol, struct objects *objects,
                  struct buffer *log)
{
    for (size_t i = 0; i < count; i++)
        objects->section_count += ((const Elf64_Ehdr *)files[i].data)->e_shnum;
    struct section *next = objects->sections = pool_allocate(&objects->pool, objects->section_count, sizeof *next);
    struct reader reader = {.objects = objects};
    for (size_t i = 0; i < count; i++) {
        const Elf64_Ehdr *file = files[i].data;
        objects->machine = file->e_machine;
        read_file(&reader, file, next);
        next += file->e_shnum;
    }
    for (size_t i = 0; i < reader.use_count; i++)
        *reader.uses[i] = *definition_of(&reader, reader.uses[i]->name);
    objects->entry = *definition_of(&reader, entry_symbol);
    anycl__hash_index_free(&reader.names);
    free(reader.definitions);
    free(reader.uses);
    bool is_whole = reach(objects, &objects->entry, log);
    for (struct section *section = objects->sections; section < next; section++)
        if (is_kernel_table(section))
            is_whole = is_whole && reach(objects, &(struct symbol){.section = section}, log);
    return is_whole;
}
