/* Accesses whose lanes may be anywhere. Each lane moves up to 16 bytes of its record at once, and a transposition
 * turns those rows into a vector for each field. An inactive lane accesses a sink on the stack instead. */
#include "compiler/analysis/address.h"
#include "compiler/cpu/vector/transfer.h"

enum { ROW_BYTES = 16, WORD_BYTES = 4 };

static void find_lane_pointers(const struct transfer *transfer, LLVMValueRef *pointers)
{
    struct widener *widener = transfer->widener;
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    if (transfer->mask && !widener->sink)
        widener->sink = build_variable(backend, LLVMArrayType2(backend->i8, MOST_RECORD_BYTES));
    LLVMValueRef bits = transfer->mask ? build_mask_bits(widener, widener->mask) : NULL;
    for (unsigned i = 0; i < widener->width; i++) {
        unsigned lane = transfer->part * widener->width + i;
        LLVMValueRef pointer = access_pointer(transfer->access);
        pointer = transfer->is_linear
                      ? build_constant_offset(backend, transfer->firsts[transfer->part],
                                              transfer->offset + transfer->stride * i)
                      : build_constant_offset(backend, lane_of(widener, pointer, lane), transfer->offset);
        if (bits) {
            LLVMValueRef active = LLVMBuildIsNotNull(
                builder, LLVMBuildAnd(builder, bits, constant_of(backend->i64, (int64_t)(UINT64_C(1) << lane)), ""),
                "");
            pointer = LLVMBuildSelect(builder, active, pointer,
                                      LLVMBuildPointerCast(builder, widener->sink, LLVMTypeOf(pointer), ""), "");
            /* Keeps the choice a conditional move. */
            set_mark(backend, pointer, "unpredictable", NULL);
        }
        pointers[i] = pointer;
    }
}

/* A scalar base with 32-bit indices where the address has that form, since only then is it one instruction. */
static LLVMValueRef build_pointer_vector(const struct transfer *transfer, int64_t offset)
{
    struct widener *widener = transfer->widener;
    struct backend *backend = widener->backend;
    LLVMValueRef pointer = access_pointer(transfer->access);
    struct indexed_address address;
    if (!split_address(pointer, &address) || bit_width(LLVMTypeOf(address.index)) > 32 || address.scale <= 0 ||
        address.scale > 8 || address.scale & (address.scale - 1) ||
        !is_uniform(shape_of(widener->shapes, address.base)))
        return build_constant_offset(backend, vector_of(widener, pointer, 0, transfer->part), offset);
    LLVMValueRef indices = vector_of(widener, address.index, 0, transfer->part);
    if (LLVMTypeOf(address.index) != backend->i32) {
        indices = LLVMBuildIntCast2(widener->builder, indices, wide_type(widener, backend->i32), address.is_signed, "");
    } else if (!address.is_signed) {
        /* The instruction takes its indices as signed. */
        indices = LLVMBuildXor(widener->builder, indices, constant_of(LLVMTypeOf(indices), INT32_MIN), "");
        offset += address.scale << 31;
    }
    LLVMValueRef base = build_constant_offset(backend, first_of(widener, address.base), address.offset + offset);
    return LLVMBuildGEP2(widener->builder, LLVMIntTypeInContext(backend->context, 8 * address.scale), base, &indices, 1,
                         "");
}

/* On AMD's processors the instructions are no faster than separate moves, and on many of Intel's they are far slower.
 * They pay where the lanes would have to be tested against a mask, or taken out of a 512-bit vector. */
static bool has_instruction(const struct transfer *transfer)
{
    const struct cpu_target *plan = transfer->widener->backend->plan;
    if (!(transfer->is_store ? plan->has_mask_registers : plan->has_gathers))
        return false;
    return transfer->mask || (plan->has_mask_registers && !transfer->is_linear &&
                              !has_scalar_lanes(transfer->widener, access_pointer(transfer->access)));
}

/* Scatters `values`, or gathers if that is NULL. */
static LLVMValueRef build_instruction(const struct transfer *transfer, LLVMTypeRef scalar, LLVMValueRef values,
                                      LLVMValueRef pointers)
{
    struct widener *widener = transfer->widener;
    LLVMTypeRef type = wide_type(widener, scalar);
    LLVMValueRef mask = transfer->mask ? unseal_condition(widener, transfer->mask)
                                       : constant_of(wide_type(widener, widener->backend->i1), 1);
    LLVMTypeRef overloads[] = {type, LLVMTypeOf(pointers), NULL};
    if (values)
        return build_intrinsic(widener->backend, "llvm.masked.scatter", overloads,
                               (LLVMValueRef[]){values, pointers, mask});
    return build_intrinsic(widener->backend, "llvm.masked.gather", overloads,
                           (LLVMValueRef[]){pointers, mask, LLVMConstNull(type)});
}

/* For one field, or two that make 8 bytes. */
static void use_instruction(const struct transfer *transfer, unsigned field, unsigned count)
{
    struct widener *widener = transfer->widener;
    LLVMValueRef pointers = build_pointer_vector(transfer, transfer->offset + field * transfer->unit);
    LLVMValueRef *fields = &transfer->vectors[field];
    LLVMTypeRef type = count == 1 ? transfer->type : widener->backend->i64;
    if (transfer->is_store) {
        build_instruction(transfer, type, build_bit_field(widener, fields, count, 0, type), pointers);
        return;
    }
    LLVMValueRef values = build_instruction(transfer, type, NULL, pointers);
    for (unsigned i = 0; i < count; i++)
        fields[i] = build_bit_field(widener, &values, 1, 8 * transfer->unit * i, transfer->type);
}

/* No instruction gathers less than a word. For fewer bytes, a lane takes the word that starts with them, or in the
 * upper half of 8 aligned bytes the one that ends with them. So it touches no other page than they lie in. */
static LLVMValueRef gather_bytes(const struct transfer *transfer, unsigned start, unsigned size)
{
    struct widener *widener = transfer->widener;
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef pointers = build_pointer_vector(transfer, transfer->offset + start);
    if (size == WORD_BYTES || is_thread_memory(access_pointer(transfer->access)))
        return build_instruction(transfer, backend->i32, NULL, pointers);
    LLVMTypeRef words = wide_type(widener, backend->i32);
    LLVMValueRef addresses = LLVMBuildFreeze(builder, LLVMBuildPtrToInt(builder, pointers, words, ""), "");
    LLVMValueRef before = LLVMBuildSelect(builder, build_has_flag(backend, addresses, WORD_BYTES),
                                          constant_of(words, WORD_BYTES - size), LLVMConstNull(words), "");
    pointers = build_offset(backend, pointers, LLVMBuildNeg(builder, before, ""));
    return LLVMBuildLShr(builder, build_instruction(transfer, backend->i32, NULL, pointers),
                         LLVMBuildShl(builder, before, constant_of(words, 3), ""), "");
}

static void gather_narrow_fields(const struct transfer *transfer)
{
    unsigned size = transfer->length * transfer->unit;
    for (unsigned start = 0; start < size; start += WORD_BYTES) {
        unsigned count = size - start < WORD_BYTES ? size - start : WORD_BYTES;
        LLVMValueRef word = gather_bytes(transfer, start, count);
        for (unsigned byte = 0; byte < count; byte += transfer->unit)
            transfer->vectors[(start + byte) / transfer->unit] =
                build_bit_field(transfer->widener, &word, 1, 8 * byte, transfer->type);
    }
}

static LLVMValueRef field_address(const struct transfer *transfer, LLVMValueRef record, unsigned field)
{
    return build_constant_offset(transfer->widener->backend, record, field * transfer->unit);
}

static void move_field(const struct transfer *transfer, const LLVMValueRef *pointers, unsigned field)
{
    struct widener *widener = transfer->widener;
    LLVMValueRef *vector = &transfer->vectors[field];
    if (!transfer->is_store)
        *vector = LLVMGetPoison(wide_type(widener, transfer->type));
    for (unsigned lane = 0; lane < widener->width; lane++) {
        LLVMValueRef address = field_address(transfer, pointers[lane], field);
        if (transfer->is_store)
            build_move(transfer, NULL, build_component(widener, *vector, lane), address);
        else
            *vector = build_with_component(widener, *vector, lane, build_move(transfer, transfer->type, NULL, address));
    }
}

/* Vector r holds the rows of lanes r, r + count, r + 2 * count and so on. */
static void move_rows(const struct transfer *transfer, const LLVMValueRef *pointers, unsigned field, unsigned count)
{
    struct widener *widener = transfer->widener;
    LLVMValueRef vectors[ROW_BYTES], rows[MOST_LANES];
    for (unsigned r = 0; r < count; r++)
        vectors[r] = transfer->vectors[field + r];
    if (transfer->is_store) {
        build_transposition(widener, vectors, count);
        for (unsigned start = 0; start < widener->width; start += count)
            for (unsigned r = 0; r < count; r++)
                build_move(transfer, NULL, build_slice(widener, vectors[r], start, count),
                           field_address(transfer, pointers[start + r], field));
        return;
    }
    for (unsigned r = 0; r < count; r++) {
        for (unsigned lane = r; lane < widener->width; lane += count)
            rows[lane / count] = build_move(transfer, LLVMVectorType(transfer->type, count), NULL,
                                            field_address(transfer, pointers[lane], field));
        vectors[r] = build_concatenation(widener, rows, widener->width / count);
    }
    build_transposition(widener, vectors, count);
    for (unsigned r = 0; r < count; r++)
        transfer->vectors[field + r] = vectors[r];
}

/* How many fields from `field` on make the best row. A load may include unused ones, if at least two are used. */
static unsigned row_length(const struct transfer *transfer, unsigned field)
{
    unsigned best = 1, used = 1;
    for (unsigned count = 2;
         count * transfer->unit <= ROW_BYTES && count <= transfer->widener->width && field + count <= transfer->length;
         count *= 2) {
        unsigned before = used;
        for (unsigned i = count / 2; i < count; i++)
            used += transfer->used[field + i];
        if (transfer->is_store ? used == count : used > before)
            best = count;
    }
    return best;
}

void transfer_by_lanes(const struct transfer *transfer)
{
    bool is_narrow = transfer->unit < WORD_BYTES;
    if (is_narrow && !transfer->is_store && transfer->length * transfer->unit <= 2 * WORD_BYTES &&
        has_instruction(transfer)) {
        gather_narrow_fields(transfer);
        return;
    }
    LLVMValueRef pointers[MOST_LANES] = {0};
    for (unsigned field = 0, count; field < transfer->length; field += count) {
        count = transfer->used[field] ? row_length(transfer, field) : 1;
        if (!transfer->used[field])
            continue;
        if (!is_narrow && count * transfer->unit <= 2 * WORD_BYTES && !pointers[0] && has_instruction(transfer)) {
            use_instruction(transfer, field, count);
            continue;
        }
        if (!pointers[0])
            find_lane_pointers(transfer, pointers);
        if (count == 1)
            move_field(transfer, pointers, field);
        else
            move_rows(transfer, pointers, field, count);
    }
}
