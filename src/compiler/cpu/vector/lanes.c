/* What has no vector form runs once for each active lane, in the order of the lanes. */
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/vector/widener.h"

static LLVMValueRef element_of(struct widener *widener, LLVMValueRef array, LLVMValueRef lane)
{
    return LLVMBuildGEP2(widener->builder, LLVMGetElementType(LLVMGetAllocatedType(array)), array, &lane, 1, "");
}

/* A vector in memory is its elements' bits end to end, so elements of odd sizes are widened to those of an array. */
static LLVMTypeRef stored_type(struct widener *widener, LLVMTypeRef scalar)
{
    unsigned bits = 8 * size_of(widener->backend, scalar);
    return bit_width(scalar) == bits ? scalar : LLVMIntTypeInContext(widener->backend->context, bits);
}

static LLVMValueRef resize(struct widener *widener, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMTypeOf(value) == type ? value : LLVMBuildIntCast2(widener->builder, value, type, false, "");
}

/* For each component, an array on the stack with an element for each lane. */
static LLVMValueRef *add_lane_arrays(struct widener *widener, LLVMTypeRef type)
{
    LLVMValueRef *arrays = pool_allocate(widener->values.pool, component_count(type), sizeof *arrays);
    for (unsigned c = 0; c < component_count(type); c++)
        arrays[c] = build_variable(widener->backend,
                                   LLVMArrayType2(stored_type(widener, component_type(type, c)), lane_count(widener)));
    return arrays;
}

static LLVMValueRef part_of(struct widener *widener, LLVMValueRef array, unsigned part)
{
    return element_of(widener, array, constant_of(widener->backend->i64, part * widener->width));
}

/* NULL for a uniform value. */
static LLVMValueRef *spill(struct widener *widener, LLVMValueRef value)
{
    if (is_uniform(shape_of(widener->shapes, value)))
        return NULL;
    LLVMValueRef *arrays = add_lane_arrays(widener, LLVMTypeOf(value));
    for (unsigned c = 0; c < component_count(LLVMTypeOf(value)); c++) {
        LLVMTypeRef type = wide_type(widener, stored_type(widener, component_type(LLVMTypeOf(value), c)));
        FOR_EACH_PART (part, widener)
            build_store(widener->backend, resize(widener, vector_of(widener, value, c, part), type),
                        part_of(widener, arrays[c], part), 1);
    }
    return arrays;
}

static LLVMValueRef reload(struct widener *widener, LLVMValueRef value, LLVMValueRef *arrays, LLVMValueRef lane)
{
    if (!arrays)
        return first_of(widener, value);
    LLVMValueRef whole = LLVMGetPoison(LLVMTypeOf(value));
    for (unsigned c = 0; c < component_count(LLVMTypeOf(value)); c++) {
        LLVMTypeRef scalar = component_type(LLVMTypeOf(value), c);
        LLVMValueRef element =
            LLVMBuildLoad2(widener->builder, stored_type(widener, scalar), element_of(widener, arrays[c], lane), "");
        whole = build_with_component(widener, whole, c, resize(widener, element, scalar));
    }
    return whole;
}

/* A generic pointer that is known to be local stays so, which later makes its atomic operations plain ones. */
static LLVMValueRef build_for_lane(struct widener *widener, LLVMValueRef instruction, LLVMValueRef *operands)
{
    if (access_pointer(instruction) && address_space_of(access_pointer(instruction)) == SPACE_LOCAL) {
        LLVMValueRef *pointer = &operands[LLVMIsAStoreInst(instruction) != NULL];
        *pointer = LLVMBuildPointerCast(widener->builder, *pointer,
                                        LLVMPointerTypeInContext(widener->backend->context, SPACE_LOCAL), "");
    }
    return build_like(widener, instruction, operands, true);
}

void widen_by_lanes(struct widener *widener, LLVMValueRef instruction)
{
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    unsigned count = data_operand_count(instruction);
    LLVMValueRef *spilled[count + 1], *operands = list_operands(backend, instruction),
                                      *results = add_lane_arrays(widener, type);
    for (unsigned i = 0; i < count; i++)
        spilled[i] = spill(widener, operands[i]);
    LLVMValueRef pending = build_variable(backend, backend->i64);
    LLVMBuildStore(builder, build_mask_bits(widener, widener->mask), pending);
    LLVMBasicBlockRef body = add_block(backend, "lane"), after = add_block(backend, "");
    LLVMBuildBr(builder, body);

    build_in(backend, body);
    LLVMValueRef bits = build_read(backend, pending);
    LLVMValueRef lane = build_intrinsic(backend, "llvm.cttz", (LLVMTypeRef[]){backend->i64, NULL},
                                        (LLVMValueRef[]){bits, constant_of(backend->i1, 1)});
    for (unsigned i = 0; i < count; i++)
        operands[i] = reload(widener, operands[i], spilled[i], lane);
    LLVMValueRef result = build_for_lane(widener, instruction, operands);
    for (unsigned c = 0; c < component_count(type) && LLVMGetFirstUse(instruction); c++)
        LLVMBuildStore(
            builder,
            resize(widener, build_component(widener, result, c), stored_type(widener, component_type(type, c))),
            element_of(widener, results[c], lane));
    bits = LLVMBuildAnd(builder, bits, LLVMBuildSub(builder, bits, constant_of(backend->i64, 1), ""), "");
    LLVMBuildStore(builder, bits, pending);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, bits, ""), after, body);

    build_in(backend, after);
    for (unsigned c = 0; c < component_count(type); c++) {
        LLVMTypeRef scalar = component_type(type, c);
        FOR_EACH_PART (part, widener) {
            LLVMValueRef vector = build_load(backend, wide_type(widener, stored_type(widener, scalar)),
                                             part_of(widener, results[c], part), 1);
            set_vector(widener, instruction, c, part, resize(widener, vector, wide_type(widener, scalar)));
        }
    }
}

/* The operand that leaves memory as it was. Returns false if the operation cannot be combined. */
static bool find_identity(LLVMValueRef atomic, int64_t *identity)
{
    int64_t greatest = INT64_MAX >> (64 - bit_width(LLVMTypeOf(atomic)));
    switch (LLVMGetAtomicRMWBinOp(atomic)) {
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpSub:
    case LLVMAtomicRMWBinOpOr:
    case LLVMAtomicRMWBinOpXor:
    case LLVMAtomicRMWBinOpUMax:
        *identity = 0;
        return true;
    case LLVMAtomicRMWBinOpAnd:
    case LLVMAtomicRMWBinOpUMin:
        *identity = -1;
        return true;
    case LLVMAtomicRMWBinOpMin:
    case LLVMAtomicRMWBinOpMax:
        *identity = LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpMin ? greatest : ~greatest;
        return true;
    default:
        return false;
    }
}

bool is_combined_atomic(const struct shapes *shapes, LLVMValueRef instruction)
{
    int64_t identity = 0;
    return LLVMIsAAtomicRMWInst(instruction) && is_uniform(shape_of(shapes, access_pointer(instruction))) &&
           find_identity(instruction, &identity);
}

/* Moves the lanes up by `distance`, with `filler`'s in their place. */
static LLVMValueRef build_shifted(struct widener *widener, LLVMValueRef vector, LLVMValueRef filler, unsigned distance)
{
    int indices[MOST_LANES];
    for (unsigned i = 0; i < widener->width; i++)
        indices[i] = (int)(i >= distance ? i - distance : widener->width);
    return build_shuffle(widener, vector, filler, indices, widener->width);
}

/* Lanes that update one address do so with one operation, and learn from a scan what they would have found. */
static void combine_lanes(struct widener *widener, LLVMValueRef atomic)
{
    struct backend *backend = widener->backend;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    LLVMAtomicRMWBinOp joining = operation == LLVMAtomicRMWBinOpSub ? LLVMAtomicRMWBinOpAdd : operation;
    int64_t number = 0;
    find_identity(atomic, &number);
    LLVMValueRef total = constant_of(LLVMTypeOf(atomic), number), identity = build_splat(widener, total),
                 before[MOST_PARTS] = {0};
    FOR_EACH_PART (part, widener) {
        LLVMValueRef scan = vector_of(widener, LLVMGetOperand(atomic, 1), 0, part);
        if (widener->mask.parts[part])
            scan = LLVMBuildSelect(widener->builder, mask_to_condition(widener, widener->mask.parts[part]), scan,
                                   identity, "");
        for (unsigned distance = 1; distance < widener->width; distance *= 2)
            scan = build_atomic_operation(backend, joining, scan, build_shifted(widener, scan, identity, distance));
        before[part] = build_atomic_operation(backend, joining, build_shifted(widener, scan, identity, 1),
                                              build_splat(widener, total));
        total = build_atomic_operation(backend, joining, total, build_component(widener, scan, widener->width - 1));
    }
    LLVMValueRef old =
        build_for_lane(widener, atomic, (LLVMValueRef[]){first_of(widener, access_pointer(atomic)), total});
    FOR_EACH_PART (part, widener)
        set_vector(widener, atomic, 0, part,
                   build_atomic_operation(backend, operation, build_splat(widener, old), before[part]));
}

static void unroll_lanes(struct widener *widener, LLVMValueRef atomic)
{
    for (unsigned lane = 0; lane < lane_count(widener); lane++)
        build_for_lane(widener, atomic, lane_operands(widener, atomic, lane));
}

void widen_atomic(struct widener *widener, LLVMValueRef atomic)
{
    if (is_combined_atomic(widener->shapes, atomic)) {
        combine_lanes(widener, atomic);
    } else if (LLVMGetFirstUse(atomic)) {
        widen_by_lanes(widener, atomic);
    } else if (!widener->mask.parts[0]) {
        unroll_lanes(widener, atomic);
    } else {
        struct fork fork = begin_usual(widener, build_all(widener, widener->mask), &atomic, 0);
        unroll_lanes(widener, atomic);
        begin_rare(widener, &fork);
        widen_by_lanes(widener, atomic);
        end_fork(widener, &fork);
    }
}
