/* The copier. */
#include "compiler/cpu/copy.h"

LLVMValueRef copied_value(struct copy *copy, LLVMValueRef value)
{
    LLVMValueRef copied = map_get(&copy->values, value);
    if (copied || !LLVMIsAAllocaInst(value))
        return copied ? copied : value;
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(copy->function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(copy->backend->context);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    copied = LLVMInstructionClone(value);
    LLVMInsertIntoBuilder(builder, copied);
    LLVMDisposeBuilder(builder);
    map_put(&copy->values, value, copied);
    return copied;
}

LLVMBasicBlockRef copied_block(const struct copy *copy, LLVMBasicBlockRef block)
{
    LLVMValueRef copied = map_get(&copy->values, LLVMBasicBlockAsValue(block));
    return copied ? LLVMValueAsBasicBlock(copied) : NULL;
}

static void copy_parameters(struct copy *copy, LLVMValueRef original)
{
    for (unsigned i = 0; i < LLVMCountParams(original); i++) {
        map_put(&copy->values, LLVMGetParam(original, i), LLVMGetParam(copy->function, i));
        unsigned count = LLVMGetAttributeCountAtIndex(original, i + 1);
        LLVMAttributeRef attributes[count + 1];
        LLVMGetAttributesAtIndex(original, i + 1, attributes);
        for (unsigned a = 0; a < count; a++)
            LLVMAddAttributeAtIndex(copy->function, i + 1, attributes[a]);
    }
}

static void clone_block(struct copy *copy, LLVMBasicBlockRef block)
{
    struct backend *backend = copy->backend;
    LLVMBasicBlockRef clone = LLVMAppendBasicBlockInContext(backend->context, copy->function, "");
    map_put(&copy->values, LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(clone));
    build_in(backend, clone);
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (map_get(&copy->values, instruction))
            continue;
        if (LLVMIsAPHINode(instruction)) {
            map_put(&copy->values, instruction, LLVMBuildPhi(backend->builder, LLVMTypeOf(instruction), ""));
        } else if (!LLVMIsAAllocaInst(instruction)) {
            LLVMValueRef copied = LLVMInstructionClone(instruction);
            LLVMInsertIntoBuilder(backend->builder, copied);
            map_put(&copy->values, instruction, copied);
        }
    }
}

static void connect_phi(struct copy *copy, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = copied_block(copy, LLVMGetIncomingBlock(phi, i));
        if (from)
            LLVMAddIncoming(copied_value(copy, phi), (LLVMValueRef[]){copied_value(copy, LLVMGetIncomingValue(phi, i))},
                            &from, 1);
    }
}

static void connect_block(struct copy *copy, LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (LLVMIsAPHINode(instruction) && !LLVMIsAInstruction(copied_value(copy, instruction)))
            continue;
        if (LLVMIsAPHINode(instruction))
            connect_phi(copy, instruction);
        else if (!LLVMIsAAllocaInst(instruction))
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                LLVMSetOperand(copied_value(copy, instruction), i, copied_value(copy, LLVMGetOperand(instruction, i)));
    }
}

void copy_blocks(struct copy *copy, const LLVMBasicBlockRef *blocks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        clone_block(copy, blocks[i]);
    for (size_t i = 0; i < count; i++)
        connect_block(copy, blocks[i]);
}

struct copy begin_copy(struct backend *backend, LLVMBasicBlockRef start)
{
    LLVMValueRef original = LLVMGetBasicBlockParent(start);
    struct copy copy = {backend, add_function(backend, value_name(original), LLVMGlobalGetValueType(original)),
                        .values = {.pool = backend->pool}};
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(backend->context, copy.function, "");
    copy_parameters(&copy, original);

    LLVMBasicBlockRef *blocks = NULL;
    size_t count = 0;
    POOL_APPEND(backend->pool, blocks, count, start);
    clone_block(&copy, start);
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(blocks[i]);
        for (unsigned s = 0; s < LLVMGetNumSuccessors(terminator); s++) {
            LLVMBasicBlockRef successor = LLVMGetSuccessor(terminator, s);
            if (!copied_block(&copy, successor)) {
                POOL_APPEND(backend->pool, blocks, count, successor);
                clone_block(&copy, successor);
            }
        }
    }
    for (size_t i = 0; i < count; i++)
        connect_block(&copy, blocks[i]);
    build_in(backend, entry);
    return copy;
}

LLVMValueRef copy_function(struct backend *backend, LLVMValueRef function)
{
    struct copy copy = begin_copy(backend, LLVMGetEntryBasicBlock(function));
    LLVMBuildBr(backend->builder, copied_block(&copy, LLVMGetEntryBasicBlock(function)));
    return copy.function;
}
