/* The table of sections of a CPU image. Loading needs none: they are for debuggers, profilers and disassemblers. The
 * structures are those of the System V ABI's generic part, declared here because Windows and macOS have no <elf.h>. */
#ifndef ANYCL_BUNDLE_FORMAT_SECTIONS_H
#define ANYCL_BUNDLE_FORMAT_SECTIONS_H

#include "bundle/containers/buffer.h"

#include <stdint.h>

/* Sections of debug information come last. The one of this name lists the 64-bit addresses in the others. */
#define DEBUG_SECTION_PREFIX ".debug_"
#define ADDRESSES_SECTION DEBUG_SECTION_PREFIX "anycl_addresses"

struct debug_address {
    uint32_t section, offset;
};

struct elf_header {
    unsigned char identity[16];
    uint16_t type, machine;
    uint32_t version;
    uint64_t entry, segments_offset, sections_offset;
    uint32_t flags;
    uint16_t header_size, segment_size, segment_count, section_size, section_count, section_names;
};

struct elf_symbol {
    uint32_t name;
    uint8_t kind, visibility;
    uint16_t section;
    uint64_t address, size;
};

enum { SECTION_BYTES = 1, SECTION_SYMBOLS = 2, SECTION_STRINGS = 3, SECTION_ZEROS = 8 };
enum { SECTION_IS_LOADED = 2, SECTION_IS_CODE = 4 };
enum { MOST_SECTIONS = 32 };

struct section_header {
    uint32_t name, type;
    uint64_t flags, address, offset, size;
    uint32_t link, information;
    uint64_t alignment, entry_size;
};

struct image_section {
    const char *name;
    struct section_header header;
    const void *contents; /* NULL if it is loaded, or has none */
};

/* The first is ELF's empty one. The section that holds their names is not listed. */
struct image_sections {
    struct image_section list[MOST_SECTIONS];
    unsigned count;
};

/* Returns false if the table is absent or damaged. The result points into the file. */
bool anycl__sections_read(struct bytes file, struct image_sections *sections);

/* Appends the sections' contents and their table to a file that has its header, and sets their offsets. */
void anycl__sections_write(struct image_sections *sections, struct buffer *file);

/* Start from {0}. */
struct symbol_table {
    struct buffer symbols, names;
};

/* Adds a function, whose name is set here. */
void anycl__symbols_add(struct symbol_table *table, struct bytes name, struct elf_symbol function);

/* Adds two sections, which point into the table. */
void anycl__sections_add_symbols(struct image_sections *sections, const struct symbol_table *table);

#endif
