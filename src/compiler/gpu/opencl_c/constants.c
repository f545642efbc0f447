/* Literals, and variables outside functions. A table is written as unsigned words, whatever it holds, so that no
 * compiler can round it. */
#include "compiler/analysis/address.h"
#include "compiler/gpu/opencl_c/writer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS_PER_LINE = 12, POINTER_SIZE = 8 };

static uint64_t bits_of(LLVMValueRef scalar)
{
    if (LLVMIsAConstantFP(scalar))
        scalar =
            LLVMConstBitCast(scalar, LLVMIntTypeInContext(LLVMGetValueContext(scalar), bit_width(LLVMTypeOf(scalar))));
    return LLVMIsAConstantInt(scalar) ? LLVMConstIntGetZExtValue(scalar) : 0;
}

static const char *integer_literal(struct writer *writer, uint64_t bits, struct c_type type)
{
    unsigned size = type.number.bits;
    uint64_t sign = UINT64_C(1) << (size - 1), magnitude = (0 - bits) & (sign | (sign - 1));
    const char *suffix = size == 64 ? "L" : "";
    const char *text = type.number.kind == NUMBER_UNSIGNED ? TEXT("%" PRIu64 "U%s", bits, suffix)
                       : bits == sign                      ? TEXT("(-%" PRIu64 "%s - 1)", sign - 1, suffix)
                       : bits & sign                       ? TEXT("(-%" PRIu64 "%s)", magnitude, suffix)
                                                           : TEXT("%" PRIu64 "%s", bits, suffix);
    return size < 32 ? TEXT("((%s)%s)", type_name(writer, type), text) : text;
}

/* A hexadecimal literal is exact. */
static const char *scalar_literal(struct writer *writer, LLVMValueRef scalar, struct c_type type)
{
    if (!LLVMIsAConstantInt(scalar) && !LLVMIsAConstantFP(scalar) && !LLVMIsUndef(scalar))
        return value_as(writer, scalar, type);
    if (type.number.bits == 1)
        return bits_of(scalar) ? "1" : "0";
    if (is_truth(LLVMTypeOf(scalar)))
        return integer_literal(writer, bits_of(scalar) ? UINT64_MAX >> (64 - type.number.bits) : 0, type);
    if (type.number.kind != NUMBER_FLOAT)
        return integer_literal(writer, bits_of(scalar), type);
    LLVMBool is_inexact;
    double number = LLVMIsUndef(scalar) ? 0 : LLVMConstRealGetDouble(scalar, &is_inexact);
    const char *name = type_name(writer, type);
    bool is_plain = type.number.bits == 64 ? isnormal(number) : type.number.bits == 32 && isnormal((float)number);
    if (is_plain || (type.number.bits > 16 && !bits_of(scalar)))
        return TEXT(number < 0 ? "(%a%s)" : "%a%s", number, type.number.bits == 32 ? "f" : "");
    return TEXT("as_%s(%s)", name,
                integer_literal(writer, bits_of(scalar), number_of(NUMBER_UNSIGNED, type.number.bits, 1)));
}

const char *number_literal(struct writer *writer, LLVMValueRef constant, struct c_type type)
{
    if (is_wide(LLVMTypeOf(constant)))
        constant = wide_constant_as_pair(LLVMIsUndef(constant) ? LLVMConstNull(LLVMTypeOf(constant)) : constant);
    if (type.number.width == 1)
        return scalar_literal(writer, constant, type);
    struct c_type lane = number_of(type.number.kind, type.number.bits, 1);
    const char *first = scalar_literal(writer, LLVMGetAggregateElement(constant, 0), lane), *lanes = first;
    bool is_splat = true;
    for (unsigned i = 1; i < type.number.width; i++) {
        const char *next = scalar_literal(writer, LLVMGetAggregateElement(constant, i), lane);
        is_splat &= strcmp(next, first) == 0;
        lanes = TEXT("%s, %s", lanes, next);
    }
    return TEXT("((%s)(%s))", type_name(writer, type), is_splat ? first : lanes);
}

const char *string_literal(struct writer *writer, LLVMValueRef pointer)
{
    LLVMValueRef variable = LLVMIsAConstant(pointer) ? LLVMIsAGlobalVariable(underlying_object(pointer)) : NULL;
    LLVMValueRef values = variable && LLVMIsGlobalConstant(variable) ? LLVMGetInitializer(variable) : NULL;
    int64_t start = 0;
    if (!values || (pointer != variable && !constant_distance(variable, pointer, &start)))
        return NULL;
    if (LLVMIsNull(values))
        return "\"\"";
    if (!LLVMIsAConstantDataArray(values) || !LLVMIsConstantString(values))
        return NULL;
    size_t length;
    const char *characters = LLVMGetAsString(values, &length);
    struct buffer text = {0};
    for (size_t i = (size_t)start; i < length && characters[i]; i++) {
        bool is_plain = characters[i] >= ' ' && characters[i] <= '~' && !strchr("\"\\?", characters[i]);
        anycl__buffer_printf(&text, is_plain ? "%c" : "\\%03o", (unsigned char)characters[i]);
    }
    const char *literal = TEXT("\"%s\"", buffer_contents(&text));
    anycl__buffer_free(&text);
    return literal;
}

struct table {
    unsigned char *bytes;
    uint64_t size;
    struct stored_pointer {
        uint64_t offset;
        LLVMValueRef value;
    } *pointers;
    size_t pointer_count;
};

static void store_constant(struct writer *writer, struct table *table, LLVMValueRef constant, uint64_t offset)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(writer->module);
    if (LLVMIsUndef(constant) || LLVMIsNull(constant))
        return;
    constant = is_wide(LLVMTypeOf(constant)) ? wide_constant_as_pair(constant) : constant;
    LLVMTypeRef type = LLVMTypeOf(constant);
    bool is_struct = has_kind(type, LLVMStructTypeKind), is_array = has_kind(type, LLVMArrayTypeKind);
    if (is_struct || is_array || has_kind(type, LLVMVectorTypeKind)) {
        uint64_t count = is_array ? LLVMGetArrayLength2(type) : component_count(type);
        uint64_t stride = is_struct ? 0 : LLVMABISizeOfType(layout, LLVMGetElementType(type));
        for (unsigned i = 0; i < count; i++)
            store_constant(writer, table, LLVMGetAggregateElement(constant, i),
                           offset + (is_struct ? LLVMOffsetOfElement(layout, type, i) : i * stride));
    } else if (has_kind(type, LLVMPointerTypeKind) && offset % POINTER_SIZE == 0) {
        POOL_APPEND(&writer->pool, table->pointers, table->pointer_count, (struct stored_pointer){offset, constant});
    } else if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
        uint64_t bits = bits_of(constant);
        memcpy(table->bytes + offset, &bits, LLVMStoreSizeOfType(layout, type));
    } else {
        refuse_text(writer, "a table that holds an address as a number", NULL);
    }
}

/* Trailing zeros are left to the compiler. */
static void append_words(const unsigned char *bytes, uint64_t size, unsigned word_size, struct buffer *text)
{
    uint64_t used = size;
    while (used > 1 && !bytes[used - 1])
        used--;
    anycl__buffer_append_text(text, "{");
    for (uint64_t i = 0; i * word_size < used; i++) {
        uint64_t word = 0;
        memcpy(&word, bytes + i * word_size, word_size);
        anycl__buffer_printf(text, word > UINT16_MAX ? "%s0x%" PRIx64 : "%s%" PRIu64,
                             !i                   ? ""
                             : i % WORDS_PER_LINE ? ","
                                                  : ",\n",
                             word);
    }
    anycl__buffer_append_text(text, "}");
}

static void write_words(struct writer *writer, const struct table *table, LLVMTypeRef type, unsigned alignment)
{
    struct piece *piece = writer->piece;
    unsigned bits = unit_of(writer, type).number.bits;
    LLVMTypeRef words = LLVMArrayType2(LLVMIntTypeInContext(LLVMGetTypeContext(type), bits), table->size * 8 / bits);
    piece->value.text = piece->name;
    piece->value.type.number.bits = bits;
    anycl__buffer_printf(&piece->text, "%s = ", array_declaration(writer, piece->name, words, alignment));
    append_words(table->bytes, table->size, bits / 8, &piece->text);
}

static const char *stored_address(struct writer *writer, LLVMValueRef pointer, struct c_type *type)
{
    *type = bytes_in(spaces_of(writer, pointer));
    if (is_tagged(type->spaces) ||
        (type->spaces != IN_GLOBAL && type->spaces != stored_spaces(writer, LLVMTypeOf(pointer))))
        refuse_text(writer, "a table of generic pointers to constants", NULL);
    return value_as(writer, pointer, *type);
}

/* Each member is aligned, so that the layout holds on a device whose pointers have four bytes. */
static void write_words_and_pointers(struct writer *writer, const struct table *table, unsigned alignment)
{
    struct piece *piece = writer->piece;
    struct buffer values = {0};
    piece->value.text = TEXT("((%s)&%s)", type_name(writer, piece->value.type), piece->name);
    anycl__buffer_append_text(&piece->text, "struct {\n");
    for (uint64_t offset = 0, next = 0; offset < table->size;) {
        uint64_t end = next < table->pointer_count ? table->pointers[next].offset : table->size;
        struct c_type type;
        if (offset == end) {
            anycl__buffer_append_text(&values, stored_address(writer, table->pointers[next++].value, &type));
            anycl__buffer_printf(&piece->text, "%sm%" PRIu64, type_name(writer, type), offset);
        } else {
            append_words(table->bytes + offset, end - offset, 1, &values);
            anycl__buffer_printf(&piece->text, "uchar m%" PRIu64 "[%" PRIu64 "]", offset, end - offset);
        }
        anycl__buffer_printf(&piece->text, " __attribute__((aligned(%u)));\n",
                             !offset && alignment > POINTER_SIZE ? alignment : POINTER_SIZE);
        anycl__buffer_append_text(&values, ",\n");
        offset = offset == end ? offset + POINTER_SIZE : end;
    }
    anycl__buffer_printf(&piece->text, "} %s = {\n%s}", piece->name, buffer_contents(&values));
    anycl__buffer_free(&values);
}

/* It is static so that a table beyond a device's constant memory goes with the kernels that use it. */
static void write_table(struct writer *writer, LLVMValueRef variable)
{
    struct piece *piece = writer->piece;
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    struct table table = {.size = LLVMABISizeOfType(LLVMGetModuleDataLayout(writer->module), type)};
    table.bytes = allocate(table.size + 1, 1);
    store_constant(writer, &table, LLVMGetInitializer(variable), 0);
    piece->needs |= piece->value.type.spaces == IN_GLOBAL ? FEATURE_PROGRAM_SCOPE_VARIABLES : 0;
    anycl__buffer_printf(&piece->text, "static %s ", space_name(piece->value.type.spaces));
    if (table.pointer_count)
        write_words_and_pointers(writer, &table, LLVMGetAlignment(variable));
    else
        write_words(writer, &table, type, LLVMGetAlignment(variable));
    anycl__buffer_append_text(&piece->text, ";\n");
    free(table.bytes);
}

static void write_variable(struct writer *writer, LLVMValueRef variable)
{
    struct piece *piece = writer->piece;
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    unsigned space = spaces_of(writer, variable), alignment = LLVMGetAlignment(variable);
    piece->value = (struct expression){piece->name, bytes_in(space)};
    if (LLVMIsDeclaration(variable)) {
        refuse_text(writer, "the undefined variable", value_name(variable));
    } else if (space == IN_PRIVATE || unit_of(writer, type).opaque) {
        refuse_text(writer, "a variable of this kind outside a function", NULL);
    } else if (space == IN_LOCAL) {
        piece->is_local = true;
        piece->value.type.number = unit_of(writer, type).number;
        anycl__buffer_printf(
            &piece->text, "local %s;\n",
            array_declaration(writer, piece->name, type, alignment > LOCAL_ALIGNMENT ? alignment : LOCAL_ALIGNMENT));
    } else {
        write_table(writer, variable);
    }
}

struct expression variable_address(struct writer *writer, LLVMValueRef variable)
{
    return use_global(writer, variable, write_variable)->value;
}
