/* Takes the addition out of `if (i < n) sum += in[i]`, and adds nothing where the test fails.
 *
 * A warp waits for a load at its first use. ptxas starts a run of such loads together only while it has a predicate
 * register for each, since the addition needs the test too. Without that need, it starts them all. */
#include "compiler/analysis/map.h"
#include "compiler/gpu/nvidia/nvidia.h"

/* How far a sum is followed back. */
enum { MOST_PHIS = 64 };

static bool is_product_sum(LLVMValueRef value)
{
    return calls_intrinsic(value, "fmuladd") || calls_intrinsic(value, "fma");
}

/* Adding nothing may change a NaN's bits or flush a subnormal number, unless an addition has already done so. */
static bool is_computed(LLVMValueRef real, struct map *seen)
{
    if (!LLVMIsAPHINode(real))
        return (LLVMIsAConstant(real) && LLVMIsNull(real)) || opcode_of(real) == LLVMFAdd || is_product_sum(real);
    if (map_get(seen, real))
        return true;
    map_put(seen, real, real);
    for (unsigned i = 0; i < LLVMCountIncoming(real); i++)
        if (seen->count > MOST_PHIS || !is_computed(LLVMGetIncomingValue(real, i), seen))
            return false;
    return true;
}

static bool survives_adding(LLVMValueRef total)
{
    struct pool pool = {0};
    bool survives =
        has_kind(LLVMTypeOf(total), LLVMIntegerTypeKind) || is_computed(total, &(struct map){.pool = &pool});
    anycl__pool_free(&pool);
    return survives;
}

static bool is_in(LLVMValueRef value, LLVMBasicBlockRef block)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == block;
}

/* Which operand of the phi's value from that side is its value from the other, or -1 if it is no such sum. */
static int find_total(LLVMValueRef phi, unsigned side)
{
    LLVMValueRef sum = LLVMGetIncomingValue(phi, side), total = LLVMGetIncomingValue(phi, !side);
    LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, side), join = LLVMGetInstructionParent(phi);
    bool is_sum = opcode_of(sum) == LLVMAdd || opcode_of(sum) == LLVMFAdd || is_product_sum(sum);
    if (!is_sum || !is_in(sum, block) || LLVMGetNextUse(LLVMGetFirstUse(sum)) || is_in(total, block) ||
        is_in(total, join) || block == join || component_count(LLVMTypeOf(phi)) > 1)
        return -1;
    int place = is_product_sum(sum) ? 2 : LLVMGetOperand(sum, 1) == total;
    bool loads = false;
    for (unsigned i = 0; i < data_operand_count(sum); i++)
        loads |= LLVMIsALoadInst(LLVMGetOperand(sum, i)) && is_in(LLVMGetOperand(sum, i), block);
    return loads && LLVMGetOperand(sum, place) == total && survives_adding(total) ? place : -1;
}

/* For reals nothing is -0, which a product has if just its first factor is negative. */
static void move_sum(LLVMBuilderRef builder, LLVMValueRef phi, unsigned side, unsigned place)
{
    LLVMValueRef sum = LLVMGetIncomingValue(phi, side);
    LLVMBasicBlockRef from[] = {LLVMGetIncomingBlock(phi, side), LLVMGetIncomingBlock(phi, !side)};
    LLVMTypeRef type = LLVMTypeOf(phi);
    LLVMValueRef nothing = opcode_of(sum) == LLVMAdd ? LLVMConstNull(type) : LLVMConstReal(type, -0.0);
    LLVMPositionBuilderBefore(builder, phi);
    for (unsigned i = 0; i < data_operand_count(sum); i++) {
        if (i == place)
            continue;
        LLVMValueRef term = LLVMBuildPhi(builder, type, "");
        LLVMAddIncoming(term, (LLVMValueRef[]){LLVMGetOperand(sum, i), nothing}, from, COUNT_OF(from));
        LLVMSetOperand(sum, i, term);
        nothing = LLVMConstNull(type);
    }
    LLVMPositionBuilderBefore(builder, first_after_phis(LLVMGetInstructionParent(phi)));
    LLVMInstructionRemoveFromParent(sum);
    LLVMInsertIntoBuilder(builder, sum);
    replace_instruction(phi, sum);
}

static void visit_join(LLVMValueRef phi, LLVMBuilderRef builder, void *state)
{
    (void)state;
    for (unsigned side = 0; LLVMIsAPHINode(phi) && LLVMCountIncoming(phi) == 2 && side < 2; side++) {
        int place = find_total(phi, side);
        if (place >= 0) {
            move_sum(builder, phi, side, (unsigned)place);
            return;
        }
    }
}

void unguard_sums(LLVMModuleRef module)
{
    visit_instructions(module, visit_join, NULL);
}
