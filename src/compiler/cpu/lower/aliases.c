/* On a CPU, LLVM takes all address spaces for one memory. Alias scopes say that they are not, and can say the same of
 * the buffers that a kernel's arguments point to. */
#include "compiler/cpu/lower/aliases.h"

#include "compiler/cpu/copy.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/lower/lower.h"

#include <string.h>

enum { MOST_BUFFERS = 32, MOST_DEPTH = 8 };

#define BUFFER_METADATA "anycl.buffer"

enum memory { MEMORY_GLOBAL, MEMORY_LOCAL, MEMORY_CONTEXT, MEMORY_SCRATCH, MEMORY_UNKNOWN };

/* Constant memory counts as global: one buffer may be given as both. */
static enum memory memory_of(LLVMValueRef access)
{
    switch (is_plain_access(access) ? address_space_of(access_pointer(access)) : SPACE_GENERIC) {
    case SPACE_GLOBAL:
    case SPACE_CONSTANT:
        return MEMORY_GLOBAL;
    case SPACE_LOCAL:
        return MEMORY_LOCAL;
    case SPACE_CONTEXT:
        return MEMORY_CONTEXT;
    case SPACE_SCRATCH:
        return MEMORY_SCRATCH;
    default:
        return MEMORY_UNKNOWN;
    }
}

/* Follows a pointer that a loop advances back to where it started. */
static LLVMValueRef origin_of(LLVMValueRef pointer, unsigned depth)
{
    LLVMValueRef object = underlying_object(pointer), start = NULL;
    if (!LLVMIsAPHINode(object) || depth == MOST_DEPTH)
        return object;
    for (unsigned i = 0; i < LLVMCountIncoming(object); i++) {
        LLVMValueRef incoming = underlying_object(LLVMGetIncomingValue(object, i));
        if (incoming != object && start && incoming != start)
            return object;
        start = incoming == object ? start : incoming;
    }
    return start ? origin_of(start, depth + 1) : object;
}

struct buffers {
    LLVMValueRef parameters[MOST_BUFFERS];
    unsigned count;
};

/* The number of the buffer that an access is to, or MOST_BUFFERS. Buffers are numbered as they are met. */
static unsigned buffer_of(struct buffers *buffers, LLVMValueRef access)
{
    LLVMValueRef origin = memory_of(access) == MEMORY_GLOBAL ? origin_of(access_pointer(access), 0) : NULL;
    if (!origin || !LLVMIsAArgument(origin))
        return MOST_BUFFERS;
    unsigned i = 0;
    while (i < buffers->count && buffers->parameters[i] != origin)
        i++;
    if (i == buffers->count && i < MOST_BUFFERS)
        buffers->parameters[buffers->count++] = origin;
    return i;
}

/* Whether the function may read through one argument after writing through another. */
static bool may_read_after_writing(LLVMValueRef function)
{
    struct buffers buffers = {0};
    uint64_t written = 0;
    for (int turn = 0; turn < 1 + has_loops(function); turn++) {
        FOR_EACH_IN_FUNCTION (access, function) {
            uint64_t buffer = (UINT64_C(1) << buffer_of(&buffers, access)) & ~(UINT64_C(1) << MOST_BUFFERS);
            if (buffer && LLVMIsALoadInst(access) && (written & ~buffer))
                return true;
            written |= LLVMIsAStoreInst(access) ? buffer : 0;
        }
    }
    return false;
}

uint64_t argument_bit(LLVMValueRef access)
{
    LLVMValueRef origin = memory_of(access) == MEMORY_GLOBAL ? origin_of(access_pointer(access), 0) : NULL;
    LLVMValueRef function = origin && LLVMIsAArgument(origin) ? LLVMGetParamParent(origin) : NULL;
    for (unsigned i = 0; function && i < 64 && ITEM_ARGUMENTS + i < LLVMCountParams(function); i++)
        if (LLVMGetParam(function, ITEM_ARGUMENTS + i) == origin)
            return UINT64_C(1) << i;
    return 0;
}

uint64_t find_outputs(LLVMValueRef function)
{
    uint64_t read = 0, written = 0;
    FOR_EACH_IN_FUNCTION (instruction, function) {
        if (is_plain_access(instruction))
            *(LLVMIsALoadInst(instruction) ? &read : &written) |= argument_bit(instruction);
        else if (LLVMIsAFenceInst(instruction) || (access_pointer(instruction) && !is_unshared(instruction)))
            return 0;
    }
    return written & ~read;
}

static bool reads_constant_variable(LLVMValueRef access)
{
    LLVMValueRef object = LLVMIsALoadInst(access) ? underlying_object(access_pointer(access)) : NULL;
    return LLVMIsAGlobalVariable(object) && LLVMIsGlobalConstant(object);
}

bool is_repeatable(LLVMValueRef function)
{
    uint64_t outputs = find_outputs(function);
    FOR_EACH_IN_FUNCTION (instruction, function) {
        if (!is_plain_access(instruction)) {
            if (has_side_effects(instruction) || called_subroutine(instruction))
                return false;
        } else if (memory_of(instruction) != MEMORY_SCRATCH && !reads_constant_variable(instruction) &&
                   !(argument_bit(instruction) & (LLVMIsALoadInst(instruction) ? ~outputs : outputs))) {
            return false;
        }
    }
    return true;
}

static LLVMMetadataRef scope_named(struct backend *backend, const char *domain, unsigned number)
{
    LLVMContextRef context = backend->context;
    const char *name = pool_format(backend->pool, "%s.%u", domain, number);
    LLVMMetadataRef domain_name = LLVMMDStringInContext2(context, domain, strlen(domain));
    LLVMMetadataRef fields[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                                LLVMMDNodeInContext2(context, &domain_name, 1)};
    return LLVMMDNodeInContext2(context, fields, COUNT_OF(fields));
}

static LLVMValueRef list_of(struct backend *backend, LLVMMetadataRef *scopes, unsigned count)
{
    return count ? LLVMMetadataAsValue(backend->context, LLVMMDNodeInContext2(backend->context, scopes, count)) : NULL;
}

void mark_aliases(struct backend *backend, LLVMValueRef function, bool has_distinct_buffers, bool replaces)
{
    unsigned inside = metadata_kind(backend, "alias.scope"), outside = metadata_kind(backend, "noalias");
    struct buffers buffers = {0};
    FOR_EACH_IN_FUNCTION (access, function)
        if (has_distinct_buffers)
            buffer_of(&buffers, access);
    LLVMMetadataRef scopes[MEMORY_UNKNOWN + MOST_BUFFERS];
    for (unsigned i = 0; i < MEMORY_UNKNOWN + buffers.count; i++)
        scopes[i] = scope_named(backend, i < MEMORY_UNKNOWN ? "anycl.memory" : BUFFER_METADATA, i);
    FOR_EACH_IN_FUNCTION (access, function) {
        if (!replaces && (LLVMGetMetadata(access, inside) || LLVMGetMetadata(access, outside)))
            continue;
        unsigned memory = memory_of(access), buffer = has_distinct_buffers ? buffer_of(&buffers, access) : MOST_BUFFERS;
        unsigned count = memory == MEMORY_UNKNOWN ? 0 : MEMORY_UNKNOWN + (buffer < MOST_BUFFERS ? buffers.count : 0);
        LLVMMetadataRef own[2], others[COUNT_OF(scopes)];
        unsigned own_count = 0, other_count = 0;
        for (unsigned i = 0; i < count; i++)
            *(i == memory || i == MEMORY_UNKNOWN + buffer ? &own[own_count++] : &others[other_count++]) = scopes[i];
        LLVMSetMetadata(access, inside, list_of(backend, own, own_count));
        LLVMSetMetadata(access, outside, list_of(backend, others, other_count));
        LLVMSetMetadata(access, metadata_kind(backend, BUFFER_METADATA),
                        own_count == 2 ? list_of(backend, &own[1], 1) : NULL);
    }
}

bool are_separate(LLVMValueRef a, LLVMValueRef b)
{
    if (reads_constant_variable(a) != reads_constant_variable(b) && (LLVMIsAStoreInst(a) || LLVMIsAStoreInst(b)))
        return true;
    unsigned kind = LLVMGetMDKindIDInContext(LLVMGetValueContext(a), BUFFER_METADATA, strlen(BUFFER_METADATA));
    if (LLVMGetMetadata(a, kind) && LLVMGetMetadata(b, kind))
        return LLVMGetMetadata(a, kind) != LLVMGetMetadata(b, kind);
    return memory_of(a) != memory_of(b) && memory_of(a) != MEMORY_UNKNOWN && memory_of(b) != MEMORY_UNKNOWN;
}

void copy_for_distinct_buffers(struct backend *backend, struct kernel *kernel)
{
    if (!backend->plan || kernel->item->has_sub_groups || !may_read_after_writing(kernel->item->function))
        return;
    struct item *copy = kernel->with_distinct_buffers = pool_allocate(backend->pool, 1, sizeof *copy);
    *copy = *kernel->item;
    copy->function = copy_function(backend, copy->function);
    copy->has_distinct_buffers = true;
}

void mark_item_aliases(struct backend *backend, struct item *item)
{
    mark_aliases(backend, item->function, item->has_distinct_buffers, false);
}
