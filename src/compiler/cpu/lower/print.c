/* The runtime does the formatting. A call hands it the values, and a constant table that says what they are. That is a
 * function of its own, so that vector code can call it for each lane that gets there. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/lower/lower.h"

#include <stddef.h>

static enum abi_print_kind print_kind(LLVMTypeRef type)
{
    if (has_kind(type, LLVMPointerTypeKind))
        return ABI_PRINT_POINTER;
    return has_kind(type, LLVMIntegerTypeKind) ? ABI_PRINT_INTEGER : ABI_PRINT_FLOAT;
}

static LLVMValueRef describe_argument(struct backend *backend, LLVMTypeRef type, uint64_t offset)
{
    LLVMTypeRef element = component_type(type, 0), i32 = backend->i32;
    LLVMValueRef fields[] = {constant_of(i32, print_kind(element)), constant_of(i32, size_of(backend, element)),
                             constant_of(i32, component_count(type)), constant_of(i32, offset)};
    return LLVMConstArray2(i32, fields, COUNT_OF(fields));
}

/* The function takes what printf does, and then the launch. */
static void build_printer(struct backend *backend, LLVMValueRef function)
{
    LLVMBuilderRef builder = backend->builder;
    unsigned count = LLVMCountParams(function) - 2;
    LLVMValueRef launch = LLVMGetLastParam(function);
    LLVMTypeRef *types = pool_allocate(backend->pool, count, sizeof *types);
    LLVMValueRef *table = pool_allocate(backend->pool, count, sizeof *table);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(LLVMGetParam(function, i + 1));
    LLVMTypeRef record = LLVMStructTypeInContext(backend->context, types, count, false);

    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, function, ""));
    LLVMValueRef values = build_variable(backend, record);
    for (unsigned i = 0; i < count; i++) {
        uint64_t offset = LLVMOffsetOfElement(backend->layout, record, i);
        table[i] = describe_argument(backend, types[i], offset);
        LLVMBuildStore(builder, LLVMGetParam(function, i + 1), build_constant_offset(backend, values, offset));
    }
    LLVMTypeRef pointer = backend->pointer, row = LLVMArrayType2(backend->i32, sizeof(struct abi_print_argument) / 4);
    LLVMValueRef arguments[] = {launch, LLVMBuildPointerCast(builder, LLVMGetParam(function, 0), pointer, ""),
                                add_constant(backend, LLVMConstArray2(row, table, count)),
                                constant_of(backend->i32, count), values};
    LLVMTypeRef type = LLVMFunctionType(backend->i32, (LLVMTypeRef[]){pointer, pointer, pointer, backend->i32, pointer},
                                        COUNT_OF(arguments), false);
    LLVMValueRef field = build_constant_offset(backend, launch, offsetof(struct abi_launch, print));
    LLVMValueRef print = LLVMBuildLoad2(builder, pointer, field, "");
    LLVMBuildRet(builder, LLVMBuildCall2(builder, type, print, arguments, COUNT_OF(arguments), ""));
}

void lower_printf(struct backend *backend, LLVMValueRef call, LLVMValueRef launch)
{
    unsigned count = data_operand_count(call) + 1;
    LLVMValueRef *arguments = pool_allocate(backend->pool, count, sizeof *arguments);
    LLVMTypeRef *types = pool_allocate(backend->pool, count, sizeof *types);
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = i + 1 < count ? LLVMGetOperand(call, i) : launch;
        types[i] = LLVMTypeOf(arguments[i]);
    }
    LLVMValueRef function = add_function(backend, "print", LLVMFunctionType(backend->i32, types, count, false));
    add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);
    add_mark(function, PRINTER_MARK);
    build_printer(backend, function);
    build_before(backend, call);
    replace_instruction(call, build_call(backend, function, arguments));
}
