/* Puts a program together from definitions and the files of kernels/. All OpenCL C that is more than a word or two
 * belongs in those files, since only they are removed by sealing. */
#include "vec/generator/source.h"

#include "vec/generator/expression.h"
#include "vec/generator/type.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void anycl__vec_refuse(struct vec_source *source, const char *format, ...)
{
    if (source->problem[0])
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(source->problem, sizeof source->problem, format, arguments);
    va_end(arguments);
}

void anycl__vec_add_template(struct vec_source *source, const char *name)
{
    anycl__vec_print(&source->text, "%s\n", anycl__vec_field(anycl__vec_template(name), FIELD_TEMPLATE_TEXT));
}

bool anycl__vec_accumulates(const unsigned char uses[ANYCL__MAX_OPERANDS])
{
    for (size_t operand = 0; operand < ANYCL__MAX_OPERANDS; operand++) {
        if (uses[operand] & USE_ACCUMULATED)
            return true;
    }
    return false;
}

static void define(struct vec_source *source, const char *name, const char *value)
{
    anycl__vec_print(&source->text, "#define %s %s\n", name, value);
}

static void define_number(struct vec_source *source, const char *name, int value)
{
    anycl__vec_print(&source->text, "#define %s %d\n", name, value);
}

/* Integers are added as unsigned ones, which wrap. */
static const char *sum_type(int type)
{
    const struct element_type *element = anycl__vec_type(type);
    return element->is_floating ? element->name : element->bits_name;
}

static void add_reduction(const struct anycl__descriptor *site, struct vec_source *source)
{
    const struct element_type *result = anycl__vec_type(site->result_type);
    if (site->kind == ANYCL__SUM) {
        define(source, "TOTAL", sum_type(site->result_type));
        define(source, "IDENTITY", "0");
    } else {
        define(source, site->kind == ANYCL__MIN ? "MINIMUM" : "MAXIMUM", "1");
        define(source, "TOTAL", result->name);
        define(source, "IDENTITY", site->kind == ANYCL__MIN ? result->greatest : result->least);
    }
    anycl__vec_add_template(source, "reduce");
}

static void add_expression_kernel(const struct anycl__descriptor *site, enum device_family family,
                                  struct vec_source *source)
{
    if (site->kind == ANYCL__EVAL && source->traits & TRAIT_STRIDED) {
        anycl__vec_add_template(source, "evaluate_strided");
        return;
    }
    if (site->kind == ANYCL__EVAL) {
        bool has_few_items = family == FAMILY_GPU || anycl__vec_accumulates(source->uses);
        anycl__vec_add_template(source, has_few_items ? "evaluate_in_turns" : "evaluate_once");
        return;
    }
    define_number(source, "GROUP_LIMIT", GROUP_LIMIT);
    if (site->kind == ANYCL__ARGMIN || site->kind == ANYCL__ARGMAX)
        anycl__vec_add_template(source, "find");
    else
        add_reduction(site, source);
}

static void add_group_functions(struct vec_source *source)
{
    define_number(source, "RUN", GPU_RUN);
    anycl__vec_add_template(source, "group");
}

static void add_scan(const struct anycl__descriptor *site, enum device_family family, struct vec_source *source)
{
    define(source, "NUMBER", sum_type(site->types[0]));
    define_number(source, "INCLUSIVE", site->kind == ANYCL__INCLUSIVE_SCAN);
    if (family == FAMILY_GPU)
        add_group_functions(source);
    anycl__vec_add_template(source, family == FAMILY_GPU ? "scan_gpu" : "scan_cpu");
}

static void add_sort(const struct anycl__descriptor *site, enum device_family family, struct vec_source *source)
{
    const struct element_type *key = anycl__vec_type(site->types[0]);
    define(source, "KEY", key->bits_name);
    if (key->is_signed)
        define(source, key->is_floating ? "FLOAT_KEYS" : "SIGNED_KEYS", "1");
    if (site->kind == ANYCL__SORT_BY_KEY)
        define(source, "VALUE", anycl__vec_type(site->types[1])->bits_name);
    define_number(source, "DIGIT_BITS", family == FAMILY_GPU ? GPU_DIGIT_BITS : CPU_DIGIT_BITS);
    anycl__vec_add_template(source, "digit");
    if (family == FAMILY_GPU) {
        define(source, "NUMBER", "uint");
        add_group_functions(source);
    }
    anycl__vec_add_template(source, family == FAMILY_GPU ? "sort_gpu" : "sort_cpu");
}

static void add_algorithm(const struct anycl__descriptor *site, enum device_family family, struct vec_source *source)
{
    if (family == FAMILY_CPU)
        anycl__vec_add_template(source, "chunk");
    else
        define_number(source, "GROUP_LIMIT", GROUP_LIMIT);
    if (site->kind == ANYCL__SORT || site->kind == ANYCL__SORT_BY_KEY) {
        add_sort(site, family, source);
        return;
    }
    if ((site->types[0] & ANYCL__ELEMENT) == ANYCL__TYPE_f64) {
        source->traits = NEEDS_DOUBLES;
        anycl__vec_add_template(source, "doubles");
    }
    if (site->kind == ANYCL__SPMV) {
        define(source, "NUMBER", sum_type(site->types[0]));
        anycl__vec_add_template(source, family == FAMILY_GPU ? "sparse_gpu" : "sparse_cpu");
    } else {
        add_scan(site, family, source);
    }
}

/* The header's assertions rule out a failure here, but the command reads descriptors from files. */
static bool has_valid_types(const struct anycl__descriptor *site)
{
    size_t count = anycl__vec_operand_count(site);
    for (size_t index = 0; index < count; index++) {
        if (!anycl__vec_type(site->types[index]) && !(site->kind == ANYCL__SPMV && index == 1))
            return false;
    }
    if (site->kind >= ANYCL__SUM && site->kind <= ANYCL__MAX && !anycl__vec_type(site->result_type))
        return false;
    return site->kind >= ANYCL__EVAL && site->kind <= ANYCL__SPMV && count > (site->kind == ANYCL__SORT_BY_KEY);
}

bool anycl__vec_generate(const struct anycl__descriptor *site, const struct anycl__function *functions, int variant,
                         struct vec_source *source)
{
    enum device_family family = variant & VARIANT_FAMILY;
    *source = (struct vec_source){0};
    if (!has_valid_types(site)) {
        anycl__vec_refuse(source, "the description of this operation is damaged");
    } else if (is_expression(site)) {
        anycl__vec_add_expression(site, functions, !(variant & VARIANT_WITHOUT_DOUBLES), source);
        add_expression_kernel(site, family, source);
    } else {
        add_algorithm(site, family, source);
    }
    if (source->text.failed)
        anycl__vec_refuse(source, "out of memory");
    return !source->problem[0];
}

/* The words after "error:" in the log's first error, which is the one that the others follow from. Some drivers put
 * the place in their own copy of the source after that word instead of before it. */
static const char *first_error(const char *log)
{
    const char *error = strstr(log, "error: ");
    if (!error)
        return NULL;
    error += strlen("error: ");
    const char *place_end = strstr(error, ": ");
    bool has_place = place_end && place_end > error && strcspn(error, "\n'") > (size_t)(place_end - error) &&
                     place_end[-1] >= '0' && place_end[-1] <= '9';
    return has_place ? place_end + 2 : error;
}

void anycl__vec_explain_log(const struct anycl__descriptor *site, const char *log, char message[MESSAGE_SIZE])
{
    const char *error = first_error(log);
    if (!error || !is_expression(site)) {
        size_t length = strlen(log);
        snprintf(message, MESSAGE_SIZE, "cannot build the kernel: %.*s%s",
                 (int)(length - (length && log[length - 1] == '\n')), log,
                 strstr(log, "anycl build FILE") ? "\nFor a vector expression, FILE is its object file." : "");
        return;
    }
    const char *undeclared = "use of undeclared identifier";
    bool is_undeclared = strncmp(error, undeclared, strlen(undeclared)) == 0;
    snprintf(message, MESSAGE_SIZE, "%.*s in \"%.300s\"%s", (int)strcspn(error, is_undeclared ? ";\r\n" : "\r\n"),
             error, anycl__vec_field(site, FIELD_EXPRESSION),
             is_undeclared ? ": it is not a listed operand, an ANYCL_FUNC of this file or an OpenCL built-in" : "");
}
