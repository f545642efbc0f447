/* AVX-512 computes any bitwise function of three vectors in one instruction. LLVM finds that only for two operations
 * whose inner one has no other use, which misses the majority in SHA and the columns in Keccak. So the logic is covered
 * as a circuit is with lookup tables: each operation takes the cut of three inputs that has the least area flow. */
#include "compiler/cpu/passes.h"

enum { INPUTS = 3, MOST_CUTS = 12, ALL_ROWS = 0xff };

/* Values through which everything reaches an operation. */
struct cut {
    LLVMValueRef leaves[INPUTS];
    unsigned count;
};

struct gate {
    struct cut cuts[MOST_CUTS], best;
    unsigned cut_count;
    double flow; /* the instructions that each user is charged for it */
};

static bool is_all_ones(LLVMValueRef value)
{
    return value == LLVMConstAllOnes(LLVMTypeOf(value));
}

/* Masks with constants are left to LLVM, which makes shuffles and extensions of them. */
static bool is_gate(const struct backend *backend, LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor)
        return false;
    LLVMValueRef second = LLVMGetOperand(value, 1);
    LLVMTypeRef type = LLVMTypeOf(value), scalar = component_type(type, 0);
    return has_kind(type, LLVMVectorTypeKind) && (scalar == backend->i32 || scalar == backend->i64) &&
           bit_width(scalar) * component_count(type) == backend->target->vector_bits &&
           !LLVMIsConstant(LLVMGetOperand(value, 0)) && (!LLVMIsConstant(second) || is_all_ones(second));
}

static bool join_cuts(struct cut *cut, const struct cut *other)
{
    for (unsigned i = 0; i < other->count; i++) {
        unsigned place = 0;
        while (place < cut->count && cut->leaves[place] != other->leaves[i])
            place++;
        if (place == INPUTS)
            return false;
        cut->leaves[place] = other->leaves[i];
        cut->count += place == cut->count;
    }
    return true;
}

/* The first is the operand itself. */
static unsigned list_cuts(const struct map *gates, LLVMValueRef operand, struct cut *cuts)
{
    const struct gate *gate = map_get(gates, operand);
    cuts[0] = (struct cut){{operand}, !is_all_ones(operand)};
    for (unsigned i = 0; gate && i < gate->cut_count; i++)
        cuts[1 + i] = gate->cuts[i];
    return 1 + (gate ? gate->cut_count : 0);
}

static double flow_through(const struct map *gates, const struct cut *cut)
{
    double flow = 1;
    for (unsigned i = 0; i < cut->count; i++) {
        const struct gate *leaf = map_get(gates, cut->leaves[i]);
        flow += leaf ? leaf->flow : 0;
    }
    return flow;
}

static void add_gate(const struct backend *backend, struct map *gates, LLVMValueRef operation)
{
    struct gate *gate = pool_allocate(gates->pool, 1, sizeof *gate);
    struct cut left[1 + MOST_CUTS], right[1 + MOST_CUTS];
    unsigned left_count = list_cuts(gates, LLVMGetOperand(operation, 0), left);
    unsigned right_count = list_cuts(gates, LLVMGetOperand(operation, 1), right);
    for (unsigned i = 0; i < left_count * right_count && gate->cut_count < MOST_CUTS; i++) {
        struct cut cut = left[i / right_count];
        if (!join_cuts(&cut, &right[i % right_count]))
            continue;
        if (!gate->cut_count || flow_through(gates, &cut) < flow_through(gates, &gate->best))
            gate->best = cut;
        gate->cuts[gate->cut_count++] = cut;
    }
    unsigned use_count = 0;
    bool is_needed = is_used_elsewhere(operation);
    FOR_EACH_USE (use, operation) {
        use_count++;
        is_needed |= !is_gate(backend, LLVMGetUser(use));
    }
    gate->flow = is_needed || !use_count ? 0 : flow_through(gates, &gate->best) / use_count;
    map_put(gates, operation, gate);
}

static unsigned truth_table(LLVMValueRef value, const struct cut *cut)
{
    static const unsigned columns[INPUTS] = {0xf0, 0xcc, 0xaa};
    for (unsigned i = 0; i < cut->count; i++)
        if (value == cut->leaves[i])
            return columns[i];
    if (is_all_ones(value))
        return ALL_ROWS;
    unsigned a = truth_table(LLVMGetOperand(value, 0), cut), b = truth_table(LLVMGetOperand(value, 1), cut);
    return opcode_of(value) == LLVMAnd ? a & b : opcode_of(value) == LLVMOr ? a | b : a ^ b;
}

static void cover(struct backend *backend, LLVMValueRef operation, const struct cut *cut)
{
    bool has_words = component_type(LLVMTypeOf(operation), 0) == backend->i32;
    LLVMValueRef operands[] = {cut->leaves[0], cut->leaves[1], cut->leaves[2],
                               constant_of(backend->i32, truth_table(operation, cut))};
    build_before(backend, operation);
    const char *name = has_words ? "llvm.x86.avx512.pternlog.d.512" : "llvm.x86.avx512.pternlog.q.512";
    replace_instruction(operation, build_intrinsic(backend, name, (LLVMTypeRef[]){NULL}, operands));
}

/* From the last operation back, so that those which a cut has covered are unused by the time that they are reached. */
static void cover_block(struct backend *backend, LLVMBasicBlockRef block)
{
    struct pool pool = {0};
    struct map gates = {.pool = &pool};
    LLVMValueRef *operations = NULL;
    size_t count = 0;
    FOR_EACH_INSTRUCTION (operation, block) {
        if (is_gate(backend, operation)) {
            add_gate(backend, &gates, operation);
            POOL_APPEND(&pool, operations, count, operation);
        }
    }
    while (count--) {
        const struct gate *gate = map_get(&gates, operations[count]);
        if (!LLVMGetFirstUse(operations[count]))
            LLVMInstructionEraseFromParent(operations[count]);
        else if (gate->best.count == INPUTS)
            cover(backend, operations[count], &gate->best);
    }
    anycl__pool_free(&pool);
}

void use_ternary_logic(struct backend *backend, LLVMValueRef function)
{
    if (backend->plan && backend->target->has_mask_registers)
        FOR_EACH_BLOCK (block, function)
            cover_block(backend, block);
}
