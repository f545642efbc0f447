/* Lets neighbouring elements of a buffer be loaded and stored together, as with vload4 or a struct of floats.
 *
 * Such an instruction needs an address that is a multiple of its size, and OpenCL C promises only the element's
 * alignment. Every buffer has far more, but a pointer into shared virtual memory need not. So a kernel that gains gets
 * a second copy of its code, and starts with a test of its pointers. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/map.h"
#include "compiler/gpu/nvidia/nvidia.h"

#include <string.h>

enum { WIDEST_ACCESS = 16 };

/* The driver has to compile both copies, so a kernel must be small, and one access in so many must gain. */
enum { MOST_INSTRUCTIONS = 3000, ACCESSES_FOR_EACH_GAIN = 8 };

/* How many accesses may lie between two neighbours. */
enum { REACH = 16 };

struct kernel {
    LLVMValueRef function;
    struct pool pool;
    struct access {
        LLVMValueRef instruction;
        unsigned stated, usual; /* its alignment as it is, and where all buffers are aligned */
    } *accesses;
    size_t access_count;
    struct map copies; /* of instructions and blocks */
};

static bool is_doubtful_buffer(LLVMValueRef kernel, unsigned index)
{
    LLVMValueRef parameter = LLVMGetParam(kernel, index);
    LLVMAttributeRef stated = find_attribute(kernel, index + 1, "align");
    return has_kind(LLVMTypeOf(parameter), LLVMPointerTypeKind) && address_space_of(parameter) == SPACE_GLOBAL &&
           LLVMGetFirstUse(parameter) && stated && LLVMGetEnumAttributeValue(stated) < WIDEST_ACCESS;
}

/* A label or a declaration may stand only once, unless it is within braces. */
static bool declares_names(LLVMValueRef instruction)
{
    if (!is_assembly(instruction, "") || is_assembly(instruction, "{"))
        return false;
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length);
    for (size_t i = 0; i < length; i++)
        if (text[i] == ':' || (text[i] == '.' && (i == 0 || strchr(" \t\r\n;", text[i - 1]))))
            return true;
    return false;
}

static bool list_accesses(struct kernel *kernel)
{
    FOR_EACH_IN_FUNCTION (instruction, kernel->function) {
        if (declares_names(instruction))
            return false;
        if (is_plain_access(instruction) && address_space_of(access_pointer(instruction)) == SPACE_GLOBAL)
            POOL_APPEND(&kernel->pool, kernel->accesses, kernel->access_count,
                        (struct access){instruction, .stated = LLVMGetAlignment(instruction)});
    }
    return kernel->access_count > 0;
}

/* LLVM is told for a moment that the buffers are aligned. */
static bool find_usual_alignments(struct kernel *kernel, struct buffer *log)
{
    LLVMValueRef function = kernel->function;
    unsigned count = LLVMCountParams(function);
    uint64_t *stated = pool_allocate(&kernel->pool, count, sizeof *stated);
    for (unsigned i = 0; i < count; i++) {
        stated[i] =
            is_doubtful_buffer(function, i) ? LLVMGetEnumAttributeValue(find_attribute(function, i + 1, "align")) : 0;
        if (stated[i])
            add_attribute(function, i + 1, "align", WIDEST_ACCESS);
    }
    bool ran = run_function_passes(function, "infer-alignment", NULL, log);
    for (unsigned i = 0; i < count; i++)
        if (stated[i])
            add_attribute(function, i + 1, "align", stated[i]);
    for (struct access *access = kernel->accesses; access < kernel->accesses + kernel->access_count; access++) {
        access->usual = LLVMGetAlignment(access->instruction);
        LLVMSetAlignment(access->instruction, access->stated);
    }
    return ran;
}

static bool follows(LLVMValueRef first, LLVMValueRef second, int64_t size)
{
    int64_t distance = 0;
    return opcode_of(first) == opcode_of(second) &&
           LLVMGetInstructionParent(first) == LLVMGetInstructionParent(second) &&
           constant_distance(access_pointer(first), access_pointer(second), &distance) && distance == size;
}

/* Such an access is the same for all work-items, and costs next to nothing. */
static bool has_fixed_address(LLVMValueRef access)
{
    int64_t distance = 0;
    return constant_distance(underlying_object(access_pointer(access)), access_pointer(access), &distance) &&
           LLVMIsAArgument(underlying_object(access_pointer(access)));
}

static bool gains(const struct kernel *kernel, size_t index)
{
    const struct access *access = &kernel->accesses[index];
    int64_t size = (int64_t)LLVMStoreSizeOfType(layout_of(access->instruction), access_type(access->instruction));
    if (access->usual <= access->stated || access->stated >= WIDEST_ACCESS || has_fixed_address(access->instruction))
        return false;
    if (size > access->stated)
        return true;
    for (size_t i = index > REACH ? index - REACH : 0; i < kernel->access_count && i <= index + REACH; i++)
        if (access->usual >= 2 * size && follows(access->instruction, kernel->accesses[i].instruction, size))
            return true;
    return false;
}

static bool is_worth_copying(const struct kernel *kernel)
{
    size_t count = 0;
    for (size_t i = 0; i < kernel->access_count; i++)
        count += gains(kernel, i);
    return count * ACCESSES_FOR_EACH_GAIN >= kernel->access_count;
}

static LLVMValueRef copy_of(const struct kernel *kernel, LLVMValueRef value)
{
    LLVMValueRef copy = map_get(&kernel->copies, value);
    return copy ? copy : value;
}

static LLVMBasicBlockRef copy_of_block(const struct kernel *kernel, LLVMBasicBlockRef block)
{
    return LLVMValueAsBasicBlock(copy_of(kernel, LLVMBasicBlockAsValue(block)));
}

static void copy_block(struct kernel *kernel, LLVMBuilderRef builder, LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef copy = LLVMAppendBasicBlockInContext(LLVMGetValueContext(kernel->function), kernel->function, "");
    map_put(&kernel->copies, LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(copy));
    LLVMPositionBuilderAtEnd(builder, copy);
    FOR_EACH_INSTRUCTION (instruction, block) {
        bool is_phi = LLVMIsAPHINode(instruction);
        LLVMValueRef twin =
            is_phi ? LLVMBuildPhi(builder, LLVMTypeOf(instruction), "") : LLVMInstructionClone(instruction);
        if (!is_phi)
            LLVMInsertIntoBuilder(builder, twin);
        map_put(&kernel->copies, instruction, twin);
    }
}

static void connect_copy(const struct kernel *kernel, LLVMValueRef instruction)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = copy_of(kernel, LLVMGetOperand(instruction, i));
        if (LLVMIsAPHINode(instruction))
            LLVMAddIncoming(copy_of(kernel, instruction), &operand,
                            (LLVMBasicBlockRef[]){copy_of_block(kernel, LLVMGetIncomingBlock(instruction, i))}, 1);
        else
            LLVMSetOperand(copy_of(kernel, instruction), i, operand);
    }
}

/* Both copies use the one set of private variables. The new first block has no terminator yet. */
static LLVMBasicBlockRef add_entry(LLVMBuilderRef builder, LLVMBasicBlockRef start)
{
    LLVMBasicBlockRef entry =
        LLVMInsertBasicBlockInContext(LLVMGetValueContext(LLVMBasicBlockAsValue(start)), start, "");
    LLVMPositionBuilderAtEnd(builder, entry);
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(start), next; instruction; instruction = next) {
        next = LLVMGetNextInstruction(instruction);
        if (LLVMIsAAllocaInst(instruction) && LLVMIsAConstant(LLVMGetOperand(instruction, 0))) {
            LLVMInstructionRemoveFromParent(instruction);
            LLVMInsertIntoBuilder(builder, instruction);
        }
    }
    return entry;
}

static LLVMValueRef build_are_aligned(LLVMBuilderRef builder, LLVMValueRef function)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetValueContext(function));
    LLVMValueRef bits = constant_of(word, 0);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (is_doubtful_buffer(function, i))
            bits = LLVMBuildOr(builder, LLVMBuildPtrToInt(builder, LLVMGetParam(function, i), word, ""), bits, "");
    return LLVMBuildIsNull(builder, LLVMBuildAnd(builder, bits, constant_of(word, WIDEST_ACCESS - 1), ""), "");
}

static void add_aligned_copy(struct kernel *kernel)
{
    unsigned count = LLVMCountBasicBlocks(kernel->function);
    LLVMBasicBlockRef *blocks = pool_allocate(&kernel->pool, count, sizeof *blocks);
    LLVMGetBasicBlocks(kernel->function, blocks);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetValueContext(kernel->function));
    LLVMBasicBlockRef entry = add_entry(builder, blocks[0]);
    for (unsigned i = 0; i < count; i++)
        copy_block(kernel, builder, blocks[i]);
    for (unsigned i = 0; i < count; i++)
        FOR_EACH_INSTRUCTION (instruction, blocks[i])
            connect_copy(kernel, instruction);
    for (size_t i = 0; i < kernel->access_count; i++)
        LLVMSetAlignment(copy_of(kernel, kernel->accesses[i].instruction), kernel->accesses[i].usual);
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMBuildCondBr(builder, build_are_aligned(builder, kernel->function), copy_of_block(kernel, blocks[0]), blocks[0]);
    LLVMDisposeBuilder(builder);
}

static bool serve_kernel(LLVMValueRef function, struct buffer *log)
{
    struct kernel kernel = {function, .copies = {.pool = &kernel.pool}};
    bool may_gain = list_accesses(&kernel), succeeded = !may_gain || find_usual_alignments(&kernel, log);
    if (may_gain && succeeded && is_worth_copying(&kernel))
        add_aligned_copy(&kernel);
    anycl__pool_free(&kernel.pool);
    return succeeded;
}

bool copy_for_aligned_buffers(LLVMModuleRef module, struct buffer *log)
{
    FOR_EACH_FUNCTION (function, module)
        if (is_kernel(function) && count_instructions(function) <= MOST_INSTRUCTIONS && !serve_kernel(function, log))
            return false;
    return true;
}
