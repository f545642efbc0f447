/* Runs Khronos's translator. It is built on another version of LLVM, and ends with an assertion on many a damaged
 * module, so it has a process of its own. */
#include "compiler/front/il/il.h"

#include "compiler/front/source.h"
#include "compiler/support/llvm.h"
#include "compiler/support/memory.h"
#include "compiler/support/tool.h"

#include <llvm-c/Analysis.h>
#include <stdlib.h>
#include <string.h>

static struct bytes text_of(const struct source *source)
{
    return (struct bytes){buffer_contents(&source->text), source->text.size};
}

bool source_is_il(const struct source *source)
{
    return anycl__is_il_text(text_of(source));
}

static bool read_module(struct bytes bytes, const char *path, struct buffer *words, struct buffer *log)
{
    const char *problem = anycl__il_read(bytes, words);
    if (problem)
        anycl__buffer_printf(log, "%s%serror: the SPIR-V module %s\n", path ? path : "", path ? ": " : "", problem);
    return !problem;
}

bool read_il_file(struct bytes file, const char *path, struct buffer *text, struct buffer *log)
{
    struct buffer words = {0};
    bool is_read = read_module(file, path, &words, log);
    if (is_read)
        anycl__il_write_text(&words, text);
    anycl__buffer_free(&words);
    return is_read;
}

bool read_il_words(const struct source *source, struct buffer *words, struct buffer *log)
{
    struct buffer bytes = {0};
    char *end = NULL;
    for (const char *digits = anycl__il_digits(text_of(source)).data;; digits = end) {
        uint32_t word = (uint32_t)strtoul(digits, &end, 16);
        if (end == digits)
            break;
        anycl__buffer_append(&bytes, &word, sizeof word);
    }
    bool is_read = read_module((struct bytes){buffer_contents(&bytes), bytes.size}, source->path, words, log);
    anycl__buffer_free(&bytes);
    return is_read;
}

static bool has_translator(struct buffer *log)
{
    char *path = find_tool(IL_TRANSLATOR);
    bool is_found = path;
    free(path);
    if (!is_found)
        anycl__buffer_append_text(log, "error: SPIR-V needs " IL_TRANSLATOR " on PATH; install that package\n");
    return is_found;
}

/* After its first line come a request for a bug report and a stack trace. */
static void explain_refusal(const struct source *source, const char *messages, struct buffer *log)
{
    anycl__buffer_printf(log,
                         "%s%serror: the SPIR-V module is damaged, or uses something that is not supported; "
                         "spirv-val can tell which\n",
                         source->path ? source->path : "", source->path ? ": " : "");
    if (*messages && strncmp(messages, "PLEASE", strlen("PLEASE")) != 0)
        anycl__buffer_printf(log, "note: %.*s\n", (int)strcspn(messages, "\n"), messages);
}

static bool run_translator(const struct buffer *words, struct buffer *bitcode, struct buffer *messages)
{
    struct temporary_file input = {0}, output = {0};
    bool is_done =
        temporary_create(&input, words->data, words->size, messages) && temporary_create(&output, "", 0, messages);
    const char *arguments[] = {
        IL_TRANSLATOR, "-r", "--spirv-target-env=CL2.0", "--spirv-gen-kernel-arg-name-md", input.path, "-o",
        output.path,   NULL};
    is_done = is_done && run_tool(arguments, NULL, NULL, messages) && temporary_read(&output, bitcode);
    temporary_remove(&input);
    temporary_remove(&output);
    return is_done;
}

static bool is_valid(LLVMModuleRef module, struct buffer *messages)
{
    char *problem = NULL;
    bool is_broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &problem);
    if (is_broken)
        anycl__buffer_append_text(messages, problem);
    LLVMDisposeMessage(problem);
    return !is_broken;
}

static bool translate_words(const struct source *source, const struct buffer *words, struct buffer *bitcode,
                            struct buffer *messages)
{
    struct buffer legal = {0}, spir = {0};
    LLVMContextRef context = create_context(messages);
    bool is_translated = legalize_il(words, &legal, messages) && run_translator(&legal, &spir, messages);
    LLVMModuleRef module = is_translated ? read_bitcode(context, spir.data, spir.size) : NULL;
    module = module ? make_neutral(module, source->options.flags, messages) : NULL;
    is_translated = module && is_valid(module, messages);
    if (is_translated) {
        rename_builtins(module);
        write_bitcode(module, bitcode);
    }
    dispose_context(context);
    anycl__buffer_free(&legal);
    anycl__buffer_free(&spir);
    return is_translated;
}

bool translate_il(const struct source *source, const struct front_target *target, struct buffer *bitcode,
                  struct buffer *log)
{
    if (strcmp(target->triple, front_cpu_target.triple) != 0) {
        anycl__buffer_append_text(log, "error: SPIR-V can be built for CPUs, NVIDIA's GPUs and the target spirv\n");
        return false;
    }
    struct buffer words = {0}, messages = {0};
    bool is_ready = read_il_words(source, &words, log) && has_translator(log);
    bool is_translated = is_ready && translate_words(source, &words, bitcode, &messages);
    if (is_ready && !is_translated)
        explain_refusal(source, buffer_contents(&messages), log);
    anycl__buffer_free(&words);
    anycl__buffer_free(&messages);
    return is_translated;
}
