/* The other side of this is anycl__vec_pass_operands. */
#include "vec/generator/parameters.h"

#include "vec/generator/language/rewrite.h"
#include "vec/generator/type.h"

/* A kernel takes a slice as a buffer and an offset, and passes on their sum. */
enum operand_list { KERNEL_PARAMETERS, ARGUMENTS, ELEMENT_PARAMETERS };

static void add_sizes(struct vec_text *text, const char *prefix, struct token name, int use)
{
    static const char *const sizes[] = {"count", "layers", "rows", "columns"};
    size_t count = use & USE_SHAPED ? 4 : use & USE_INDEXED ? 1 : 0;
    for (size_t index = 0; index < count; index++)
        anycl__vec_print(text, ", %sanycl_%s_%.*s", prefix, sizes[index], name.length, name.start);
}

static void add_operands(const struct scope *scope, struct vec_source *source, enum operand_list list)
{
    struct vec_text *text = &source->text;
    if (list != KERNEL_PARAMETERS && anycl__vec_all_uses(source->uses) & USE_WATCHED)
        anycl__vec_print(text, ", %s", list == ARGUMENTS ? "ANYCL_WATCHER" : "const anycl_watcher anycl_watch");
    for (size_t index = 0; index < scope->operand_count; index++) {
        struct token name = scope->operands[index];
        int type = scope->site->types[index], use = source->uses[index];
        const char *type_name = name_in_expression(anycl__vec_type(type));
        if (use & USE_ABSENT)
            continue;
        anycl__vec_print(text, ", ");
        if (list != ARGUMENTS && type & ANYCL__VECTOR)
            anycl__vec_print(text, "global %s%s *", use & USE_WRITE || source->is_addressed[index] ? "" : "const ",
                             type_name);
        else if (list != ARGUMENTS)
            anycl__vec_print(text, "const %s ", type_name);
        anycl__vec_print(text, "%.*s_", name.length, name.start);
        if (list == ARGUMENTS && type & ANYCL__VECTOR)
            anycl__vec_print(text, " + extents.%.*s_offset", name.length, name.start);
        if (list != KERNEL_PARAMETERS)
            add_sizes(text, list == ARGUMENTS ? "extents." : "long ", name, use);
    }
}

void anycl__vec_add_element_parameters(const struct scope *scope, struct vec_source *source)
{
    add_operands(scope, source, ELEMENT_PARAMETERS);
}

/* The marks of the watched vectors follow each other, after the one that reports. */
void anycl__vec_add_marks(const struct scope *scope, struct vec_source *source)
{
    if (anycl__vec_all_uses(source->uses) & USE_WATCHED)
        anycl__vec_add_template(source, "marks");
    for (size_t index = 0; index < scope->operand_count; index++) {
        if (!(source->uses[index] & USE_WATCHED))
            continue;
        anycl__vec_print(&source->text, "#define ANYCL_MARKS_%zu 1", index);
        for (size_t earlier = 0; earlier < index; earlier++) {
            if (source->uses[earlier] & USE_WATCHED)
                anycl__vec_print(&source->text, " + anycl_count_%.*s", scope->operands[earlier].length,
                                 scope->operands[earlier].start);
        }
        anycl__vec_print(&source->text, "\n");
    }
}

static void add_stride(const struct scope *scope, const struct strides *strides, size_t index,
                       struct vec_source *source)
{
    struct vec_text *text = &source->text;
    const struct stride *stride = &strides->list[index];
    struct token name = scope->operands[stride->operand];
    anycl__vec_print(text, "#define ANYCL_AT_%zu(INDEX) (long)(", index);
    anycl__vec_rewrite(scope, stride->start, stride->end, text, source);
    anycl__vec_print(text, ")\n    anycl_stride s%zu = {ANYCL_AT_%zu(0L), ANYCL_AT_%zu(1L) - ANYCL_AT_%zu(0L)};\n",
                     index, index, index, index);
    anycl__vec_print(text, "    if (!anycl_stays_within(s%zu, COUNT, anycl_count_%.*s)", index, name.length,
                     name.start);
    for (size_t other = 0; other < index; other++) {
        if (strides->list[other].operand == stride->operand)
            anycl__vec_print(text, " || !anycl_never_meet(s%zu, s%zu, COUNT)", other, index);
    }
    anycl__vec_print(text, ")\n        return false;\n");
}

void anycl__vec_add_stride_check(const struct scope *scope, const struct strides *strides, struct vec_source *source)
{
    if (strides->count == 0)
        return;
    source->traits |= TRAIT_STRIDED;
    anycl__vec_add_template(source, "strides");
    anycl__vec_print(&source->text, "static inline bool anycl_updates_are_apart(const long COUNT");
    add_operands(scope, source, ELEMENT_PARAMETERS);
    anycl__vec_print(&source->text, ")\n{\n");
    for (size_t index = 0; index < strides->count; index++)
        add_stride(scope, strides, index, source);
    anycl__vec_print(&source->text, "    return true;\n}\n\n");
}

/* All offsets and lengths share one argument, since a driver takes time for each. */
static void add_extents(const struct scope *scope, struct vec_source *source)
{
    struct vec_text *text = &source->text;
    anycl__vec_print(text, "typedef struct { long count%s",
                     source->traits & TRAIT_GRID ? ", layers, rows, columns" : "");
    for (size_t index = 0; index < scope->operand_count; index++) {
        struct token name = scope->operands[index];
        if (source->uses[index] & USE_ABSENT || !(scope->site->types[index] & ANYCL__VECTOR))
            continue;
        anycl__vec_print(text, ", %.*s_offset", name.length, name.start);
        add_sizes(text, "", name, source->uses[index]);
    }
    anycl__vec_print(text, "; } anycl_extents;\n");
}

/* Whether INDEX is used for more than finding an element's neighbours. */
static bool computes_with_index(const char *text)
{
    bool follows_bracket = false;
    for (struct token token = anycl__vec_first_token(text); token.kind != TOKEN_END; token = next_token(token)) {
        if (anycl__vec_token_is(token, "INDEX") &&
            !(follows_bracket && anycl__vec_token_among(next_token(token), "] + - ")))
            return true;
        follows_bracket = anycl__vec_token_is(token, "[");
    }
    return false;
}

static void add_column_check(const struct scope *scope, struct vec_source *source)
{
    anycl__vec_print(&source->text, "#define COLUMNS_FIT extents.layers == 1");
    for (size_t index = 0; index < scope->operand_count; index++) {
        if (source->is_by_column[index])
            anycl__vec_print(&source->text, " && extents.anycl_%s_%.*s >= extents.columns",
                             source->uses[index] & USE_SHAPED ? "columns" : "count", scope->operands[index].length,
                             scope->operands[index].start);
    }
    anycl__vec_print(&source->text, "\n");
}

void anycl__vec_add_kernel_macros(const struct scope *scope, struct vec_source *source)
{
    add_extents(scope, source);
    anycl__vec_print(&source->text, "#define PARAMETERS anycl_extents extents");
    add_operands(scope, source, KERNEL_PARAMETERS);
    anycl__vec_print(&source->text, "\n#define ARGUMENTS ");
    add_operands(scope, source, ARGUMENTS);
    anycl__vec_print(&source->text, "\n%s", computes_with_index(scope->text) ? "#define COMPUTES_WITH_INDEX\n" : "");
    if (source->traits & TRAIT_GRID)
        add_column_check(scope, source);
    anycl__vec_add_template(source, source->traits & TRAIT_GRID ? "element_in_grid" : "element");
}
