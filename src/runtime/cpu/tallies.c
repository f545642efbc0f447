/* A thread's memory holds its argument block, and then each copy with the slack that buffers have. */
#include "runtime/cpu/tallies.h"

#include "runtime/cpu/arithmetic.h"
#include "runtime/cpu/memory.h"
#include "runtime/cpu/shared_memory.h"

#include <string.h>

enum { LARGEST_COPIES = 4 << 20, ITEMS_PER_ELEMENT = 2, BLOCK_SIZE = 64 };

static uint64_t room_for(uint64_t size)
{
    return align_up(size, ABI_ALIGNMENT) + ABI_ALIGNMENT;
}

/* Shared virtual memory may be read through other pointers, or by the host, while the kernel runs. */
static bool can_copy(cl_mem buffer)
{
    return buffer && (uintptr_t)buffer->data % sizeof(uint64_t) == 0 &&
           !((buffer->flags & CL_MEM_USE_HOST_PTR) && anycl__shared_memory_extent(buffer->context, buffer->data));
}

void anycl__tallies_measure(cl_kernel kernel, uint64_t item_count, struct tally_sizes *sizes)
{
    const struct abi_kernel *code = &kernel->code->builds[0];
    uint64_t total = room_for(code->argument_block_size), elements = 0;
    sizes->total = 0;
    if (code->tally_count == 0 || code->tally_count > MAX_TALLIES)
        return;
    for (uint32_t i = 0; i < code->tally_count; i++) {
        cl_mem buffer = kernel->arguments[code->tallies[i].argument].memory;
        if (!can_copy(buffer) || buffer->size > LARGEST_COPIES)
            return;
        sizes->sizes[i] = (uint32_t)buffer->size;
        total += room_for(buffer->size);
        elements += buffer->size / code->tallies[i].element_size;
    }
    if (total <= LARGEST_COPIES && elements + BLOCK_SIZE <= item_count / ITEMS_PER_ELEMENT)
        sizes->total = total;
}

/* Fills a block with the operand that changes nothing. Every target is little-endian. */
static void fill_with_identity(const struct abi_tally *tally, unsigned char block[BLOCK_SIZE])
{
    uint32_t operation = tally->operation;
    bool is_signed = operation == ABI_TALLY_SIGNED_MINIMUM || operation == ABI_TALLY_SIGNED_MAXIMUM;
    bool is_greatest =
        operation == ABI_TALLY_AND || operation == ABI_TALLY_SIGNED_MINIMUM || operation == ABI_TALLY_UNSIGNED_MINIMUM;
    memset(block, is_greatest ? UINT8_MAX : 0, BLOCK_SIZE);
    for (unsigned last = tally->element_size - 1; is_signed && last < BLOCK_SIZE; last += tally->element_size)
        block[last] ^= 0x80;
}

static char *buffer_of(const struct abi_kernel *kernel, const struct abi_launch *launch, uint32_t tally)
{
    char *buffer;
    memcpy((void *)&buffer, (const char *)launch->arguments + kernel->argument_offsets[kernel->tallies[tally].argument],
           sizeof buffer);
    return buffer;
}

struct abi_launch anycl__tallies_begin(const struct abi_kernel *kernel, const struct tally_sizes *sizes,
                                       const struct abi_launch *launch, char *memory)
{
    struct abi_launch own = *launch;
    own.arguments = memcpy(memory, launch->arguments, kernel->argument_block_size);
    own.flags |= ABI_LAUNCH_OWN_TALLIES;
    char *copy = memory + room_for(kernel->argument_block_size);
    for (uint32_t i = 0; i < kernel->tally_count; i++) {
        unsigned char identity[BLOCK_SIZE];
        fill_with_identity(&kernel->tallies[i], identity);
        for (uint32_t at = 0; at < sizes->sizes[i]; at += BLOCK_SIZE)
            memcpy(copy + at, identity, BLOCK_SIZE);
        memcpy(memory + kernel->argument_offsets[kernel->tallies[i].argument], (void *)&copy, sizeof copy);
        copy += room_for(sizes->sizes[i]);
    }
    return own;
}

/* Narrower elements are in the high bits, which keeps their signs and their order. */
static uint64_t combine(enum abi_tally_operation operation, uint64_t a, uint64_t b)
{
    switch (operation) {
    case ABI_TALLY_AND:
        return a & b;
    case ABI_TALLY_OR:
        return a | b;
    case ABI_TALLY_XOR:
        return a ^ b;
    case ABI_TALLY_SIGNED_MINIMUM:
        return (int64_t)a < (int64_t)b ? a : b;
    case ABI_TALLY_SIGNED_MAXIMUM:
        return (int64_t)a > (int64_t)b ? a : b;
    case ABI_TALLY_UNSIGNED_MINIMUM:
        return smaller(a, b);
    case ABI_TALLY_UNSIGNED_MAXIMUM:
        return larger(a, b);
    default:
        return a + b;
    }
}

/* One atomic operation serves a 64-bit element, or two of 32 bits. */
static void merge_word(const struct abi_tally *tally, _Atomic uint64_t *word, uint64_t operand)
{
    const uint64_t high = UINT64_MAX << 32;
    uint64_t old = atomic_load_explicit(word, memory_order_relaxed), merged;
    do {
        merged = tally->element_size == sizeof(uint64_t)
                     ? combine(tally->operation, old, operand)
                     : combine(tally->operation, old & high, operand & high) |
                           combine(tally->operation, old << 32, operand << 32) >> 32;
    } while (merged != old && !atomic_compare_exchange_weak(word, &old, merged));
}

static void merge_last_element(const struct abi_tally *tally, _Atomic uint32_t *element, uint64_t operand)
{
    uint32_t old = atomic_load_explicit(element, memory_order_relaxed), merged;
    do
        merged = combine(tally->operation, (uint64_t)old << 32, operand << 32) >> 32;
    while (!atomic_compare_exchange_weak(element, &old, merged));
}

static void merge_copy(const struct abi_tally *tally, char *buffer, const char *copy, uint32_t size)
{
    uint64_t identity[BLOCK_SIZE / sizeof(uint64_t)], operand;
    fill_with_identity(tally, (unsigned char *)identity);
    size -= size % tally->element_size;
    for (uint32_t block = 0; block < size; block += BLOCK_SIZE) {
        if (memcmp(copy + block, identity, BLOCK_SIZE) == 0)
            continue;
        for (uint32_t at = block; at < block + BLOCK_SIZE && at < size; at += sizeof operand) {
            memcpy(&operand, copy + at, sizeof operand);
            if (size - at < sizeof operand)
                merge_last_element(tally, (void *)(buffer + at), operand);
            else if (operand != identity[0])
                merge_word(tally, (void *)(buffer + at), operand);
        }
    }
}

void anycl__tallies_end(const struct abi_kernel *kernel, const struct tally_sizes *sizes,
                        const struct abi_launch *launch, const struct abi_launch *own)
{
    for (uint32_t i = 0; i < kernel->tally_count; i++)
        merge_copy(&kernel->tallies[i], buffer_of(kernel, launch, i), buffer_of(kernel, own, i), sizes->sizes[i]);
}
