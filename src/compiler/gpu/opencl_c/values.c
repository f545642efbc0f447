/* Gives each of LLVM's values a variable, or else folds its expression into its only use. Every variable is declared at
 * the top of its function and is set in one place, so an expression means the same wherever its value is in scope. */
#include "compiler/gpu/opencl_c/writer.h"

#include <string.h>

enum { LONGEST_FOLDED = 100 };

void write_line(struct writer *writer, const char *format, ...)
{
    struct buffer *statements = &writer->function->statements;
    va_list arguments;
    va_start(arguments, format);
    anycl__buffer_printf(statements, "%*s", *format == '#' ? 0 : (int)writer->function->depth, "");
    anycl__buffer_vprintf(statements, format, arguments);
    anycl__buffer_append_text(statements, "\n");
    va_end(arguments);
}

struct expression new_variable(struct writer *writer, struct c_type type)
{
    if (type.opaque && strcmp(type.opaque, "event_t") != 0)
        refuse_text(writer, "a choice between images or between samplers", NULL);
    const char *name = TEXT("v%u", writer->function->variable_count++);
    anycl__buffer_printf(&writer->function->variables, "%s %s;\n", type_name(writer, type), name);
    return (struct expression){name, type};
}

void set_expression(struct writer *writer, LLVMValueRef value, struct expression expression)
{
    map_put(&writer->function->expressions, value, pool_copy(&writer->pool, &expression, sizeof expression));
}

/* Only an initializer may make an event of 0. */
static const char *no_event(struct writer *writer)
{
    if (!writer->function->no_event)
        anycl__buffer_append_text(&writer->function->variables, "event_t none = 0;\n");
    return writer->function->no_event = "none";
}

static struct expression constant_expression(struct writer *writer, LLVMValueRef constant)
{
    if (LLVMIsAGlobalVariable(constant))
        return variable_address(writer, constant);
    if (LLVMIsAGlobalValue(constant))
        return refuse_text(writer, "the address of a function", NULL);
    if (LLVMIsAConstantExpr(constant))
        return write_computation(writer, constant);
    struct c_type type = c_type_of(writer, constant);
    if (writer->piece->problem)
        return (struct expression){"0", type};
    if (type.opaque && strcmp(type.opaque, "event_t") != 0)
        return refuse_text(writer, "an image or a sampler that has no value", NULL);
    return (struct expression){type.opaque   ? no_event(writer)
                               : type.spaces ? TEXT("((%s)0)", type_name(writer, type))
                                             : number_literal(writer, constant, type),
                               type};
}

struct expression expression_of(struct writer *writer, LLVMValueRef value)
{
    const struct expression *known = LLVMIsAConstant(value) ? NULL : map_get(&writer->function->expressions, value);
    return known                    ? *known
           : LLVMIsAConstant(value) ? constant_expression(writer, value)
                                    : refuse_text(writer, "an operand of this kind", NULL);
}

const char *convert_to(struct writer *writer, struct expression expression, struct c_type type)
{
    struct number_type from = expression.type.number, to = type.number;
    if (writer->piece->problem || (memcmp(&from, &to, sizeof to) == 0 && expression.type.spaces == type.spaces &&
                                   !expression.type.opaque == !type.opaque))
        return expression.text;
    if (type.spaces)
        return convert_pointer(writer, expression, type);
    const char *name = type_name(writer, type);
    if (to.width == 1 && from.width == 1 && (from.kind == NUMBER_FLOAT) == (to.kind == NUMBER_FLOAT))
        return TEXT("((%s)%s)", name, expression.text);
    bool resizes_mask = from.width == to.width && from.bits != to.bits;
    return TEXT("%s_%s(%s)", resizes_mask ? "convert" : "as", name, expression.text);
}

const char *value_as(struct writer *writer, LLVMValueRef value, struct c_type type)
{
    bool is_literal = LLVMIsAConstant(value) && !LLVMIsAConstantExpr(value) && !LLVMIsAGlobalValue(value);
    if (!is_literal || type.opaque || writer->piece->problem)
        return convert_to(writer, expression_of(writer, value), type);
    return type.spaces ? TEXT("((%s)0)", type_name(writer, type)) : number_literal(writer, value, type);
}

const char *operand_as(struct writer *writer, LLVMValueRef user, unsigned index, struct c_type type)
{
    return value_as(writer, LLVMGetOperand(user, index), type);
}

static void assign(struct writer *writer, LLVMValueRef instruction, struct expression result)
{
    if (!map_get(&writer->function->expressions, instruction))
        set_expression(writer, instruction, new_variable(writer, result.type));
    struct expression variable = expression_of(writer, instruction);
    write_line(writer, "%s = %s;", variable.text, convert_to(writer, result, variable.type));
}

/* A product stays apart from a sum, in case a compiler ignores the pragma that forbids fusing them. */
static bool may_fold(LLVMValueRef instruction, struct expression result)
{
    if (!strpbrk(result.text, "(.") || opcode_of(instruction) == LLVMAddrSpaceCast)
        return strlen(result.text) < 2 * (size_t)LONGEST_FOLDED;
    LLVMUseRef use = LLVMGetFirstUse(instruction);
    return use && !LLVMGetNextUse(use) && !is_used_elsewhere(instruction) && strlen(result.text) < LONGEST_FOLDED &&
           opcode_of(instruction) != LLVMFMul && opcode_of(LLVMGetUser(use)) != LLVMShuffleVector;
}

static struct expression write_effect(struct writer *writer, LLVMValueRef instruction)
{
    if (is_atomic_access(instruction))
        return write_atomic(writer, instruction);
    if (!LLVMIsACallInst(instruction))
        return write_access(writer, instruction);
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
    if (!callee)
        return refuse_text(writer, "inline assembly or a call through a pointer", NULL);
    return LLVMIsDeclaration(callee) ? write_builtin(writer, instruction) : write_own_call(writer, instruction, callee);
}

/* Those in which the instruction can do its work, or 0 if it takes tagged pointers. */
static unsigned usable_spaces(LLVMValueRef instruction, unsigned operand)
{
    if (is_atomic_access(instruction))
        return LLVMGetOperand(instruction, operand) == access_pointer(instruction) ? IN_GLOBAL | IN_LOCAL : 0;
    if (LLVMIsAStoreInst(instruction))
        return operand == 1 ? IN_ANY & ~IN_CONSTANT : 0;
    if (LLVMIsAMemCpyInst(instruction) && operand == 1)
        return IN_ANY;
    if (!LLVMIsACallInst(instruction))
        return IN_ANY;
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
    return callee && LLVMIsDeclaration(callee) ? builtin_spaces(instruction) : 0;
}

static void write_in_spaces(struct writer *writer, LLVMValueRef instruction, unsigned first_operand);

static void write_in_each_space(struct writer *writer, LLVMValueRef instruction, unsigned operand, unsigned spaces)
{
    struct function_state *function = writer->function;
    LLVMValueRef pointer = LLVMGetOperand(instruction, operand);
    const char *tagged = expression_of(writer, pointer).text, *before = "";
    for (unsigned space = IN_CONSTANT; spaces; space /= 2) {
        if (!(spaces & space))
            continue;
        spaces -= space;
        write_line(writer, "%s%s{", before, spaces ? TEXT("if %s ", test_space(writer, tagged, space)) : "");
        function->known[function->known_count++] = (struct known_space){pointer, space};
        function->depth++;
        write_in_spaces(writer, instruction, operand + 1);
        function->depth--;
        function->known_count--;
        before = "} else ";
    }
    write_line(writer, "}");
}

/* An instruction that reaches memory through a tagged pointer is written once for each space. */
static void write_in_spaces(struct writer *writer, LLVMValueRef instruction, unsigned first_operand)
{
    for (unsigned i = first_operand; i < data_operand_count(instruction) && i < MAX_BUILTIN_ARGUMENTS; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        unsigned usable = has_kind(LLVMTypeOf(operand), LLVMPointerTypeKind) ? usable_spaces(instruction, i) : 0;
        unsigned spaces = usable ? spaces_of(writer, operand) : 0;
        if (usable && !(spaces & usable)) {
            refuse_text(writer, "a change to a constant, or an atomic operation on private memory", NULL);
        } else if (is_tagged(spaces)) {
            write_in_each_space(writer, instruction, i, spaces & usable);
            return;
        }
    }
    struct expression result = write_effect(writer, instruction);
    bool is_handle = result.type.opaque && strcmp(result.type.opaque, "sampler_t") == 0;
    if (is_handle && LLVMIsACallInst(instruction))
        set_expression(writer, instruction, result);
    else if (result.text && (LLVMGetFirstUse(instruction) || LLVMIsALoadInst(instruction)))
        assign(writer, instruction, result);
    else if (result.text)
        write_line(writer, "%s;", result.text);
}

static void declare_array(struct writer *writer, LLVMValueRef variable)
{
    int64_t count = 0;
    if (!constant_integer(LLVMGetOperand(variable, 0), &count))
        refuse_text(writer, "an array of variable length", NULL);
    LLVMTypeRef type = LLVMArrayType2(LLVMGetAllocatedType(variable), (uint64_t)count);
    struct expression address = {TEXT("v%u", writer->function->variable_count++), unit_of(writer, type)};
    address.type.spaces = IN_PRIVATE;
    anycl__buffer_printf(&writer->function->variables, "%s;\n",
                         array_declaration(writer, address.text, type, LLVMGetAlignment(variable)));
    set_expression(writer, variable, address);
}

void write_statement(struct writer *writer, LLVMValueRef instruction)
{
    if (LLVMIsAAllocaInst(instruction)) {
        declare_array(writer, instruction);
    } else if (LLVMIsACallInst(instruction) || LLVMIsAFenceInst(instruction) || access_pointer(instruction)) {
        write_in_spaces(writer, instruction, 0);
    } else {
        struct expression result = write_computation(writer, instruction);
        if (may_fold(instruction, result))
            set_expression(writer, instruction, result);
        else
            assign(writer, instruction, result);
    }
}
