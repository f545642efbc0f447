/* Looking up bytes with AVX2, whose shuffle picks among the 16 bytes in the same half of a vector. Both halves get the
 * same 16 indices, so that a table is loaded as whole vectors. An index's upper bits choose among the results. */
#include "compiler/cpu/vector/memory/narrow.h"

enum { HALF = 16, HALF_BIT = 4, SIGN_BIT = 7 };

static LLVMValueRef build_byte_shuffle(struct widener *widener, LLVMValueRef table, LLVMValueRef indices)
{
    table = LLVMBuildBitCast(widener->builder, table, LLVMTypeOf(indices), "");
    return build_intrinsic(widener->backend, "llvm.x86.avx2.pshuf.b", (LLVMTypeRef[]){NULL},
                           (LLVMValueRef[]){table, indices});
}

/* The instruction looks at each byte's sign alone, so the bit may be shifted there in wider lanes. */
static LLVMValueRef choose_by_bit(struct widener *widener, const LLVMValueRef *pair, LLVMValueRef indices, unsigned bit)
{
    LLVMBuilderRef builder = widener->builder;
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(indices));
    LLVMTypeRef shorts = LLVMVectorType(LLVMInt16TypeInContext(widener->backend->context), count / 2);
    LLVMValueRef signs =
        LLVMBuildShl(builder, LLVMBuildBitCast(builder, indices, shorts, ""), constant_of(shorts, SIGN_BIT - bit), "");
    return build_intrinsic(
        widener->backend, count == HALF ? "llvm.x86.sse41.pblendvb" : "llvm.x86.avx2.pblendvb", (LLVMTypeRef[]){NULL},
        (LLVMValueRef[]){pair[0], pair[1], LLVMBuildBitCast(builder, signs, LLVMTypeOf(indices), "")});
}

static LLVMValueRef pick_sixteen(struct widener *widener, const LLVMValueRef *table, unsigned count,
                                 LLVMValueRef indices)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef both = build_concatenation(widener, (LLVMValueRef[]){indices, indices}, 2);
    LLVMValueRef picked[MOST_BYTE_VECTORS] = {0};
    bool is_full = count == MOST_BYTE_VECTORS;
    count /= 1 + is_full;
    for (unsigned i = 0; i < count; i++)
        picked[i] = build_byte_shuffle(widener, table[i], both);
    /* A negative index picks 0. */
    LLVMValueRef flipped = LLVMBuildXor(builder, both, constant_of(LLVMTypeOf(both), INT8_MIN), "");
    for (unsigned i = 0; is_full && i < count; i++)
        picked[i] = LLVMBuildOr(builder, picked[i], build_byte_shuffle(widener, table[count + i], flipped), "");
    for (unsigned bit = HALF_BIT + 1; count > 1; count /= 2, bit++)
        for (unsigned i = 0; i < count / 2; i++)
            picked[i] = choose_by_bit(widener, &picked[2 * i], both, bit);
    LLVMValueRef halves[] = {build_slice(widener, picked[0], 0, HALF), build_slice(widener, picked[0], HALF, HALF)};
    return choose_by_bit(widener, halves, indices, HALF_BIT);
}

void pick_bytes(const struct move *move, const LLVMValueRef *table, unsigned count, LLVMValueRef *indices)
{
    struct widener *widener = move->widener;
    unsigned lanes = lane_count(widener), piece_count = (lanes + HALF - 1) / HALF;
    FOR_EACH_PART (part, widener)
        indices[part] = LLVMBuildTrunc(widener->builder, indices[part], wide_type(widener, widener->backend->i8), "");
    LLVMValueRef all = build_concatenation(widener, indices, widener->parts), pieces[MOST_LANES / HALF];
    for (unsigned piece = 0; piece < piece_count; piece++) {
        int own[HALF];
        for (unsigned i = 0; i < HALF; i++)
            own[i] = (int)((piece * HALF + i) % lanes);
        pieces[piece] = pick_sixteen(widener, table, count, build_shuffle(widener, all, NULL, own, HALF));
    }
    all = build_concatenation(widener, pieces, piece_count);
    FOR_EACH_PART (part, widener)
        move->vectors[part] = build_slice(widener, all, part * widener->width, widener->width);
}
