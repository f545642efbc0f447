/* Maps the ELF file of a CPU image into memory. No page is ever writable and executable at once. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_CODE_ELF_H
#define ANYCL_RUNTIME_CPU_LAUNCH_CODE_ELF_H

#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>

enum { ELF_MAX_SEGMENTS = 8 };

struct elf_range {
    uint64_t offset, size;
};

struct elf_image {
    void *pages;
    size_t mapped_size;
    char *base;    /* where address 0 of the file lies */
    uint64_t size; /* all of these bytes from base on can be read */
    uint64_t entry;
    struct elf_range code[ELF_MAX_SEGMENTS];
    unsigned code_count;
    uint64_t code_in_file; /* the offset of the last of those */
};

/* Returns what anycl__module_load does. On failure nothing stays mapped. */
cl_int anycl__elf_map(const void *file, size_t size, struct elf_image *image, const char **reason);
void anycl__elf_unmap(struct elf_image *image);

/* Whether the bytes lie in the image, and start at a multiple of `alignment`. */
bool anycl__elf_holds(const struct elf_image *image, const void *start, uint64_t size, size_t alignment);
bool anycl__elf_holds_text(const struct elf_image *image, const char *text);
bool anycl__elf_holds_code(const struct elf_image *image, uintptr_t address);

#endif
