/* What the processor says about itself. The x86-64 levels are those of the System V psABI. */
#include "os/cpu.h"

#include "os/clock.h"
#include "os/system.h"

#include <stdio.h>
#include <string.h>

#ifdef __x86_64__

#include <cpuid.h>

struct leaf {
    unsigned eax, ebx, ecx, edx;
};

#define LEAF_EXTENDED 0x80000000u
#define LEAF_EXTENDED_FEATURES 0x80000001u
#define LEAF_BRAND 0x80000002u
#define LEAF_AMD_CACHES 0x8000001du
enum { LEAF_VENDOR = 0, LEAF_FEATURES = 1, LEAF_INTEL_CACHES = 4, LEAF_MORE_FEATURES = 7 };

/* The registers that the operating system saves, from XCR0. */
enum { STATE_AVX = 0x06, STATE_AVX512 = 0xe6 };

enum { CACHE_NONE = 0, CACHE_INSTRUCTIONS = 2, MAX_CACHES = 8 };
enum { PCI_INTEL = 0x8086, PCI_AMD = 0x1022 };

static struct leaf read_leaf(unsigned number, unsigned subleaf)
{
    struct leaf leaf;
    __cpuid_count(number, subleaf, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
    return leaf;
}

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

static unsigned saved_state(void)
{
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

enum os_cpu_level anycl__cpu_level(void)
{
    unsigned features = read_leaf(LEAF_FEATURES, 0).ecx;
    unsigned extended = read_leaf(LEAF_EXTENDED_FEATURES, 0).ecx;
    if (!has_all(features, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B) ||
        !has_all(extended, bit_LAHF_LM))
        return OS_CPU_X86_64_V1;
    if (!has_all(features, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_MOVBE) || !has_all(extended, bit_LZCNT) ||
        read_leaf(LEAF_VENDOR, 0).eax < LEAF_MORE_FEATURES)
        return OS_CPU_X86_64_V2;

    unsigned more = read_leaf(LEAF_MORE_FEATURES, 0).ebx, state = saved_state();
    if (!has_all(more, bit_AVX2 | bit_BMI | bit_BMI2) || !has_all(state, STATE_AVX))
        return OS_CPU_X86_64_V2;
    if (!has_all(more, bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | (unsigned)bit_AVX512VL) ||
        !has_all(state, STATE_AVX512))
        return OS_CPU_X86_64_V3;
    return OS_CPU_X86_64_V4;
}

static void read_brand(struct os_cpu_description *description)
{
    struct leaf leaves[4] = {read_leaf(LEAF_BRAND, 0), read_leaf(LEAF_BRAND + 1, 0), read_leaf(LEAF_BRAND + 2, 0)};
    const char *brand = (const char *)leaves;
    brand += strspn(brand, " ");
    size_t length = strlen(brand);
    while (length > 0 && brand[length - 1] == ' ')
        length--;
    snprintf(description->name, sizeof description->name, "%.*s", (int)length, brand);
}

/* Intel's and AMD's leaves have the same layout. */
static void read_caches(struct os_cpu_description *description, unsigned number)
{
    for (unsigned index = 0; index < MAX_CACHES; index++) {
        struct leaf cache = read_leaf(number, index);
        unsigned type = cache.eax & 0x1f, level = cache.eax >> 5 & 7;
        if (type == CACHE_NONE)
            return;
        if (type == CACHE_INSTRUCTIONS)
            continue;
        uint64_t ways = (cache.ebx >> 22) + 1, partitions = (cache.ebx >> 12 & 0x3ff) + 1, sets = cache.ecx + 1;
        uint32_t line_size = (cache.ebx & 0xfff) + 1;
        anycl__cpu_note_cache(description, level, ways * partitions * sets * line_size, line_size);
    }
}

static void describe_from_processor(struct os_cpu_description *description)
{
    struct leaf vendor = read_leaf(LEAF_VENDOR, 0);
    unsigned letters[3] = {vendor.ebx, vendor.edx, vendor.ecx};
    memcpy(description->vendor, letters, sizeof letters);

    unsigned last_extended = read_leaf(LEAF_EXTENDED, 0).eax;
    if (last_extended >= LEAF_BRAND + 2)
        read_brand(description);
    if (strcmp(description->vendor, "GenuineIntel") == 0) {
        description->vendor_id = PCI_INTEL;
        if (vendor.eax >= LEAF_INTEL_CACHES)
            read_caches(description, LEAF_INTEL_CACHES);
    } else if (strcmp(description->vendor, "AuthenticAMD") == 0) {
        description->vendor_id = PCI_AMD;
        if (last_extended >= LEAF_AMD_CACHES)
            read_caches(description, LEAF_AMD_CACHES);
    }
}

#else

enum { PCI_ARM = 0x13b5 };

enum os_cpu_level anycl__cpu_level(void)
{
    return OS_CPU_AARCH64;
}

static void describe_from_processor(struct os_cpu_description *description)
{
    snprintf(description->vendor, sizeof description->vendor, "Arm");
    description->vendor_id = PCI_ARM;
}

#endif

const char *anycl__cpu_level_name(enum os_cpu_level level)
{
    static const char *const names[] = {"unknown", "x86-64-v1", "x86-64-v2", "x86-64-v3", "x86-64-v4", "aarch64"};
    return names[level];
}

void anycl__cpu_note_cache(struct os_cpu_description *description, unsigned level, uint64_t size, uint32_t line_size)
{
    if (level == 1) {
        description->level1_cache_size = size;
        description->cache_line_size = line_size;
    }
    if (level == 2)
        description->level2_cache_size = size;
    if (size > description->last_cache_size)
        description->last_cache_size = size;
}

/* Each addition needs the one before it, so it takes one cycle on every processor. Some fold constants away. */
static uint64_t time_additions(unsigned count)
{
    enum { ADDITIONS_PER_ROUND = 64 };
    uint64_t sum = 1, start = anycl__clock_now();
    for (unsigned i = 0; i < count / ADDITIONS_PER_ROUND; i++) {
#ifdef __x86_64__
        __asm__ volatile(".rept 64\nadd %0, %0\n.endr" : "+r"(sum) : : "cc");
#else
        __asm__ volatile(".rept 64\nadd %0, %0, %0\n.endr" : "+r"(sum));
#endif
    }
    return anycl__clock_now() - start;
}

uint32_t anycl__cpu_measure_megahertz(void)
{
    enum { TRIES = 4, CYCLES = 1 << 16, STEP = 100 };
    uint64_t least = UINT64_MAX;
    for (unsigned i = 0; i < TRIES; i++) {
        uint64_t time = time_additions(CYCLES);
        least = time > 0 && time < least ? time : least;
    }
    uint64_t steps = (CYCLES * UINT64_C(1000) / least + STEP / 2) / STEP;
    return (uint32_t)(steps > 0 ? steps : 1) * STEP;
}

void anycl__cpu_describe(struct os_cpu_description *description)
{
    *description = (struct os_cpu_description){0};
    describe_from_processor(description);
    anycl__cpu_describe_from_system(description);

    if (!description->name[0])
        snprintf(description->name, sizeof description->name, "%s CPU", anycl__cpu_level_name(anycl__cpu_level()));
    if (!description->megahertz)
        description->megahertz = anycl__cpu_measure_megahertz();
    if (!description->cache_line_size)
        description->cache_line_size = 64;
    if (!description->level1_cache_size)
        description->level1_cache_size = 32 << 10;
    if (!description->level2_cache_size)
        description->level2_cache_size = 512 << 10;
    if (description->last_cache_size < description->level2_cache_size)
        description->last_cache_size = description->level2_cache_size;
}
