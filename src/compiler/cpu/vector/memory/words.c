/* The fields of a word are often all made alike from those of other words, as in add_sat of two uchar4. Then one
 * operation on the words, taken as longer vectors, replaces one for each field, and nothing is unpacked or packed. */
#include "compiler/cpu/vector/memory/narrow.h"

enum { MOST_FIELDS = 4, MOST_OPERANDS = 3, MOST_OPERATIONS = 64, WIDEST_BITS = 16 };

struct fields {
    LLVMValueRef of[MOST_FIELDS];
};

struct merger {
    struct widener *widener;
    unsigned count;  /* of fields */
    unsigned budget; /* of operations still to look at */
};

static unsigned lane_bits(LLVMValueRef vector)
{
    return bit_width(LLVMGetElementType(LLVMTypeOf(vector)));
}

static LLVMTypeRef merged_type(const struct merger *merger, LLVMValueRef field)
{
    return LLVMVectorType(LLVMGetElementType(LLVMTypeOf(field)), merger->count * merger->widener->width);
}

/* The words of which build_bit_field has made this the field of that number, or NULL. */
static LLVMValueRef find_source(const struct merger *merger, LLVMValueRef field, unsigned number)
{
    LLVMValueRef source = LLVMIsATruncInst(field) ? LLVMGetOperand(field, 0) : NULL;
    if (!source || lane_bits(source) != merger->count * lane_bits(field))
        return NULL;
    if (number > 0) {
        if (opcode_of(source) != LLVMLShr ||
            LLVMGetOperand(source, 1) != constant_of(LLVMTypeOf(source), number * lane_bits(field)))
            return NULL;
        source = LLVMGetOperand(source, 0);
    }
    return LLVMIsAFreezeInst(source) ? LLVMGetOperand(source, 0) : NULL;
}

static bool is_splat(LLVMValueRef vector)
{
    for (unsigned i = 0; LLVMIsAShuffleVectorInst(vector) && i < LLVMGetNumMaskElements(vector); i++)
        if (LLVMGetMaskValue(vector, i) != 0)
            return false;
    return LLVMIsAShuffleVectorInst(vector) || LLVMIsConstant(vector);
}

static LLVMValueRef interleave(const struct merger *merger, const struct fields *fields)
{
    struct widener *widener = merger->widener;
    int indices[MOST_FIELDS * MOST_LANES];
    for (unsigned i = 0; i < merger->count * widener->width; i++)
        indices[i] = (int)(i % merger->count * widener->width + i / merger->count);
    return build_shuffle(widener, build_concatenation(widener, fields->of, merger->count), NULL, indices,
                         merger->count * widener->width);
}

static bool is_mergeable(LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMCall)
        return called_primitive(value)->wide_form == WIDE_LANEWISE && has_kind(LLVMTypeOf(value), LLVMVectorTypeKind) &&
               data_operand_count(value) <= MOST_OPERANDS;
    return LLVMIsABinaryOperator(value) || opcode == LLVMICmp || opcode == LLVMSelect || opcode == LLVMZExt ||
           opcode == LLVMSExt || opcode == LLVMTrunc;
}

static bool are_alike(LLVMValueRef a, LLVMValueRef b)
{
    return opcode_of(a) == opcode_of(b) && primitive_of(a) == primitive_of(b) &&
           LLVMTypeOf(LLVMGetOperand(a, 0)) == LLVMTypeOf(LLVMGetOperand(b, 0)) &&
           (!LLVMIsAICmpInst(a) || LLVMGetICmpPredicate(a) == LLVMGetICmpPredicate(b));
}

static LLVMValueRef build_merged(const struct merger *merger, LLVMValueRef model, LLVMValueRef *operands)
{
    LLVMBuilderRef builder = merger->widener->builder;
    if (LLVMIsACallInst(model))
        return build_intrinsic(merger->widener->backend, called_primitive(model)->name,
                               (LLVMTypeRef[]){merged_type(merger, model), NULL}, operands);
    if (LLVMIsACastInst(model))
        return LLVMBuildCast(builder, opcode_of(model), operands[0], merged_type(merger, model), "");
    if (LLVMIsASelectInst(model))
        return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    return LLVMIsAICmpInst(model) ? LLVMBuildICmp(builder, LLVMGetICmpPredicate(model), operands[0], operands[1], "")
                                  : LLVMBuildBinOp(builder, opcode_of(model), operands[0], operands[1], "");
}

/* Returns the fields of each lane side by side, or NULL. What it has built by then is left for the optimiser. */
static LLVMValueRef merge(struct merger *merger, const struct fields *fields)
{
    LLVMBuilderRef builder = merger->widener->builder;
    LLVMValueRef model = fields->of[0];
    if (!has_kind(LLVMTypeOf(model), LLVMVectorTypeKind) || lane_bits(model) > WIDEST_BITS ||
        !has_kind(LLVMGetElementType(LLVMTypeOf(model)), LLVMIntegerTypeKind) ||
        LLVMGetVectorSize(LLVMTypeOf(model)) != merger->widener->width || !merger->budget)
        return NULL;
    merger->budget--;
    LLVMValueRef words = find_source(merger, model, 0);
    bool are_splats = true, are_operations = is_mergeable(model);
    for (unsigned i = 0; i < merger->count; i++) {
        words = find_source(merger, fields->of[i], i) == words ? words : NULL;
        are_splats &= is_splat(fields->of[i]);
        are_operations = are_operations && are_alike(model, fields->of[i]);
    }
    if (words)
        return LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, words, ""), merged_type(merger, model), "");
    if (are_splats || !are_operations)
        return are_splats ? interleave(merger, fields) : NULL;
    LLVMValueRef operands[MOST_OPERANDS] = {0};
    for (unsigned o = 0; o < data_operand_count(model); o++) {
        struct fields inputs = {0};
        for (unsigned i = 0; i < merger->count; i++)
            inputs.of[i] = LLVMGetOperand(fields->of[i], o);
        operands[o] = merge(merger, &inputs);
        if (!operands[o])
            return NULL;
    }
    return build_merged(merger, model, operands);
}

LLVMValueRef build_word(struct widener *widener, const LLVMValueRef *vectors, LLVMTypeRef word)
{
    struct merger merger = {widener, bit_width(word) / lane_bits(vectors[0]), MOST_OPERATIONS};
    struct fields fields = {0};
    for (unsigned i = 0; i < merger.count; i++)
        fields.of[i] = vectors[i];
    LLVMValueRef merged = merge(&merger, &fields);
    if (!merged)
        return build_bit_field(widener, vectors, merger.count, 0, word);
    return LLVMBuildBitCast(widener->builder, LLVMBuildFreeze(widener->builder, merged, ""), wide_type(widener, word),
                            "");
}
