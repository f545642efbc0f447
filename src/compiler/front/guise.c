/* Turns a guise into absent features and arguments for clang. */
#include "compiler/front/guise.h"

#include "bundle/cpu_features.h"
#include "bundle/kernel_abi.h"
#include "compiler/analysis/ir.h"
#include "compiler/front/source.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"

#include <stdlib.h>
#include <string.h>

#define EXTENSION_NAME(name, ...) #name,
#define FEATURE_NAME(name) #name,
static const char *const own_macros[] = {CPU_LANGUAGE_EXTENSIONS(EXTENSION_NAME) CPU_LANGUAGE_FEATURES(FEATURE_NAME)};

/* These change the language, and not only a macro. */
static const struct {
    const char *macro;
    uint32_t feature;
} features[] = {{"cl_khr_fp64", FEATURE_DOUBLE}, {"cl_khr_fp16", FEATURE_HALF}, {"__IMAGE_SUPPORT__", FEATURE_IMAGES}};

/* Or 0. */
static unsigned long guise_value(const char *guise, const char *name)
{
    for (const char *at = guise; (at = strstr(at, name)); at++)
        if (at > guise && at[-1] == ' ' && at[strlen(name)] == '=')
            return strtoul(at + strlen(name) + 1, NULL, 10);
    return 0;
}

static bool is_addition(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(own_macros); i++)
        if (strcmp(name, own_macros[i]) == 0)
            return false;
    return strcmp(name, GUISE_SUB_GROUP_SIZE) != 0 && strcmp(name, "__IMAGE_SUPPORT__") != 0;
}

static void add_arguments(const struct source *source, const char ***words, size_t *count, struct pool *pool)
{
    for (size_t i = 0; i < COUNT_OF(own_macros) && source->guise_depth < GUISE_DOUBLES_ALONE; i++)
        if (!guise_value(source->guise, own_macros[i]))
            APPEND(*words, *count, pool_format(pool, "-U%s", own_macros[i]));
    for (const char *at = source->guise; *(at += strspn(at, " ")); at += strcspn(at, " ")) {
        const char *name = pool_copy(pool, at, strcspn(at, "= "));
        if (source->guise_depth == GUISE_WHOLE ? !is_addition(name) : strcmp(name, "__OPENCL_VERSION__") != 0)
            continue;
        APPEND(*words, *count, pool_format(pool, "-U%s", name));
        APPEND(*words, *count, pool_format(pool, "-D%.*s", (int)strcspn(at, " "), at));
    }
}

struct front_target guise_target(const struct source *source, const struct front_target *target, struct pool *pool)
{
    struct front_target seen = *target;
    if (!source->guise)
        return seen;
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (!guise_value(source->guise, features[i].macro) &&
            (source->guise_depth < GUISE_DOUBLES_ALONE || features[i].feature == FEATURE_DOUBLE))
            seen.absent_features |= features[i].feature;
    const char **words = NULL;
    size_t count = 0;
    for (const char *const *word = target->arguments; word && *word; word++)
        APPEND(words, count, *word);
    add_arguments(source, &words, &count, pool);
    APPEND(words, count, NULL);
    seen.arguments = (const void *)pool_copy(pool, (const void *)words, count * sizeof *words);
    free((void *)words);
    return seen;
}

void impose_sub_group_size(const struct source *source, LLVMModuleRef module)
{
    unsigned long size = source->guise ? guise_value(source->guise, GUISE_SUB_GROUP_SIZE) : 0;
    LLVMContextRef context = LLVMGetModuleContext(module);
    unsigned kind = LLVMGetMDKindIDInContext(context, ABI_SUB_GROUP_ATTRIBUTE, strlen(ABI_SUB_GROUP_ATTRIBUTE));
    FOR_EACH_FUNCTION (function, module) {
        if (!size || !is_kernel(function) || sub_group_size_of(function, 0))
            continue;
        LLVMMetadataRef number = LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), size, false));
        LLVMGlobalSetMetadata(function, kind, LLVMMDNodeInContext2(context, &number, 1));
    }
}
