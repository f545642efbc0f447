/* Object files as one list of sections, and which of those the entry and the tables of kernels reach. */
#ifndef ANYCL_COMPILER_LINKER_OBJECTS_H
#define ANYCL_COMPILER_LINKER_OBJECTS_H

#include "bundle/containers/buffer.h"
#include "bundle/containers/hash.h"
#include "bundle/containers/pool.h"

#include <elf.h>

/* In the image's file and in its memory. */
struct place {
    uint64_t offset, address;
};

struct section {
    const char *name;
    const Elf64_Shdr *header;
    const void *contents;
    const Elf64_Rela *relocations;
    size_t relocation_count;
    const struct symbol *symbols; /* its object's, as relocations number them */
    bool is_reached;
    struct place place;
};

struct symbol {
    const char *name;
    struct section *section; /* NULL if no object defines it */
    uint64_t offset, size;
};

/* Start from {0}. Everything points into the files and into `pool`. */
struct objects {
    unsigned machine;
    struct section *sections;
    size_t section_count;
    struct symbol entry;
    struct symbol *functions; /* from malloc() */
    size_t function_count;
    size_t absolute_count; /* of the relocations in reached sections that are left to the loader */
    struct pool pool;
};

bool is_kernel_table(const struct section *section);

/* Fails if the entry reaches a symbol that is not defined. */
bool read_objects(const struct bytes *files, size_t count, const char *entry_symbol, struct objects *objects,
                  struct buffer *log);

#endif
