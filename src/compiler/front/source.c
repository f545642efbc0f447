/* Decodes a program and the headers that it may include, and notes which files its result depends on. */
#include "compiler/front/source.h"

#include "bundle/limits.h"
#include "bundle/source/includes.h"
#include "bundle/source/key.h"
#include "bundle/source/unicode.h"
#include "compiler/front/encoding.h"
#include "compiler/front/il/il.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

static void place_source(struct source *source, const struct build_input *input, bool has_headers)
{
    source->path = input->path ? input->path : has_headers ? NAMED_HEADER_FOLDER "/<source>" : NULL;
    const char *separator = source->path ? strrchr(source->path, '/') : NULL;
    source->folder = separator ? pool_copy(&source->pool, source->path, (size_t)(separator + 1 - source->path)) : ".";
    if (source->path)
        APPEND(source->virtual_files, source->virtual_file_count,
               (struct virtual_file){source->path, {source->text.data, source->text.size}});
}

static void place_include_folders(struct source *source, bool has_headers)
{
    struct build_options *options = &source->options;
    const char **folders = pool_allocate(&source->pool, options->include_folder_count + 2, sizeof *folders);
    size_t count = 0;
    if (has_headers)
        folders[count++] = NAMED_HEADER_FOLDER;
    for (size_t i = 0; i < options->include_folder_count; i++)
        folders[count++] = options->include_folders[i];
    folders[count++] = ".";
    options->include_folders = folders;
    options->include_folder_count = count;
}

static const struct virtual_file *find_virtual_file(const struct source *source, const char *path)
{
    for (size_t i = 0; i < source->virtual_file_count; i++)
        if (strcmp(source->virtual_files[i].path, path) == 0)
            return &source->virtual_files[i];
    return NULL;
}

/* Of two headers with one name, the standard takes the first. */
static void place_header(struct source *source, const struct request_header *header)
{
    const char *path =
        header->name[0] == '/' ? header->name : pool_format(&source->pool, NAMED_HEADER_FOLDER "/%s", header->name);
    if (find_virtual_file(source, path))
        return;
    struct buffer text = {0};
    read_source_text(header->text, &text);
    struct bytes copy = {pool_copy(&source->pool, buffer_contents(&text), text.size), text.size};
    APPEND(source->virtual_files, source->virtual_file_count, (struct virtual_file){path, copy});
    anycl__buffer_free(&text);
}

static bool is_named_header(const char *path)
{
    return starts_with(path, NAMED_HEADER_FOLDER "/");
}

static bool read_regular_file(const char *path, struct buffer *bytes)
{
    struct os_file_status status;
    size_t size;
    char *data = anycl__file_status(path, &status) && status.is_regular
                     ? anycl__file_read(path, LIMIT_SOURCE_SIZE, &size)
                     : NULL;
    if (data)
        *bytes = (struct buffer){data, size, size + 1, false};
    return data;
}

static bool read_header(void *context, const char *path, struct buffer *bytes)
{
    if (!is_named_header(path))
        return read_regular_file(path, bytes);
    const struct virtual_file *file = find_virtual_file(context, path);
    if (file)
        anycl__buffer_append(bytes, file->text.data, file->text.size);
    return file;
}

static void note_attempt(void *context, const struct include_attempt *attempt)
{
    struct source *source = context;
    const char *path = pool_format(&source->pool, "%s", attempt->path);
    const struct buffer *bytes = attempt->bytes;
    struct reply_file file = {path, !bytes, bytes ? anycl__hash(bytes->data, bytes->size) : (struct hash){{0}}};
    if (!is_named_header(path))
        APPEND(source->files, source->file_count, file);
    if (!bytes)
        return;
    struct buffer text = {0};
    read_source_text((struct bytes){bytes->data, bytes->size}, &text);
    struct found_header header = {pool_format(&source->pool, "%s", attempt->name),
                                  path,
                                  anycl__hash_of_place(path),
                                  {pool_copy(&source->pool, buffer_contents(&text), text.size), text.size}};
    APPEND(source->headers, source->header_count, header);
    if (!anycl__hash_equal(file.content, anycl__hash(text.data, text.size)) && !find_virtual_file(source, path))
        APPEND(source->virtual_files, source->virtual_file_count, (struct virtual_file){path, header.text});
    anycl__buffer_free(&text);
}

static void find_headers(struct source *source)
{
    struct include_walk walk = {source->text.data, source->text.size, source->folder, &source->options,
                                read_header,       note_attempt,      source,         false};
    enum walk_result result = anycl__includes_walk(&walk);
    if (result == WALK_OUT_OF_MEMORY)
        out_of_memory();
    source->uncertain_files = result == WALK_UNCERTAIN;
}

static void warn_of_optional_headers(const struct source *source, struct buffer *log)
{
    struct buffer names = {0};
    struct hash_index named = {0};
    anycl__list_optional_headers((struct bytes){source->text.data, source->text.size}, &names);
    for (size_t i = 0; i < source->header_count; i++)
        anycl__list_optional_headers(source->headers[i].text, &names);
    for (const char *name = buffer_contents(&names); *name; name += strlen(name) + 1)
        if (anycl__hash_index_add(&named, anycl__hash(name, strlen(name)), NULL))
            anycl__buffer_printf(log,
                                 "warning: %s depends on whether there is a header %s; the bundle will not serve its "
                                 "source where that differs\n",
                                 source->path, name);
    anycl__hash_index_free(&named);
    anycl__buffer_free(&names);
}

enum reply_status source_open(struct source *source, const struct build_input *input,
                              const struct request_header *headers, size_t header_count, struct buffer *log)
{
    *source = (struct source){0};
    enum options_status status =
        anycl__options_parse(input->options, OPTIONS_FOR_COMPILING, &source->pool, &source->options, log);
    if (status == OPTIONS_OUT_OF_MEMORY)
        out_of_memory();
    if (status != OPTIONS_OK)
        return REPLY_INVALID_OPTIONS;
    if (source->options.named_version > NEWEST_LANGUAGE_VERSION) {
        anycl__buffer_append_text(
            log, "error: the option -cl-std names no language that this compiler knows; the newest is CL3.1\n");
        return REPLY_INVALID_OPTIONS;
    }
    if (input->text.size > LIMIT_SOURCE_SIZE) {
        anycl__buffer_printf(log, "error: the source is larger than the limit of %d MiB\n",
                             LIMIT_SOURCE_SIZE / MEBIBYTE);
        return REPLY_FAILED;
    }
    if (!anycl__is_il(input->text) && !(input->path && ends_with(input->path, ".spv")))
        read_source_text(input->text, &source->text);
    else if (!read_il_file(input->text, input->path, &source->text, log))
        return REPLY_FAILED;
    place_source(source, input, header_count > 0);
    place_include_folders(source, header_count > 0);
    for (size_t i = 0; i < header_count; i++)
        place_header(source, &headers[i]);
    find_headers(source);
    if (input->path && !(source->options.flags & OPTION_NO_WARNINGS))
        warn_of_optional_headers(source, log);
    return REPLY_OK;
}

void source_replace_files(struct source *source, const struct request_header *files, size_t count)
{
    struct virtual_file *others = source->virtual_files;
    size_t other_count = source->virtual_file_count;
    source->virtual_files = NULL;
    source->virtual_file_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct buffer text = {0};
        read_source_text(files[i].text, &text);
        struct bytes kept = {pool_copy(&source->pool, buffer_contents(&text), text.size), text.size};
        APPEND(source->virtual_files, source->virtual_file_count, (struct virtual_file){files[i].name, kept});
        anycl__buffer_free(&text);
    }
    for (size_t i = 0; i < other_count; i++) /* the first at a path wins */
        APPEND(source->virtual_files, source->virtual_file_count, others[i]);
    free(others);
}

static bool is_listed_header(const struct source *source, const char *path)
{
    struct hash place = anycl__hash_of_place(path);
    for (size_t i = 0; i < source->header_count; i++)
        if (anycl__hash_equal(source->headers[i].place, place))
            return true;
    return false;
}

static void add_opened_file(struct source *source, const char *path)
{
    /* Its name is not known, and so neither are the places where another file could come to hide it. */
    source->uncertain_files |= !is_listed_header(source, path);
    struct buffer bytes = {0};
    if (read_regular_file(path, &bytes))
        APPEND(source->files, source->file_count,
               (struct reply_file){pool_format(&source->pool, "%s", path), false, anycl__hash(bytes.data, bytes.size)});
    else
        source->uncertain_files = true;
    anycl__buffer_free(&bytes);
}

void source_add_opened_files(struct source *source)
{
    struct hash_index known = {0};
    for (size_t i = 0; i < source->file_count; i++)
        if (!source->files[i].absent)
            anycl__hash_index_add(&known, anycl__hash(source->files[i].path, strlen(source->files[i].path)), NULL);
    for (const char *line = buffer_contents(&source->opened); *line;) {
        size_t length = strcspn(line, "\n");
        if (!is_named_header(line) && anycl__hash_index_add(&known, anycl__hash(line, length), NULL))
            add_opened_file(source, pool_copy(&source->pool, line, length));
        line += length + (line[length] == '\n');
    }
    if (known.failed)
        out_of_memory();
    anycl__hash_index_free(&known);
}

static int compare_includes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct bundle_include));
}

/* Sorted and without repeats, since the order and number of finds depend on how folders were spelled. */
static void describe_includes(const struct source *source, struct pool *pool, struct bundle_program *program)
{
    struct bundle_include *includes = pool_allocate(pool, source->header_count, sizeof *includes);
    for (size_t i = 0; i < source->header_count; i++) {
        const struct found_header *header = &source->headers[i];
        includes[i].name = anycl__hash(header->name, strlen(header->name));
        includes[i].content = anycl__text_hash(header->text.data, header->text.size);
    }
    qsort(includes, source->header_count, sizeof *includes, compare_includes);
    program->includes = includes;
    program->include_count = 0;
    for (size_t i = 0; i < source->header_count; i++)
        if (i == 0 || compare_includes(&includes[i], &includes[program->include_count - 1]) != 0)
            includes[program->include_count++] = includes[i];
}

void source_describe(const struct source *source, struct pool *pool, struct bundle_program *program)
{
    program->options = pool_format(pool, "%s", source->options.canonical);
    program->key = anycl__program_key(source->text.data, source->text.size, &source->options);
    program->flags = source->options.flags & OPTION_KERNEL_ARG_INFO ? PROGRAM_HAS_ARGUMENT_INFO : 0;
    program->flags |= source_is_il(source) ? PROGRAM_FROM_IL : 0;
    describe_includes(source, pool, program);
}

void source_close(struct source *source)
{
    anycl__buffer_free(&source->text);
    anycl__buffer_free(&source->opened);
    free(source->virtual_files);
    free(source->headers);
    free(source->files);
    anycl__pool_free(&source->pool);
    *source = (struct source){0};
}
