/* Rearranging elements and bits in vectors. */
#include "compiler/cpu/vector/widener.h"

LLVMValueRef lane_numbers(const struct widener *widener, LLVMTypeRef scalar, unsigned part, int64_t step)
{
    LLVMValueRef numbers[MOST_LANES];
    for (unsigned i = 0; i < widener->width; i++)
        numbers[i] = constant_of(scalar, (int64_t)((uint64_t)step * (part * widener->width + i)));
    return LLVMConstVector(numbers, widener->width);
}

LLVMValueRef build_shuffle(struct widener *widener, LLVMValueRef first, LLVMValueRef second, const int *indices,
                           unsigned count)
{
    LLVMTypeRef i32 = widener->backend->i32;
    LLVMValueRef *constants = pool_allocate(widener->values.pool, count, sizeof *constants);
    for (unsigned i = 0; i < count; i++)
        constants[i] = indices[i] < 0 ? LLVMGetPoison(i32) : constant_of(i32, indices[i]);
    return LLVMBuildShuffleVector(widener->builder, first, second ? second : LLVMGetPoison(LLVMTypeOf(first)),
                                  LLVMConstVector(constants, count), "");
}

static LLVMValueRef build_run(struct widener *widener, LLVMValueRef first, LLVMValueRef second, unsigned start,
                              unsigned count)
{
    int indices[count];
    for (unsigned i = 0; i < count; i++)
        indices[i] = (int)(start + i);
    return build_shuffle(widener, first, second, indices, count);
}

LLVMValueRef build_slice(struct widener *widener, LLVMValueRef vector, unsigned start, unsigned count)
{
    return build_run(widener, vector, NULL, start, count);
}

/* The result is padded to a power of two of the vectors. */
LLVMValueRef build_concatenation(struct widener *widener, const LLVMValueRef *vectors, unsigned count)
{
    if (count == 1)
        return vectors[0];
    unsigned half = 1;
    while (2 * half < count)
        half *= 2;
    LLVMValueRef rest[half];
    for (unsigned i = 0; i < half; i++)
        rest[i] = half + i < count ? vectors[half + i] : LLVMGetPoison(LLVMTypeOf(vectors[0]));
    LLVMValueRef low = build_concatenation(widener, vectors, half), high = build_concatenation(widener, rest, half);
    return build_run(widener, low, high, 0, 2 * LLVMGetVectorSize(LLVMTypeOf(low)));
}

static LLVMTypeRef integer_like(const struct widener *widener, unsigned bits)
{
    return LLVMIntTypeInContext(widener->backend->context, bits);
}

LLVMValueRef build_twist(struct widener *widener, LLVMValueRef vector, LLVMValueRef twist)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef scalar = LLVMGetElementType(LLVMTypeOf(vector)), i32 = widener->backend->i32;
    if (scalar == widener->backend->i1)
        return mask_to_condition(
            widener, build_twist(widener, LLVMBuildSExt(builder, vector, wide_type(widener, i32), ""), twist));
    LLVMTypeRef integer = integer_like(widener, bit_width(scalar));
    LLVMValueRef indices =
        LLVMBuildXor(builder, build_splat(widener, LLVMBuildIntCast2(builder, twist, integer, false, "")),
                     lane_numbers(widener, integer, 0, 1), "");
    return build_reinterpretation(
        widener, build_permutation(widener, build_reinterpretation(widener, vector, integer), indices), scalar);
}

/* Zips the first half of the vectors with the second, within runs of `run` elements, until each has met all. */
static void zip_runs(struct widener *widener, LLVMValueRef *vectors, unsigned count, unsigned run)
{
    unsigned width = widener->width;
    for (unsigned round = 1; round < count; round *= 2) {
        LLVMValueRef shuffled[count];
        for (unsigned v = 0; v < count; v++) {
            int indices[MOST_LANES];
            for (unsigned i = 0; i < width; i++)
                indices[i] = (int)(i - i % run + v % 2 * run / 2 + i % run / 2 + i % 2 * width);
            shuffled[v] = build_shuffle(widener, vectors[v / 2], vectors[v / 2 + count / 2], indices, width);
        }
        for (unsigned v = 0; v < count; v++)
            vectors[v] = shuffled[v];
    }
}

/* Each round is then what the unpack instructions do. */
void build_transposition(struct widener *widener, LLVMValueRef *vectors, unsigned count)
{
    zip_runs(widener, vectors, count, count);
}

void build_zipping(struct widener *widener, LLVMValueRef *vectors, unsigned count)
{
    zip_runs(widener, vectors, count, widener->width);
}

void build_unzipping(struct widener *widener, LLVMValueRef *vectors, unsigned count)
{
    for (unsigned round = 1; round < count; round *= 2) {
        LLVMValueRef shuffled[count];
        for (unsigned v = 0; v < count; v++) {
            int indices[MOST_LANES];
            for (unsigned i = 0; i < widener->width; i++)
                indices[i] = (int)(2 * i + 2 * v / count);
            shuffled[v] =
                build_shuffle(widener, vectors[2 * v % count], vectors[2 * v % count + 1], indices, widener->width);
        }
        for (unsigned v = 0; v < count; v++)
            vectors[v] = shuffled[v];
    }
}

LLVMValueRef build_reinterpretation(struct widener *widener, LLVMValueRef vector, LLVMTypeRef scalar)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef from = LLVMGetElementType(LLVMTypeOf(vector)),
                integers = wide_type(widener, integer_like(widener, bit_width(scalar)));
    if (from == scalar)
        return vector;
    vector =
        LLVMBuildCast(builder, has_kind(from, LLVMPointerTypeKind) ? LLVMPtrToInt : LLVMBitCast, vector, integers, "");
    return LLVMBuildCast(builder, has_kind(scalar, LLVMPointerTypeKind) ? LLVMIntToPtr : LLVMBitCast, vector,
                         wide_type(widener, scalar), "");
}

LLVMValueRef build_bit_field(struct widener *widener, const LLVMValueRef *vectors, unsigned count, unsigned start,
                             LLVMTypeRef scalar)
{
    LLVMBuilderRef builder = widener->builder;
    unsigned piece_bits = bit_width(LLVMGetElementType(LLVMTypeOf(vectors[0]))), bits = bit_width(scalar);
    LLVMTypeRef type = wide_type(widener, integer_like(widener, bits));
    LLVMValueRef field = NULL;
    for (unsigned i = start / piece_bits; i < count && i * piece_bits < start + bits; i++) {
        LLVMValueRef piece = build_reinterpretation(widener, vectors[i], integer_like(widener, piece_bits));
        piece = LLVMBuildFreeze(builder, piece, ""); /* an undefined component must not spoil its neighbours */
        if (i * piece_bits < start)
            piece = LLVMBuildLShr(builder, piece, constant_of(LLVMTypeOf(piece), start - i * piece_bits), "");
        piece = LLVMBuildIntCast2(builder, piece, type, false, "");
        if (i * piece_bits > start)
            piece = LLVMBuildShl(builder, piece, constant_of(type, i * piece_bits - start), "");
        field = field ? LLVMBuildOr(builder, field, piece, "") : piece;
    }
    return build_reinterpretation(widener, field, scalar);
}
