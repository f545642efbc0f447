/* Where C needs a constant, clang refuses a parameter by itself, but cannot say why. A string made of one would pass.
 */
#define _GNU_SOURCE
#include "bundle/source/parameters/literals.h"
#include "bundle/source/text.h"
#include "compiler/editing/editing.h"
#include "compiler/editing/parameters.h"
#include "compiler/front/parameters/parameters.h"
#include "compiler/support/llvm.h"
#include "os/ascii.h"

#define ERROR_MARK "error: "
#define ADVICE "use --variant in place of --param"

typedef const char *entry_speller(const struct bundle_parameter *entry, struct pool *pool);

/* Runs clang on the source with other definitions of the entries. */
static bool run_with(const struct source *source, const struct front_target *target, entry_speller *spell,
                     bool preprocesses_only, struct buffer *output, struct buffer *log)
{
    struct pool pool = {0};
    struct source copy = *source;
    size_t count = source->options.macro_count;
    struct macro_option *macros = (void *)pool_copy(&pool, source->options.macros, count * sizeof *macros);
    for (uint32_t i = 0; i < source->parameters.count; i++)
        macros[count - source->parameters.count + i].value = spell(&source->parameters.items[i], &pool);
    copy.options.macros = macros;
    copy.parameters.count = 0;
    copy.opened = (struct buffer){0};
    copy.preprocesses_only = preprocesses_only;
    bool has_run = front_run_clang(&copy, target, output, log);
    anycl__buffer_free(&copy.opened);
    anycl__pool_free(&pool);
    return has_run;
}

static const char *spell_as_literal(const struct bundle_parameter *entry, struct pool *pool)
{
    enum { USUAL = 4 }; /* it is also the width of a vector */
    bool is_known = entry->flags & PARAMETER_HAS_DEFAULT && entry->value <= INT32_MAX;
    if (entry->type >= SCALAR_HALF)
        return entry->type == SCALAR_HALF ? "1.0h" : entry->type == SCALAR_FLOAT ? "1.0f" : "1.0";
    return pool_format(pool, "%d", is_known ? (int)entry->value : USUAL);
}

static const char *spell_as_witness(const struct bundle_parameter *entry, struct pool *pool)
{
    return pool_format(pool, PARAMETER_TOKEN " __LINE__ __FILE__ " ENTRY_MACRO "%s", entry->name);
}

/* "file:line:column: error: text", or no data. */
static struct bytes first_error(const char *log)
{
    const char *start = strstr(log, ERROR_MARK);
    while (start && start > log && start[-1] != '\n')
        start--;
    return (struct bytes){start, start ? strcspn(start, "\n") : 0};
}

/* Those that clang's messages show, or else all. */
static void list_suspects(const struct source *source, const char *messages, struct buffer *names)
{
    for (int pass = 0; pass < 2 && !names->size; pass++) {
        for (uint32_t i = 0; i < source->parameters.count; i++) {
            const struct bundle_parameter *entry = &source->parameters.items[i];
            if (entry->flags & PARAMETER_IS_OUTER && (pass || anycl__has_word(messages, entry->name)))
                anycl__buffer_printf(names, "%s%s", names->size ? " or " : "", entry->name);
        }
    }
}

/* The first error comes from a parameter if literals make it go away. */
static void explain_failure(const struct source *source, const struct front_target *target, const char *messages,
                            struct buffer *explanation)
{
    struct bytes error = first_error(messages);
    struct buffer output = {0}, log = {0}, names = {0};
    if (error.data && (run_with(source, target, spell_as_literal, false, &output, &log) ||
                       !memmem(buffer_contents(&log), log.size, error.data, error.size))) {
        list_suspects(source, messages, &names);
        anycl__buffer_printf(explanation,
                             "%.*s" ERROR_MARK "this needs a constant, but the value of the parameter %s is not known "
                             "until the program runs; " ADVICE "\n",
                             (int)(strstr(error.data, ERROR_MARK) - (const char *)error.data), (const char *)error.data,
                             buffer_contents(&names));
    }
    anycl__buffer_free(&output);
    anycl__buffer_free(&log);
    anycl__buffer_free(&names);
}

/* Takes what follows the token in a string: ` 12 \"file\" ENTRY_MACRO name`. */
static void refuse_string(const char *witness, struct buffer *log)
{
    char *file;
    unsigned long line = strtoul(witness, &file, 10);
    file += strspn(file, " \\\"");
    const char *name = strstr(file, ENTRY_MACRO);
    name = name ? name + strlen(ENTRY_MACRO) : "";
    anycl__buffer_printf(log,
                         "%.*s:%lu: " ERROR_MARK "this makes a string of the parameter %.*s, whose value is not known "
                         "until the program runs; " ADVICE "\n",
                         (int)strcspn(file, "\\\""), file, line, (int)strcspn(name, " \"\\()[]{}<>,;.+-*/%&|^!=?:"),
                         name);
}

static bool check_strings(const struct source *source, const struct front_target *target, struct buffer *log)
{
    struct buffer output = {0}, ignored = {0};
    run_with(source, target, spell_as_witness, true, &output, &ignored);
    const char *witness = NULL, *end = buffer_contents(&output) + output.size;
    for (const char *at = buffer_contents(&output), *next; at < end && !witness; at = next) {
        enum span_kind kind;
        next = anycl__text_span(at, end, &kind);
        if (kind == SPAN_LITERAL)
            witness = memmem(at, (size_t)(next - at), PARAMETER_TOKEN " ", strlen(PARAMETER_TOKEN " "));
    }
    if (witness)
        refuse_string(witness + strlen(PARAMETER_TOKEN), log);
    anycl__buffer_free(&output);
    anycl__buffer_free(&ignored);
    return !witness;
}

bool check_parameter_uses(struct source *source, const struct front_target *target, bool is_compiled, size_t log_start,
                          struct buffer *log)
{
    if (!source->parameters.count || source->preprocesses_only)
        return is_compiled;
    if (is_compiled)
        return check_strings(source, target, log);
    struct buffer explanation = {0};
    explain_failure(source, target, buffer_contents(log) + log_start, &explanation);
    anycl__buffer_append_text(log, buffer_contents(&explanation));
    anycl__buffer_free(&explanation);
    return false;
}

static const char *text_of(LLVMValueRef pointer)
{
    LLVMValueRef variable = LLVMIsAGlobalVariable(underlying_object(pointer));
    LLVMValueRef text = variable ? LLVMGetInitializer(variable) : NULL;
    size_t size;
    return text && LLVMIsAConstantDataArray(text) ? LLVMGetAsString(text, &size) : "";
}

enum { ANNOTATED_VALUE, ANNOTATION_TEXT, ANNOTATION_FILE, ANNOTATION_LINE };

/* C++ would have a constructor work it out, and no GPU runs those. */
static bool check_initializer(LLVMValueRef annotation, struct buffer *log)
{
    if (!starts_with(value_name(LLVMGetBasicBlockParent(LLVMGetInstructionParent(annotation))),
                     "__cxx_global_var_init"))
        return true;
    anycl__buffer_printf(log,
                         "%s:%llu: " ERROR_MARK "a variable at program scope needs a constant, but the value of a "
                         "parameter is not known until the program runs; " ADVICE "\n",
                         text_of(LLVMGetOperand(annotation, ANNOTATION_FILE)),
                         LLVMConstIntGetZExtValue(LLVMGetOperand(annotation, ANNOTATION_LINE)));
    return false;
}

struct calling {
    struct buffer *log;
    bool has_any, failed;
};

static void call_parameter(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    struct calling *calling = state;
    int64_t number = 0;
    if (!starts_with(callee_name(instruction), "llvm.annotation") ||
        strcmp(text_of(LLVMGetOperand(instruction, ANNOTATION_TEXT)), PARAMETER_ANNOTATION) != 0 ||
        !constant_integer(LLVMGetOperand(instruction, ANNOTATED_VALUE), &number))
        return;
    calling->has_any = true;
    calling->failed = calling->failed || !check_initializer(instruction, calling->log);
    replace_instruction(instruction, build_parameter(builder, (unsigned)number, LLVMTypeOf(instruction)));
}

bool call_parameters(LLVMModuleRef module, struct buffer *log)
{
    struct calling calling = {log, false, false};
    visit_instructions(module, call_parameter, &calling);
    if (!calling.has_any || calling.failed)
        return !calling.failed;
    FOR_EACH_FUNCTION (function, module)
        round_as_constants(function);
    return run_passes(module, "globaldce", NULL, log); /* of the annotations' texts, which name files */
}
