/* Shorthands for making LLVM code. */
#include "compiler/cpu/backend.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

void backend_error(struct backend *backend, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    anycl__buffer_append_text(backend->log, "error: ");
    anycl__buffer_vprintf(backend->log, format, arguments);
    anycl__buffer_append_text(backend->log, "\n");
    va_end(arguments);
    backend->failed = true;
}

void optimize_module(struct backend *backend, const char *pipeline)
{
    backend->failed |= !run_passes(backend->module, pipeline, backend->machine, backend->log);
}

void optimize_function(struct backend *backend, LLVMValueRef function, const char *pipeline)
{
    backend->failed |= !run_function_passes(function, pipeline, backend->machine, backend->log);
}

uint64_t size_of(const struct backend *backend, LLVMTypeRef type)
{
    return LLVMABISizeOfType(backend->layout, type);
}

void set_target_attributes(struct backend *backend, LLVMValueRef function)
{
    LLVMAddTargetDependentFunctionAttr(function, "tune-cpu", backend->target->tuning);
    LLVMAddTargetDependentFunctionAttr(function, "probe-stack", "inline-asm");
    /* An image has no C library for LLVM to call. */
    LLVMAddTargetDependentFunctionAttr(function, "no-builtins", "");
    add_attribute(function, LLVMAttributeFunctionIndex, "noredzone", 0);
    add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
}

LLVMValueRef add_function(struct backend *backend, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMAddFunction(backend->module, name, type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    set_target_attributes(backend, function);
    return function;
}

LLVMValueRef add_function_like(struct backend *backend, const char *name, LLVMValueRef model, LLVMTypeRef result)
{
    unsigned count = LLVMCountParams(model);
    LLVMTypeRef *types = pool_allocate(backend->pool, count, sizeof *types);
    LLVMGetParamTypes(LLVMGlobalGetValueType(model), types);
    return add_function(backend, name, LLVMFunctionType(result, types, count, false));
}

LLVMValueRef build_pure_call(struct backend *backend, const char *name, LLVMValueRef *arguments, unsigned count)
{
    static const char *const attributes[] = {"memory", "nounwind", "speculatable", "willreturn"};
    LLVMValueRef function = LLVMGetNamedFunction(backend->module, name);
    if (!function) {
        LLVMTypeRef types[count];
        for (unsigned i = 0; i < count; i++)
            types[i] = LLVMTypeOf(arguments[i]);
        function =
            LLVMAddFunction(backend->module, name, LLVMFunctionType(LLVMTypeOf(arguments[0]), types, count, false));
        for (size_t i = 0; i < COUNT_OF(attributes); i++)
            add_attribute(function, LLVMAttributeFunctionIndex, attributes[i], 0);
    }
    return build_call(backend, function, arguments);
}

LLVMValueRef build_named_vector_call(struct backend *backend, LLVMValueRef call, LLVMValueRef *vectors)
{
    const char *name = pool_format(backend->pool, "%s.v%u", callee_name(call), component_count(LLVMTypeOf(*vectors)));
    return build_pure_call(backend, name, vectors, data_operand_count(call));
}

unsigned metadata_kind(const struct backend *backend, const char *name)
{
    return LLVMGetMDKindIDInContext(backend->context, name, strlen(name));
}

void set_mark(struct backend *backend, LLVMValueRef instruction, const char *kind, LLVMValueRef constant)
{
    LLVMMetadataRef content = constant ? LLVMValueAsMetadata(constant) : NULL;
    LLVMMetadataRef node = LLVMMDNodeInContext2(backend->context, &content, constant != NULL);
    LLVMSetMetadata(instruction, metadata_kind(backend, kind), LLVMMetadataAsValue(backend->context, node));
}

LLVMValueRef *list_operands(struct backend *backend, LLVMValueRef instruction)
{
    LLVMValueRef *operands = pool_allocate(backend->pool, data_operand_count(instruction), sizeof *operands);
    for (unsigned i = 0; i < data_operand_count(instruction); i++)
        operands[i] = LLVMGetOperand(instruction, i);
    return operands;
}

LLVMValueRef add_constant(struct backend *backend, LLVMValueRef contents)
{
    LLVMValueRef global = LLVMAddGlobal(backend->module, LLVMTypeOf(contents), "");
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

LLVMValueRef current_function(const struct backend *backend)
{
    return LLVMGetBasicBlockParent(LLVMGetInsertBlock(backend->builder));
}

LLVMBasicBlockRef add_block(struct backend *backend, const char *name)
{
    return LLVMAppendBasicBlockInContext(backend->context, current_function(backend), name);
}

void build_in(struct backend *backend, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderAtEnd(backend->builder, block);
    LLVMSetCurrentDebugLocation2(backend->builder, backend->line);
}

void build_before(struct backend *backend, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(backend->builder, instruction);
    LLVMSetCurrentDebugLocation2(backend->builder, LLVMInstructionGetDebugLoc(instruction));
}

LLVMBasicBlockRef split_before(struct backend *backend, LLVMValueRef instruction)
{
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(backend->context, tail, "");
    for (LLVMUseRef use; (use = LLVMGetFirstUse(LLVMBasicBlockAsValue(tail)));) {
        LLVMValueRef branch = LLVMGetUser(use);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            if (LLVMGetSuccessor(branch, i) == tail)
                LLVMSetSuccessor(branch, i, head);
    }
    build_in(backend, head);
    for (LLVMValueRef moved; (moved = LLVMGetFirstInstruction(tail)) != instruction;) {
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilder(backend->builder, moved);
    }
    LLVMSetCurrentDebugLocation2(backend->builder, LLVMInstructionGetDebugLoc(instruction));
    return head;
}

struct copies fork_instruction(struct backend *backend, LLVMValueRef instruction, LLVMValueRef condition)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef copies[] = {LLVMInstructionClone(instruction), LLVMInstructionClone(instruction)};
    split_before(backend, instruction);
    LLVMBasicBlockRef blocks[] = {add_block(backend, ""), add_block(backend, "")};
    LLVMBuildCondBr(builder, condition, blocks[0], blocks[1]);
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        LLVMPositionBuilderAtEnd(builder, blocks[i]);
        LLVMInsertIntoBuilder(builder, copies[i]);
        LLVMBuildBr(builder, LLVMGetInstructionParent(instruction));
    }
    if (LLVMGetFirstUse(instruction)) {
        build_before(backend, instruction);
        LLVMValueRef result = LLVMBuildPhi(builder, LLVMTypeOf(instruction), "");
        LLVMAddIncoming(result, copies, blocks, COUNT_OF(blocks));
        LLVMReplaceAllUsesWith(instruction, result);
    }
    LLVMInstructionEraseFromParent(instruction);
    return (struct copies){copies[0], copies[1]};
}

LLVMValueRef build_variable(struct backend *backend, LLVMTypeRef type)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(current_function(backend));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(backend->context);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef variable = LLVMBuildAlloca(builder, type, "");
    LLVMDisposeBuilder(builder);
    return variable;
}

LLVMValueRef build_read(struct backend *backend, LLVMValueRef variable)
{
    return LLVMBuildLoad2(backend->builder, LLVMGetAllocatedType(variable), variable, "");
}

LLVMValueRef build_offset(struct backend *backend, LLVMValueRef pointer, LLVMValueRef bytes)
{
    return LLVMBuildGEP2(backend->builder, backend->i8, pointer, &bytes, 1, "");
}

LLVMValueRef build_constant_offset(struct backend *backend, LLVMValueRef pointer, int64_t bytes)
{
    return bytes ? build_offset(backend, pointer, constant_of(backend->i64, bytes)) : pointer;
}

LLVMValueRef pin_to_register(struct backend *backend, LLVMValueRef word)
{
    static const char constraints[] = "=r,0";
    LLVMTypeRef word_type = LLVMTypeOf(word), type = LLVMFunctionType(word_type, &word_type, 1, false);
    LLVMValueRef nothing =
        LLVMGetInlineAsm(type, "", 0, constraints, strlen(constraints), false, false, LLVMInlineAsmDialectATT, false);
    return LLVMBuildCall2(backend->builder, type, nothing, &word, 1, "");
}

LLVMValueRef build_load(struct backend *backend, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment)
{
    LLVMValueRef load = LLVMBuildLoad2(backend->builder, type, pointer, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

LLVMValueRef build_store(struct backend *backend, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment)
{
    LLVMValueRef store = LLVMBuildStore(backend->builder, value, pointer);
    LLVMSetAlignment(store, alignment);
    return store;
}

LLVMValueRef build_call(struct backend *backend, LLVMValueRef function, LLVMValueRef *arguments)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    return LLVMBuildCall2(backend->builder, type, function, arguments, LLVMCountParamTypes(type), "");
}

LLVMValueRef build_intrinsic(struct backend *backend, const char *name, LLVMTypeRef *overloads, LLVMValueRef *arguments)
{
    return call_intrinsic(backend->builder, name, overloads, arguments);
}

LLVMValueRef build_minimum(struct backend *backend, LLVMValueRef a, LLVMValueRef b)
{
    return build_intrinsic(backend, "llvm.umin", (LLVMTypeRef[]){LLVMTypeOf(a), NULL}, (LLVMValueRef[]){a, b});
}

LLVMValueRef build_has_flag(struct backend *backend, LLVMValueRef flags, int64_t wanted)
{
    LLVMValueRef found = LLVMBuildAnd(backend->builder, flags, constant_of(LLVMTypeOf(flags), wanted), "");
    return LLVMBuildIsNotNull(backend->builder, found, "");
}

void build_likely_branch(struct backend *backend, LLVMValueRef condition, LLVMBasicBlockRef usual,
                         LLVMBasicBlockRef rare)
{
    enum { ODDS = 2000 };
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(backend->context, "branch_weights", strlen("branch_weights")),
                                 LLVMValueAsMetadata(constant_of(backend->i32, ODDS)),
                                 LLVMValueAsMetadata(constant_of(backend->i32, 1))};
    LLVMMetadataRef node = LLVMMDNodeInContext2(backend->context, weights, COUNT_OF(weights));
    LLVMSetMetadata(LLVMBuildCondBr(backend->builder, condition, usual, rare), metadata_kind(backend, "prof"),
                    LLVMMetadataAsValue(backend->context, node));
}

struct counted_loop begin_loop(struct backend *backend, LLVMValueRef count)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(backend->builder), body = add_block(backend, "loop");
    LLVMBuildBr(backend->builder, body);
    LLVMPositionBuilderAtEnd(backend->builder, body);
    LLVMValueRef index = LLVMBuildPhi(backend->builder, LLVMTypeOf(count), ""), zero = LLVMConstNull(LLVMTypeOf(count));
    LLVMAddIncoming(index, &zero, &before, 1);
    return (struct counted_loop){index, count, constant_of(LLVMTypeOf(count), 1)};
}

void end_loop(struct backend *backend, struct counted_loop loop)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder), after = add_block(backend, "");
    LLVMValueRef next = LLVMBuildNUWAdd(builder, loop.index, loop.step, "");
    LLVMAddIncoming(loop.index, &next, &latch, 1);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, loop.count, ""),
                    LLVMGetInstructionParent(loop.index), after);
    LLVMPositionBuilderAtEnd(builder, after);
}

void add_mark(LLVMValueRef function, const char *mark)
{
    LLVMAddTargetDependentFunctionAttr(function, mark, "");
}

bool has_mark(LLVMValueRef function, const char *mark)
{
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, mark, strlen(mark));
}

void remove_attributes(LLVMValueRef function, LLVMAttributeIndex index)
{
    unsigned count = LLVMGetAttributeCountAtIndex(function, index);
    LLVMAttributeRef attributes[count + 1];
    LLVMGetAttributesAtIndex(function, index, attributes);
    for (unsigned i = 0; i < count; i++)
        if (!LLVMIsStringAttribute(attributes[i]))
            LLVMRemoveEnumAttributeAtIndex(function, index, LLVMGetEnumAttributeKind(attributes[i]));
}
