/* A loader for the small part of ELF that images use. The structures are those of the System V ABI's generic part,
 * declared here because Windows and macOS have no <elf.h>. */
#include "runtime/cpu/launch/code/elf.h"

#include "bundle/format/sections.h"
#include "os/memory.h"
#include "runtime/cpu/objects/arithmetic.h"

#include <string.h>

#if defined(__x86_64__)
enum { THIS_MACHINE = 62, RELOCATION_RELATIVE = 8 };
#else
enum { THIS_MACHINE = 183, RELOCATION_RELATIVE = 1027 };
#endif

enum { TYPE_SHARED_OBJECT = 3, RELOCATION_NONE = 0, LARGEST_ALIGNMENT = 2 << 20 };
enum { SEGMENT_LOAD = 1, SEGMENT_DYNAMIC = 2, SEGMENT_INTERPRETER = 3, SEGMENT_THREAD_LOCAL = 7 };
enum { SEGMENT_EXECUTABLE = 1, SEGMENT_WRITABLE = 2 };
enum { TAG_END = 0, TAG_NEEDED = 1, TAG_RELA = 7, TAG_RELA_SIZE = 8, TAG_REL = 17, TAG_JUMP_REL = 23, TAG_RELR = 36 };

#define LARGEST_IMAGE (UINT64_C(1) << 32)

struct segment {
    uint32_t type, flags;
    uint64_t offset, address, physical_address, file_size, memory_size, alignment;
};

struct dynamic_entry {
    uint64_t tag, value;
};

struct relocation {
    uint64_t address, type, addend; /* the high half of `type` is a symbol, and there are none */
};

struct layout {
    struct segment loads[ELF_MAX_SEGMENTS], dynamic;
    unsigned load_count;
    uint64_t size, alignment, entry;
};

/* The functions that return a string return NULL, or what is wrong with the image. */

static struct elf_range pages_of(const struct segment *segment)
{
    uint64_t page = anycl__page_size(), start = segment->address / page * page;
    return (struct elf_range){start, align_up(segment->address + segment->memory_size, page) - start};
}

static bool mixes_writing_and_running(const struct segment *one, const struct segment *other)
{
    return ((one->flags | other->flags) & SEGMENT_WRITABLE) && ((one->flags | other->flags) & SEGMENT_EXECUTABLE);
}

static const char *add_load(struct layout *layout, const struct segment *segment, size_t file_size)
{
    if (layout->load_count == ELF_MAX_SEGMENTS)
        return "has too many segments";
    if (!fits_within(segment->offset, segment->file_size, file_size) || segment->file_size > segment->memory_size)
        return "has a segment that lies outside it";
    if (segment->address < layout->size || !fits_within(segment->address, segment->memory_size, LARGEST_IMAGE))
        return "has segments that overlap or are too large";
    if (segment->alignment > LARGEST_ALIGNMENT || (segment->alignment > 1 && !is_power_of_two(segment->alignment)))
        return "has a segment with an impossible alignment";

    layout->loads[layout->load_count++] = *segment;
    for (unsigned i = 0; i < layout->load_count; i++) {
        struct elf_range earlier = pages_of(&layout->loads[i]);
        if (earlier.offset + earlier.size > pages_of(segment).offset &&
            mixes_writing_and_running(&layout->loads[i], segment))
            return "has code and writable data in one page";
    }
    layout->size = segment->address + segment->memory_size;
    layout->alignment = larger(layout->alignment, segment->alignment);
    return NULL;
}

static const char *read_header(const char *file, size_t size, struct elf_header *header)
{
    static const unsigned char little_endian_64_bits[] = {0x7f, 'E', 'L', 'F', 2, 1, 1};
    if (size < sizeof *header || memcmp(file, little_endian_64_bits, sizeof little_endian_64_bits) != 0)
        return "is not a 64-bit little-endian ELF file";
    memcpy(header, file, sizeof *header);
    if (header->machine != THIS_MACHINE)
        return "is for another kind of processor";
    if (header->type != TYPE_SHARED_OBJECT)
        return "is not position-independent";
    if (header->segment_size != sizeof(struct segment) ||
        !fits_within(header->segments_offset, header->segment_count * sizeof(struct segment), size))
        return "has a damaged table of segments";
    return NULL;
}

static const char *read_layout(const char *file, size_t size, struct layout *layout)
{
    struct elf_header header;
    const char *fault = read_header(file, size, &header);
    if (fault)
        return fault;
    *layout = (struct layout){.alignment = anycl__page_size(), .entry = header.entry};
    for (unsigned i = 0; i < header.segment_count && !fault; i++) {
        struct segment segment;
        memcpy(&segment, file + header.segments_offset + i * sizeof segment, sizeof segment);
        if (segment.type == SEGMENT_LOAD && segment.memory_size > 0)
            fault = add_load(layout, &segment, size);
        else if (segment.type == SEGMENT_DYNAMIC)
            layout->dynamic = segment;
        else if (segment.type == SEGMENT_INTERPRETER || segment.type == SEGMENT_THREAD_LOCAL)
            fault = "needs the system's loader";
    }
    return fault || layout->entry < layout->size ? fault : "has no entry point";
}

static const char *find_relocations(const struct elf_image *image, const struct segment *dynamic,
                                    struct elf_range *table)
{
    if (!fits_within(dynamic->address, dynamic->file_size, image->size))
        return "has a damaged dynamic section";
    struct dynamic_entry entry;
    for (uint64_t offset = 0; offset + sizeof entry <= dynamic->file_size; offset += sizeof entry) {
        memcpy(&entry, image->base + dynamic->address + offset, sizeof entry);
        if (entry.tag == TAG_END)
            break;
        if (entry.tag == TAG_NEEDED || entry.tag == TAG_JUMP_REL)
            return "imports code";
        if (entry.tag == TAG_REL || entry.tag == TAG_RELR)
            return "has relocations in an unknown form";
        if (entry.tag == TAG_RELA)
            table->offset = entry.value;
        if (entry.tag == TAG_RELA_SIZE)
            table->size = entry.value;
    }
    return NULL;
}

static const char *relocate(const struct elf_image *image, const struct segment *dynamic, size_t file_size)
{
    struct elf_range table = {0};
    const char *fault = find_relocations(image, dynamic, &table);
    if (fault)
        return fault;
    struct relocation relocation;
    if (!fits_within(table.offset, table.size, image->size) || table.size > file_size || table.size % sizeof relocation)
        return "has a damaged table of relocations";
    for (uint64_t offset = 0; offset < table.size; offset += sizeof relocation) {
        memcpy(&relocation, image->base + table.offset + offset, sizeof relocation);
        if (relocation.type == RELOCATION_NONE)
            continue;
        uint64_t value = (uintptr_t)image->base + relocation.addend;
        if (relocation.type != RELOCATION_RELATIVE || !fits_within(relocation.address, sizeof value, image->size))
            return "has a relocation that the runtime cannot apply";
        memcpy(image->base + relocation.address, &value, sizeof value);
    }
    return NULL;
}

static bool protect(struct elf_image *image, const struct layout *layout)
{
    if (!anycl__pages_protect(image->pages, image->mapped_size, OS_PROTECT_READ))
        return false;
    for (const struct segment *segment = layout->loads; segment < layout->loads + layout->load_count; segment++) {
        if (!(segment->flags & (SEGMENT_EXECUTABLE | SEGMENT_WRITABLE)))
            continue;
        bool is_code = segment->flags & SEGMENT_EXECUTABLE;
        if (is_code) {
            image->code[image->code_count++] = (struct elf_range){segment->address, segment->file_size};
            image->code_in_file = segment->offset;
        }
        struct elf_range pages = pages_of(segment);
        if (!anycl__pages_protect(image->base + pages.offset, pages.size,
                                  is_code ? OS_PROTECT_READ_EXECUTE : OS_PROTECT_READ_WRITE))
            return false;
    }
    return true;
}

static cl_int fill_pages(const char *file, size_t size, const struct layout *layout, struct elf_image *image,
                         const char **reason)
{
    image->base = align_pointer(image->pages, layout->alignment);
    for (const struct segment *segment = layout->loads; segment < layout->loads + layout->load_count; segment++)
        memcpy(image->base + segment->address, file + segment->offset, segment->file_size);
    *reason = relocate(image, &layout->dynamic, size);
    if (*reason)
        return CL_INVALID_BINARY;
    if (protect(image, layout))
        return CL_SUCCESS;
    *reason = "cannot be run, because the system refuses to make memory executable";
    return CL_OUT_OF_RESOURCES;
}

cl_int anycl__elf_map(const void *file, size_t size, struct elf_image *image, const char **reason)
{
    struct layout layout;
    *reason = read_layout(file, size, &layout);
    if (*reason)
        return CL_INVALID_BINARY;
    size_t mapped_size = align_up(layout.size, anycl__page_size()) + layout.alignment - anycl__page_size();
    *image = (struct elf_image){anycl__pages_map(mapped_size), mapped_size, .size = layout.size, .entry = layout.entry};
    if (!image->pages) {
        *reason = "does not fit in memory";
        return CL_OUT_OF_HOST_MEMORY;
    }
    cl_int status = fill_pages(file, size, &layout, image, reason);
    if (status != CL_SUCCESS)
        anycl__elf_unmap(image);
    return status;
}

void anycl__elf_unmap(struct elf_image *image)
{
    anycl__pages_unmap(image->pages, image->mapped_size);
    *image = (struct elf_image){0};
}

bool anycl__elf_holds(const struct elf_image *image, const void *start, uint64_t size, size_t alignment)
{
    return (uintptr_t)start % alignment == 0 &&
           fits_within((uintptr_t)start - (uintptr_t)image->base, size, image->size);
}

bool anycl__elf_holds_text(const struct elf_image *image, const char *text)
{
    return anycl__elf_holds(image, text, 1, 1) && memchr(text, '\0', image->size - (uint64_t)(text - image->base));
}

bool anycl__elf_holds_code(const struct elf_image *image, uintptr_t address)
{
    for (unsigned i = 0; i < image->code_count; i++) {
        if (address - (uintptr_t)image->base - image->code[i].offset < image->code[i].size)
            return true;
    }
    return false;
}
