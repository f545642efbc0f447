/* LLVM's atomic instructions, which the atomics of OpenCL C 2.0 become, as those of 1.2 between fences. */
#include "compiler/gpu/opencl_c/writer.h"

bool is_atomic_access(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    return LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) || LLVMIsAFenceInst(instruction);
}

/* OpenCL C 1.2 orders accesses only within a group, so a compiler that has something wider is asked for that. */
const char *device_fence(struct writer *writer)
{
    return use_text(writer, "any_fence()",
                    "#if defined(__NV_CL_C_VERSION)\n"
                    "#define any_fence() __asm__ volatile(\"membar.gl;\" ::: \"memory\")\n"
                    "#elif __OPENCL_C_VERSION__ == 200 || "
                    "defined(__opencl_c_atomic_scope_device) && defined(__opencl_c_atomic_order_acq_rel) && "
                    "__OPENCL_C_VERSION__ > 200\n"
                    "#define any_fence() atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, "
                    "memory_order_acq_rel, memory_scope_device)\n"
                    "#else\n"
                    "#define any_fence() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)\n"
                    "#endif\n");
}

/* A load adds nothing, since a plain one may be served by a cache that is out of date. */
static const char *operation_name(LLVMValueRef access, enum number_kind *kind)
{
    static const char *const names[] = {[LLVMAtomicRMWBinOpXchg] = "xchg", [LLVMAtomicRMWBinOpAdd] = "add",
                                        [LLVMAtomicRMWBinOpSub] = "sub",   [LLVMAtomicRMWBinOpAnd] = "and",
                                        [LLVMAtomicRMWBinOpOr] = "or",     [LLVMAtomicRMWBinOpXor] = "xor",
                                        [LLVMAtomicRMWBinOpMax] = "max",   [LLVMAtomicRMWBinOpMin] = "min",
                                        [LLVMAtomicRMWBinOpUMax] = "max",  [LLVMAtomicRMWBinOpUMin] = "min"};
    *kind = NUMBER_UNSIGNED;
    if (!LLVMIsAAtomicRMWInst(access))
        return LLVMIsALoadInst(access) ? "add" : LLVMIsAStoreInst(access) ? "xchg" : "cmpxchg";
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(access);
    *kind = operation == LLVMAtomicRMWBinOpMax || operation == LLVMAtomicRMWBinOpMin ? NUMBER_SIGNED : NUMBER_UNSIGNED;
    return operation < COUNT_OF(names) ? names[operation] : NULL;
}

static void write_fence_for(struct writer *writer, LLVMValueRef access, LLVMAtomicOrdering needless)
{
    LLVMAtomicOrdering order =
        LLVMIsAAtomicCmpXchgInst(access) ? LLVMGetCmpXchgSuccessOrdering(access) : LLVMGetOrdering(access);
    if (order <= LLVMAtomicOrderingMonotonic || order == needless)
        return;
    bool is_local = spaces_of(writer, access_pointer(access)) == IN_LOCAL;
    write_line(writer, "%s;",
               is_local ? "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)" : device_fence(writer));
}

struct expression write_atomic(struct writer *writer, LLVMValueRef access)
{
    if (LLVMIsAFenceInst(access))
        return (struct expression){.text = LLVMIsAtomicSingleThread(access)
                                               ? "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"
                                               : device_fence(writer)};
    enum number_kind kind;
    const char *name = operation_name(access, &kind);
    LLVMValueRef value = LLVMIsALoadInst(access) ? LLVMConstNull(LLVMTypeOf(access))
                                                 : LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 0 : 1);
    struct c_type type = with_kind(c_type_of(writer, value), kind);
    if (!name || type.spaces || type.number.kind == NUMBER_FLOAT || type.number.bits < 32 || type.number.width > 1)
        return refuse_text(writer, "an atomic operation of this kind", NULL);
    writer->piece->needs |= type.number.bits == 64 ? FEATURE_INT64_ATOMICS : 0;
    const char *operands = value_as(writer, value, type);
    if (LLVMIsAAtomicCmpXchgInst(access))
        operands = TEXT("%s, %s", operands, operand_as(writer, access, 2, type));
    struct expression old = new_variable(writer, type);
    write_fence_for(writer, access, LLVMAtomicOrderingAcquire);
    write_line(writer, "%s = %s_%s(%s, %s);", old.text, type.number.bits == 64 ? "atom" : "atomic", name,
               pointer_to_named(writer, access_pointer(access), TEXT("volatile %s", type_name(writer, type))),
               operands);
    write_fence_for(writer, access, LLVMAtomicOrderingRelease);
    return LLVMGetFirstUse(access) ? old : (struct expression){0};
}

/* The variable of a compare-and-exchange holds what it found. */
struct expression write_exchange_result(struct writer *writer, LLVMValueRef extraction)
{
    LLVMValueRef exchange = LLVMGetOperand(extraction, 0);
    if (!LLVMIsAAtomicCmpXchgInst(exchange))
        return refuse_text(writer, "a value of a type that it lacks, such as a whole struct", NULL);
    struct expression old = expression_of(writer, exchange);
    if (LLVMGetIndices(extraction)[0] == 0)
        return old;
    return (struct expression){TEXT("(%s == %s)", old.text, operand_as(writer, exchange, 1, old.type)),
                               c_type_of(writer, extraction)};
}
