/* A private variable is followed by its marks: as many bytes again, each of them 0 until its own has been written. They
 * are accessed just as the variable is, so they go into registers or are interleaved along with it.
 *
 * A read is a fault only if none of the bytes that it uses has been written. That lets padding and unused fields be
 * copied with their struct, and an unused component go through arithmetic with its vector. */
#include "compiler/cpu/check/checks.h"

#include <string.h>

enum { LONGEST_TESTED_COPY = 256 };

/* See -ftrivial-auto-var-init. It is not the author's doing, and other drivers do not do it. */
bool is_automatic_zeroing(LLVMValueRef instruction)
{
    unsigned kind = LLVMGetMDKindIDInContext(LLVMGetValueContext(instruction), "annotation", strlen("annotation"));
    return LLVMGetMetadata(instruction, kind);
}

/* The built-in functions' own variables have no names. */
void add_marks(struct instrumenter *instrumenter, LLVMValueRef variable)
{
    struct backend *backend = instrumenter->backend;
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    int64_t count = 0;
    if (!*value_name(variable) || !constant_integer(LLVMGetOperand(variable, 0), &count) || count != 1)
        return;
    build_before(backend, variable);
    LLVMValueRef doubled = LLVMBuildAlloca(backend->builder, LLVMArrayType2(type, 2), "");
    LLVMSetAlignment(doubled, LLVMGetAlignment(variable));
    map_put(&instrumenter->variables, doubled,
            add_variable(instrumenter, value_name(variable), size_of(backend, type), CHECK_PRIVATE, TAG_HAS_MARKS));
    LLVMReplaceAllUsesWith(variable, doubled); /* the old one stays, so that no other takes its place in the maps */
}

static void build_clearing(struct backend *backend, LLVMValueRef variable, uint64_t size)
{
    uint64_t steps = size | LLVMGetAlignment(variable);
    LLVMBuildMemSet(backend->builder, build_constant_offset(backend, variable, (int64_t)size),
                    constant_of(backend->i8, 0), constant_of(backend->i64, (int64_t)size), steps & -steps);
}

/* Each time that its declaration is reached. */
void clear_marks(struct instrumenter *instrumenter, LLVMValueRef variable)
{
    const struct variable *described = map_get(&instrumenter->variables, variable);
    if (!described || !(described->tag & TAG_HAS_MARKS))
        return;
    bool has_lifetime = false;
    FOR_EACH_USE (use, variable) {
        if (primitive_of(LLVMGetUser(use)) != PRIMITIVE_LIFETIME_START)
            continue;
        has_lifetime = true;
        build_before(instrumenter->backend, LLVMGetNextInstruction(LLVMGetUser(use)));
        build_clearing(instrumenter->backend, variable, described->size);
    }
    LLVMValueRef first = variable;
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    build_before(instrumenter->backend, first);
    if (!has_lifetime)
        build_clearing(instrumenter->backend, variable, described->size);
}

struct marks {
    LLVMValueRef address, next; /* the instruction before which they may be used */
    unsigned alignment;
};

static struct marks reach_marks(struct backend *backend, const struct access *access, LLVMValueRef next)
{
    build_before(backend, next);
    next = build_if(backend, next, build_has_flag(backend, access->origin.tag, TAG_HAS_MARKS), OFTEN);
    int64_t size = 1;
    constant_integer(access->origin.size, &size);
    uint64_t steps = size | access->site.alignment;
    return (struct marks){build_offset(backend, pointer_of(access), access->origin.size), next, steps & -steps};
}

/* Integers in the shape of what is accessed, or NULL for a struct, an array or a block. */
static LLVMTypeRef type_of_marks(struct backend *backend, LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return NULL;
    LLVMTypeRef type = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)
                           ? access_type(instruction)
                           : LLVMTypeOf(LLVMGetOperand(instruction, 1));
    if (has_kind(type, LLVMStructTypeKind) || has_kind(type, LLVMArrayTypeKind))
        return NULL;
    return type_like(type, LLVMIntTypeInContext(backend->context, bit_width(component_type(type, 0))));
}

void set_marks(struct instrumenter *instrumenter, const struct access *write)
{
    struct backend *backend = instrumenter->backend;
    if (!write->may_have_marks)
        return;
    struct marks marks = reach_marks(backend, write, write->instruction);
    LLVMTypeRef type = type_of_marks(backend, write->instruction);
    if (type)
        build_store(backend, LLVMConstAllOnes(type), marks.address, marks.alignment);
    else
        LLVMBuildMemSet(backend->builder, marks.address, constant_of(backend->i8, -1), build_length(backend, write),
                        marks.alignment);
}

static void report_unless_set(struct instrumenter *instrumenter, const struct access *read, struct marks marks,
                              unsigned unit)
{
    struct backend *backend = instrumenter->backend;
    LLVMTypeRef type = LLVMIntTypeInContext(backend->context, 8 * unit);
    LLVMValueRef any = LLVMConstNull(type);
    for (unsigned i = 0; i < read->site.size / unit; i++) {
        if (read->site.component_size && !(read->site.components >> i & 1))
            continue;
        LLVMValueRef place = build_constant_offset(backend, marks.address, i * unit);
        any = LLVMBuildOr(backend->builder, any,
                          build_load(backend, type, place, unit < marks.alignment ? unit : marks.alignment), "");
    }
    LLVMValueRef site =
        site_at(instrumenter, read->instruction, (struct check_site){.kind = SITE_READS | SITE_READS_UNSET});
    build_if(backend, marks.next, LLVMBuildIsNull(backend->builder, any, ""), RARELY);
    build_hook(backend, HOOK_FAULT,
               (LLVMValueRef[]){site, read->origin.tag, read->origin.offset, build_length(backend, read)});
}

/* A struct that a function returns is read whole, whatever the caller makes of it. */
void test_marks(struct instrumenter *instrumenter, const struct access *read)
{
    struct backend *backend = instrumenter->backend;
    LLVMTypeRef type = type_of_marks(backend, read->instruction);
    if (read->may_have_marks && type && (!read->site.component_size || read->site.components))
        report_unless_set(instrumenter, read, reach_marks(backend, read, read->instruction),
                          LLVMStoreSizeOfType(backend->layout, component_type(type, 0)));
}

/* Within private memory a copy takes the marks along. One that leaves it is a read like any other. */
void copy_marks(struct instrumenter *instrumenter, const struct access *write, const struct access *read)
{
    struct backend *backend = instrumenter->backend;
    if (!read->may_have_marks)
        return;
    struct marks from = reach_marks(backend, read, read->instruction);
    if (write->may_have_marks) {
        struct marks to = reach_marks(backend, write, from.next);
        LLVMValueRef length = build_length(backend, read);
        if (primitive_of(read->instruction) == PRIMITIVE_MEMMOVE)
            LLVMBuildMemMove(backend->builder, to.address, to.alignment, from.address, from.alignment, length);
        else
            LLVMBuildMemCpy(backend->builder, to.address, to.alignment, from.address, from.alignment, length);
    } else if (read->site.size && read->site.size <= LONGEST_TESTED_COPY &&
               address_space_of(pointer_of(write)) != SPACE_GENERIC) {
        unsigned sizes = read->site.size | from.alignment | sizeof(uint32_t);
        report_unless_set(instrumenter, read, from, sizes & -sizes);
    }
}
