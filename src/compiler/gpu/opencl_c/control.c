/* Turns a reducible graph of blocks into loops, conditions and switches, much as in Ramsey, "Beyond Relooper". A block
 * with one way in stands inside the branch that leads to it. Any other follows the statement of its dominator, or the
 * loop that it leaves. No block is written twice, so each barrier stays one barrier, and a `goto` only ever leads
 * forwards and outwards, as a `break` from several levels would. */
#include "compiler/analysis/cfg.h"
#include "compiler/gpu/opencl_c/writer.h"

#include <string.h>

/* Beyond this, one arm of a condition follows it and is not nested. C99 promises 127 levels. */
enum { DEEPEST_ELSE = 24 };

struct block_list {
    struct block **blocks;
    unsigned count;
};

struct placement {
    struct block_list followers, loop_followers;
    unsigned dominated_count;
    bool is_follower, has_label, has_end_label;
};

struct layout {
    struct writer *writer;
    struct cfg *cfg;
    struct placement *places;
    struct map incoming; /* for each phi, the variable that its predecessors set */
};

/* Where control goes from the end of a statement, by `continue` and by `break`. Any may be NULL. */
struct targets {
    const struct block *next, *continued, *broken;
};

static bool has_several_entries(const struct block *block)
{
    for (unsigned i = 0; i < block->predecessor_count; i++)
        if (block->predecessors[i]->index < block->index && block->predecessors[i] != block->dominator)
            return true;
    return false;
}

static void place_blocks(struct layout *layout)
{
    struct pool *pool = &layout->writer->pool;
    for (unsigned i = 1; i < layout->cfg->block_count; i++) {
        struct block *block = layout->cfg->blocks[i];
        const struct loop *left = NULL;
        for (const struct loop *loop = block->dominator->loop; loop && !loop_contains(loop, block); loop = loop->parent)
            left = loop;
        layout->places[i].is_follower = left || has_several_entries(block);
        struct block_list *list = left ? &layout->places[left->header->index].loop_followers
                                       : &layout->places[block->dominator->index].followers;
        if (layout->places[i].is_follower)
            POOL_APPEND(pool, list->blocks, list->count, block);
    }
    for (unsigned i = layout->cfg->block_count; i-- > 1;)
        layout->places[layout->cfg->blocks[i]->dominator->index].dominated_count += ++layout->places[i].dominated_count;
}

static void declare_phis(struct layout *layout)
{
    struct writer *writer = layout->writer;
    for (unsigned i = 0; i < layout->cfg->block_count; i++) {
        FOR_EACH_PHI (phi, layout->cfg->blocks[i]->llvm) {
            struct expression variable = new_variable(writer, c_type_of(writer, phi)), incoming = variable;
            /* A loop's phis may read each other, and their values may outlive the branch back. */
            if (is_loop_header(layout->cfg->blocks[i]))
                incoming = new_variable(writer, variable.type);
            set_expression(writer, phi, variable);
            map_put(&layout->incoming, phi, pool_copy(&writer->pool, &incoming, sizeof incoming));
        }
    }
}

static void write_block(struct layout *layout, const struct block *block, struct targets targets);

static bool is_nested(const struct layout *layout, const struct block *from, const struct block *to)
{
    return to->index > from->index && !layout->places[to->index].is_follower;
}

static void write_jump(struct layout *layout, const struct block *from, const struct block *to, struct targets targets)
{
    struct writer *writer = layout->writer;
    FOR_EACH_PHI (phi, to->llvm) {
        const struct expression *incoming = map_get(&layout->incoming, phi);
        write_line(writer, "%s = %s;", incoming->text,
                   value_as(writer, incoming_from(phi, from->llvm), incoming->type));
    }
    struct placement *place = &layout->places[to->index];
    bool is_backwards = to->index <= from->index;
    if (is_nested(layout, from, to)) {
        write_block(layout, to, targets);
    } else if (to != targets.next && (to == targets.continued || to == targets.broken)) {
        write_line(writer, "%s;", to == targets.continued ? "continue" : "break");
    } else if (to != targets.next) {
        *(is_backwards ? &place->has_end_label : &place->has_label) = true;
        write_line(writer, "goto %c%u;", is_backwards ? 'e' : 'b', to->index);
    }
}

static void write_arm(struct layout *layout, const struct block *from, const struct block *to, struct targets targets)
{
    layout->writer->function->depth++;
    write_jump(layout, from, to, targets);
    layout->writer->function->depth--;
}

static unsigned arm_size(const struct layout *layout, const struct block *from, const struct block *to)
{
    return is_nested(layout, from, to) ? layout->places[to->index].dominated_count : 0;
}

static void write_condition(struct layout *layout, const struct block *block, struct targets targets)
{
    struct writer *writer = layout->writer;
    const char *condition = expression_of(writer, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->llvm))).text;
    const struct block *first = block->successors[0], *second = block->successors[1];
    bool is_deep = writer->function->depth > DEEPEST_ELSE;
    bool second_leaves = !is_nested(layout, block, second) && second != targets.next;
    bool first_is_empty = !LLVMIsAPHINode(LLVMGetFirstInstruction(first->llvm)) && first == targets.next;
    if (second_leaves || first_is_empty ||
        (is_deep && arm_size(layout, block, second) < arm_size(layout, block, first))) {
        condition = TEXT("!%s", condition);
        first = block->successors[1];
        second = block->successors[0];
    }
    bool is_flat = is_deep || (!is_nested(layout, block, first) && first != targets.next);
    write_line(writer, "if (%s) {", condition);
    write_arm(layout, block, first, (struct targets){is_flat ? NULL : targets.next, targets.continued, targets.broken});
    if (!is_flat && (second != targets.next || LLVMIsAPHINode(LLVMGetFirstInstruction(second->llvm)))) {
        write_line(writer, "} else {");
        write_arm(layout, block, second, targets);
    }
    write_line(writer, "}");
    if (is_flat)
        write_jump(layout, block, second, targets);
}

static void write_switch(struct layout *layout, const struct block *block, struct targets targets)
{
    struct writer *writer = layout->writer;
    LLVMValueRef choice = LLVMGetBasicBlockTerminator(block->llvm);
    struct c_type type = c_type_of(writer, LLVMGetOperand(choice, 0));
    struct map written = {.pool = &writer->pool};
    write_line(writer, "switch (%s) {", operand_as(writer, choice, 0, type));
    for (unsigned i = 1; i <= block->successor_count; i++) {
        struct block *to = block->successors[i % block->successor_count];
        if (map_get(&written, to))
            continue;
        map_put(&written, to, to);
        for (unsigned c = i; c < block->successor_count; c++)
            if (block->successors[c] == to)
                write_line(writer, "case %s:", value_as(writer, LLVMGetSwitchCaseValue(choice, c), type));
        if (to == block->successors[0])
            write_line(writer, "default:");
        write_arm(layout, block, to, (struct targets){NULL, targets.continued, targets.next});
    }
    write_line(writer, "}");
}

/* What cannot be reached may as well return. */
static void write_return(struct layout *layout, LLVMValueRef end)
{
    struct writer *writer = layout->writer;
    LLVMValueRef function = layout->cfg->function;
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    if (has_kind(result, LLVMVoidTypeKind))
        write_line(writer, "return;");
    else
        write_line(writer, "return %s;",
                   value_as(writer, LLVMIsAReturnInst(end) ? LLVMGetOperand(end, 0) : LLVMGetUndef(result),
                            c_type_of(writer, function)));
}

static void write_terminator(struct layout *layout, const struct block *block, struct targets targets)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block->llvm);
    if (!block->successor_count)
        write_return(layout, end);
    else if (LLVMIsASwitchInst(end))
        write_switch(layout, block, targets);
    else if (!LLVMIsABranchInst(end))
        refuse_text(layout->writer, "a computed goto", NULL);
    else if (block->successor_count == 1 || block->successors[0] == block->successors[1])
        write_jump(layout, block, block->successors[0], targets);
    else
        write_condition(layout, block, targets);
}

static struct targets before(struct block_list list, unsigned index, struct targets targets)
{
    targets.next = index < list.count ? list.blocks[index] : targets.next;
    return targets;
}

static void write_followers(struct layout *layout, struct block_list list, struct targets targets)
{
    for (unsigned i = 0; i < list.count; i++) {
        if (layout->places[list.blocks[i]->index].has_label)
            write_line(layout->writer, "b%u:;", list.blocks[i]->index);
        write_block(layout, list.blocks[i], before(list, i + 1, targets));
    }
}

static void write_contents(struct layout *layout, const struct block *block, struct targets targets)
{
    struct writer *writer = layout->writer;
    struct block_list followers = layout->places[block->index].followers;
    FOR_EACH_INSTRUCTION (instruction, block->llvm) {
        const struct expression *incoming = map_get(&layout->incoming, instruction);
        if (incoming && is_loop_header(block))
            write_line(writer, "%s = %s;", expression_of(writer, instruction).text, incoming->text);
        else if (!incoming && !LLVMIsATerminatorInst(instruction))
            write_statement(writer, instruction);
        if (writer->piece->problem)
            return;
    }
    write_terminator(layout, block, before(followers, 0, targets));
    write_followers(layout, followers, targets);
}

/* A compiler that does not know the pragma ignores it. */
static bool write_unrolling_hint(struct writer *writer, const struct block *latch)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch->llvm);
    LLVMValueRef hints = LLVMGetMetadata(
        branch, LLVMGetMDKindIDInContext(LLVMGetValueContext(branch), "llvm.loop", strlen("llvm.loop")));
    for (unsigned i = 1; hints && i < LLVMGetMDNodeNumOperands(hints); i++) {
        LLVMValueRef hint = LLVMGetOperand(hints, i);
        unsigned length = 0;
        const char *name = LLVMGetMDNodeNumOperands(hint) ? LLVMGetMDString(LLVMGetOperand(hint, 0), &length) : NULL;
        name = TEXT("%.*s", (int)length, name ? name : "");
        int64_t count = strcmp(name, "llvm.loop.unroll.disable") == 0;
        if (strcmp(name, "llvm.loop.unroll.count") == 0)
            constant_integer(LLVMGetOperand(hint, 1), &count);
        if (count || strcmp(name, "llvm.loop.unroll.full") == 0 || strcmp(name, "llvm.loop.unroll.enable") == 0) {
            write_line(writer, "#pragma unroll %.0u", (unsigned)count);
            return true;
        }
    }
    return false;
}

static void write_block(struct layout *layout, const struct block *block, struct targets targets)
{
    struct writer *writer = layout->writer;
    const struct placement *place = &layout->places[block->index];
    if (!is_loop_header(block)) {
        write_contents(layout, block, targets);
        return;
    }
    for (unsigned i = 0; i < block->predecessor_count; i++)
        if (block->predecessors[i]->index >= block->index && write_unrolling_hint(writer, block->predecessors[i]))
            break;
    write_line(writer, "for (;;) {");
    writer->function->depth++;
    write_contents(layout, block, (struct targets){block, block, before(place->loop_followers, 0, targets).next});
    if (place->has_end_label)
        write_line(writer, "e%u:;", block->index);
    writer->function->depth--;
    write_line(writer, "}");
    write_followers(layout, place->loop_followers, targets);
}

void write_body(struct writer *writer, LLVMValueRef function)
{
    struct layout layout = {writer, cfg_build(function, &writer->pool), .incoming = {.pool = &writer->pool}};
    layout.places = pool_allocate(&writer->pool, layout.cfg->block_count, sizeof *layout.places);
    place_blocks(&layout);
    declare_phis(&layout);
    write_block(&layout, layout.cfg->blocks[0], (struct targets){0});
}
