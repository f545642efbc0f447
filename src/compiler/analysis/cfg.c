/* Dominators are found as in Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". Loops are the natural
 * ones. The final order of blocks is a walk of the dominator tree, which is what partial linearisation needs. */
#include "compiler/analysis/cfg.h"

#include <stdlib.h>

struct block *cfg_block(const struct cfg *cfg, LLVMBasicBlockRef llvm)
{
    return map_get(&cfg->by_llvm, llvm);
}

struct block *cfg_block_of(const struct cfg *cfg, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) ? cfg_block(cfg, LLVMGetInstructionParent(value)) : NULL;
}

bool loop_contains(const struct loop *loop, const struct block *block)
{
    const struct loop *inner = block ? block->loop : NULL;
    while (inner && inner != loop)
        inner = inner->parent;
    return inner == loop;
}

bool is_loop_header(const struct block *block)
{
    return block->loop && block->loop->header == block;
}

/* The outermost loop that holds the block's dominator but not the block, or NULL. */
static struct loop *loop_left_for(const struct block *block)
{
    struct loop *left = NULL;
    if (block->dominator)
        for (struct loop *loop = block->dominator->loop; !loop_contains(loop, block); loop = loop->parent)
            left = loop;
    return left;
}

static struct block *add_block(struct cfg *cfg, LLVMBasicBlockRef llvm, struct pool *pool)
{
    struct block *block = pool_allocate(pool, 1, sizeof *block);
    block->llvm = llvm;
    block->successors = pool_allocate(pool, LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(llvm)), sizeof block);
    map_put(&cfg->by_llvm, llvm, block);
    return block;
}

/* Lists the blocks in reverse postorder. */
static void discover_blocks(struct cfg *cfg, struct pool *pool)
{
    unsigned capacity = LLVMCountBasicBlocks(cfg->function), depth = 0;
    struct block **stack = pool_allocate(pool, capacity, sizeof *stack);
    cfg->blocks = (struct block **)pool_allocate(pool, capacity, sizeof *stack) + capacity;
    stack[depth++] = add_block(cfg, LLVMGetEntryBasicBlock(cfg->function), pool);
    while (depth) {
        struct block *block = stack[depth - 1];
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->llvm);
        if (block->successor_count == LLVMGetNumSuccessors(terminator)) {
            *--cfg->blocks = stack[--depth];
            cfg->block_count++;
            continue;
        }
        LLVMBasicBlockRef llvm = LLVMGetSuccessor(terminator, block->successor_count);
        struct block *successor = cfg_block(cfg, llvm);
        if (!successor)
            successor = stack[depth++] = add_block(cfg, llvm, pool);
        block->successors[block->successor_count++] = successor;
        POOL_APPEND(pool, successor->predecessors, successor->predecessor_count, block);
    }
    for (unsigned i = 0; i < cfg->block_count; i++)
        cfg->blocks[i]->index = i;
}

static struct block *common_dominator(struct block *a, struct block *b)
{
    while (a != b) {
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* One pass suffices, because back edges change no dominator in a reducible graph. */
static void find_dominators(struct cfg *cfg)
{
    for (unsigned i = 1; i < cfg->block_count; i++) {
        struct block *block = cfg->blocks[i];
        for (unsigned p = 0; p < block->predecessor_count; p++) {
            struct block *predecessor = block->predecessors[p];
            if (predecessor->index < i)
                block->dominator = block->dominator ? common_dominator(block->dominator, predecessor) : predecessor;
        }
    }
}

bool is_reducible(LLVMValueRef function)
{
    struct pool pool = {0};
    struct cfg cfg = {.function = function, .by_llvm = {.pool = &pool}};
    discover_blocks(&cfg, &pool);
    find_dominators(&cfg);
    bool has_one_entry = true;
    for (unsigned i = 0; i < cfg.block_count; i++) {
        struct block *block = cfg.blocks[i];
        for (unsigned p = 0; p < block->predecessor_count; p++)
            if (block->predecessors[p]->index >= i)
                has_one_entry &= common_dominator(block, block->predecessors[p]) == block;
    }
    anycl__pool_free(&pool);
    return has_one_entry;
}

/* Gives the loop every block that leads back to `latch`. Inner loops are already known. */
static void claim_blocks(struct loop *loop, struct block *latch)
{
    struct block **pending = NULL;
    size_t count = 0;
    APPEND(pending, count, latch);
    while (count) {
        struct block *block = pending[--count];
        struct loop *outermost = block->loop;
        while (outermost && outermost->parent)
            outermost = outermost->parent;
        if (outermost == loop)
            continue;
        if (outermost) {
            outermost->parent = loop;
            block = outermost->header;
        } else {
            block->loop = loop;
        }
        for (unsigned p = 0; p < block->predecessor_count; p++)
            APPEND(pending, count, block->predecessors[p]);
    }
    free(pending);
}

static void find_loops(struct cfg *cfg, struct pool *pool)
{
    for (unsigned i = cfg->block_count; i-- > 0;) {
        struct block *header = cfg->blocks[i];
        for (unsigned p = 0; p < header->predecessor_count; p++) {
            if (header->predecessors[p]->index < i)
                continue;
            if (!header->loop) {
                header->loop = pool_allocate(pool, 1, sizeof *header->loop);
                *header->loop = (struct loop){.index = cfg->loop_count, .header = header};
                POOL_APPEND(pool, cfg->loops, cfg->loop_count, header->loop);
            }
            claim_blocks(header->loop, header->predecessors[p]);
        }
    }
}

struct children {
    struct block **blocks;
    unsigned count;
};

/* A block that leaves its dominator's loops hangs below the outermost one's header, after the loop's own blocks. */
static struct children *build_tree(const struct cfg *cfg, struct pool *pool)
{
    struct children *tree = pool_allocate(pool, cfg->block_count, sizeof *tree);
    for (int leaving = 0; leaving < 2; leaving++) {
        for (unsigned i = 1; i < cfg->block_count; i++) {
            struct block *block = cfg->blocks[i];
            const struct loop *left = loop_left_for(block);
            struct children *children = &tree[(left ? left->header : block->dominator)->index];
            if ((left != NULL) == leaving)
                POOL_APPEND(pool, children->blocks, children->count, block);
        }
    }
    return tree;
}

static void order_blocks(struct cfg *cfg, struct pool *pool)
{
    const struct children *tree = build_tree(cfg, pool);
    struct block **stack = pool_allocate(pool, cfg->block_count, sizeof *stack);
    unsigned depth = 0, placed = 0;
    stack[depth++] = cfg->blocks[0];
    while (depth) {
        struct block *block = stack[--depth];
        const struct children *children = &tree[block->index];
        for (unsigned c = children->count; c-- > 0;)
            stack[depth++] = children->blocks[c];
        block->index = placed;
        cfg->blocks[placed++] = block;
        for (struct loop *loop = block->loop; loop; loop = loop->parent)
            loop->last = block;
    }
}

static void add_exit(struct loop *loop, struct block *exit, struct pool *pool)
{
    for (unsigned i = 0; i < loop->exit_count; i++)
        if (loop->exits[i] == exit)
            return;
    POOL_APPEND(pool, loop->exits, loop->exit_count, exit);
}

static void find_exits(struct cfg *cfg, struct pool *pool)
{
    for (unsigned i = 0; i < cfg->block_count; i++) {
        const struct block *block = cfg->blocks[i];
        for (unsigned s = 0; s < block->successor_count; s++)
            for (struct loop *loop = block->loop; !loop_contains(loop, block->successors[s]); loop = loop->parent)
                add_exit(loop, block->successors[s], pool);
    }
}

struct cfg *cfg_build(LLVMValueRef function, struct pool *pool)
{
    struct cfg *cfg = pool_allocate(pool, 1, sizeof *cfg);
    *cfg = (struct cfg){
        .function = function, .instruction_count = count_instructions(function), .by_llvm = {.pool = pool}};
    discover_blocks(cfg, pool);
    find_dominators(cfg);
    find_loops(cfg, pool);
    order_blocks(cfg, pool);
    find_exits(cfg, pool);
    return cfg;
}

/* A phi uses its operand at the end of the block that the operand comes from. */
static struct block *block_of_use(const struct cfg *cfg, LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsAPHINode(user))
        return cfg_block_of(cfg, user);
    unsigned i = 0;
    while (LLVMGetOperandUse(user, i) != use)
        i++;
    return cfg_block(cfg, LLVMGetIncomingBlock(user, i));
}

struct bitset live_in_blocks(const struct cfg *cfg, LLVMValueRef instruction, struct pool *pool)
{
    struct bitset live = bitset_create(pool, cfg->block_count);
    const struct block *definition = cfg_block_of(cfg, instruction);
    struct block **pending = NULL;
    size_t count = 0;
    FOR_EACH_USE (use, instruction)
        APPEND(pending, count, block_of_use(cfg, use));
    while (count) {
        const struct block *block = pending[--count];
        if (!block || block == definition || bitset_has(live, block->index))
            continue;
        bitset_add(live, block->index);
        for (unsigned p = 0; p < block->predecessor_count; p++)
            APPEND(pending, count, block->predecessors[p]);
    }
    free(pending);
    return live;
}
