/* Source that came as a string is called "<source>". Debuggers find it in a folder that is named after its text, so a
 * breakpoint holds from one run to the next. */
#include "runtime/programs/debugging.h"

#include "os/ascii.h"
#include "os/debugger.h"
#include "os/environment.h"
#include "os/path.h"
#include "runtime/core/cache_folder.h"
#include "runtime/core/log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *value_if_on(const char *name)
{
    const char *value = anycl__trusted_variable(name);
    return anycl__means_none(value) ? NULL : value;
}

bool anycl__is_profiled(void)
{
    return value_if_on("ANYCL_PERF") != NULL;
}

uint32_t anycl__debug_flags(const struct build_options *options)
{
    const char *wish = value_if_on("ANYCL_DEBUG");
    if (wish && equals_ignoring_case(wish, "variables"))
        return REQUEST_DEBUG | REQUEST_VARIABLES;
    return wish || anycl__is_profiled() || options->flags & OPTION_DEBUG ? REQUEST_DEBUG : 0;
}

char *anycl__debug_folder(const char *part)
{
    char *parent = anycl__cache_folder();
    if (!parent && anycl__is_profiled()) {
        char *here = anycl__path_resolve(".");
        parent = anycl__path_join(here, "anycl-perf");
        free(here);
    }
    char *folder = anycl__path_join(parent, part);
    free(parent);
    return folder;
}

bool anycl__keep_file(const char *path, struct bytes bytes)
{
    size_t size = 0;
    char *kept = anycl__file_read(path, bytes.size, &size);
    bool is_same = kept && size == bytes.size && memcmp(kept, bytes.data, size) == 0;
    free(kept);
    return (is_same && anycl__file_touch(path)) || anycl__file_write(path, bytes.data, bytes.size);
}

static void write_source(const char *folder, struct bytes source)
{
    char *path = anycl__path_join(folder, DEBUG_SOURCE_NAME);
    if (path && anycl__folder_make(folder) && anycl__keep_file(path, source))
        anycl__log("debuggers find the source in %s", path);
    else
        anycl__log("cannot write the source for debuggers in %s: %s", folder, strerror(errno));
    free(path);
}

void anycl__ask_for_debugging(const struct build_options *options, struct pool *pool, struct compiler_request *request)
{
    /* A link keeps whatever its objects have. */
    request->flags |= request->action == REQUEST_LINK ? REQUEST_DEBUG : anycl__debug_flags(options);
    if (request->action == REQUEST_LINK || !(request->flags & REQUEST_DEBUG) || !OS_HAS_DEBUGGERS)
        return;
    char name[HASH_TEXT_SIZE];
    anycl__hash_format(anycl__hash(request->source.data, request->source.size), name);
    char *sources = anycl__debug_folder(CACHE_OF_SOURCES), *folder = anycl__path_join(sources, name);
    if (folder && (value_if_on("ANYCL_DEBUG") || anycl__is_profiled() || anycl__debugger_is_attached()))
        write_source(folder, request->source);
    request->source_folder = folder ? anycl__pool_copy_text(pool, folder) : NULL;
    free(folder);
    free(sources);
}
