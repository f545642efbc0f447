/* A slip on the command line must not cost the user a file, nor give one whose name misleads. */
#define _POSIX_C_SOURCE 200809L
#include "cli/bundles/outputs.h"

#include "bundle/format/bundle.h"
#include "cli/bundles/embedding.h"
#include "cli/command.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"
#include "os/file.h"
#include "os/path.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_START = 8192 }; /* enough for a path and its escapes */

static bool is_identifier(const char *text)
{
    for (const char *c = text; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '_')
            return false;
    return *text && !isdigit((unsigned char)*text);
}

/* Whoever asks for one of these expects something that is not a bundle. */
static const struct {
    const char *extensions[4], *kind, *advice;
} misleading_names[] = {
    {{".cl", ".clcpp"}, "a source file", "use .clb or .c"},
    {{".h", ".hh", ".hpp", ".inc"}, "a header", "use .c, and compile that with the program"},
    {{".o", ".obj", ".a", ".so"}, "compiled C", "use .c, and compile that with the program"},
    {{".ptx", ".cubin", ".spv", ".hsaco"}, "a single image", "use .clb, and then `anycl inspect --extract`"},
};

bool names_c_file(const char *path)
{
    return has_extension(path, ".c") || has_extension(path, ".cc") || has_extension(path, ".cpp") ||
           has_extension(path, ".cxx");
}

static bool is_same_file(const char *first, const char *second)
{
    char *a = anycl__path_resolve(first), *b = anycl__path_resolve(second);
    bool is_same = a && b && strcmp(a, b) == 0;
    free(a);
    free(b);
    return is_same;
}

/* Whether there is a file with something in it, whose start `is_replaceable` does not know. */
static bool holds_other_than(const char *path, bool (*is_replaceable)(const char *start, size_t size))
{
    struct os_file_status status;
    FILE *file = anycl__file_status(path, &status) && status.is_regular && status.size ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    char start[LONGEST_START + 1] = "";
    size_t size = fread(start, 1, LONGEST_START, file);
    fclose(file);
    return !is_replaceable(start, size);
}

static bool starts_bundle(const char *start, size_t size)
{
    return anycl__is_bundle(start, size) || is_embedding(start);
}

/* The first target, whose blanks are escaped, ends with a colon. */
static bool starts_make_rule(const char *start, size_t size)
{
    size_t end = 0;
    while (end < size && !isspace((unsigned char)start[end]))
        end += start[end] == '\\' && end + 1 < size ? 2 : 1;
    return end > 1 && start[end - 1] == ':' && !starts_with(start, "//");
}

static int refuse_to_replace(const char *command, const char *path, const char *kind)
{
    return usage_error(command, "%s holds something other than %s; choose another name, or remove it", path, kind);
}

int check_bundle_names(const char *command, const char *path, const char *symbol)
{
    for (size_t i = 0; i < COUNT_OF(misleading_names); i++) {
        const char *const *extensions = misleading_names[i].extensions;
        for (size_t e = 0; e < COUNT_OF(misleading_names[i].extensions) && extensions[e]; e++)
            if (has_extension(path, extensions[e]))
                return usage_error(command, "the output %s has the name of %s; %s", path, misleading_names[i].kind,
                                   misleading_names[i].advice);
    }
    if (!has_extension(path, ".clb") && holds_other_than(path, starts_bundle))
        return refuse_to_replace(command, path, "a bundle");
    if (symbol && !is_identifier(symbol))
        return usage_error(command, "--symbol needs a C identifier, which '%s' is not", symbol);
    return 0;
}

int check_depfile_name(const char *path, const char *output)
{
    if (strcmp(path, output) == 0 || is_same_file(path, output))
        return usage_error("build", "--depfile and -o both name %s", path);
    return holds_other_than(path, starts_make_rule) ? refuse_to_replace("build", path, "a make rule") : 0;
}

int check_image_name(const char *path, const char *bundle_path)
{
    struct os_file_status status;
    bool is_source =
        names_c_file(path) || has_extension(path, ".h") || has_extension(path, ".cl") || has_extension(path, ".clcpp");
    if (is_same_file(path, bundle_path) ||
        ((is_source || has_extension(path, ".clb")) && anycl__file_status(path, &status) && status.size))
        return refuse_to_replace("inspect", path, "an image");
    return 0;
}

bool can_write_later(const char *path)
{
    struct os_file_status status;
    bool exists = anycl__file_status(path, &status), is_folder = exists && status.is_folder;
    char *folder = anycl__path_folder(path);
    bool is_writable = !is_folder && ((exists && !status.is_regular) || (folder && access(folder, W_OK | X_OK) == 0));
    if (!is_writable)
        fail("cannot write %s: %s", path, strerror(is_folder ? EISDIR : errno));
    free(folder);
    return is_writable;
}

static bool starts_json(const char *start, size_t size)
{
    return size > 0 && *start == '{';
}

int check_trace_name(const char *path)
{
    bool is_other = !has_extension(path, ".json") && holds_other_than(path, starts_json);
    return is_other ? refuse_to_replace("profile", path, "a trace") : 0;
}
