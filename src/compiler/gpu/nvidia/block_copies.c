/* LLVM clears or copies a large struct or array in a loop over single bytes. This makes loops over the widest words
 * that the alignment allows. */
#include "compiler/gpu/nvidia/nvidia.h"
#include "compiler/support/memory.h"

/* Below the first size LLVM writes wide accesses itself. */
enum { SMALLEST_LOOP = 128, WIDEST_ACCESS = 16 };

struct block_copy {
    LLVMValueRef target, source; /* the source is NULL for zeros */
    uint64_t size;
    unsigned word_size;
};

static LLVMTypeRef word_type(LLVMContextRef context, unsigned size)
{
    return size <= 4 ? LLVMIntTypeInContext(context, 8 * size)
                     : LLVMVectorType(LLVMInt32TypeInContext(context), size / 4);
}

static void build_step(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef index, unsigned word_size)
{
    LLVMTypeRef word = word_type(LLVMGetValueContext(index), word_size);
    LLVMValueRef value = LLVMConstNull(word);
    if (LLVMCountParams(function) > 1)
        value =
            LLVMBuildLoad2(builder, word, LLVMBuildGEP2(builder, word, LLVMGetParam(function, 1), &index, 1, ""), "");
    LLVMBuildStore(builder, value, LLVMBuildGEP2(builder, word, LLVMGetParam(function, 0), &index, 1, ""));
}

static void build_loop(LLVMValueRef function, const struct block_copy *copy)
{
    LLVMContextRef context = LLVMGetValueContext(function);
    LLVMTypeRef integer = LLVMInt64TypeInContext(context);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(context, function, "");
    LLVMBasicBlockRef loop = LLVMAppendBasicBlockInContext(context, function, "");
    LLVMBasicBlockRef exit = LLVMAppendBasicBlockInContext(context, function, "");
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMBuildBr(builder, loop);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef index = LLVMBuildPhi(builder, integer, "");
    build_step(builder, function, index, copy->word_size);
    LLVMValueRef next = LLVMBuildAdd(builder, index, LLVMConstInt(integer, 1, false), "");
    LLVMAddIncoming(index, (LLVMValueRef[]){LLVMConstNull(integer), next}, (LLVMBasicBlockRef[]){entry, loop}, 2);
    LLVMValueRef count = LLVMConstInt(integer, copy->size / copy->word_size, false);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, count, ""), loop, exit);

    LLVMPositionBuilderAtEnd(builder, exit);
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
}

/* The operands of llvm.memcpy and llvm.memset are a target, a source or a byte, a size, and whether it is volatile. */
static bool read_block_copy(LLVMValueRef call, struct block_copy *copy)
{
    bool copies = starts_with(callee_name(call), "llvm.memcpy.");
    bool clears = starts_with(callee_name(call), "llvm.memset.") && LLVMIsNull(LLVMGetOperand(call, 1));
    if (!(copies || clears) || !LLVMIsAConstantInt(LLVMGetOperand(call, 2)) || !LLVMIsNull(LLVMGetOperand(call, 3)))
        return false;
    copy->target = LLVMGetOperand(call, 0);
    copy->source = copies ? LLVMGetOperand(call, 1) : NULL;
    copy->size = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2));
    uint64_t multiples =
        WIDEST_ACCESS | copy->size | argument_alignment(call, 0) | (copies ? argument_alignment(call, 1) : 0);
    copy->word_size = (unsigned)(multiples & -multiples);
    return copy->size >= SMALLEST_LOOP;
}

static void widen_block_copy(LLVMValueRef call, LLVMBuilderRef builder, void *module)
{
    struct block_copy copy;
    if (!read_block_copy(call, &copy))
        return;
    LLVMValueRef arguments[] = {copy.target, copy.source};
    LLVMTypeRef types[] = {LLVMTypeOf(copy.target), copy.source ? LLVMTypeOf(copy.source) : NULL};
    unsigned count = copy.source ? 2 : 1;
    LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(call), types, count, false);
    LLVMValueRef function = LLVMAddFunction(module, "block_copy", type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    build_loop(function, &copy);
    LLVMBuildCall2(builder, type, function, arguments, count, "");
    LLVMInstructionEraseFromParent(call);
}

void widen_block_copies(LLVMModuleRef module)
{
    visit_instructions(module, widen_block_copy, module);
}
