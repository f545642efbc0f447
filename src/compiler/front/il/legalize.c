/* Rewrites the instructions that Debian 12's translator does not take, or takes only with constant operands. The result
 * is for that program alone, which does not mind a type that is declared twice. Nothing here trusts the module: what
 * is missing reads as 0, and the translator then refuses it. */
#include "compiler/front/il/il.h"

#include "compiler/support/memory.h"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/OpenCL.std.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

/* Khronos's header has only an inline definition. */
extern void SpvHasResultAndType(SpvOp opcode, bool *has_result, bool *has_type); // NOLINT(readability-*)

enum { BOUND_WORD = 3, MOST_COPIED_PARTS = 1 << 16, DEEPEST_TYPE = 255 };

/* The translator can only load a built-in variable whole. If its address is used, each function gets a copy. */
struct builtin_variable {
    uint32_t id, copy;
    bool needs_copy;
};

struct legalizer {
    const uint32_t **definitions; /* by id */
    uint32_t old_bound, bound;
    uint32_t library, long_type, long_one; /* ids of its own */
    struct builtin_variable *builtins;
    size_t builtin_count, copied_parts;
    bool awaits_first_block;
    struct buffer head, code; /* the second starts at the first function */
    struct buffer *section;
};

static void emit_words(struct buffer *section, uint32_t opcode, const uint32_t *operands, size_t count)
{
    uint32_t first = (uint32_t)(count + 1) << SpvWordCountShift | opcode;
    anycl__buffer_append(section, &first, sizeof first);
    anycl__buffer_append(section, operands, count * sizeof *operands);
}

static uint32_t emit_value(struct legalizer *self, struct buffer *section, uint32_t opcode, uint32_t *operands,
                           size_t count)
{
    operands[1] = operands[1] ? operands[1] : self->bound++;
    emit_words(section, opcode, operands, count);
    return operands[1];
}

#define WORDS(...) (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
#define EMIT(section, opcode, ...) emit_words(section, opcode, WORDS(__VA_ARGS__))
/* These take the type, then the result or NEW, then the operands. They give the result. */
#define VALUE(self, opcode, ...) emit_value(self, &(self)->code, opcode, WORDS(__VA_ARGS__))
#define CONSTANT(self, opcode, ...) emit_value(self, &(self)->head, opcode, WORDS(__VA_ARGS__))
enum { NEW = 0 };

static uint32_t word(const uint32_t *instruction, uint32_t index)
{
    return index < il_length(instruction) ? instruction[index] : 0;
}

static const uint32_t *definition(const struct legalizer *self, uint32_t id)
{
    static const uint32_t nothing = 0;
    return id < self->old_bound && self->definitions[id] ? self->definitions[id] : &nothing;
}

static uint32_t type_of(const struct legalizer *self, uint32_t value)
{
    return word(definition(self, value), 1);
}

/* 0 for one that is computed from others. */
static uint32_t constant_value(const struct legalizer *self, uint32_t id)
{
    const uint32_t *constant = definition(self, id);
    return il_opcode(constant) == SpvOpConstant || il_opcode(constant) == SpvOpSpecConstant ? word(constant, 3) : 0;
}

static uint32_t address_of(struct legalizer *self, uint32_t pointer)
{
    return VALUE(self, SpvOpConvertPtrToU, self->long_type, NEW, pointer);
}

static uint32_t distance(struct legalizer *self, uint32_t from, uint32_t to)
{
    uint32_t start = address_of(self, from), end = address_of(self, to);
    return VALUE(self, SpvOpISub, self->long_type, NEW, end, start);
}

static uint32_t pointee_size(struct legalizer *self, uint32_t pointer)
{
    return distance(self, pointer,
                    VALUE(self, SpvOpPtrAccessChain, type_of(self, pointer), NEW, pointer, self->long_one));
}

static void give_long(struct legalizer *self, const uint32_t *instruction, uint32_t value)
{
    bool is_long = word(definition(self, word(instruction, 1)), 2) == 64;
    VALUE(self, is_long ? SpvOpCopyObject : SpvOpSConvert, word(instruction, 1), word(instruction, 2), value);
}

static void compare_pointers(struct legalizer *self, const uint32_t *instruction)
{
    uint32_t left = address_of(self, word(instruction, 3)), right = address_of(self, word(instruction, 4));
    VALUE(self, il_opcode(instruction) == SpvOpPtrEqual ? SpvOpIEqual : SpvOpINotEqual, word(instruction, 1),
          word(instruction, 2), left, right);
}

static void subtract_pointers(struct legalizer *self, const uint32_t *instruction)
{
    uint32_t bytes = distance(self, word(instruction, 4), word(instruction, 3));
    uint32_t size = pointee_size(self, word(instruction, 3));
    give_long(self, instruction, VALUE(self, SpvOpSDiv, self->long_type, NEW, bytes, size));
}

static uint32_t part_count(const struct legalizer *self, const uint32_t *type)
{
    if (il_opcode(type) == SpvOpTypeArray)
        return constant_value(self, word(type, 3));
    return il_opcode(type) == SpvOpTypeStruct ? il_length(type) - 2 : 0;
}

static uint32_t part_type(const struct legalizer *self, uint32_t type, uint32_t index)
{
    return word(definition(self, type), il_opcode(definition(self, type)) == SpvOpTypeStruct ? 2 + index : 2);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_TYPE
static uint32_t copy_parts(struct legalizer *self, uint32_t value, uint32_t from, uint32_t to, unsigned depth)
{
    if (from == to || depth > DEEPEST_TYPE)
        return value;
    uint32_t copy = CONSTANT(self, SpvOpUndef, to, NEW), count = part_count(self, definition(self, to));
    for (uint32_t i = 0; i < count && ++self->copied_parts <= MOST_COPIED_PARTS; i++) {
        uint32_t part = VALUE(self, SpvOpCompositeExtract, part_type(self, from, i), NEW, value, i);
        part = copy_parts(self, part, part_type(self, from, i), part_type(self, to, i), depth + 1);
        copy = VALUE(self, SpvOpCompositeInsert, to, NEW, part, copy, i);
    }
    return copy;
}

static void copy_logically(struct legalizer *self, const uint32_t *instruction)
{
    uint32_t type = word(instruction, 1), value = word(instruction, 3);
    uint32_t copy = copy_parts(self, value, type_of(self, value), type, 0);
    VALUE(self, SpvOpCopyObject, type, word(instruction, 2), copy);
}

/* A vector may be made of shorter ones. */
static void construct(struct legalizer *self, const uint32_t *instruction)
{
    uint32_t type = word(instruction, 1), whole = CONSTANT(self, SpvOpUndef, type, NEW), place = 0;
    for (uint32_t i = 3; i < il_length(instruction); i++) {
        const uint32_t *given = definition(self, type_of(self, instruction[i]));
        bool is_split = il_opcode(definition(self, type)) == SpvOpTypeVector && il_opcode(given) == SpvOpTypeVector;
        for (uint32_t j = 0; j < (is_split ? word(given, 3) & UINT8_MAX : 1); j++) {
            uint32_t part =
                is_split ? VALUE(self, SpvOpCompositeExtract, word(given, 2), NEW, instruction[i], j) : instruction[i];
            whole = VALUE(self, SpvOpCompositeInsert, type, NEW, part, whole, place);
            place++;
        }
    }
    VALUE(self, SpvOpCopyObject, type, word(instruction, 2), whole);
}

/* The translator has no null of a scalar type. */
static uint32_t define_null(struct legalizer *self, uint32_t type, uint32_t result)
{
    uint32_t kind = il_opcode(definition(self, type));
    if (kind != SpvOpTypeInt && kind != SpvOpTypeFloat)
        return CONSTANT(self, kind == SpvOpTypeBool ? SpvOpConstantFalse : SpvOpConstantNull, type, result);
    if (word(definition(self, type), 2) > 32)
        return CONSTANT(self, SpvOpConstant, type, result, 0, 0);
    return CONSTANT(self, SpvOpConstant, type, result, 0);
}

static uint32_t call_library(struct legalizer *self, uint32_t type, uint32_t function, uint32_t a, uint32_t b)
{
    return VALUE(self, SpvOpExtInst, type, NEW, self->library, function, a, b);
}

/* 1 where a > b without a sign, and 0 elsewhere. */
static uint32_t exceeds(struct legalizer *self, uint32_t type, uint32_t a, uint32_t b)
{
    uint32_t zero = define_null(self, type, NEW), ones = VALUE(self, SpvOpNot, type, NEW, zero);
    uint32_t one = VALUE(self, SpvOpSNegate, type, NEW, ones);
    return call_library(self, type, OpenCLstd_UMin, one, call_library(self, type, OpenCLstd_USub_sat, a, b));
}

/* The sums, differences and products that give a pair: the low half, and the carry or the high half. */
static void compute_extended(struct legalizer *self, const uint32_t *instruction)
{
    uint32_t opcode = il_opcode(instruction), pair_type = word(instruction, 1), type = part_type(self, pair_type, 0);
    uint32_t a = word(instruction, 3), b = word(instruction, 4), high;
    uint32_t plain = opcode == SpvOpIAddCarry ? SpvOpIAdd : opcode == SpvOpISubBorrow ? SpvOpISub : SpvOpIMul;
    uint32_t low = VALUE(self, plain, type, NEW, a, b);
    if (plain == SpvOpIMul)
        high = call_library(self, type, opcode == SpvOpUMulExtended ? OpenCLstd_UMul_hi : OpenCLstd_SMul_hi, a, b);
    else
        high = plain == SpvOpIAdd ? exceeds(self, type, a, low) : exceeds(self, type, b, a);
    uint32_t pair = CONSTANT(self, SpvOpUndef, pair_type, NEW);
    pair = VALUE(self, SpvOpCompositeInsert, pair_type, NEW, low, pair, 0);
    VALUE(self, SpvOpCompositeInsert, pair_type, word(instruction, 2), high, pair, 1);
}

/* Packed operands become vectors of four bytes, for which names.c knows the library's functions. */
static bool unpack_dot_product(struct legalizer *self, const uint32_t *instruction)
{
    uint32_t opcode = il_opcode(instruction), type = word(instruction, 1), result = word(instruction, 2);
    bool accumulates = opcode >= SpvOpSDotAccSat;
    if (il_length(instruction) != 6U + accumulates)
        return false;
    uint32_t byte = self->bound++, bytes = self->bound++;
    EMIT(&self->head, SpvOpTypeInt, byte, 8, 0);
    EMIT(&self->head, SpvOpTypeVector, bytes, byte, 4);
    uint32_t a = VALUE(self, SpvOpBitcast, bytes, NEW, instruction[3]);
    uint32_t b = VALUE(self, SpvOpBitcast, bytes, NEW, instruction[4]);
    emit_words(&self->code, opcode, (uint32_t[]){type, result, a, b, instruction[5]}, 4 + accumulates);
    return true;
}

/* Either side may have operands of its own since SPIR-V 1.4. A copy that assumes no alignment suits both. */
static void copy_memory(struct legalizer *self, const uint32_t *instruction)
{
    bool is_sized = il_opcode(instruction) == SpvOpCopyMemorySized;
    uint32_t at = 3 + is_sized, first = word(instruction, at);
    uint32_t second_at = at + 1 + ((first & SpvMemoryAccessAlignedMask) != 0);
    if (is_sized && second_at >= il_length(instruction)) {
        emit_words(&self->code, SpvOpCopyMemorySized, instruction + 1, il_length(instruction) - 1);
        return;
    }
    uint32_t size = is_sized ? word(instruction, 3) : pointee_size(self, word(instruction, 1));
    uint32_t access =
        ((first | word(instruction, second_at)) & SpvMemoryAccessVolatileMask) | SpvMemoryAccessAlignedMask;
    EMIT(&self->code, SpvOpCopyMemorySized, word(instruction, 1), word(instruction, 2), size, access, 1);
}

static void state_mode(struct legalizer *self, const uint32_t *instruction)
{
    uint32_t mode = word(instruction, 2);
    if (mode == SpvExecutionModeLocalSizeId || mode == SpvExecutionModeLocalSizeHintId)
        EMIT(&self->head, SpvOpExecutionMode, word(instruction, 1),
             mode == SpvExecutionModeLocalSizeId ? SpvExecutionModeLocalSize : SpvExecutionModeLocalSizeHint,
             constant_value(self, word(instruction, 3)), constant_value(self, word(instruction, 4)),
             constant_value(self, word(instruction, 5)));
}

/* The other decorations that take ids are hints. */
static void decorate(struct legalizer *self, const uint32_t *instruction)
{
    uint32_t alignment = constant_value(self, word(instruction, 3));
    if (word(instruction, 2) == SpvDecorationAlignmentId && alignment)
        EMIT(&self->head, SpvOpDecorate, word(instruction, 1), SpvDecorationAlignment, alignment);
}

/* The built-in variable of which the instruction takes a part or makes another kind of pointer, or NULL. */
static struct builtin_variable *addressed_builtin(const struct legalizer *self, const uint32_t *instruction)
{
    uint32_t opcode = il_opcode(instruction);
    bool derives_pointer = opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain ||
                           opcode == SpvOpPtrAccessChain || opcode == SpvOpInBoundsPtrAccessChain ||
                           opcode == SpvOpBitcast || opcode == SpvOpPtrCastToGeneric;
    for (size_t i = 0; derives_pointer && i < self->builtin_count; i++)
        if (self->builtins[i].id == word(instruction, 3))
            return &self->builtins[i];
    return NULL;
}

static uint32_t pointer_type(struct legalizer *self, uint32_t storage, uint32_t pointee)
{
    uint32_t type = self->bound++;
    EMIT(&self->head, SpvOpTypePointer, type, storage, pointee);
    return type;
}

/* The copy poses as memory of the variable's own kind, and is gone once LLVM has promoted it to registers. */
static void copy_builtin(struct legalizer *self, struct builtin_variable *builtin)
{
    uint32_t type = type_of(self, builtin->id), pointee = word(definition(self, type), 3);
    uint32_t own_type = pointer_type(self, SpvStorageClassFunction, pointee);
    uint32_t generic_type = pointer_type(self, SpvStorageClassGeneric, pointee);
    uint32_t copy = VALUE(self, SpvOpVariable, own_type, NEW, SpvStorageClassFunction);
    uint32_t value = VALUE(self, SpvOpLoad, pointee, NEW, builtin->id);
    EMIT(&self->code, SpvOpStore, copy, value);
    uint32_t generic = VALUE(self, SpvOpPtrCastToGeneric, generic_type, NEW, copy);
    builtin->copy = VALUE(self, SpvOpGenericCastToPtr, type, NEW, generic);
}

static void pass_on(struct legalizer *self, const uint32_t *instruction)
{
    emit_words(self->section, il_opcode(instruction), instruction + 1, il_length(instruction) - 1);
    const struct builtin_variable *builtin = addressed_builtin(self, instruction);
    if (builtin && il_length(instruction) > 3 && !self->section->failed)
        (il_end(self->section) - il_length(instruction))[3] = builtin->copy;
    bool starts_body = self->awaits_first_block && il_opcode(instruction) == SpvOpLabel;
    for (size_t i = 0; starts_body && i < self->builtin_count; i++)
        if (self->builtins[i].needs_copy)
            copy_builtin(self, &self->builtins[i]);
    self->awaits_first_block = il_opcode(instruction) == SpvOpFunction || (self->awaits_first_block && !starts_body);
}

static void note_builtins(struct legalizer *self, const uint32_t *instruction)
{
    if (il_opcode(instruction) == SpvOpDecorate && word(instruction, 2) == SpvDecorationBuiltIn)
        APPEND(self->builtins, self->builtin_count, (struct builtin_variable){.id = word(instruction, 1)});
    struct builtin_variable *builtin = addressed_builtin(self, instruction);
    if (builtin)
        builtin->needs_copy = true;
}

static void import_library(struct legalizer *self)
{
    struct {
        uint32_t id;
        char name[12];
    } operands = {self->library, "OpenCL.std"};
    uint32_t first = (1 + sizeof operands / sizeof first) << SpvWordCountShift | SpvOpExtInstImport;
    anycl__buffer_append(&self->head, &first, sizeof first);
    anycl__buffer_append(&self->head, &operands, sizeof operands);
}

static void start_code(struct legalizer *self)
{
    EMIT(&self->head, SpvOpTypeInt, self->long_type, 64, 0);
    CONSTANT(self, SpvOpConstant, self->long_type, self->long_one, 1, 0);
    self->section = &self->code;
}

/* The translator takes this extension's instruction, but does not know its name. */
static bool names_half_addition(const uint32_t *instruction)
{
    static const char name[] = "SPV_EXT_shader_atomic_float16_add";
    return (il_length(instruction) - 1) * sizeof *instruction >= sizeof name &&
           memcmp(instruction + 1, name, sizeof name) == 0;
}

/* Returns whether it has written something in the instruction's place. */
static bool rewrite(struct legalizer *self, const uint32_t *instruction)
{
    switch (il_opcode(instruction)) {
    case SpvOpConstantNull:
        define_null(self, word(instruction, 1), word(instruction, 2));
        return true;
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
        compare_pointers(self, instruction);
        return true;
    case SpvOpPtrDiff:
        subtract_pointers(self, instruction);
        return true;
    case SpvOpSizeOf:
        give_long(self, instruction, pointee_size(self, word(instruction, 3)));
        return true;
    case SpvOpCopyLogical:
        copy_logically(self, instruction);
        return true;
    case SpvOpCompositeConstruct:
        construct(self, instruction);
        return true;
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
        compute_extended(self, instruction);
        return true;
    case SpvOpSDot:
    case SpvOpUDot:
    case SpvOpSUDot:
    case SpvOpSDotAccSat:
    case SpvOpUDotAccSat:
    case SpvOpSUDotAccSat:
        return unpack_dot_product(self, instruction);
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
        copy_memory(self, instruction);
        return true;
    case SpvOpExecutionModeId:
        state_mode(self, instruction);
        return true;
    case SpvOpDecorateId:
        decorate(self, instruction);
        return true;
    case SpvOpExtension:
        return names_half_addition(instruction);
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
    case SpvOpNop:
        return true;
    default:
        return false;
    }
}

static bool find_definitions(struct legalizer *self, const struct buffer *module, struct buffer *log)
{
    FOR_EACH_IN_IL(instruction, module)
    {
        bool has_result, has_type;
        SpvHasResultAndType(il_opcode(instruction), &has_result, &has_type);
        uint32_t id = word(instruction, 1 + has_type);
        if (has_result && (id == 0 || id >= self->old_bound || self->definitions[id])) {
            anycl__buffer_printf(log, "the id %u is out of bounds, or is defined twice\n", id);
            return false;
        }
        if (has_result)
            self->definitions[id] = instruction;
        note_builtins(self, instruction);
    }
    return true;
}

static void rewrite_module(struct legalizer *self, const struct buffer *module)
{
    self->section = &self->head;
    anycl__buffer_append(&self->head, module->data, IL_HEADER_WORDS * sizeof(uint32_t));
    FOR_EACH_IN_IL(instruction, module)
    {
        if (il_opcode(instruction) == SpvOpMemoryModel)
            import_library(self);
        if (il_opcode(instruction) == SpvOpFunction && self->section == &self->head)
            start_code(self);
        if (!rewrite(self, instruction))
            pass_on(self, instruction);
    }
    anycl__buffer_append(&self->head, buffer_contents(&self->code), self->code.size);
    if (self->head.failed)
        out_of_memory();
    il_words(&self->head)[BOUND_WORD] = self->bound;
}

bool legalize_il(const struct buffer *module, struct buffer *output, struct buffer *log)
{
    uint32_t bound = il_words(module)[BOUND_WORD];
    struct legalizer self = {.definitions = allocate(bound, sizeof *self.definitions),
                             .old_bound = bound,
                             .library = bound,
                             .long_type = bound + 1,
                             .long_one = bound + 2,
                             .bound = bound + 3};
    bool is_sound = find_definitions(&self, module, log);
    if (is_sound)
        rewrite_module(&self, module);
    if (self.copied_parts > MOST_COPIED_PARTS)
        anycl__buffer_printf(log, "OpCopyLogical copies more than %d elements\n", MOST_COPIED_PARTS);
    *output = self.head;
    anycl__buffer_free(&self.code);
    free(self.builtins);
    free((void *)self.definitions);
    return is_sound && self.copied_parts <= MOST_COPIED_PARTS;
}
