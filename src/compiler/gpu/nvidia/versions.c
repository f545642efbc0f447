/* Chooses the oldest version of PTX, and the oldest GPU, that a program can do with. */
#include "compiler/gpu/nvidia/nvidia.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

/* Kepler is the first family with funnel shifts and read-only loads, and 3.2 the oldest PTX that LLVM writes. */
static const struct ptx_level oldest = {302, 35};

enum { OLD_PARAMETER_SPACE = 4096 };
static const struct ptx_level with_large_parameters = {801, VOLTA};

static const struct ptx_level with_surface_pointers = {403, 35};

static const struct feature {
    const char *pattern;
    struct ptx_level level;
} features[] = {
#define FEATURE(pattern, version, processor) {pattern, {version, processor}},
#include "compiler/gpu/nvidia/features.def"
};

static struct ptx_level later_of(struct ptx_level a, struct ptx_level b)
{
    return (struct ptx_level){a.version > b.version ? a.version : b.version,
                              a.processor > b.processor ? a.processor : b.processor};
}

/* Whether the parts of two dotted words that begin here are equal. */
static bool is_same_part(const char *a, const char *b)
{
    size_t length = strcspn(a, ".");
    return strcspn(b, ".") == length && strncmp(a, b, length) == 0;
}

static bool has_modifier(const char *word, const char *modifier)
{
    for (const char *dot = strchr(word, '.'); dot; dot = strchr(dot + 1, '.'))
        if (is_same_part(dot + 1, modifier))
            return true;
    return false;
}

static bool matches(const char *word, const char *pattern)
{
    bool is_match = pattern[0] == '*' || is_same_part(word, pattern);
    for (const char *dot = strchr(pattern, '.'); dot && is_match; dot = strchr(dot + 1, '.'))
        is_match = has_modifier(word, dot + 1);
    return is_match;
}

/* An instruction has a dot and a register a percent sign, which sets both apart from the program's names. */
static struct ptx_level level_of_words(const char *text)
{
    static const char separators[] = " \t\r\n,;{}[]()|";
    struct ptx_level level = oldest;
    struct hash_index seen = {0};
    char *words = copy_text(text);
    for (char *word = strtok(words, separators); word; word = strtok(NULL, separators)) {
        if (!strpbrk(word, ".%") || !anycl__hash_index_add(&seen, anycl__hash(word, strlen(word)), NULL))
            continue;
        for (size_t i = 0; i < COUNT_OF(features); i++)
            if (matches(word, features[i].pattern))
                level = later_of(level, features[i].level);
    }
    if (seen.failed)
        out_of_memory();
    anycl__hash_index_free(&seen);
    free(words);
    return level;
}

static size_t parameter_space(const struct bundle_kernel *kernel)
{
    size_t size = 0;
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        size += kernel->arguments[i].kind == ARGUMENT_VALUE ? kernel->arguments[i].size : sizeof(uint64_t);
    return size;
}

struct ptx_level oldest_ptx_level(const char *text, const struct bundle_image *image)
{
    struct ptx_level level = level_of_words(text);
    for (uint32_t i = 0; i < image->kernel_count; i++)
        if (parameter_space(&image->kernels[i]) > OLD_PARAMETER_SPACE)
            level = later_of(level, with_large_parameters);
    return strstr(text, ".ptr .surfref") ? later_of(level, with_surface_pointers) : level;
}

struct ptx_level raise_to_volta(struct ptx_level level)
{
    return later_of(level, (struct ptx_level){600, VOLTA});
}

static bool is_in_loop(LLVMBasicBlockRef start)
{
    struct hash_index seen = {0};
    LLVMBasicBlockRef *reached = NULL;
    size_t count = 0;
    bool returns = false;
    APPEND(reached, count, start);
    for (size_t i = 0; i < count && !returns; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(reached[i]);
        for (unsigned s = 0; s < LLVMGetNumSuccessors(branch); s++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(branch, s);
            returns |= next == start;
            if (anycl__hash_index_add(&seen, anycl__hash(&next, sizeof next), NULL))
                APPEND(reached, count, next);
        }
    }
    if (seen.failed)
        out_of_memory();
    anycl__hash_index_free(&seen);
    free(reached);
    return returns;
}

static bool polls_memory(LLVMBasicBlockRef block)
{
    FOR_EACH_INSTRUCTION (instruction, block)
        if (LLVMIsAtomic(instruction) && LLVMGetFirstUse(instruction))
            return true;
    return false;
}

bool may_wait_for_other_items(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_BLOCK (block, function)
            if (polls_memory(block) && (!is_kernel(function) || is_in_loop(block)))
                return true;
    return false;
}
