/* Records of three bytes, such as pixels. x86 shuffles bytes only within a block of 16, so each block gets four whole
 * records. Lanes of 32 bits take one vector of such blocks. Lanes of 16 bits take two, whose blocks alternate. */
#include "compiler/cpu/passes.h"
#include "compiler/cpu/vector/memory/narrow.h"

enum { TRIPLE = 3, BLOCK = 16, RECORDS_IN_BLOCK = 4, FILLED = TRIPLE * RECORDS_IN_BLOCK, MOST_BYTES = 64 };

static unsigned vector_size(const struct widener *widener)
{
    return widener->backend->plan->vector_bits / 8;
}

static unsigned lane_size(const struct widener *widener)
{
    return vector_size(widener) / widener->width;
}

/* The records of one part take two vectors of blocks where a lane is half a word. */
static unsigned count_block_vectors(const struct widener *widener)
{
    return lane_size(widener) == sizeof(uint32_t) ? 1 : 2;
}

static bool is_only_stored(LLVMValueRef value, unsigned depth)
{
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_passed_on = LLVMIsAExtractElementInst(user) || LLVMIsAInsertElementInst(user);
        if (!LLVMIsAStoreInst(user) && !(is_passed_on && depth <= TRIPLE && is_only_stored(user, depth + 1)))
            return false;
    }
    return true;
}

/* Bytes that are only put in another order never need lanes, and LLVM joins the shuffles of their load and store. */
static bool is_copy(const struct move *move)
{
    bool is = true;
    for (unsigned i = 0; move->is_store && i < TRIPLE; i++)
        is &= LLVMIsAShuffleVectorInst(move->vectors[i]) != NULL;
    for (unsigned i = 0; !move->is_store && i < move->plan->group->member_count; i++)
        is &= is_only_stored(move->plan->group->members[i].access, 0);
    return is;
}

bool moves_triples(const struct move *move)
{
    const struct widener *widener = move->widener;
    return is_on(widener->backend, USE_TRIPLES) && widener->backend->plan->has_gathers && !move->mask &&
           move->record->unit == 1 && move->plan->stride == TRIPLE && move->record->length == TRIPLE &&
           (!move->is_store || is_gapless(move->record, TRIPLE)) &&
           (lane_size(widener) == sizeof(uint32_t) || lane_size(widener) == sizeof(uint16_t)) && !is_copy(move);
}

static LLVMValueRef build_as_lanes(struct widener *widener, LLVMValueRef vector, unsigned size)
{
    LLVMTypeRef lane = LLVMIntTypeInContext(widener->backend->context, 8 * size);
    return LLVMBuildBitCast(widener->builder, vector, LLVMVectorType(lane, vector_size(widener) / size), "");
}

/* The last block is moved back to end with the last record, so that nothing beyond it is read. */
static unsigned block_start(const struct widener *widener, unsigned block)
{
    return block * FILLED - (block + 1 == widener->width / RECORDS_IN_BLOCK ? BLOCK - FILLED : 0);
}

static LLVMValueRef load_blocks(const struct move *move, LLVMValueRef start, unsigned first, unsigned step)
{
    struct widener *widener = move->widener;
    LLVMValueRef blocks[MOST_BYTES / BLOCK];
    for (unsigned i = 0; i < vector_size(widener) / BLOCK; i++)
        blocks[i] = build_move(move, LLVMVectorType(move->type, BLOCK), NULL,
                               build_constant_offset(widener->backend, start, block_start(widener, first + i * step)));
    return build_optimization_barrier(widener, build_concatenation(widener, blocks, vector_size(widener) / BLOCK));
}

/* The field in each lane whose record lies in those blocks, and zeros in all other bytes. */
static LLVMValueRef pick_field(struct widener *widener, LLVMValueRef blocks, unsigned first, unsigned step,
                               unsigned field)
{
    int indices[MOST_BYTES];
    for (unsigned i = 0; i < vector_size(widener); i++) {
        unsigned lane = i / lane_size(widener), block = lane / RECORDS_IN_BLOCK;
        bool is_here = i % lane_size(widener) == 0 && block % step == first;
        indices[i] = (int)(is_here ? i / BLOCK * BLOCK + TRIPLE * lane + field - block_start(widener, block)
                                   : vector_size(widener));
    }
    return build_shuffle(widener, blocks, LLVMConstNull(LLVMTypeOf(blocks)), indices, vector_size(widener));
}

void load_triples(const struct move *move, LLVMValueRef start)
{
    struct widener *widener = move->widener;
    unsigned step = count_block_vectors(widener);
    LLVMValueRef fields[TRIPLE] = {0};
    for (unsigned first = 0; first < step; first++) {
        LLVMValueRef blocks = load_blocks(move, start, first, step);
        for (unsigned field = 0; field < TRIPLE; field++) {
            LLVMValueRef picked = pick_field(widener, blocks, first, step, field);
            fields[field] = first ? LLVMBuildOr(widener->builder, fields[field], picked, "") : picked;
        }
    }
    for (unsigned field = 0; field < TRIPLE; field++) {
        LLVMValueRef lanes = build_as_lanes(widener, fields[field], lane_size(widener));
        move->vectors[field] = move->record->used[field]
                                   ? LLVMBuildTrunc(widener->builder, lanes, wide_type(widener, move->type), "")
                                   : NULL;
    }
}

/* Blocks with the twelve bytes of their records first, from vectors with a record's first fields in each lane. */
static LLVMValueRef pack_blocks(struct widener *widener, const LLVMValueRef *lanes, unsigned first, unsigned step)
{
    int indices[MOST_BYTES];
    for (unsigned i = 0; i < vector_size(widener); i++) {
        unsigned lane = (i / BLOCK * step + first) * RECORDS_IN_BLOCK + i % BLOCK / TRIPLE, field = i % BLOCK % TRIPLE;
        unsigned source = field / lane_size(widener) * vector_size(widener);
        indices[i] = i % BLOCK < FILLED ? (int)(source + lane * lane_size(widener) + field % lane_size(widener)) : -1;
    }
    LLVMValueRef blocks = build_shuffle(widener, lanes[0], lanes[1], indices, vector_size(widener));
    return build_optimization_barrier(widener, build_as_lanes(widener, blocks, sizeof(uint32_t)));
}

void pack_triples(const struct move *move, LLVMValueRef *pieces)
{
    enum { WORD = sizeof(uint32_t) };
    struct widener *widener = move->widener;
    unsigned step = count_block_vectors(widener), count = widener->width / WORD;
    LLVMTypeRef lane = LLVMIntTypeInContext(widener->backend->context, 8 * lane_size(widener));
    LLVMValueRef lanes[2] = {0}, blocks[2] = {0};
    for (unsigned i = 0; i < step; i++)
        lanes[i] =
            build_as_lanes(widener, build_bit_field(widener, move->vectors, TRIPLE, i * bit_width(lane), lane), 1);
    for (unsigned first = 0; first < step; first++)
        blocks[first] = pack_blocks(widener, lanes, first, step);
    for (unsigned piece = 0; piece < TRIPLE; piece++) {
        int indices[MOST_BYTES / WORD];
        for (unsigned i = 0; i < count; i++) {
            unsigned word = piece * count + i, block = word / TRIPLE;
            indices[i] = (int)((block % step * vector_size(widener) + block / step * BLOCK) / WORD + word % TRIPLE);
        }
        pieces[piece] = LLVMBuildBitCast(widener->builder, build_shuffle(widener, blocks[0], blocks[1], indices, count),
                                         wide_type(widener, move->type), "");
    }
}
