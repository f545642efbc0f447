/* Puts a program together from definitions and the files of kernels/. All OpenCL C that is more than a word or two
 * belongs in those files, since only they are removed by sealing. A stored bundle serves an operation only while its
 * text stays the same, byte for byte. */
#include "vec/generator/expression.h"
#include "vec/generator/type.h"

#include <stdio.h>

/* Integers are added as unsigned ones, which wrap. */
static const char *sum_type(int type)
{
    const struct element_type *element = anycl__vec_type(type);
    return element->is_floating ? element->name : element->bits_name;
}

static void add_for_family(struct vec_source *source, const char *stem, enum device_family family)
{
    char name[32];
    snprintf(name, sizeof name, "%s_%s", stem, family == FAMILY_GPU ? "gpu" : "cpu");
    anycl__vec_add_template(source, name);
}

static void define_identity(int combiner, const struct element_type *type, struct vec_source *source)
{
    if (combiner != ANYCL__SUM)
        anycl__vec_define(source, combiner == ANYCL__MIN ? "MINIMUM" : "MAXIMUM", "1");
    anycl__vec_define(source, "IDENTITY",
                      combiner == ANYCL__SUM   ? "(TOTAL)0"
                      : combiner == ANYCL__MIN ? type->greatest
                                               : type->least);
}

static void add_reduction(const struct anycl__descriptor *site, struct vec_source *source)
{
    const struct element_type *result = anycl__vec_type(site->result_type);
    if (site->kind == ANYCL__SUM) {
        anycl__vec_define(source, "TOTAL", sum_type(site->result_type));
        anycl__vec_define(source, "IDENTITY", "0");
    } else {
        anycl__vec_define(source, site->kind == ANYCL__MIN ? "MINIMUM" : "MAXIMUM", "1");
        anycl__vec_define(source, "TOTAL", result->name);
        anycl__vec_define(source, "IDENTITY", site->kind == ANYCL__MIN ? result->greatest : result->least);
    }
    anycl__vec_add_template(source, "reduce");
}

static void add_evaluation(enum device_family family, struct vec_source *source)
{
    bool accumulates = anycl__vec_all_uses(source->uses) & USE_ACCUMULATED;
    if (source->traits & TRAIT_STRIDED) {
        anycl__vec_add_template(source, "evaluate_strided");
    } else if (source->traits & TRAIT_GRID && !accumulates) {
        if (family == FAMILY_CPU)
            anycl__vec_define(source, "ON_CPU", "1");
        anycl__vec_add_template(source, "plane");
        anycl__vec_add_template(source, "evaluate_grid");
    } else {
        anycl__vec_add_template(source, family == FAMILY_GPU || accumulates ? "evaluate_in_turns" : "evaluate_once");
    }
}

static void add_expression_kernel(const struct anycl__descriptor *site, enum device_family family,
                                  struct vec_source *source)
{
    if (site->kind == ANYCL__EVAL) {
        add_evaluation(family, source);
        return;
    }
    anycl__vec_define_number(source, "GROUP_LIMIT", GROUP_LIMIT);
    if (site->kind == ANYCL__ARGMIN || site->kind == ANYCL__ARGMAX)
        anycl__vec_add_template(source, "find");
    else
        add_reduction(site, source);
}

static void add_group_functions(struct vec_source *source)
{
    anycl__vec_define_number(source, "RUN", GPU_RUN);
    anycl__vec_add_template(source, "group");
}

static void add_scan(const struct anycl__descriptor *site, enum device_family family, struct vec_source *source)
{
    anycl__vec_define(source, "NUMBER", sum_type(site->types[0]));
    anycl__vec_define_number(source, "INCLUSIVE", site->kind == ANYCL__INCLUSIVE_SCAN);
    if (family == FAMILY_GPU)
        add_group_functions(source);
    add_for_family(source, "scan", family);
}

/* `value` may be NULL. */
static void add_sort(const struct element_type *key, const struct element_type *value, enum device_family family,
                     struct vec_source *source)
{
    anycl__vec_define(source, "KEY", key->bits_name);
    if (key->is_signed)
        anycl__vec_define(source, key->is_floating ? "FLOAT_KEYS" : "SIGNED_KEYS", "1");
    if (value)
        anycl__vec_define(source, "VALUE", value->bits_name);
    anycl__vec_define_number(source, "DIGIT_BITS", family == FAMILY_GPU ? GPU_DIGIT_BITS : CPU_DIGIT_BITS);
    anycl__vec_add_template(source, "digit");
    if (family == FAMILY_GPU) {
        anycl__vec_define(source, "NUMBER", "uint");
        add_group_functions(source);
    }
    add_for_family(source, "sort", family);
}

static void add_groups(enum device_family family, struct vec_source *source)
{
    if (family == FAMILY_CPU)
        anycl__vec_add_template(source, "chunk");
    else
        anycl__vec_define_number(source, "GROUP_LIMIT", GROUP_LIMIT);
}

static void add_algorithm(const struct anycl__descriptor *site, enum device_family family, struct vec_source *source)
{
    add_groups(family, source);
    if (site->kind == ANYCL__SORT || site->kind == ANYCL__SORT_BY_KEY) {
        add_sort(anycl__vec_type(site->types[0]), anycl__vec_type(site->types[1]), family, source);
        return;
    }
    if ((site->types[0] & ANYCL__ELEMENT) == ANYCL__TYPE_f64) {
        source->traits = NEEDS_DOUBLES;
        anycl__vec_add_template(source, "doubles");
    }
    if (site->kind == ANYCL__SPMV) {
        anycl__vec_define(source, "NUMBER", sum_type(site->types[0]));
        add_for_family(source, "sparse", family);
    } else {
        add_scan(site, family, source);
    }
}

static void add_combining(const struct anycl__descriptor *site, struct vec_source *source)
{
    int combiner = combiner_of(site), type = has_output(site) ? site->types[OUTPUT_OPERAND] : site->result_type;
    const struct element_type *output = anycl__vec_type(type);
    anycl__vec_define(source, "OUTPUT", combiner == ANYCL__SUM ? sum_type(type) : output->name);
    if (finds_index(site))
        anycl__vec_define(source, "BY_RANK", "1");
    else if (combiner == ANYCL__OWN_OPERATOR)
        anycl__vec_define(source, "IN_ORDER", "1");
    else
        define_identity(combiner, output, source);
    if (output->complex_name)
        anycl__vec_define(source, "IN_PAIRS", "1");
    if (site->kind == ANYCL__FOLD)
        anycl__vec_define(source, "IN_ONE_ROW", "1");
    if (has_keys(site))
        anycl__vec_define(source, "GIVEN_KEY", anycl__vec_type(site->types[KEYS_OPERAND])->name);
    anycl__vec_add_template(source, "combine");
    anycl__vec_add_template(source, "keys");
}

static void add_keyed(const struct anycl__descriptor *site, enum device_family family, struct vec_source *source)
{
    anycl__vec_define(source, "BY_KEY", "1");
    anycl__vec_define_number(source, "GPU_TEAM", GPU_TEAM);
    anycl__vec_define_number(source, "GPU_PAIR_SHARE", GPU_PAIR_SHARE);
    add_for_family(source, "finish", family);
    add_for_family(source, "keyed", family);
    if (family == FAMILY_GPU)
        add_sort(anycl__vec_type(ANYCL__TYPE_u32), anycl__vec_type(site->types[OUTPUT_OPERAND]), family, source);
}

static void add_selection(const struct anycl__descriptor *site, enum device_family family, struct vec_source *source)
{
    anycl__vec_define(source, "OUTPUT", anycl__vec_type(site->result_type)->name);
    if (family == FAMILY_GPU) {
        anycl__vec_define(source, "NUMBER", "long");
        add_group_functions(source);
    }
    add_for_family(source, "select", family);
}

/* The kinds from ANYCL__FOLD on. */
static void add_combining_kernels(const struct anycl__descriptor *site, enum device_family family,
                                  struct vec_source *source)
{
    add_groups(family, source);
    if (site->kind == ANYCL__SELECT) {
        add_selection(site, family, source);
        return;
    }
    add_combining(site, source);
    if (site->kind == ANYCL__BY_KEY || site->kind == ANYCL__HISTOGRAM) {
        add_keyed(site, family, source);
    } else if (is_general_scan(site)) {
        anycl__vec_define_number(source, "INCLUSIVE", !(site->options & ANYCL__EXCLUSIVE));
        anycl__vec_define_number(source, "RUN", GPU_RUN);
        anycl__vec_add_template(source, "segments");
        add_for_family(source, "segments", family);
    } else {
        anycl__vec_define_number(source, "CPU_COLUMN_SHARE", CPU_COLUMN_SHARE);
        add_for_family(source, "finish", family);
        add_for_family(source, site->kind == ANYCL__COLUMNS ? "columns" : "rows", family);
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
    bool has_result =
        is_expression(site) && site->kind != ANYCL__EVAL && site->kind != ANYCL__HISTOGRAM && !finds_index(site);
    if ((has_result || combiner_of(site) == ANYCL__OWN_OPERATOR) && !anycl__vec_type(site->result_type))
        return false;
    return site->kind >= ANYCL__EVAL && site->kind < ANYCL__KIND_COUNT && site->kind != ANYCL__FFT &&
           count > count_roles(site) + (site->kind == ANYCL__SORT_BY_KEY);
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
        (site->kind >= ANYCL__FOLD ? add_combining_kernels : add_expression_kernel)(site, family, source);
    } else {
        add_algorithm(site, family, source);
    }
    if (anycl__vec_all_uses(source->uses) & USE_WATCHED)
        anycl__vec_add_template(source, "dry_run");
    if (source->text.failed)
        anycl__vec_refuse(source, "out of memory");
    return !source->problem[0];
}
