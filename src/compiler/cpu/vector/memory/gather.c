/* Accesses whose lanes may be anywhere. Each lane moves up to 16 bytes of its record at once, and a transposition
 * turns those rows into a vector for each field. An inactive lane accesses a sink on the stack instead. */
#include "compiler/analysis/address.h"
#include "compiler/cpu/vector/memory/move.h"

enum { ROW_BYTES = 16, WORD_BYTES = 4 };

static void find_lane_pointers(const struct move *move, LLVMValueRef *pointers)
{
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    if (move->mask && !widener->sink)
        widener->sink = build_variable(backend, LLVMArrayType2(backend->i8, MOST_RECORD_BYTES));
    LLVMValueRef bits = move->mask ? build_mask_bits(widener, widener->mask) : NULL;
    for (unsigned i = 0; i < widener->width; i++) {
        unsigned lane = move->part * widener->width + i;
        LLVMValueRef pointer = access_pointer(move->access);
        pointer =
            has_stride(move)
                ? build_constant_offset(backend, move->firsts[move->part], move->record->begin + move->plan->stride * i)
                : build_constant_offset(backend, lane_of(widener, pointer, lane), move->record->begin);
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
static LLVMValueRef build_pointer_vector(const struct move *move, int64_t offset)
{
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    LLVMValueRef pointer = access_pointer(move->access);
    struct indexed_address address;
    if (!split_address(pointer, &address) || bit_width(LLVMTypeOf(address.index)) > 32 || address.scale <= 0 ||
        address.scale > 8 || address.scale & (address.scale - 1) ||
        !is_uniform(shape_of(widener->shapes, address.base)))
        return build_constant_offset(backend, vector_of(widener, pointer, 0, move->part), offset);
    LLVMValueRef indices = vector_of(widener, address.index, 0, move->part);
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
static bool has_instruction(const struct move *move)
{
    const struct cpu_target *plan = move->widener->backend->plan;
    if (!(move->is_store ? plan->has_mask_registers : plan->has_gathers))
        return false;
    return move->mask || (plan->has_mask_registers && !has_stride(move) &&
                          !has_scalar_lanes(move->widener, access_pointer(move->access)));
}

/* Scatters `values`, or gathers if that is NULL. */
static LLVMValueRef build_instruction(const struct move *move, LLVMTypeRef scalar, LLVMValueRef values,
                                      LLVMValueRef pointers)
{
    struct widener *widener = move->widener;
    LLVMTypeRef type = wide_type(widener, scalar);
    LLVMValueRef mask =
        move->mask ? mask_to_condition(widener, move->mask) : constant_of(wide_type(widener, widener->backend->i1), 1);
    LLVMTypeRef overloads[] = {type, LLVMTypeOf(pointers), NULL};
    if (values)
        return build_intrinsic(widener->backend, "llvm.masked.scatter", overloads,
                               (LLVMValueRef[]){values, pointers, mask});
    return build_intrinsic(widener->backend, "llvm.masked.gather", overloads,
                           (LLVMValueRef[]){pointers, mask, LLVMConstNull(type)});
}

/* For one field, or two that make 8 bytes. */
static void use_instruction(const struct move *move, unsigned field, unsigned count)
{
    struct widener *widener = move->widener;
    LLVMValueRef pointers = build_pointer_vector(move, move->record->begin + field * move->record->unit);
    LLVMValueRef *fields = &move->vectors[field];
    LLVMTypeRef type = count == 1 ? move->type : widener->backend->i64;
    if (move->is_store) {
        build_instruction(move, type, build_bit_field(widener, fields, count, 0, type), pointers);
        return;
    }
    LLVMValueRef values = build_instruction(move, type, NULL, pointers);
    for (unsigned i = 0; i < count; i++)
        fields[i] = build_bit_field(widener, &values, 1, 8 * move->record->unit * i, move->type);
}

/* No instruction gathers less than a word. For fewer bytes, a lane takes the word that starts with them, or in the
 * upper half of 8 aligned bytes the one that ends with them. So it touches no other page than they lie in. */
static LLVMValueRef gather_bytes(const struct move *move, unsigned start, unsigned size)
{
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef pointers = build_pointer_vector(move, move->record->begin + start);
    if (size == WORD_BYTES || is_thread_memory(access_pointer(move->access)))
        return build_instruction(move, backend->i32, NULL, pointers);
    LLVMTypeRef words = wide_type(widener, backend->i32);
    LLVMValueRef addresses = LLVMBuildFreeze(builder, LLVMBuildPtrToInt(builder, pointers, words, ""), "");
    LLVMValueRef before = LLVMBuildSelect(builder, build_has_flag(backend, addresses, WORD_BYTES),
                                          constant_of(words, WORD_BYTES - size), LLVMConstNull(words), "");
    pointers = build_offset(backend, pointers, LLVMBuildNeg(builder, before, ""));
    return LLVMBuildLShr(builder, build_instruction(move, backend->i32, NULL, pointers),
                         LLVMBuildShl(builder, before, constant_of(words, 3), ""), "");
}

static void gather_narrow_fields(const struct move *move)
{
    unsigned size = move->record->length * move->record->unit;
    for (unsigned start = 0; start < size; start += WORD_BYTES) {
        unsigned count = size - start < WORD_BYTES ? size - start : WORD_BYTES;
        LLVMValueRef word = gather_bytes(move, start, count);
        for (unsigned byte = 0; byte < count; byte += move->record->unit)
            move->vectors[(start + byte) / move->record->unit] =
                build_bit_field(move->widener, &word, 1, 8 * byte, move->type);
    }
}

static LLVMValueRef field_address(const struct move *move, LLVMValueRef record, unsigned field)
{
    return build_constant_offset(move->widener->backend, record, field * move->record->unit);
}

static void move_field(const struct move *move, const LLVMValueRef *pointers, unsigned field)
{
    struct widener *widener = move->widener;
    LLVMValueRef *vector = &move->vectors[field];
    if (!move->is_store)
        *vector = LLVMGetPoison(wide_type(widener, move->type));
    for (unsigned lane = 0; lane < widener->width; lane++) {
        LLVMValueRef address = field_address(move, pointers[lane], field);
        if (move->is_store)
            build_move(move, NULL, build_component(widener, *vector, lane), address);
        else
            *vector = build_with_component(widener, *vector, lane, build_move(move, move->type, NULL, address));
    }
}

/* Vector r holds the rows of lanes r, r + count, r + 2 * count and so on. */
static void move_rows(const struct move *move, const LLVMValueRef *pointers, unsigned field, unsigned count)
{
    struct widener *widener = move->widener;
    LLVMValueRef vectors[ROW_BYTES], rows[MOST_LANES];
    for (unsigned r = 0; r < count; r++)
        vectors[r] = move->vectors[field + r];
    if (move->is_store) {
        build_transposition(widener, vectors, count);
        for (unsigned start = 0; start < widener->width; start += count)
            for (unsigned r = 0; r < count; r++)
                build_move(move, NULL, build_slice(widener, vectors[r], start, count),
                           field_address(move, pointers[start + r], field));
        return;
    }
    for (unsigned r = 0; r < count; r++) {
        for (unsigned lane = r; lane < widener->width; lane += count)
            rows[lane / count] =
                build_move(move, LLVMVectorType(move->type, count), NULL, field_address(move, pointers[lane], field));
        vectors[r] = build_concatenation(widener, rows, widener->width / count);
    }
    build_transposition(widener, vectors, count);
    for (unsigned r = 0; r < count; r++)
        move->vectors[field + r] = vectors[r];
}

/* How many fields from `field` on make the best row. A load may include unused ones, if at least two are used. */
static unsigned row_length(const struct move *move, unsigned field)
{
    unsigned best = 1, used = 1;
    for (unsigned count = 2; count * move->record->unit <= ROW_BYTES && count <= move->widener->width &&
                             field + count <= move->record->length;
         count *= 2) {
        unsigned before = used;
        for (unsigned i = count / 2; i < count; i++)
            used += move->record->used[field + i];
        if (move->is_store ? used == count : used > before)
            best = count;
    }
    return best;
}

void move_by_lanes(const struct move *move)
{
    bool is_narrow = move->record->unit < WORD_BYTES;
    if (is_narrow && !move->is_store && move->record->length * move->record->unit <= 2 * WORD_BYTES &&
        has_instruction(move)) {
        gather_narrow_fields(move);
        return;
    }
    LLVMValueRef pointers[MOST_LANES] = {0};
    for (unsigned field = 0, count; field < move->record->length; field += count) {
        count = move->record->used[field] ? row_length(move, field) : 1;
        if (!move->record->used[field])
            continue;
        if (!is_narrow && count * move->record->unit <= 2 * WORD_BYTES && !pointers[0] && has_instruction(move)) {
            use_instruction(move, field, count);
            continue;
        }
        if (!pointers[0])
            find_lane_pointers(move, pointers);
        if (count == 1)
            move_field(move, pointers, field);
        else
            move_rows(move, pointers, field, count);
    }
}
