/* Reads ELF's program headers, PE's sections and Mach-O's segments. */
#include "cli/sealing/addresses.h"

#include "cli/expressions/object.h"

enum { ELF_LOAD = 1, PE_SECTION_SIZE = 40, MACH_O_SEGMENT = 0x19 };

static void add_segment(struct address_map *map, uint64_t address, uint64_t offset, uint64_t size)
{
    if (map->count == MOST_SEGMENTS)
        return;
    map->segments[map->count].address = address & map->mask;
    map->segments[map->count].offset = offset;
    map->segments[map->count++].size = size;
}

static void map_elf(struct bytes file, struct address_map *map)
{
    uint64_t header = little_endian_at(file, 32, 8), header_size = little_endian_at(file, 54, 2);
    for (uint64_t count = little_endian_at(file, 56, 2); count > 0; count--, header += header_size)
        if (little_endian_at(file, header, 4) == ELF_LOAD)
            add_segment(map, little_endian_at(file, header + 16, 8), little_endian_at(file, header + 8, 8),
                        little_endian_at(file, header + 32, 8));
}

static void map_pe(struct bytes file, struct address_map *map)
{
    uint64_t header = little_endian_at(file, 0x3c, 4) + 4, base = little_endian_at(file, header + 44, 8);
    uint64_t section = header + 20 + little_endian_at(file, header + 16, 2);
    for (uint64_t count = little_endian_at(file, header + 2, 2); count > 0; count--, section += PE_SECTION_SIZE)
        add_segment(map, base + little_endian_at(file, section + 12, 4), little_endian_at(file, section + 20, 4),
                    little_endian_at(file, section + 16, 4));
}

/* A chained fix-up keeps its link in the upper bits, and may leave out the image's base, which is 2^32. */
static void map_mach_o(struct bytes file, struct address_map *map)
{
    map->mask = UINT32_MAX;
    for (struct bytes segment = {0}; (segment = next_load_command(file, MACH_O_SEGMENT, segment)).size;)
        add_segment(map, little_endian_at(segment, 24, 8), little_endian_at(segment, 40, 8),
                    little_endian_at(segment, 48, 8));
}

struct address_map map_addresses(struct bytes file)
{
    struct address_map map = {.mask = UINT64_MAX};
    enum object_format format = object_format(file);
    if (format == OBJECT_ELF && little_endian_at(file, 4, 1) == 2)
        map_elf(file, &map);
    else if (format == OBJECT_PE)
        map_pe(file, &map);
    else if (format == OBJECT_MACH_O)
        map_mach_o(file, &map);
    return map;
}

uint64_t offset_of_pointer(const struct address_map *map, uint64_t pointer)
{
    for (size_t i = 0; i < map->count; i++) {
        uint64_t distance = (pointer & map->mask) - map->segments[i].address;
        if (distance < map->segments[i].size)
            return map->segments[i].offset + distance;
    }
    return 0;
}
