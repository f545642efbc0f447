/* The headers become part of the source, so keys, depfiles and --with-source need know nothing of the option. */
#include "cli/bundles/forced_headers.h"

#include "bundle/source/il.h"
#include "bundle/source/options.h"
#include "compiler/front/encoding.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

static bool has_another(const char *folder, const char *name, const char *wanted)
{
    char *joined = anycl__path_join(folder, name), *found = joined ? anycl__path_resolve(joined) : NULL;
    bool is_other = found && strcmp(found, wanted) != 0;
    free(found);
    free(joined);
    return is_other;
}

/* C compilers look in the working folder first, and an #include looks there last. The whole path is given only where
 * that matters, since the key would then depend on it. */
static const char *spell(const struct build_input *input, const char *name, struct pool *pool)
{
    struct build_options options;
    anycl__options_parse(input->options, OPTIONS_FOR_COMPILING, pool, &options, NULL);
    char *here = anycl__path_is_absolute(name) ? NULL : anycl__path_resolve(name),
         *folder = anycl__path_folder(input->path);
    bool is_hidden = here && has_another(folder, name, here);
    for (size_t i = 0; here && i < options.include_folder_count; i++)
        is_hidden |= has_another(options.include_folders[i], name, here);
    const char *spelling = is_hidden ? pool_format(pool, "%s", here) : name;
    free(folder);
    free(here);
    return spelling;
}

struct bytes with_forced_headers(const struct build_input *input, const char *const *headers, size_t count,
                                 struct pool *pool)
{
    if (count == 0 || anycl__is_il(input->text) || ends_with(input->path, ".spv"))
        return input->text;
    struct buffer start = {0}, text = {0};
    for (size_t i = 0; i < count; i++)
        anycl__buffer_printf(&start, "#include \"%s\"\n", spell(input, headers[i], pool));
    anycl__buffer_append_text(&start, "#line 1\n");
    read_source_text(input->text, &text);
    anycl__buffer_append(&start, buffer_contents(&text), text.size);
    struct bytes whole = {pool_copy(pool, buffer_contents(&start), start.size), start.size};
    anycl__buffer_free(&start);
    anycl__buffer_free(&text);
    return whole;
}
