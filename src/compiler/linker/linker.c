/* Lays out the sections that the entry reaches in three segments, copies and relocates them, and writes the headers.
 * Segments follow each other directly in the file, and a page apart in memory. */
#include "compiler/linker/linker.h"

#include "bundle/kernel_abi.h"
#include "compiler/linker/annex.h"
#include "compiler/linker/objects.h"
#include "compiler/linker/relocation.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_PAGE = 1 << 16, DYNAMIC_ENTRY_COUNT = 4 };

/* The image's sections, in order. Each of the first three begins a segment. */
enum part { CONSTANTS, CODE, VARIABLES, ZEROS, PART_COUNT, SEGMENT_COUNT = ZEROS };

static const struct {
    const char *name;
    uint32_t section_flags, segment_flags;
} part_kinds[] = {
    [CONSTANTS] = {".rodata", SHF_ALLOC, PF_R},
    [CODE] = {".text", SHF_ALLOC | SHF_EXECINSTR, PF_R | PF_X},
    [VARIABLES] = {".data", SHF_ALLOC | SHF_WRITE, PF_R | PF_W},
    [ZEROS] = {".bss", SHF_ALLOC | SHF_WRITE, 0},
};

/* The start of the file, and of the first segment. The loader's relocations follow it. */
struct headers {
    Elf64_Ehdr file;
    Elf64_Phdr segments[SEGMENT_COUNT], dynamic_segment;
    Elf64_Dyn dynamic[DYNAMIC_ENTRY_COUNT];
};

struct linker {
    struct objects objects;
    struct place starts[PART_COUNT], ends[PART_COUNT];
    uint64_t alignment;
    struct buffer *log;
};

static enum part part_of(const Elf64_Shdr *header)
{
    if (header->sh_type == SHT_NOBITS)
        return ZEROS;
    return header->sh_flags & SHF_EXECINSTR ? CODE : header->sh_flags & SHF_WRITE ? VARIABLES : CONSTANTS;
}

static void advance(struct place *place, uint64_t size)
{
    *place = (struct place){place->offset + size, place->address + size};
}

static void lay_out_part(struct linker *linker, enum part part, struct place *next)
{
    bool is_first = true;
    linker->starts[part] = *next;
    /* The first round takes the tables of kernels, and the second the rest. */
    for (size_t i = 0, count = linker->objects.section_count; i < 2 * count; i++) {
        struct section *section = &linker->objects.sections[i % count];
        if (!section->is_reached || part_of(section->header) != part || is_kernel_table(section) != (i < count))
            continue;
        uint64_t alignment = section->header->sh_addralign ? section->header->sh_addralign : 1;
        linker->alignment = alignment > linker->alignment ? alignment : linker->alignment;
        advance(next, -next->address % alignment);
        section->place = *next;
        if (is_first && part != ZEROS)
            linker->starts[part] = *next;
        is_first = false;
        advance(next, section->header->sh_size);
    }
    linker->ends[part] = *next;
}

static void lay_out(struct linker *linker)
{
    struct place next = {0};
    advance(&next, sizeof(struct headers) + linker->objects.absolute_count * sizeof(Elf64_Rela));
    for (enum part part = CONSTANTS; part < PART_COUNT; part++) {
        if (part == CODE || part == VARIABLES)
            next.address += LARGEST_PAGE;
        lay_out_part(linker, part, &next);
    }
}

static uint64_t address_of(const struct symbol *symbol)
{
    return symbol->section->place.address + symbol->offset;
}

static bool copy_section(const struct linker *linker, const struct section *section, char *image, Elf64_Rela **left)
{
    char *bytes = image + section->place.offset;
    memcpy(bytes, section->contents, section->header->sh_size);
    for (size_t i = 0; i < section->relocation_count; i++) {
        const Elf64_Rela *at = &section->relocations[i];
        uint32_t type = ELF64_R_TYPE(at->r_info);
        uint64_t place = section->place.address + at->r_offset;
        uint64_t target = address_of(&section->symbols[ELF64_R_SYM(at->r_info)]) + (uint64_t)at->r_addend;
        enum relocation_result result = RELOCATED;
        if (is_absolute_relocation(linker->objects.machine, type))
            *(*left)++ = (Elf64_Rela){place, loader_relocation(linker->objects.machine), (int64_t)target};
        else
            result = relocate(linker->objects.machine, type, bytes + at->r_offset, place, target);
        if (result == RELOCATION_UNKNOWN)
            anycl__buffer_printf(linker->log, "internal error: cannot link a relocation of type %u\n", type);
        else if (result == RELOCATION_OUT_OF_RANGE)
            anycl__buffer_append_text(linker->log, "error: the program's code and variables are too large to link\n");
        if (result != RELOCATED)
            return false;
    }
    return true;
}

static void count_kernels(const struct objects *objects, char *image)
{
    uint32_t count = 0;
    for (size_t i = 0; i < objects->section_count; i++)
        if (is_kernel_table(&objects->sections[i]))
            count += objects->sections[i].header->sh_size / sizeof(struct abi_kernel);
    char *module = image + objects->entry.section->place.offset + objects->entry.offset;
    memcpy(module + offsetof(struct abi_module, kernel_count), &count, sizeof count);
}

static void describe_segments(const struct linker *linker, struct headers *headers)
{
    for (size_t part = 0; part < SEGMENT_COUNT; part++) {
        struct place start = part == CONSTANTS ? (struct place){0} : linker->starts[part];
        headers->segments[part] = (Elf64_Phdr){
            .p_type = PT_LOAD,
            .p_flags = part_kinds[part].segment_flags,
            .p_offset = start.offset,
            .p_vaddr = start.address,
            .p_filesz = linker->ends[part].offset - start.offset,
            .p_memsz = linker->ends[part == VARIABLES ? ZEROS : part].address - start.address,
            .p_align = linker->alignment,
        };
    }
    size_t offset = offsetof(struct headers, dynamic), size = sizeof headers->dynamic;
    headers->dynamic_segment = (Elf64_Phdr){PT_DYNAMIC, PF_R, offset, offset, 0, size, size, _Alignof(Elf64_Dyn)};
    headers->dynamic[0] = (Elf64_Dyn){DT_RELA, {sizeof *headers}};
    headers->dynamic[1] = (Elf64_Dyn){DT_RELASZ, {linker->objects.absolute_count * sizeof(Elf64_Rela)}};
    headers->dynamic[2] = (Elf64_Dyn){DT_RELAENT, {sizeof(Elf64_Rela)}};
}

static void describe_sections(const struct linker *linker, struct image_sections *sections)
{
    *sections = (struct image_sections){.list = {{.name = ""}}, .count = 1};
    for (size_t part = 0; part < PART_COUNT; part++) {
        struct section_header header = {.type = part == ZEROS ? SHT_NOBITS : SHT_PROGBITS,
                                        .flags = part_kinds[part].section_flags,
                                        .address = linker->starts[part].address,
                                        .offset = linker->starts[part].offset,
                                        .size = linker->ends[part].address - linker->starts[part].address};
        sections->list[sections->count++] = (struct image_section){part_kinds[part].name, header, NULL};
    }
    struct section_header dynamic = {.type = SHT_DYNAMIC,
                                     .flags = SHF_ALLOC,
                                     .address = offsetof(struct headers, dynamic),
                                     .offset = offsetof(struct headers, dynamic),
                                     .size = DYNAMIC_ENTRY_COUNT * sizeof(Elf64_Dyn),
                                     .entry_size = sizeof(Elf64_Dyn)};
    sections->list[sections->count++] = (struct image_section){".dynamic", dynamic, NULL};
}

static Elf64_Ehdr describe_file(unsigned machine, uint64_t entry)
{
    return (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_DYN,
        .e_machine = (uint16_t)machine,
        .e_version = EV_CURRENT,
        .e_entry = entry,
        .e_phoff = offsetof(struct headers, segments),
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_phentsize = sizeof(Elf64_Phdr),
        .e_phnum = SEGMENT_COUNT + 1,
    };
}

static bool write_image(struct linker *linker, struct buffer *output)
{
    size_t size = linker->ends[VARIABLES].offset;
    struct headers *headers = allocate(size, 1);
    Elf64_Rela *left_to_loader = (void *)(headers + 1);
    bool linked = true;
    for (size_t i = 0; i < linker->objects.section_count && linked; i++)
        if (linker->objects.sections[i].is_reached && part_of(linker->objects.sections[i].header) != ZEROS)
            linked = copy_section(linker, &linker->objects.sections[i], (char *)headers, &left_to_loader);
    count_kernels(&linker->objects, (char *)headers);
    headers->file = describe_file(linker->objects.machine, address_of(&linker->objects.entry));
    describe_segments(linker, headers);
    struct image_sections sections;
    struct buffer file = {0};
    describe_sections(linker, &sections);
    anycl__buffer_append(&file, headers, size);
    linked = linked && write_annex(&linker->objects, &sections, &file, linker->log);
    if (linked)
        anycl__buffer_append(output, buffer_contents(&file), file.size);
    anycl__buffer_free(&file);
    free(headers);
    return linked;
}

bool link_image(const struct bytes *files, size_t count, const char *entry_symbol, struct buffer *image,
                struct buffer *log)
{
    struct linker linker = {.alignment = LARGEST_PAGE, .log = log};
    bool linked = read_objects(files, count, entry_symbol, &linker.objects, log);
    if (linked) {
        lay_out(&linker);
        linked = write_image(&linker, image);
    }
    free(linker.objects.functions);
    anycl__pool_free(&linker.objects.pool);
    return linked;
}
