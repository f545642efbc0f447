/* A debugger is given a small ELF file in memory, with the image's tables moved to where the image lies. perf knows
 * only files on disk, so for it the image is written out and its code is mapped from there. */
#include "runtime/cpu/launch/code/symbols.h"

#include "bundle/format/sections.h"
#include "os/ascii.h"
#include "os/memory.h"
#include "os/path.h"
#include "runtime/core/log.h"
#include "runtime/cpu/launch/code/module.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/programs/debugging.h"
#include "runtime/programs/source/cache.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Names for images that have no symbols */

struct function_start {
    uint64_t address;
    const char *name;
};

static void add_start(struct buffer *starts, const struct elf_image *image, uintptr_t address, const char *name)
{
    if (anycl__elf_holds_code(image, address))
        anycl__buffer_append(starts, &(struct function_start){address - (uintptr_t)image->base, name},
                             sizeof(struct function_start));
}

/* A run function may only choose between two others, whose addresses it then takes at once, each with a `lea`. */
static void add_run_function(struct buffer *starts, const struct elf_image *image, const struct abi_kernel *build,
                             const char *name)
{
    enum { REACH = 24, LEA_SIZE = 7, DISTANCE_OFFSET = 3 };
    const unsigned char *code = (const unsigned char *)(uintptr_t)build->run;
    add_start(starts, image, (uintptr_t)code, name);
    for (unsigned i = 0; i < REACH && anycl__elf_holds_code(image, (uintptr_t)code + i + LEA_SIZE); i++) {
        int32_t distance;
        memcpy(&distance, code + i + DISTANCE_OFFSET, sizeof distance);
        if ((code[i] & 0xfb) == 0x48 && code[i + 1] == 0x8d && (code[i + 2] & 0xc7) == 0x05)
            add_start(starts, image, (uintptr_t)code + i + LEA_SIZE + (uintptr_t)(intptr_t)distance, name);
    }
}

static int compare_starts(const void *left, const void *right)
{
    const struct function_start *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static const char *only_kernel(const struct module *module)
{
    for (uint32_t i = 1; i < module->kernel_count; i++)
        if (strcmp(module->kernels[i].builds[0].name, module->kernels[0].builds[0].name) != 0)
            return NULL;
    return module->kernel_count ? module->kernels[0].builds[0].name : NULL;
}

/* Subroutines come first in the code, and nothing tells whose they are. Each run function reaches to the next. */
static void guess_symbols(const struct module *module, uint16_t section, struct symbol_table *table)
{
    const struct elf_image *image = &module->image;
    struct buffer list = {0};
    const char *only = only_kernel(module);
    add_start(&list, image, (uintptr_t)image->base + image->code[0].offset, only ? only : "anycl.kernel");
#ifdef __x86_64__
    for (const struct loaded_kernel *kernel = module->kernels; !only && kernel < module->kernels + module->kernel_count;
         kernel++)
        for (unsigned i = 0; i < kernel->build_count; i++)
            add_run_function(&list, image, &kernel->builds[i], kernel->builds[0].name);
#else
    (void)add_run_function;
#endif
    struct function_start *starts = (void *)list.data;
    size_t count = list.failed ? 0 : list.size / sizeof *starts;
    if (count > 1)
        qsort(starts + 1, count - 1, sizeof *starts, compare_starts);
    for (size_t i = 0; i < count; i++) {
        uint64_t end = i + 1 < count ? starts[i + 1].address : image->code[0].offset + image->code[0].size;
        if (end > starts[i].address)
            anycl__symbols_add(
                table, (struct bytes){starts[i].name, strlen(starts[i].name)},
                (struct elf_symbol){.section = section, .address = starts[i].address, .size = end - starts[i].address});
    }
    anycl__buffer_free(&list);
}

static unsigned find_section(const struct image_sections *sections, const char *name)
{
    for (unsigned i = 1; i < sections->count; i++)
        if (strcmp(sections->list[i].name, name) == 0)
            return i;
    return 0;
}

/* Files */

/* Where the segments end, and the tables begin. */
static size_t loaded_size(const struct image_sections *sections)
{
    uint64_t size = sizeof(struct elf_header);
    for (const struct image_section *section = sections->list; section < sections->list + sections->count; section++)
        if (section->header.flags & SECTION_IS_LOADED && section->header.type != SECTION_ZEROS)
            size = larger(size, section->header.offset + section->header.size);
    return size;
}

void anycl__strip_image(struct bytes file, struct buffer *stripped)
{
    struct image_sections sections;
    if (!anycl__sections_read(file, &sections)) {
        anycl__buffer_append(stripped, file.data, file.size);
        return;
    }
    while (sections.count > 1 && starts_with(sections.list[sections.count - 1].name, DEBUG_SECTION_PREFIX))
        sections.count--;
    anycl__buffer_append(stripped, file.data, loaded_size(&sections));
    anycl__sections_write(&sections, stripped);
}

static void add_base(char *place, uint64_t base)
{
    uint64_t address;
    memcpy(&address, place, sizeof address);
    address += base;
    memcpy(place, &address, sizeof address);
}

static void move_contents(const struct image_sections *sections, char *file, uint64_t base)
{
    const struct image_section *symbols = &sections->list[find_section(sections, ".symtab")];
    for (size_t i = 1; symbols->contents && i < symbols->header.size / sizeof(struct elf_symbol); i++)
        add_base(file + symbols->header.offset + i * sizeof(struct elf_symbol) + offsetof(struct elf_symbol, address),
                 base);
    const struct image_section *list = &sections->list[find_section(sections, ADDRESSES_SECTION)];
    for (size_t i = 0; list->contents && i < list->header.size / sizeof(struct debug_address); i++) {
        struct debug_address at;
        memcpy(&at, (const char *)list->contents + i * sizeof at, sizeof at);
        const struct image_section *section = &sections->list[at.section < sections->count ? at.section : 0];
        if (section->contents && fits_within(at.offset, sizeof(uint64_t), section->header.size))
            add_base(file + section->header.offset + at.offset, base);
    }
}

/* It has no segments, since the debugger reads those from memory. */
static void tell_debuggers(struct module *module, struct bytes file, struct image_sections sections)
{
    uint64_t base = (uintptr_t)module->image.base;
    for (struct image_section *section = sections.list + 1; section < sections.list + sections.count; section++) {
        struct section_header *header = &section->header;
        if (header->flags & SECTION_IS_LOADED)
            *header = (struct section_header){
                .type = SECTION_ZEROS, .flags = header->flags, .address = base + header->address, .size = header->size};
        else if (strcmp(section->name, ".eh_frame") == 0) /* it gives addresses from its own */
            header->address += base;
    }
    struct elf_header header;
    struct buffer copy = {0};
    memcpy(&header, file.data, sizeof header);
    header.entry = header.segments_offset = header.segment_count = 0;
    anycl__buffer_append(&copy, &header, sizeof header);
    anycl__sections_write(&sections, &copy);
    module->symbols = copy.failed ? NULL : calloc(1, sizeof *module->symbols);
    if (!module->symbols) {
        anycl__buffer_free(&copy);
        return;
    }
    move_contents(&sections, copy.data, base);
    *module->symbols = (struct os_symbol_file){.data = copy.data, .size = copy.size};
    anycl__debugger_announce(module->symbols);
}

static bool map_code_from(const struct elf_image *image, const char *path)
{
    const struct elf_range *code = image->code;
    uint64_t before = code->offset % anycl__page_size();
    errno = EINVAL;
    return image->code_in_file % anycl__page_size() == before &&
           anycl__pages_replace_with_file(image->base + code->offset - before, before + code->size, path,
                                          image->code_in_file - before);
}

/* perf reads the file when it reports, so that stays. */
static void tell_profilers(const struct module *module, struct bytes file, struct image_sections sections)
{
    struct buffer copy = {0};
    anycl__buffer_append(&copy, file.data, file.size);
    anycl__sections_write(&sections, &copy);
    char name[HASH_TEXT_SIZE];
    anycl__hash_format(anycl__hash(file.data, file.size), name);
    char *folder = anycl__debug_folder(CACHE_OF_IMAGES), *path = anycl__path_join(folder, name);
    if (path && !copy.failed && anycl__cache_is_on())
        anycl__cache_trim(CACHE_OF_IMAGES, anycl__cache_limit(), &(struct cache_usage){0});
    if (path && !copy.failed && anycl__folder_make(folder) &&
        anycl__keep_file(path, (struct bytes){copy.data, copy.size}) && map_code_from(&module->image, path))
        anycl__log("profilers find the code in %s", path);
    else
        anycl__log("profilers will not find the code, which cannot be run from %s: %s", path ? path : "a file",
                   strerror(errno));
    free(path);
    free(folder);
    anycl__buffer_free(&copy);
}

void anycl__symbols_show(struct module *module, struct bytes file)
{
    struct image_sections sections;
    if (!OS_HAS_DEBUGGERS || module->image.code_count != 1 || !anycl__sections_read(file, &sections) ||
        !find_section(&sections, ".text"))
        return;
    struct symbol_table guessed = {0};
    if (!find_section(&sections, ".symtab") && sections.count + 2 < MOST_SECTIONS) {
        guess_symbols(module, (uint16_t)find_section(&sections, ".text"), &guessed);
        anycl__sections_add_symbols(&sections, &guessed);
        sections.list[find_section(&sections, ".dynamic")].header.link = find_section(&sections, ".strtab");
    }
    if (anycl__is_profiled())
        tell_profilers(module, file, sections);
    tell_debuggers(module, file, sections);
    anycl__buffer_free(&guessed.symbols);
    anycl__buffer_free(&guessed.names);
}

void anycl__symbols_hide(struct module *module)
{
    if (!module->symbols)
        return;
    anycl__debugger_withdraw(module->symbols);
    free((void *)module->symbols->data);
    free(module->symbols);
}
