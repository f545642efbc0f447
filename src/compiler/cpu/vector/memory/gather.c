/* Accesses whose lanes may be anywhere. Each lane moves up to 16 bytes of its record at once, and a transposition
 * turns those rows into a vector for each field. An inactive lane accesses a sink on the stack instead, or loads what
 * an active one does. */
#include "compiler/analysis/address.h"
#include "compiler/cpu/vector/memory/move.h"

enum { ROW_BYTES = 16, WORD_BYTES = 4 };

/* The lanes' addresses as a scalar base and a vector of 32-bit indices, which the instructions take as signed. */
struct narrow_addresses {
    LLVMValueRef base, indices;
    int64_t scale;
};

/* How many varying indices lead to the pointer from a uniform one, or 0 unless that stays within a small object. */
static unsigned count_small_indices(const struct widener *widener, LLVMValueRef pointer)
{
    unsigned count = 0;
    if (address_space_of(pointer) != SPACE_LOCAL &&
        !(LLVMIsAGlobalVariable(underlying_object(pointer)) &&
          size_of(widener->backend, LLVMGlobalGetValueType(underlying_object(pointer))) <= INT32_MAX))
        return 0;
    for (; !is_uniform(shape_of(widener->shapes, pointer)); pointer = LLVMGetOperand(pointer, 0)) {
        if (!LLVMIsAGetElementPtrInst(pointer) || !LLVMIsInBounds(pointer))
            return 0;
        for (unsigned i = 1; i < data_operand_count(pointer); i++)
            count += !is_uniform(shape_of(widener->shapes, LLVMGetOperand(pointer, i)));
    }
    return count;
}

/* Within a small object, any number of indices add up to a distance that fits in 32 bits. */
static struct narrow_addresses build_small_addresses(const struct move *move)
{
    struct widener *widener = move->widener;
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = wide_type(widener, widener->backend->i32);
    LLVMValueRef pointer = access_pointer(move->access), sum = LLVMConstNull(type);
    for (; !is_uniform(shape_of(widener->shapes, pointer)); pointer = LLVMGetOperand(pointer, 0)) {
        for (unsigned i = 1; i < data_operand_count(pointer); i++) {
            struct gep_step step = gep_step(pointer, i);
            LLVMValueRef term = constant_of(type, step.offset);
            if (step.index) {
                term = LLVMBuildIntCast2(builder, vector_of(widener, step.index, 0, move->part), type, true, "");
                term = LLVMBuildMul(builder, term, constant_of(type, step.scale), "");
            }
            sum = LLVMBuildAdd(builder, sum, term, "");
        }
    }
    return (struct narrow_addresses){first_of(widener, pointer), sum, 1};
}

/* The base is NULL if the addresses have no such form. */
static struct narrow_addresses build_narrow_addresses(const struct move *move)
{
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    LLVMValueRef pointer = access_pointer(move->access);
    struct indexed_address address;
    if (!split_address(pointer, &address) || bit_width(LLVMTypeOf(address.index)) > 32 || address.scale <= 0 ||
        address.scale > 8 || address.scale & (address.scale - 1) ||
        !is_uniform(shape_of(widener->shapes, address.base)))
        return count_small_indices(widener, pointer) ? build_small_addresses(move) : (struct narrow_addresses){0};
    LLVMValueRef indices = vector_of(widener, address.index, 0, move->part);
    if (LLVMTypeOf(address.index) != backend->i32) {
        indices = LLVMBuildIntCast2(widener->builder, indices, wide_type(widener, backend->i32), address.is_signed, "");
    } else if (!address.is_signed) {
        indices = LLVMBuildXor(widener->builder, indices, constant_of(LLVMTypeOf(indices), INT32_MIN), "");
        address.offset += address.scale << 31;
    }
    return (struct narrow_addresses){build_constant_offset(backend, first_of(widener, address.base), address.offset),
                                     indices, address.scale};
}

/* Each lane's row then starts at a pointer that is made before the loop. */
static LLVMValueRef build_walking_pointer(const struct move *move, struct row_walk walk, unsigned lane)
{
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    struct indexed_address address;
    split_address(access_pointer(move->access), &address);
    LLVMValueRef shared = LLVMBuildSExt(widener->builder, first_of(widener, walk.shared), backend->i64, "");
    return build_offset(backend, build_indexed_address(widener, &address, lane_of(widener, walk.own, lane)),
                        LLVMBuildMul(widener->builder, shared, constant_of(backend->i64, address.scale), ""));
}

static LLVMValueRef build_lane_pointer(const struct move *move, const struct narrow_addresses *small, unsigned i)
{
    struct widener *widener = move->widener;
    if (has_stride(move))
        return build_constant_offset(widener->backend, move->firsts[move->part], move->plan->stride * i);
    struct row_walk walk = find_row_walk(widener, move->plan->group);
    if (walk.own)
        return build_walking_pointer(move, walk, move->part * widener->width + i);
    if (small->base)
        return build_offset(widener->backend, small->base, take_lane(widener, small->indices, i));
    return lane_of(widener, access_pointer(move->access), move->part * widener->width + i);
}

static LLVMValueRef build_active(const struct move *move)
{
    struct widener *widener = move->widener;
    return move->mask ? mask_to_condition(widener, move->mask)
                      : constant_of(wide_type(widener, widener->backend->i1), 1);
}

/* If LLVM saw a variable among the choices, it would make a branch of each. */
static LLVMValueRef build_sink(struct widener *widener, LLVMTypeRef pointer)
{
    struct backend *backend = widener->backend;
    if (!widener->sink)
        widener->sink = build_variable(backend, LLVMArrayType2(backend->i8, MOST_RECORD_BYTES));
    LLVMValueRef address = LLVMBuildPtrToInt(widener->builder, widener->sink, backend->i64, "");
    return LLVMBuildIntToPtr(widener->builder, build_optimization_barrier(widener, address), pointer, "");
}

/* Where the addresses have an index, one instruction gives the inactive lanes that of an active one. */
static bool follow_active_lane(const struct move *move, LLVMValueRef *pointers)
{
    struct widener *widener = move->widener;
    struct indexed_address address;
    if (has_stride(move) || !split_address(access_pointer(move->access), &address) ||
        !is_uniform(shape_of(widener->shapes, address.base)) || bit_width(LLVMTypeOf(address.index)) > 64)
        return false;
    LLVMValueRef indices = LLVMBuildFreeze(widener->builder, vector_of(widener, address.index, 0, 0), "");
    indices = LLVMBuildSelect(widener->builder, build_active(move), indices,
                              build_splat(widener, build_first_active(widener, indices, 0)), "");
    address.offset += move->record->begin;
    for (unsigned i = 0; i < widener->width; i++)
        pointers[i] = build_indexed_address(widener, &address, take_lane(widener, indices, i));
    return true;
}

static void find_lane_pointers(const struct move *move, LLVMValueRef *pointers)
{
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    if (move->mask && !move->is_store && widener->parts == 1 && follow_active_lane(move, pointers))
        return;
    LLVMValueRef bits = move->mask ? build_mask_bits(widener, widener->mask) : NULL;
    LLVMValueRef sink = move->mask ? build_sink(widener, LLVMTypeOf(access_pointer(move->access))) : NULL;
    /* Taking one sum out of a vector is cheaper than taking each of its terms. */
    struct narrow_addresses small = {0};
    if (!has_stride(move) && count_small_indices(widener, access_pointer(move->access)) > 1 &&
        !has_scalar_lanes(widener, access_pointer(move->access)))
        small = build_small_addresses(move);
    for (unsigned i = 0; i < widener->width; i++) {
        unsigned lane = move->part * widener->width + i;
        LLVMValueRef pointer = build_constant_offset(backend, build_lane_pointer(move, &small, i), move->record->begin);
        if (bits) {
            LLVMValueRef active = LLVMBuildIsNotNull(
                builder, LLVMBuildAnd(builder, bits, constant_of(backend->i64, (int64_t)(UINT64_C(1) << lane)), ""),
                "");
            pointer = LLVMBuildSelect(builder, active, pointer, sink, "");
            /* Keeps the choice a conditional move. */
            set_mark(backend, pointer, "unpredictable", NULL);
        }
        pointers[i] = pointer;
    }
}

/* With a scalar base where there is one, since only then is a gather one instruction. */
static LLVMValueRef build_pointer_vector(const struct move *move, struct narrow_addresses narrow, int64_t offset)
{
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    if (!narrow.base)
        return build_constant_offset(backend, vector_of(widener, access_pointer(move->access), 0, move->part), offset);
    return LLVMBuildGEP2(widener->builder, LLVMIntTypeInContext(backend->context, 8 * narrow.scale),
                         build_constant_offset(backend, narrow.base, offset), &narrow.indices, 1, "");
}

/* On AMD's processors the instructions are no faster than separate moves, and on many of Intel's they are far slower.
 * They pay where the lanes would have to be tested against a mask, or taken out of a 512-bit vector. */
static bool has_instruction(const struct move *move)
{
    const struct cpu_target *plan = move->widener->backend->plan;
    if (!(move->is_store ? plan->has_mask_registers : plan->has_gathers))
        return false;
    return move->mask || move->is_remote ||
           (plan->has_mask_registers && !avoids_instruction(move) && !has_stride(move) &&
            !has_scalar_lanes(move->widener, access_pointer(move->access)));
}

/* Lanes that are left out get 0. */
static LLVMValueRef build_gather(struct widener *widener, LLVMTypeRef scalar, LLVMValueRef pointers, LLVMValueRef lanes)
{
    LLVMTypeRef type = wide_type(widener, scalar);
    return build_intrinsic(widener->backend, "llvm.masked.gather", (LLVMTypeRef[]){type, LLVMTypeOf(pointers), NULL},
                           (LLVMValueRef[]){pointers, lanes, LLVMConstNull(type)});
}

/* For one field, or two that make 8 bytes. */
static void use_instruction(const struct move *move, unsigned field, unsigned count)
{
    struct widener *widener = move->widener;
    LLVMValueRef pointers =
        build_pointer_vector(move, build_narrow_addresses(move), move->record->begin + field * move->record->unit);
    LLVMValueRef *fields = &move->vectors[field];
    LLVMTypeRef type = count == 1 ? move->type : widener->backend->i64;
    if (move->is_store) {
        LLVMValueRef values = build_bit_field(widener, fields, count, 0, type);
        build_intrinsic(widener->backend, "llvm.masked.scatter",
                        (LLVMTypeRef[]){LLVMTypeOf(values), LLVMTypeOf(pointers), NULL},
                        (LLVMValueRef[]){values, pointers, build_active(move)});
        return;
    }
    LLVMValueRef values = build_gather(widener, type, pointers, build_active(move));
    for (unsigned i = 0; i < count; i++)
        fields[i] = build_bit_field(widener, &values, 1, 8 * move->record->unit * i, move->type);
}

/* Which lanes' words would reach into the next page. */
static LLVMValueRef build_at_page_end(const struct move *move, struct narrow_addresses narrow, int64_t offset)
{
    LLVMBuilderRef builder = move->widener->builder;
    LLVMTypeRef i32 = move->widener->backend->i32, words = wide_type(move->widener, i32);
    LLVMValueRef addresses;
    if (narrow.base) {
        LLVMValueRef base = build_constant_offset(move->widener->backend, narrow.base, offset);
        addresses = LLVMBuildAdd(builder, build_splat(move->widener, LLVMBuildPtrToInt(builder, base, i32, "")),
                                 LLVMBuildMul(builder, narrow.indices, constant_of(words, narrow.scale), ""), "");
    } else {
        addresses = LLVMBuildPtrToInt(builder, build_pointer_vector(move, narrow, offset), words, "");
    }
    addresses =
        LLVMBuildAnd(builder, LLVMBuildFreeze(builder, addresses, ""), constant_of(words, SMALLEST_PAGE - 1), "");
    return LLVMBuildICmp(builder, LLVMIntSGT, addresses, constant_of(words, SMALLEST_PAGE - WORD_BYTES), "");
}

/* No instruction gathers less than a word. For fewer bytes, a lane takes the word that starts with them, or at the end
 * of a page the one that ends with them. So it touches no other page than they lie in. */
static LLVMValueRef gather_bytes(const struct move *move, unsigned start, unsigned size)
{
    struct widener *widener = move->widener;
    LLVMTypeRef i32 = widener->backend->i32;
    LLVMBuilderRef builder = widener->builder;
    struct narrow_addresses narrow = build_narrow_addresses(move);
    int64_t offset = move->record->begin + start;
    LLVMValueRef pointers = build_pointer_vector(move, narrow, offset), active = build_active(move);
    if (size == WORD_BYTES || is_thread_memory(access_pointer(move->access)))
        return build_gather(widener, i32, pointers, active);
    LLVMValueRef at_end = LLVMBuildAnd(builder, build_at_page_end(move, narrow, offset), active, "");
    LLVMValueRef words = build_gather(widener, i32, pointers, LLVMBuildXor(builder, active, at_end, ""));
    struct fork fork = begin_usual(widener, build_none(widener, at_end), &words, 1);
    begin_rare(widener, &fork);
    LLVMValueRef earlier =
        build_gather(widener, i32, build_pointer_vector(move, narrow, offset + size - WORD_BYTES), at_end);
    earlier = LLVMBuildLShr(builder, earlier, constant_of(LLVMTypeOf(earlier), 8 * (WORD_BYTES - size)), "");
    words = LLVMBuildOr(builder, words, earlier, "");
    end_fork(widener, &fork);
    return words;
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
    prefetch_samples(move);
    if (is_narrow && !move->is_store && move->record->length * move->record->unit <= 2 * WORD_BYTES &&
        has_instruction(move)) {
        gather_narrow_fields(move);
        return;
    }
    LLVMValueRef pointers[MOST_LANES] = {0};
    for (unsigned field = 0, count; field < move->record->length; field += count) {
        bool is_single = move->is_remote && !is_narrow && has_instruction(move);
        count = move->record->used[field] && !is_single ? row_length(move, field) : 1;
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
