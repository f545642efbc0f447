/* Follows each pointer back to its object: through arithmetic, casts, phis and selects by code beside them, and through
 * memory by asking the checker, which is told of every pointer that goes there. */
#include "compiler/analysis/address.h"
#include "compiler/cpu/check/checks.h"

#include <stddef.h>

enum { MOST_DEPTH = 8 };

static LLVMOpcode operation_of(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : opcode_of(value);
}

/* Counts the pointers that an integer was made of, and sets the last. More than one stands for any doubt. */
static unsigned count_addresses(LLVMValueRef integer, unsigned depth, LLVMValueRef *pointer)
{
    LLVMOpcode opcode = operation_of(integer);
    if (opcode == LLVMPtrToInt) {
        *pointer = LLVMGetOperand(integer, 0);
        return 1;
    }
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMAnd && opcode != LLVMOr)
        return 0;
    if (depth == MOST_DEPTH || (opcode == LLVMAnd && !LLVMIsAConstantInt(LLVMGetOperand(integer, 1))))
        return 2;
    if (opcode == LLVMAnd && LLVMConstIntGetSExtValue(LLVMGetOperand(integer, 1)) >= 0)
        return 0; /* only low bits are left */
    unsigned right = count_addresses(LLVMGetOperand(integer, 1), depth + 1, pointer);
    return count_addresses(LLVMGetOperand(integer, 0), depth + 1, pointer) + (opcode == LLVMSub ? 2 * right : right);
}

/* The pointer that this one was made of by arithmetic on integers, or NULL. */
static LLVMValueRef pointer_before_integer(LLVMValueRef pointer)
{
    LLVMValueRef earlier = NULL;
    return opcode_of(pointer) == LLVMIntToPtr && count_addresses(LLVMGetOperand(pointer, 0), 0, &earlier) == 1 ? earlier
                                                                                                               : NULL;
}

static void add_roots(struct pool *pool, LLVMValueRef pointer, struct map *seen, struct roots *roots)
{
    pointer = underlying_object(pointer);
    if (map_get(seen, pointer))
        return;
    map_put(seen, pointer, pointer);
    if (LLVMIsAPHINode(pointer) || LLVMIsASelectInst(pointer))
        for (int i = LLVMIsASelectInst(pointer) != NULL; i < LLVMGetNumOperands(pointer); i++)
            add_roots(pool, LLVMGetOperand(pointer, i), seen, roots);
    else if (pointer_before_integer(pointer))
        add_roots(pool, pointer_before_integer(pointer), seen, roots);
    else if (!LLVMIsNull(pointer) && !LLVMIsUndef(pointer))
        POOL_APPEND(pool, roots->list, roots->count, pointer);
}

struct roots roots_of(struct instrumenter *instrumenter, LLVMValueRef pointer)
{
    struct pool *pool = instrumenter->backend->pool;
    struct roots *roots = map_get(&instrumenter->roots, underlying_object(pointer));
    if (!roots) {
        roots = pool_allocate(pool, 1, sizeof *roots);
        add_roots(pool, pointer, &(struct map){.pool = pool}, roots);
        map_put(&instrumenter->roots, underlying_object(pointer), roots);
    }
    return *roots;
}

static LLVMValueRef build_address(struct backend *backend, LLVMValueRef pointer)
{
    return LLVMBuildPtrToInt(backend->builder, pointer, backend->i64, "");
}

static LLVMValueRef build_field(struct backend *backend, LLVMTypeRef type, LLVMValueRef record, int64_t offset,
                                bool is_invariant)
{
    LLVMValueRef load = LLVMBuildLoad2(backend->builder, type, build_constant_offset(backend, record, offset), "");
    if (is_invariant)
        set_mark(backend, load, "invariant.load", NULL);
    return load;
}

static struct origin origin_in_extent(struct backend *backend, LLVMValueRef pointer, LLVMValueRef extent,
                                      bool is_invariant)
{
    LLVMValueRef start = build_field(backend, backend->i64, extent, offsetof(struct check_extent, start), is_invariant);
    return (struct origin){
        LLVMBuildSub(backend->builder, build_address(backend, pointer), start, ""),
        build_field(backend, backend->i64, extent, offsetof(struct check_extent, size), is_invariant),
        build_field(backend, backend->i32, extent, offsetof(struct check_extent, tag), is_invariant)};
}

static struct origin origin_of_argument(struct backend *backend, LLVMValueRef parameter)
{
    LLVMValueRef function = LLVMGetParamParent(parameter), first = first_in_function(function);
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    build_before(backend, first);
    int64_t index = 0;
    while (LLVMGetParam(function, ITEM_ARGUMENTS + index) != parameter)
        index++;
    LLVMValueRef extents =
        build_field(backend, backend->pointer, LLVMGetParam(function, ITEM_LAUNCH),
                    (int64_t)offsetof(struct check_frame, arguments) - (int64_t)sizeof(struct check_frame), true);
    LLVMValueRef extent = build_constant_offset(backend, extents, index * (int64_t)sizeof(struct check_extent));
    struct origin origin = origin_in_extent(backend, parameter, extent, true);
    if (address_space_of(parameter) == SPACE_LOCAL)
        origin.offset = constant_of(backend->i64, 0);
    return origin;
}

static bool is_kernel_argument(LLVMValueRef value)
{
    return LLVMIsAArgument(value) && is_item_function(LLVMGetParamParent(value));
}

static struct origin recall_origin(struct instrumenter *instrumenter, LLVMValueRef pointer, LLVMValueRef user)
{
    struct backend *backend = instrumenter->backend;
    instrumenter->recalls = true;
    build_before(backend, LLVMIsAInstruction(pointer) ? LLVMGetNextInstruction(pointer) : user);
    LLVMValueRef extent = build_hook(backend, HOOK_RECALL, (LLVMValueRef[]){build_address(backend, pointer)});
    return origin_in_extent(backend, pointer, extent, false);
}

static struct origin advance_origin(struct instrumenter *instrumenter, LLVMValueRef gep, LLVMValueRef user)
{
    struct backend *backend = instrumenter->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef place = LLVMIsAInstruction(gep) ? gep : user;
    struct origin origin = origin_of(instrumenter, LLVMGetOperand(gep, 0), place);
    build_before(backend, place);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        struct gep_step step = gep_step(gep, i);
        LLVMValueRef bytes = constant_of(backend->i64, step.offset);
        if (step.index)
            bytes = LLVMBuildMul(builder, LLVMBuildIntCast2(builder, step.index, backend->i64, true, ""),
                                 constant_of(backend->i64, step.scale), "");
        if (!LLVMIsNull(bytes))
            origin.offset = LLVMBuildAdd(builder, origin.offset, bytes, "");
    }
    return origin;
}

static struct origin origin_after_integer(struct instrumenter *instrumenter, LLVMValueRef pointer)
{
    struct backend *backend = instrumenter->backend;
    LLVMValueRef earlier = pointer_before_integer(pointer);
    struct origin origin = origin_of(instrumenter, earlier, pointer);
    build_before(backend, pointer);
    LLVMValueRef address = LLVMBuildZExtOrBitCast(backend->builder, LLVMGetOperand(pointer, 0), backend->i64, "");
    LLVMValueRef distance = LLVMBuildSub(backend->builder, address, build_address(backend, earlier), "");
    origin.offset = LLVMBuildAdd(backend->builder, origin.offset, distance, "");
    return origin;
}

static struct origin select_origin(struct instrumenter *instrumenter, LLVMValueRef select)
{
    LLVMBuilderRef builder = instrumenter->builder;
    struct origin yes = origin_of(instrumenter, LLVMGetOperand(select, 1), select);
    struct origin no = origin_of(instrumenter, LLVMGetOperand(select, 2), select);
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    build_before(instrumenter->backend, select);
    return (struct origin){LLVMBuildSelect(builder, condition, yes.offset, no.offset, ""),
                           LLVMBuildSelect(builder, condition, yes.size, no.size, ""),
                           LLVMBuildSelect(builder, condition, yes.tag, no.tag, "")};
}

static void keep_origin(struct instrumenter *instrumenter, LLVMValueRef pointer, struct origin origin)
{
    map_put(&instrumenter->origins, pointer, pool_copy(instrumenter->backend->pool, &origin, sizeof origin));
}

static struct origin merge_origins(struct instrumenter *instrumenter, LLVMValueRef phi)
{
    struct backend *backend = instrumenter->backend;
    build_before(backend, phi);
    struct origin merged = {.offset = LLVMBuildPhi(backend->builder, backend->i64, "")};
    merged.size = LLVMBuildPhi(backend->builder, backend->i64, "");
    merged.tag = LLVMBuildPhi(backend->builder, backend->i32, "");
    keep_origin(instrumenter, phi, merged);
    struct map by_block = {.pool = backend->pool}; /* a block that is listed twice must give one value */
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        struct origin *origin = map_get(&by_block, from);
        if (!origin) {
            origin = pool_allocate(backend->pool, 1, sizeof *origin);
            *origin = origin_of(instrumenter, LLVMGetIncomingValue(phi, i), LLVMGetBasicBlockTerminator(from));
            map_put(&by_block, from, origin);
        }
        LLVMAddIncoming(merged.offset, &origin->offset, &from, 1);
        LLVMAddIncoming(merged.size, &origin->size, &from, 1);
        LLVMAddIncoming(merged.tag, &origin->tag, &from, 1);
    }
    return merged;
}

static struct origin find_origin(struct instrumenter *instrumenter, LLVMValueRef pointer, LLVMValueRef user)
{
    struct backend *backend = instrumenter->backend;
    const struct variable *variable = variable_of(instrumenter, pointer);
    if (variable || LLVMIsNull(pointer) || LLVMIsUndef(pointer))
        return (struct origin){constant_of(backend->i64, 0),
                               constant_of(backend->i64, variable ? (int64_t)variable->size : 0),
                               constant_of(backend->i32, variable ? (int64_t)variable->tag : 0)};
    if (LLVMIsAConstantExpr(pointer) && !LLVMIsAGlobalValue(underlying_object(pointer)))
        return recall_origin(instrumenter, pointer, user);
    switch (operation_of(pointer)) {
    case LLVMGetElementPtr:
        return advance_origin(instrumenter, pointer, user);
    case LLVMAddrSpaceCast:
        return origin_of(instrumenter, LLVMGetOperand(pointer, 0), LLVMIsAInstruction(pointer) ? pointer : user);
    case LLVMSelect:
        return select_origin(instrumenter, pointer);
    case LLVMPHI:
        return merge_origins(instrumenter, pointer);
    default:
        return is_kernel_argument(pointer)       ? origin_of_argument(backend, pointer)
               : pointer_before_integer(pointer) ? origin_after_integer(instrumenter, pointer)
                                                 : recall_origin(instrumenter, pointer, user);
    }
}

struct origin origin_of(struct instrumenter *instrumenter, LLVMValueRef pointer, LLVMValueRef user)
{
    const struct origin *known = map_get(&instrumenter->origins, pointer);
    if (known)
        return *known;
    struct origin origin = find_origin(instrumenter, pointer, user);
    if (LLVMIsAInstruction(pointer) || is_kernel_argument(pointer))
        keep_origin(instrumenter, pointer, origin);
    return origin;
}

void remember_escape(struct instrumenter *instrumenter, LLVMValueRef instruction)
{
    struct backend *backend = instrumenter->backend;
    if (!LLVMIsAStoreInst(instruction) && !LLVMIsAPtrToIntInst(instruction))
        return;
    LLVMValueRef pointer = LLVMGetOperand(instruction, 0);
    if (!is_pointer(pointer) || !roots_of(instrumenter, pointer).count)
        return;
    struct origin origin = origin_of(instrumenter, pointer, instruction);
    build_before(backend, instruction);
    build_hook(backend, HOOK_REMEMBER,
               (LLVMValueRef[]){build_address(backend, pointer), origin.offset, origin.size, origin.tag});
}
