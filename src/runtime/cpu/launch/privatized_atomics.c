/* A thread's memory holds its argument block, and then each copy with the slack that buffers have. */
#include "runtime/cpu/launch/privatized_atomics.h"

#include "os/clock.h"
#include "os/thread.h"
#include "runtime/cpu/commands/alone.h"
#include "runtime/cpu/memory/memory.h"
#include "runtime/cpu/memory/shared_memory.h"
#include "runtime/cpu/objects/arithmetic.h"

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

void anycl__privatized_measure(cl_kernel kernel, const struct abi_kernel *code, uint64_t item_count,
                               struct privatized_sizes *sizes)
{
    uint64_t total = room_for(code->argument_block_size), elements = 0;
    sizes->total = 0;
    sizes->has_host_memory = false;
    if (code->privatized_count == 0 || code->privatized_count > MAX_PRIVATIZED_ATOMICS)
        return;
    for (uint32_t i = 0; i < code->privatized_count; i++) {
        cl_mem buffer = kernel->arguments[code->privatized[i].argument].memory;
        if (!can_copy(buffer) || buffer->size > LARGEST_COPIES)
            return;
        sizes->sizes[i] = (uint32_t)buffer->size;
        sizes->has_host_memory |= (buffer->flags & CL_MEM_USE_HOST_PTR) != 0;
        total += room_for(buffer->size);
        elements += buffer->size / code->privatized[i].element_size;
    }
    if (total <= LARGEST_COPIES && elements + BLOCK_SIZE <= item_count / ITEMS_PER_ELEMENT)
        sizes->total = total;
}

/* Fills a block with the operand that changes nothing. Every target is little-endian. */
static void fill_with_identity(const struct abi_privatized_atomic *atomic, unsigned char block[BLOCK_SIZE])
{
    uint32_t operation = atomic->operation;
    bool is_signed = operation == ABI_ATOMIC_SIGNED_MINIMUM || operation == ABI_ATOMIC_SIGNED_MAXIMUM;
    bool is_greatest = operation == ABI_ATOMIC_AND || operation == ABI_ATOMIC_SIGNED_MINIMUM ||
                       operation == ABI_ATOMIC_UNSIGNED_MINIMUM;
    memset(block, is_greatest ? UINT8_MAX : 0, BLOCK_SIZE);
    for (unsigned last = atomic->element_size - 1; is_signed && last < BLOCK_SIZE; last += atomic->element_size)
        block[last] ^= 0x80;
}

static char *buffer_of(const struct abi_kernel *kernel, const struct abi_launch *launch, uint32_t index)
{
    char *buffer;
    memcpy((void *)&buffer,
           (const char *)launch->arguments + kernel->argument_offsets[kernel->privatized[index].argument],
           sizeof buffer);
    return buffer;
}

struct abi_launch anycl__privatized_begin(const struct abi_kernel *kernel, const struct privatized_sizes *sizes,
                                          const struct abi_launch *launch, char *memory)
{
    struct abi_launch own = *launch;
    own.arguments = memcpy(memory, launch->arguments, kernel->argument_block_size);
    own.flags |= ABI_LAUNCH_PRIVATIZED_ATOMICS;
    char *copy = memory + room_for(kernel->argument_block_size);
    for (uint32_t i = 0; i < kernel->privatized_count; i++) {
        unsigned char identity[BLOCK_SIZE];
        fill_with_identity(&kernel->privatized[i], identity);
        for (uint32_t at = 0; at < sizes->sizes[i]; at += BLOCK_SIZE)
            memcpy(copy + at, identity, BLOCK_SIZE);
        memcpy(memory + kernel->argument_offsets[kernel->privatized[i].argument], (void *)&copy, sizeof copy);
        copy += room_for(sizes->sizes[i]);
    }
    return own;
}

/* Narrower elements are in the high bits, which keeps their signs and their order. */
static uint64_t combine(enum abi_atomic_operation operation, uint64_t a, uint64_t b)
{
    switch (operation) {
    case ABI_ATOMIC_AND:
        return a & b;
    case ABI_ATOMIC_OR:
        return a | b;
    case ABI_ATOMIC_XOR:
        return a ^ b;
    case ABI_ATOMIC_SIGNED_MINIMUM:
        return (int64_t)a < (int64_t)b ? a : b;
    case ABI_ATOMIC_SIGNED_MAXIMUM:
        return (int64_t)a > (int64_t)b ? a : b;
    case ABI_ATOMIC_UNSIGNED_MINIMUM:
        return smaller(a, b);
    case ABI_ATOMIC_UNSIGNED_MAXIMUM:
        return larger(a, b);
    default:
        return a + b;
    }
}

/* One atomic operation serves a 64-bit element, or two of 32 bits. */
static void merge_word(const struct abi_privatized_atomic *atomic, _Atomic uint64_t *word, uint64_t operand)
{
    const uint64_t high = UINT64_MAX << 32;
    uint64_t old = atomic_load_explicit(word, memory_order_relaxed), merged;
    do {
        merged = atomic->element_size == sizeof(uint64_t)
                     ? combine(atomic->operation, old, operand)
                     : combine(atomic->operation, old & high, operand & high) |
                           combine(atomic->operation, old << 32, operand << 32) >> 32;
    } while (merged != old && !atomic_compare_exchange_weak(word, &old, merged));
}

static void merge_last_element(const struct abi_privatized_atomic *atomic, _Atomic uint32_t *element, uint64_t operand)
{
    uint32_t old = atomic_load_explicit(element, memory_order_relaxed), merged;
    do
        merged = combine(atomic->operation, (uint64_t)old << 32, operand << 32) >> 32;
    while (!atomic_compare_exchange_weak(element, &old, merged));
}

static void merge_copy(const struct abi_privatized_atomic *atomic, char *buffer, const char *copy, uint32_t size)
{
    uint64_t identity[BLOCK_SIZE / sizeof(uint64_t)], operand;
    fill_with_identity(atomic, (unsigned char *)identity);
    size -= size % atomic->element_size;
    for (uint32_t block = 0; block < size; block += BLOCK_SIZE) {
        if (memcmp(copy + block, identity, BLOCK_SIZE) == 0)
            continue;
        for (uint32_t at = block; at < block + BLOCK_SIZE && at < size; at += sizeof operand) {
            memcpy(&operand, copy + at, sizeof operand);
            if (size - at < sizeof operand)
                merge_last_element(atomic, (void *)(buffer + at), operand);
            else if (operand != identity[0])
                merge_word(atomic, (void *)(buffer + at), operand);
        }
    }
}

/* An element with nothing to add is not written, since a kernel without atomics may be storing to it. */
static void add_elements(uint32_t *buffer, uint32_t *copy, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t term = copy[i], *const places[] = {copy, buffer};
        places[term != 0][i] += term;
    }
}

/* Four at once where all have something to add. */
static void add_copy_alone(uint32_t *buffer, uint32_t *copy, uint32_t count)
{
    typedef uint32_t quad __attribute__((vector_size(4 * sizeof(uint32_t)), aligned(sizeof(uint32_t)), may_alias));
    typedef uint64_t halves __attribute__((vector_size(sizeof(quad))));
    for (; count >= 4; count -= 4, buffer += 4, copy += 4) {
        halves zeros = (halves)(*(quad *)copy == 0);
        if (!(zeros[0] | zeros[1]))
            *(quad *)buffer += *(quad *)copy;
        else
            add_elements(buffer, copy, 4);
    }
    add_elements(buffer, copy, count);
}

static bool is_counters(const struct abi_privatized_atomic *atomic)
{
    return atomic->operation == ABI_ATOMIC_ADD && atomic->element_size == sizeof(uint32_t);
}

/* The launch's other threads are about to finish. They get half the time that atomic operations would take. */
static bool wait_to_be_alone(const struct abi_kernel *kernel, const struct privatized_sizes *sizes)
{
    enum { BYTES_PER_NANOSECOND = 4, FEWEST_BYTES = 8192 };
    uint64_t size = 0;
    for (uint32_t i = 0; i < kernel->privatized_count; i++)
        size += is_counters(&kernel->privatized[i]) ? sizes->sizes[i] : 0;
    if (size < FEWEST_BYTES || sizes->has_host_memory)
        return false;
    anycl__atomics_end();
    for (uint64_t end = anycl__clock_now() + size / BYTES_PER_NANOSECOND; anycl__clock_now() < end; anycl__pause())
        if (anycl__alone_begin())
            return true;
    anycl__atomics_begin();
    return false;
}

void anycl__privatized_end(const struct abi_kernel *kernel, const struct privatized_sizes *sizes,
                           const struct abi_launch *launch, const struct abi_launch *own)
{
    bool is_alone = wait_to_be_alone(kernel, sizes);
    for (uint32_t i = 0; i < kernel->privatized_count; i++) {
        char *buffer = buffer_of(kernel, launch, i), *copy = buffer_of(kernel, own, i);
        if (is_alone && is_counters(&kernel->privatized[i]))
            add_copy_alone((void *)buffer, (void *)copy, sizes->sizes[i] / sizeof(uint32_t));
        else
            merge_copy(&kernel->privatized[i], buffer, copy, sizes->sizes[i]);
    }
    if (is_alone)
        anycl__alone_become_user();
}
