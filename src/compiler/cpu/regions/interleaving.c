/* An interleaved array is a block for each element. Where its accesses differ in size, the elements are words: a wider
 * access takes several, and a narrower one a part. A parameter, a phi or a select is given the address of an element,
 * and the others are found from there. So all arrays that one of these may point to must be interleaved alike. */
#include "compiler/cpu/regions/interleaving.h"

#include "compiler/analysis/address.h"
#include "compiler/cpu/lower/item.h"

enum { WORD = sizeof(uint32_t) };

struct area area_of(LLVMValueRef function, bool is_context)
{
    return (struct area){LLVMGetParam(function, is_context ? ITEM_CONTEXT : ITEM_SCRATCH),
                         LLVMGetParam(function, is_context ? ITEM_PITCH : ITEM_LANE_COUNT),
                         LLVMGetParam(function, is_context ? ITEM_INDEX : ITEM_LANE)};
}

static LLVMValueRef build_from(struct backend *backend, struct area area, LLVMValueRef start, LLVMValueRef offset)
{
    return build_offset(backend, start, LLVMBuildMul(backend->builder, offset, area.capacity, ""));
}

LLVMValueRef build_block_address(struct backend *backend, struct area area, LLVMValueRef offset, uint64_t size)
{
    LLVMValueRef own = LLVMBuildMul(backend->builder, area.place, constant_of(backend->i64, size), "");
    return build_from(backend, area, build_offset(backend, area.memory, own), offset);
}

/* A load, a store, an argument of a call, or an operand of a choice. */
struct use {
    LLVMValueRef user;
    unsigned operand;
    uint64_t steps; /* the bits of all that is added to the root's address */
};

/* Arrays, parameters and choices that may stand for one another. Each is a root of addresses. */
struct family {
    struct backend *backend;
    bool is_context;
    const struct map *offsets;
    struct map *seen;
    LLVMValueRef *roots;
    struct use *uses;
    size_t root_count, use_count;
    uint64_t sizes; /* the bits of the sizes of all scalars that are accessed */
    unsigned unit;
    bool escapes;
};

static bool is_choice(LLVMValueRef value)
{
    return (LLVMIsAPHINode(value) || LLVMIsASelectInst(value)) && has_kind(LLVMTypeOf(value), LLVMPointerTypeKind);
}

static void add_root(struct family *family, LLVMValueRef pointer)
{
    LLVMValueRef root = underlying_object(pointer);
    if (!LLVMIsAAllocaInst(root) && !is_choice(root) &&
        !(LLVMIsAArgument(root) && is_subroutine(LLVMGetParamParent(root)))) {
        family->escapes |= !LLVMIsNull(root) && !LLVMIsUndef(root);
    } else if (!map_get(family->seen, root)) {
        map_put(family->seen, root, root);
        POOL_APPEND(family->backend->pool, family->roots, family->root_count, root);
    }
}

static unsigned operand_number(LLVMUseRef use)
{
    unsigned operand = 0;
    while (LLVMGetOperandUse(LLVMGetUser(use), operand) != use)
        operand++;
    return operand;
}

/* 0 unless the use is as the address of a load or store of whole scalars. */
static uint64_t accessed_size(const struct backend *backend, struct use use)
{
    if (!is_plain_access(use.user) || (LLVMIsAStoreInst(use.user) && use.operand == 0) ||
        has_kind(access_type(use.user), LLVMStructTypeKind) || has_kind(access_type(use.user), LLVMArrayTypeKind))
        return 0;
    LLVMTypeRef scalar = component_type(access_type(use.user), 0);
    return bit_width(scalar) == 8 * size_of(backend, scalar) ? size_of(backend, scalar) : 0;
}

static void find_uses(struct family *family, LLVMValueRef pointer, uint64_t steps)
{
    FOR_EACH_USE (next, pointer) {
        struct use use = {LLVMGetUser(next), operand_number(next), steps};
        if (opcode_of(use.user) == LLVMGetElementPtr || opcode_of(use.user) == LLVMAddrSpaceCast) {
            for (unsigned i = 1; i < data_operand_count(use.user); i++)
                use.steps |= gep_step(use.user, i).scale | gep_step(use.user, i).offset;
            find_uses(family, use.user, use.steps);
            continue;
        }
        if (called_subroutine(use.user))
            add_root(family, LLVMGetParam(called_subroutine(use.user), use.operand));
        else if (is_choice(use.user))
            add_root(family, use.user);
        else
            family->escapes |= !accessed_size(family->backend, use);
        family->sizes |= accessed_size(family->backend, use);
        POOL_APPEND(family->backend->pool, family->uses, family->use_count, use);
    }
}

static void find_arguments(struct family *family, LLVMValueRef parameter)
{
    LLVMValueRef function = LLVMGetParamParent(parameter);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != parameter)
        index++;
    FOR_EACH_USE (call, function)
        add_root(family, LLVMGetOperand(LLVMGetUser(call), index));
}

/* A phi that names a block twice needs the very same value for both. */
static void find_choices(struct family *family, LLVMValueRef choice)
{
    for (unsigned i = LLVMIsASelectInst(choice) != NULL; i < data_operand_count(choice); i++) {
        add_root(family, LLVMGetOperand(choice, i));
        for (unsigned j = 0; LLVMIsAPHINode(choice) && j < i; j++)
            family->escapes |= LLVMGetIncomingBlock(choice, j) == LLVMGetIncomingBlock(choice, i);
    }
}

/* No scalar may straddle elements other than wholly, and what is passed on must be an element's address. */
static bool suits_unit(const struct family *family, uint64_t unit)
{
    for (size_t i = 0; i < family->root_count; i++)
        if (LLVMIsAAllocaInst(family->roots[i]) &&
            LLVMConstIntGetZExtValue(map_get(family->offsets, family->roots[i])) % unit)
            return false;
    for (const struct use *use = family->uses; use < family->uses + family->use_count; use++) {
        uint64_t size = accessed_size(family->backend, *use);
        if (use->steps % (size && size < unit ? size : unit))
            return false;
    }
    return true;
}

static LLVMValueRef build_offset_from_root(struct backend *backend, LLVMValueRef pointer, int64_t constant)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef sum = constant_of(backend->i64, 0), root = underlying_object(pointer);
    for (; pointer != root; pointer = LLVMGetOperand(pointer, 0)) {
        for (unsigned i = 1; i < data_operand_count(pointer); i++) {
            struct gep_step step = gep_step(pointer, i);
            constant += step.offset;
            if (!step.index)
                continue;
            LLVMValueRef index = LLVMBuildSExt(builder, step.index, backend->i64, "");
            sum =
                LLVMBuildAdd(builder, sum, LLVMBuildMul(builder, index, constant_of(backend->i64, step.scale), ""), "");
        }
    }
    return LLVMBuildAdd(builder, sum, constant_of(backend->i64, constant), "");
}

/* The new address of the byte that was `distance` bytes after what the use points to. */
static LLVMValueRef build_address(const struct family *family, struct use use, int64_t distance)
{
    struct backend *backend = family->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef pointer = LLVMGetOperand(use.user, use.operand), root = underlying_object(pointer);
    struct area area = area_of(current_function(backend), family->is_context);
    LLVMValueRef start = map_get(family->offsets, root), within = NULL;
    LLVMValueRef offset =
        build_offset_from_root(backend, pointer, distance + (start ? LLVMConstIntGetSExtValue(start) : 0));
    if ((use.steps | distance) % family->unit) {
        within = LLVMBuildAnd(builder, offset, constant_of(backend->i64, family->unit - 1), "");
        offset = LLVMBuildSub(builder, offset, within, "");
    }
    LLVMValueRef element =
        start ? build_block_address(backend, area, offset, family->unit)
              : build_from(backend, area, LLVMBuildPointerCast(builder, root, LLVMTypeOf(area.memory), ""), offset);
    return within ? build_offset(backend, element, within) : element;
}

/* Stores `value`, or loads if that is NULL. */
static LLVMValueRef move_scalar(const struct family *family, struct use use, int64_t distance, LLVMTypeRef type,
                                LLVMValueRef value)
{
    struct backend *backend = family->backend;
    LLVMBuilderRef builder = backend->builder;
    unsigned size = size_of(backend, type);
    if (size <= family->unit) {
        LLVMValueRef address = build_address(family, use, distance);
        return value ? build_store(backend, value, address, size) : build_load(backend, type, address, size);
    }
    LLVMTypeRef whole = LLVMIntTypeInContext(backend->context, 8 * size);
    bool is_pointer = has_kind(type, LLVMPointerTypeKind);
    LLVMValueRef bits = value ? LLVMBuildCast(builder, is_pointer ? LLVMPtrToInt : LLVMBitCast, value, whole, "")
                              : LLVMConstNull(whole);
    for (unsigned at = 0; at < size; at += WORD) {
        LLVMValueRef shift = constant_of(whole, 8 * at);
        LLVMValueRef word =
            value ? LLVMBuildTrunc(builder, LLVMBuildLShr(builder, bits, shift, ""), backend->i32, "") : NULL;
        word = move_scalar(family, use, distance + at, backend->i32, word);
        if (!value)
            bits = LLVMBuildOr(builder, bits, LLVMBuildShl(builder, LLVMBuildZExt(builder, word, whole, ""), shift, ""),
                               "");
    }
    return value ? NULL : LLVMBuildCast(builder, is_pointer ? LLVMIntToPtr : LLVMBitCast, bits, type, "");
}

static void interleave_access(const struct family *family, struct use use)
{
    struct backend *backend = family->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = access_type(use.user), scalar = component_type(type, 0);
    bool is_store = LLVMIsAStoreInst(use.user);
    LLVMValueRef value = is_store ? LLVMGetOperand(use.user, 0) : LLVMGetPoison(type);
    for (unsigned i = 0; i < component_count(type); i++) {
        LLVMValueRef index = constant_of(backend->i32, i);
        LLVMValueRef stored = !is_store        ? NULL
                              : scalar == type ? value
                                               : LLVMBuildExtractElement(builder, value, index, "");
        LLVMValueRef element = move_scalar(family, use, i * size_of(backend, scalar), scalar, stored);
        if (!is_store)
            value = scalar == type ? element : LLVMBuildInsertElement(builder, value, element, index, "");
    }
    if (!is_store)
        LLVMReplaceAllUsesWith(use.user, value);
    LLVMInstructionEraseFromParent(use.user);
}

void interleave_array(struct backend *backend, LLVMValueRef array, bool is_context, const struct map *offsets,
                      struct map *seen)
{
    struct family family = {backend, is_context, offsets, .seen = seen};
    add_root(&family, array);
    for (size_t i = 0; i < family.root_count; i++) {
        find_uses(&family, family.roots[i], 0);
        if (LLVMIsAArgument(family.roots[i]))
            find_arguments(&family, family.roots[i]);
        else if (is_choice(family.roots[i]))
            find_choices(&family, family.roots[i]);
    }
    bool has_one_size = family.sizes && !(family.sizes & (family.sizes - 1));
    family.unit = has_one_size && suits_unit(&family, family.sizes) ? family.sizes : WORD;
    if (family.escapes || !family.sizes || !suits_unit(&family, family.unit))
        return;
    for (const struct use *use = family.uses; use < family.uses + family.use_count; use++) {
        build_before(backend, LLVMIsAPHINode(use->user)
                                  ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(use->user, use->operand))
                                  : use->user);
        if (is_plain_access(use->user)) {
            interleave_access(&family, *use);
            continue;
        }
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(use->user, use->operand));
        LLVMSetOperand(use->user, use->operand,
                       LLVMBuildPointerCast(backend->builder, build_address(&family, *use, 0), type, ""));
    }
}
