/* Each access is made only if it lies within its object, is aligned and is allowed. Otherwise a load gives 0. */
#include "compiler/cpu/check/checks.h"

enum { DESTINATION, SOURCE, LENGTH }; /* the operands of a block copy */
enum { LONGEST_HASHED_COPY = 64 };

static bool is_block_access(LLVMValueRef instruction)
{
    enum primitive_id primitive = primitive_of(instruction);
    return primitive == PRIMITIVE_MEMCPY || primitive == PRIMITIVE_MEMMOVE || primitive == PRIMITIVE_MEMSET;
}

static uint32_t kind_of_atomic(LLVMValueRef atomic)
{
    bool compares = LLVMIsAAtomicCmpXchgInst(atomic);
    LLVMAtomicOrdering order = compares ? LLVMGetCmpXchgSuccessOrdering(atomic) : LLVMGetOrdering(atomic);
    bool only_writes = LLVMIsAStoreInst(atomic) || (LLVMIsAAtomicRMWInst(atomic) && !LLVMGetFirstUse(atomic) &&
                                                    LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpXchg);
    return SITE_IS_ATOMIC | (compares ? SITE_COMPARES : 0) | (only_writes ? 0 : SITE_READS) |
           (LLVMIsALoadInst(atomic) ? 0 : SITE_WRITES) | (order >= LLVMAtomicOrderingRelease ? SITE_RELEASES : 0);
}

static struct check_site describe_access(struct backend *backend, LLVMValueRef access)
{
    bool is_load = LLVMIsALoadInst(access), is_store = LLVMIsAStoreInst(access);
    LLVMTypeRef type = is_load || is_store ? access_type(access) : LLVMTypeOf(LLVMGetOperand(access, 1));
    struct check_site site = {.size = LLVMStoreSizeOfType(backend->layout, type),
                              .alignment = LLVMGetAlignment(access)};
    if ((!is_load && !is_store) || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic)
        site.kind = kind_of_atomic(access);
    else
        site.kind = (is_load ? SITE_READS : SITE_WRITES) | (LLVMGetVolatile(access) ? SITE_IS_VOLATILE : 0);
    if (is_load && has_kind(type, LLVMVectorTypeKind) && component_count(type) <= MOST_COMPONENTS) {
        unsigned all = (1U << component_count(type)) - 1, used = used_components(access) & all;
        site.component_size = used == all ? 0 : size_of(backend, component_type(type, 0));
        site.components = used == all ? 0 : used;
    }
    return site;
}

static struct check_site describe_block(LLVMValueRef call, unsigned operand)
{
    int64_t length = 0;
    constant_integer(LLVMGetOperand(call, LENGTH), &length);
    return (struct check_site){.kind = operand == DESTINATION ? SITE_WRITES : SITE_READS,
                               .size = length > 0 && length <= INT32_MAX ? length : 0,
                               .alignment = argument_alignment(call, operand)};
}

static void note_use(struct instrumenter *instrumenter, struct access *access, LLVMValueRef root)
{
    struct variable *variable = variable_of(instrumenter, root);
    struct check_use *use = variable                ? &variable->use
                            : LLVMIsAArgument(root) ? argument_use(instrumenter, root)
                                                    : &instrumenter->recalled_use;
    const struct check_site *site = &access->site;
    use->kinds |= site->kind;
    use->steps |= (site->size ? site->size : 1) | site->alignment | site->component_size;

    enum address_space space = address_space_of(pointer_of(access));
    space = space == SPACE_GENERIC ? address_space_of(root) : space;
    bool follows_unset = is_checking(instrumenter, REQUEST_CHECK_UNSET);
    access->may_have_marks |= variable ? variable->tag & TAG_HAS_MARKS : follows_unset && space == SPACE_GENERIC;
    access->may_be_watched |= variable ? variable->tag & TAG_IS_WATCHED
                                       : is_checking(instrumenter, REQUEST_CHECK_RACES) ||
                                             (follows_unset && (space == SPACE_LOCAL || space == SPACE_GENERIC));
}

unsigned find_accesses(struct instrumenter *instrumenter, LLVMValueRef instruction, struct access accesses[2])
{
    unsigned count = 0;
    if (is_automatic_zeroing(instruction))
        return 0;
    if (access_pointer(instruction))
        accesses[count++] = (struct access){instruction, LLVMIsAStoreInst(instruction) != NULL,
                                            .site = describe_access(instrumenter->backend, instruction)};
    for (; is_block_access(instruction) && count <= SOURCE && is_pointer(LLVMGetOperand(instruction, count)); count++)
        accesses[count] = (struct access){instruction, count, .site = describe_block(instruction, count)};
    for (struct access *access = accesses; access < accesses + count; access++) {
        struct roots roots = roots_of(instrumenter, pointer_of(access));
        for (unsigned i = 0; i < roots.count; i++)
            note_use(instrumenter, access, roots.list[i]);
        access->origin = origin_of(instrumenter, pointer_of(access), instruction);
    }
    return count;
}

LLVMValueRef build_length(struct backend *backend, const struct access *access)
{
    return access->site.size
               ? constant_of(backend->i64, access->site.size)
               : LLVMBuildZExt(backend->builder, LLVMGetOperand(access->instruction, LENGTH), backend->i64, "");
}

static LLVMValueRef build_both(struct backend *backend, LLVMValueRef a, LLVMValueRef b)
{
    if (LLVMIsAConstantInt(a) || LLVMIsAConstantInt(b))
        return LLVMIsAConstantInt(a) ? (LLVMIsNull(a) ? a : b) : (LLVMIsNull(b) ? b : a);
    return LLVMBuildAnd(backend->builder, a, b, "");
}

/* All but the offset is nearly always uniform, so the test is one comparison that the vectoriser has a guard for. */
static LLVMValueRef build_bounds_test(struct backend *backend, const struct access *access)
{
    LLVMBuilderRef builder = backend->builder;
    const struct origin *origin = &access->origin;
    unsigned forbidding = (access->site.kind & SITE_WRITES ? TAG_FORBIDS_WRITES : 0) |
                          (access->site.kind & SITE_READS ? TAG_FORBIDS_READS : 0);
    LLVMValueRef length = build_length(backend, access), zero = constant_of(backend->i64, 0);
    LLVMValueRef is_hopeless = LLVMBuildOr(builder, build_has_flag(backend, origin->tag, forbidding),
                                           LLVMBuildICmp(builder, LLVMIntULT, origin->size, length, ""), "");
    LLVMValueRef end =
        LLVMBuildSub(builder, origin->size, LLVMBuildSub(builder, length, constant_of(backend->i64, 1), ""), "");
    LLVMValueRef is_inside =
        LLVMBuildICmp(builder, LLVMIntULT, origin->offset, LLVMBuildSelect(builder, is_hopeless, zero, end, ""), "");
    if (access->site.alignment <= 1)
        return is_inside;
    LLVMValueRef odd = LLVMBuildAnd(builder, origin->offset, constant_of(backend->i64, access->site.alignment - 1), "");
    return build_both(backend, is_inside, LLVMBuildIsNull(builder, odd, ""));
}

static bool is_gep(LLVMValueRef value)
{
    return (LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : opcode_of(value)) == LLVMGetElementPtr;
}

/* A subscript must stay within an array that is a part of a larger object too. One of a single element may stand for
 * the rest of a buffer. Once an element's address has been used as a pointer, only the whole object counts. */
static LLVMValueRef build_subscript_tests(struct backend *backend, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef holds = constant_of(backend->i1, 1);
    for (; is_gep(pointer) && LLVMGetNumOperands(pointer) > 2 && LLVMIsNull(LLVMGetOperand(pointer, 1));
         pointer = LLVMGetOperand(pointer, 0)) {
        LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
        LLVMValueRef base = LLVMGetOperand(pointer, 0), index = LLVMGetOperand(pointer, 2);
        if (!has_kind(type, LLVMArrayTypeKind) || LLVMGetArrayLength2(type) <= 1 || LLVMIsAAllocaInst(base) ||
            (LLVMIsAGlobalVariable(base) && LLVMGlobalGetValueType(base) == type))
            continue;
        LLVMValueRef length = constant_of(LLVMTypeOf(index), (int64_t)LLVMGetArrayLength2(type));
        holds = build_both(backend, holds, LLVMBuildICmp(builder, LLVMIntULT, index, length, ""));
    }
    return holds;
}

/* An exchange that never succeeded would be tried for ever. */
static LLVMValueRef build_substitute(struct backend *backend, LLVMValueRef instruction)
{
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(instruction));
    if (!LLVMIsAAtomicCmpXchgInst(instruction))
        return zero;
    LLVMValueRef result = LLVMBuildInsertValue(backend->builder, zero, LLVMGetOperand(instruction, 1), 0, "");
    return LLVMBuildInsertValue(backend->builder, result, constant_of(backend->i1, 1), 1, "");
}

static void guard_access(struct instrumenter *instrumenter, const struct access *access)
{
    struct backend *backend = instrumenter->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef instruction = access->instruction, after = LLVMGetNextInstruction(instruction);
    build_before(backend, instruction);
    LLVMValueRef is_good = build_bounds_test(backend, access);
    is_good = build_both(backend, is_good, build_subscript_tests(backend, pointer_of(access)));
    if (LLVMIsAConstantInt(is_good) && !LLVMIsNull(is_good))
        return;
    LLVMValueRef site = site_at(instrumenter, instruction, access->site);
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(instruction), test = split_before(backend, instruction);
    LLVMBasicBlockRef ways[] = {split_before(backend, after),
                                LLVMInsertBasicBlockInContext(backend->context, rest, "")};
    LLVMBuildBr(builder, rest);
    LLVMPositionBuilderAtEnd(builder, test);
    build_likely_branch(backend, is_good, ways[0], ways[1]);

    LLVMPositionBuilderAtEnd(builder, ways[1]);
    build_hook(backend, HOOK_FAULT,
               (LLVMValueRef[]){site, access->origin.tag, access->origin.offset, build_length(backend, access)});
    LLVMValueRef substitute = LLVMGetFirstUse(instruction) ? build_substitute(backend, instruction) : NULL;
    LLVMBuildBr(builder, rest);
    if (!substitute)
        return;
    build_before(backend, after);
    LLVMValueRef result = LLVMBuildPhi(builder, LLVMTypeOf(instruction), "");
    LLVMReplaceAllUsesWith(instruction, result);
    LLVMAddIncoming(result, (LLVMValueRef[]){instruction, substitute}, ways, COUNT_OF(ways));
}

LLVMValueRef build_hash(struct backend *backend, LLVMValueRef hash, LLVMValueRef value)
{
    enum { MULTIPLIER = 0x2c9277b5 };
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (has_kind(type, LLVMVectorTypeKind)) {
        for (unsigned i = 0; i < component_count(type); i++)
            hash = build_hash(backend, hash, LLVMBuildExtractElement(builder, value, constant_of(backend->i32, i), ""));
        return hash;
    }
    if (has_kind(type, LLVMStructTypeKind) || has_kind(type, LLVMArrayTypeKind))
        return build_item_number(backend);
    LLVMTypeRef bits = LLVMIntTypeInContext(backend->context, bit_width(type));
    value =
        is_pointer(value) ? LLVMBuildPtrToInt(builder, value, bits, "") : LLVMBuildBitCast(builder, value, bits, "");
    for (unsigned shift = 0; shift < bit_width(type); shift += 32) {
        LLVMValueRef word = LLVMBuildLShr(builder, value, constant_of(bits, shift), "");
        hash = LLVMBuildAdd(builder, LLVMBuildMul(builder, hash, constant_of(backend->i32, MULTIPLIER), ""),
                            LLVMBuildIntCast2(builder, word, backend->i32, false, ""), "");
    }
    return hash;
}

/* Work-items that all write the same value do no harm. The work-item's number stands for a value that is not known. */
static LLVMValueRef build_written_value(struct backend *backend, const struct access *access)
{
    LLVMValueRef instruction = access->instruction, hash = constant_of(backend->i32, 0);
    if (!access->site.size)
        return LLVMBuildTrunc(backend->builder, build_length(backend, access), backend->i32, "");
    if (!(access->site.kind & SITE_WRITES) || access->site.kind & SITE_IS_ATOMIC)
        return hash;
    if (LLVMIsAStoreInst(instruction) || primitive_of(instruction) == PRIMITIVE_MEMSET)
        return build_hash(backend, hash, LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 0 : SOURCE));
    if (access->site.size > LONGEST_HASHED_COPY)
        return build_item_number(backend);
    unsigned sizes = access->site.size | argument_alignment(instruction, SOURCE) | sizeof(uint32_t),
             unit = sizes & -sizes;
    for (unsigned offset = 0; offset < access->site.size; offset += unit) {
        LLVMValueRef place = build_constant_offset(backend, LLVMGetOperand(instruction, SOURCE), offset);
        hash = build_hash(backend, hash,
                          build_load(backend, LLVMIntTypeInContext(backend->context, 8 * unit), place, unit));
    }
    return hash;
}

static bool may_acquire(const struct access *access)
{
    return access->site.kind & SITE_READS && LLVMGetFirstUse(access->instruction) &&
           (access->site.kind & SITE_IS_ATOMIC ||
            (access->site.kind & SITE_IS_VOLATILE && address_space_of(pointer_of(access)) != SPACE_LOCAL));
}

static void watch_access(struct instrumenter *instrumenter, const struct access *access)
{
    struct backend *backend = instrumenter->backend;
    const struct origin *origin = &access->origin;
    if (!access->may_be_watched || (access->site.component_size && !access->site.components))
        return;
    LLVMValueRef site = site_at(instrumenter, access->instruction, access->site);
    build_before(backend, access->instruction);
    build_if(backend, access->instruction, build_has_flag(backend, origin->tag, TAG_IS_WATCHED), OFTEN);
    build_hook(backend, HOOK_ACCESS,
               (LLVMValueRef[]){site, origin->tag, origin->offset, build_written_value(backend, access)});
    if (!may_acquire(access) || !is_checking(instrumenter, REQUEST_CHECK_RACES))
        return;
    site = site_at(instrumenter, access->instruction, (struct check_site){.kind = SITE_ACQUIRES});
    build_before(backend, LLVMGetNextInstruction(access->instruction));
    build_hook(backend, HOOK_SYNCHRONIZE, (LLVMValueRef[]){site, origin->tag});
}

/* Each guard lies within the one before. A destination counts as written even if the source is at fault. */
void check_accesses(struct instrumenter *instrumenter, const struct access *accesses, unsigned count)
{
    for (const struct access *access = accesses; access < accesses + count; access++) {
        guard_access(instrumenter, access);
        if (access->operand == SOURCE && count == 2)
            copy_marks(instrumenter, &accesses[DESTINATION], access);
        else if (access->site.kind & SITE_READS)
            test_marks(instrumenter, access);
        if (access->site.kind & SITE_WRITES)
            set_marks(instrumenter, access);
    }
    for (unsigned i = count; i-- > 0;)
        watch_access(instrumenter, &accesses[i]);
}
