/* Reads the constants of a bitcode file. Bytes have no padding or order, so the file's target does not matter. */
#include "compiler/constants.h"

#include "compiler/support/llvm.h"

/* Larger arrays are not looked at, so that a huge one of zeros costs nothing. */
enum { LONGEST_ARRAY = 1 << 20 };

static unsigned long long part_count(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetArrayLength2(type) : LLVMCountStructElementTypes(type);
}

static bool is_byte(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 8;
}

static bool is_made_of_bytes(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return part_count(type) <= LONGEST_ARRAY && is_byte(LLVMGetElementType(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return is_byte(type);
    for (unsigned index = 0; index < part_count(type); index++) {
        if (!is_made_of_bytes(LLVMStructGetTypeAtIndex(type, index)))
            return false;
    }
    return true;
}

static void append_bytes(LLVMValueRef value, struct buffer *contents)
{
    if (!value || is_byte(LLVMTypeOf(value))) {
        unsigned char byte = value && LLVMIsAConstantInt(value) ? LLVMConstIntGetZExtValue(value) : 0;
        anycl__buffer_append(contents, &byte, 1);
        return;
    }
    for (unsigned index = 0; index < part_count(LLVMTypeOf(value)); index++)
        append_bytes(LLVMGetAggregateElement(value, index), contents);
}

bool read_byte_constants(const void *bitcode, size_t size, struct buffer *contents, struct buffer *log)
{
    LLVMContextRef context = create_context(log);
    LLVMModuleRef module = read_bitcode(context, bitcode, size);
    for (LLVMValueRef global = module ? LLVMGetFirstGlobal(module) : NULL; global; global = LLVMGetNextGlobal(global)) {
        LLVMValueRef value = LLVMGetInitializer(global);
        if (value && !LLVMIsNull(value) && is_made_of_bytes(LLVMTypeOf(value)))
            append_bytes(value, contents);
    }
    if (module)
        LLVMDisposeModule(module);
    dispose_context(context);
    return module != NULL;
}
