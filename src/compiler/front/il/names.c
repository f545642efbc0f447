/* Finds the library's overload of each built-in that the translator calls. The two mangle names differently: address
 * spaces have other numbers, which shifts the substitutions too, and SPIR-V's integers have no sign, so the translator
 * guesses one where it makes no difference. So names are compared with their parameters written out. */
#include "compiler/front/il/il.h"

#include "compiler/analysis/ir.h"
#include "compiler/library/library.h"
#include "compiler/support/llvm.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SUBSTITUTIONS = 32, LONGEST_NAME = 256 };

enum reading {
    FROM_TRANSLATOR = 1 << 0,
    WITHOUT_SIGNS = 1 << 1,
    WITHOUT_NAMED_SUBSTITUTIONS = 1 << 2 /* the translator does not count image types among them */
};

struct demangler {
    const char *at;
    unsigned reading;
    const char *substitutions[MOST_SUBSTITUTIONS];
    size_t count;
    struct pool *pool;
};

struct search {
    const char *parameters, *found;
    size_t prefix_length;
    unsigned reading;
    struct pool pool;
};

static bool skip(struct demangler *demangler, const char *text)
{
    bool is_there = starts_with(demangler->at, text);
    demangler->at += is_there ? strlen(text) : 0;
    return is_there;
}

static size_t read_number(struct demangler *demangler, int base)
{
    char *end;
    size_t number = strtoul(demangler->at, &end, base);
    demangler->at = end;
    return number;
}

static const char *remember(struct demangler *demangler, const char *prefix, const char *type)
{
    const char *whole = pool_format(demangler->pool, "%s%s", prefix, type);
    if (demangler->count < MOST_SUBSTITUTIONS)
        demangler->substitutions[demangler->count++] = whole;
    return whole;
}

/* No two overloads differ in `const` or `volatile` alone. */
static const char *read_qualifiers(struct demangler *demangler)
{
    size_t space = skip(demangler, "U3AS") && *demangler->at ? (size_t)(*demangler->at++ - '0') : 0;
    demangler->at += strspn(demangler->at, "rVK");
    if (demangler->reading & FROM_TRANSLATOR)
        space = neutral_space((unsigned)space);
    return space ? pool_format(demangler->pool, "@%zu", space) : "";
}

static const char *read_substitution(struct demangler *demangler)
{
    size_t index = *demangler->at == '_' ? 0 : read_number(demangler, 36) + 1;
    return skip(demangler, "_") && index < demangler->count ? demangler->substitutions[index] : "?";
}

static const char *read_name(struct demangler *demangler)
{
    size_t length = read_number(demangler, 10);
    length = length < strlen(demangler->at) ? length : strlen(demangler->at);
    const char *name = pool_copy(demangler->pool, demangler->at, length);
    demangler->at += length;
    return demangler->reading & WITHOUT_NAMED_SUBSTITUTIONS ? name : remember(demangler, "", name);
}

static const char *read_scalar(struct demangler *demangler)
{
    static const char others[] = "ahtjm", plain[] = "ccsil";
    const char *letter = demangler->at++, *other = strchr(others, *letter);
    return pool_copy(demangler->pool, other && demangler->reading & WITHOUT_SIGNS ? &plain[other - others] : letter, 1);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as a name is long
static const char *read_type(struct demangler *demangler)
{
    const char *prefix;
    if (!*demangler->at)
        return "?";
    if (skip(demangler, "P"))
        prefix = "*";
    else if (skip(demangler, "U7_Atomic"))
        prefix = "atomic ";
    else if (starts_with(demangler->at, "U3AS") || strchr("rVK", *demangler->at))
        prefix = read_qualifiers(demangler);
    else if (skip(demangler, "Dv"))
        prefix = pool_format(demangler->pool, "%zux", read_number(demangler, 10));
    else if (skip(demangler, "Dh"))
        return "half";
    else if (skip(demangler, "S"))
        return read_substitution(demangler);
    else
        return strchr("123456789", *demangler->at) ? read_name(demangler) : read_scalar(demangler);
    skip(demangler, "_");
    return remember(demangler, prefix, read_type(demangler));
}

static const char *read_parameters(const char *mangled, unsigned reading, struct pool *pool)
{
    struct demangler demangler = {.at = mangled, .reading = reading, .pool = pool};
    const char *parameters = "";
    while (*demangler.at)
        parameters = pool_format(pool, "%s,%s", parameters, read_type(&demangler));
    return parameters;
}

static void consider_overload(const char *name, void *state)
{
    struct search *search = state;
    if (!search->found &&
        strcmp(read_parameters(name + search->prefix_length, search->reading, &search->pool), search->parameters) == 0)
        search->found = name;
}

/* The translator leaves these two under their names in SPIR-V. */
static const char *library_spelling(const char *prefix)
{
    if (strcmp(prefix, "_Z11fmax_common") == 0)
        return "_Z3max";
    return strcmp(prefix, "_Z11fmin_common") == 0 ? "_Z3min" : prefix;
}

/* The translator knows no OpenCL C for these. */
static const char *find_dot_product(const char *name)
{
    static const char *const pairs[][2] = {
        {"_Z20__spirv_SDotKHR_RintDv4_cS_", "_Z3dotDv4_cS_"},
        {"_Z21__spirv_UDotKHR_RuintDv4_cS_", "_Z3dotDv4_hS_"},
        {"_Z21__spirv_SUDotKHR_RintDv4_cS_", "_Z3dotDv4_cDv4_h"},
        {"_Z26__spirv_SDotAccSatKHR_RintDv4_cS_i", "_Z11dot_acc_satDv4_cS_i"},
        {"_Z27__spirv_UDotAccSatKHR_RuintDv4_cS_i", "_Z11dot_acc_satDv4_hS_j"},
        {"_Z27__spirv_SUDotAccSatKHR_RintDv4_cS_i", "_Z11dot_acc_satDv4_cDv4_hi"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (strcmp(name, pairs[i][0]) == 0)
            return pairs[i][1];
    return NULL;
}

/* NULL for a function that another module defines, and for a built-in that the back ends know by its name. */
static const char *find_overload(const char *name)
{
    static const unsigned readings[] = {0, WITHOUT_NAMED_SUBSTITUTIONS, WITHOUT_SIGNS,
                                        WITHOUT_SIGNS | WITHOUT_NAMED_SUBSTITUTIONS};
    char *identifier;
    size_t length = strtoul(name + strlen("_Z"), &identifier, 10);
    if (length == 0 || length > strlen(identifier) || strlen(name) > LONGEST_NAME)
        return NULL;
    struct search search = {0};
    const char *prefix = library_spelling(pool_copy(&search.pool, name, (size_t)(identifier - name) + length));
    search.prefix_length = strlen(prefix);
    for (size_t i = 0; i < COUNT_OF(readings) && !search.found; i++) {
        search.parameters = read_parameters(identifier + length, readings[i] | FROM_TRANSLATOR, &search.pool);
        search.reading = readings[i] & WITHOUT_SIGNS;
        visit_builtins(prefix, BUILTINS_CPU, consider_overload, &search);
    }
    anycl__pool_free(&search.pool);
    return search.found ? search.found : find_dot_product(name);
}

/* The names all go first, since one function's old name may be another's new one. */
void rename_builtins(LLVMModuleRef module)
{
    struct renaming {
        LLVMValueRef function;
        const char *name;
    } *renamings = NULL;
    size_t count = 0;
    FOR_EACH_FUNCTION (function, module) {
        bool may_be_builtin = LLVMIsDeclaration(function) && starts_with(value_name(function), "_Z");
        const char *name = may_be_builtin ? find_overload(value_name(function)) : NULL;
        if (name) {
            APPEND(renamings, count, (struct renaming){function, name});
            LLVMSetValueName2(function, "", 0);
        }
    }
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef existing = LLVMGetNamedFunction(module, renamings[i].name);
        if (existing) {
            LLVMReplaceAllUsesWith(renamings[i].function, existing);
            LLVMDeleteFunction(renamings[i].function);
        } else {
            LLVMSetValueName2(renamings[i].function, renamings[i].name, strlen(renamings[i].name));
        }
    }
    free(renamings);
}
