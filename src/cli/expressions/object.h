/* As much of the object formats as finding descriptors and sealing need. Descriptors are found by their magic number
 * in a file's bytes, so no section, symbol or relocation is read. */
#ifndef ANYCL_CLI_EXPRESSIONS_OBJECT_H
#define ANYCL_CLI_EXPRESSIONS_OBJECT_H

#include "bundle/format/protocol.h"

enum object_format {
    OBJECT_NONE,
    OBJECT_ELF,
    OBJECT_COFF,
    OBJECT_PE,
    OBJECT_MACH_O,
    OBJECT_UNIVERSAL, /* several Mach-O files */
    OBJECT_BITCODE,
    OBJECT_ARCHIVE,
    OBJECT_THIN_ARCHIVE
};

enum object_format object_format(struct bytes file);

/* Whether it is a program or a shared library. */
bool is_linked(struct bytes file);

/* Whether the file's header places something beyond its end. */
bool is_truncated(struct bytes file);

/* Steps through the members of an archive or a universal file. Start with *position at 0. */
bool next_member(struct bytes file, size_t *position, struct bytes *member);

/* The part of `file` at that offset, which is empty unless all of it is there. */
struct bytes part_of(struct bytes file, uint64_t offset, uint64_t size);

/* A number of `size` bytes, or 0 if it is not all in the file. */
uint64_t little_endian_at(struct bytes file, uint64_t offset, size_t size);
uint64_t big_endian_at(struct bytes file, uint64_t offset, size_t size);

/* The next load command of that type in a Mach-O file after `previous`, which starts as {0}. Empty if none is left. */
struct bytes next_load_command(struct bytes file, uint32_t type, struct bytes previous);

/* The first copy of `pattern` at or after `from`, or NULL. */
const unsigned char *find_bytes(struct bytes file, const void *from, struct bytes pattern);

#endif
