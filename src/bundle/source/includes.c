/* Walks the files that a source may include, in the order of search that the compiler gives to clang. It errs towards
 * too many: a directive inside a comment or a false condition costs a look at one more file. */
#include "bundle/source/includes.h"

#include "bundle/limits.h"
#include "bundle/source/device_macros.h"
#include "bundle/source/text.h"
#include "bundle/source/unicode.h"

#include <string.h>

enum { LONGEST_NAME = 4096, MOST_ATTEMPTS = 20 * LIMIT_INCLUDED_FILES };

struct walked_file {
    struct walked_file *next;
    const char *folder;
    struct bytes text;
};

struct walker {
    const struct include_walk *walk;
    struct pool pool;
    struct walked_file *last;
    struct hash_index attempts, files;
    struct buffer found; /* a bool for each attempt */
    bool includes_a_macro, uncertain;
};

static const char *skip_blanks(const char *at, const char *end)
{
    for (;;) {
        if (at < end && (*at == ' ' || *at == '\t'))
            at++;
        else if (end - at >= 2 && at[0] == '\\' && at[1] == '\n')
            at += 2;
        else
            return at;
    }
}

static bool skip_word(const char **at, const char *end, const char *word)
{
    size_t length = strlen(word);
    if ((size_t)(end - *at) < length || memcmp(*at, word, length) != 0)
        return false;
    *at = skip_blanks(*at + length, end);
    return true;
}

static struct bytes read_name(const char *at, const char *end, bool *is_quoted)
{
    *is_quoted = at < end && *at == '"';
    if (*is_quoted || (at < end && *at == '<'))
        for (const char *close = at + 1; close < end && close - at < LONGEST_NAME && *close != '\n'; close++)
            if (*close == (*is_quoted ? '"' : '>'))
                return (struct bytes){at + 1, (size_t)(close - at - 1)};
    return (struct bytes){0};
}

bool anycl__read_include_directive(const char *directive, const char *end, struct bytes *name, bool *is_quoted)
{
    const char *at = skip_blanks(directive, end);
    if (!skip_word(&at, end, "include_next") && !skip_word(&at, end, "include") && !skip_word(&at, end, "import"))
        return false;
    *name = read_name(at, end, is_quoted);
    return true;
}

static bool read_has_include(const char *at, const char *end, struct bytes *name, bool *is_quoted)
{
    if (!(skip_word(&at, end, "__has_include_next") || skip_word(&at, end, "__has_include")) ||
        !skip_word(&at, end, "("))
        return false;
    *name = read_name(at, end, is_quoted);
    return true;
}

/* The parts are taken from the last, so that a ".." is met before the name that it cancels. */
struct hash anycl__hash_of_place(const char *path)
{
    struct hash place = anycl__hash(path, path[0] == '/');
    size_t parents = 0;
    for (const char *end = path + strlen(path); end > path;) {
        const char *part = end;
        while (part > path && part[-1] != '/')
            part--;
        size_t length = (size_t)(end - part);
        bool is_name = length > 1 || (length == 1 && *part != '.');
        if (length == 2 && memcmp(part, "..", 2) == 0)
            parents++;
        else if (is_name && parents)
            parents--;
        else if (is_name)
            place = anycl__hash_extend(place, part, length);
        end = part > path ? part - 1 : path;
    }
    return anycl__hash_extend(place, &parents, sizeof parents);
}

static void queue_file(struct walker *walker, const char *path, const struct buffer *text)
{
    struct walked_file *file = anycl__pool_allocate(&walker->pool, 1, sizeof *file);
    const char *separator = strrchr(path, '/');
    const char *folder = anycl__pool_copy(&walker->pool, path, separator ? (size_t)(separator + 1 - path) : 0);
    const char *copy = anycl__pool_copy(&walker->pool, text->data, text->size);
    if (!file || !folder || !copy)
        return;
    *file = (struct walked_file){NULL, folder, {copy, text->size}};
    walker->last->next = file;
    walker->last = file;
}

static bool read_and_visit(struct walker *walker, const char *name, const char *path, struct hash place)
{
    struct buffer bytes = {0}, text = {0};
    bool found = walker->walk->read(walker->walk->context, path, &bytes);
    if (found)
        anycl__text_decode(bytes.data, bytes.size, &text);
    walker->pool.failed |= bytes.failed || text.failed;
    struct include_attempt attempt = {name, path, found ? &bytes : NULL, found ? &text : NULL};
    if (!walker->pool.failed)
        walker->walk->visit(walker->walk->context, &attempt);
    if (found && anycl__hash_index_add(&walker->files, place, NULL))
        queue_file(walker, path, &text);
    anycl__buffer_free(&bytes);
    anycl__buffer_free(&text);
    return found;
}

static bool try_folder(struct walker *walker, const char *folder, const char *name)
{
    struct buffer path = {0};
    size_t length = strlen(folder);
    anycl__buffer_printf(&path, "%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "", name);
    struct hash place = anycl__hash_of_place(anycl__buffer_text(&path));
    walker->pool.failed |= path.failed;
    uint32_t number = UINT32_MAX;
    if (!path.failed && anycl__hash_index_add(&walker->attempts, anycl__hash_extend_text(place, name), &number)) {
        bool found = read_and_visit(walker, name, path.data, place);
        anycl__buffer_append(&walker->found, &found, 1);
    }
    anycl__buffer_free(&path);
    return number < walker->found.size && walker->found.data[number];
}

static void search(struct walker *walker, const struct walked_file *includer, struct bytes spelling, bool is_quoted)
{
    bool is_full = walker->files.count >= LIMIT_INCLUDED_FILES || walker->attempts.count >= MOST_ATTEMPTS;
    walker->uncertain |= is_full;
    if (is_full || !spelling.size)
        return;
    const char *name = anycl__pool_copy(&walker->pool, spelling.data, spelling.size);
    if (!name)
        return;
    if (name[0] == '/' || (name[0] && name[1] == ':')) {
        try_folder(walker, "", name);
        return;
    }
    bool found = is_quoted && try_folder(walker, includer->folder, name);
    for (size_t i = 0; !found && i < walker->walk->options->include_folder_count; i++)
        found = try_folder(walker, walker->walk->options->include_folders[i], name);
    if (!found)
        try_folder(walker, ".", name);
}

static const char *value_of_macro(const struct build_options *options, const char *name, size_t length)
{
    for (size_t i = 0; i < options->macro_count; i++)
        if (strncmp(options->macros[i].name, name, length) == 0 && !options->macros[i].name[length])
            return options->macros[i].value;
    return NULL;
}

/* As in #include QUOTED(FOLDER/name.h), where an option may define FOLDER. */
static void follow_argument(struct walker *walker, const struct walked_file *file, const char *at, const char *end)
{
    const char *start = NULL, *stop = at;
    for (; stop < end && stop - at < LONGEST_NAME && *stop != ')' && *stop != '\n'; stop++)
        start = *stop == '(' ? stop + 1 : start;
    if (!start || !memchr(start, '.', (size_t)(stop - start)))
        return;
    const char *separator = memchr(start, '/', (size_t)(stop - start));
    const char *folder = separator ? value_of_macro(walker->walk->options, start, (size_t)(separator - start)) : NULL;
    struct buffer name = {0};
    start = folder ? separator : start;
    anycl__buffer_printf(&name, "%s%.*s", folder ? folder : "", (int)(stop - start), start);
    walker->pool.failed |= name.failed;
    search(walker, file, (struct bytes){name.data, name.size}, true);
    anycl__buffer_free(&name);
}

static void follow_directives(struct walker *walker, const struct walked_file *file)
{
    const char *end = (const char *)file->text.data + file->text.size;
    for (const char *at = file->text.data; at < end; at++) {
        struct bytes name = {0};
        bool is_quoted = false;
        if (*at == '#' && anycl__read_include_directive(at + 1, end, &name, &is_quoted)) {
            walker->includes_a_macro |= !name.data;
            if (!name.data)
                follow_argument(walker, file, at, end);
        } else if (*at == '#') {
            const char *rest = skip_blanks(at + 1, end);
            walker->uncertain |= skip_word(&rest, end, "embed");
        } else if (*at == '_' && read_has_include(at, end, &name, &is_quoted)) {
            walker->uncertain |= !name.data;
        }
        if (name.data)
            search(walker, file, name, is_quoted);
    }
}

/* A macro's value may name a file in quotes or brackets, or bare, to be turned into a string. */
static void follow_value(struct walker *walker, const struct walked_file *file, const char *at, const char *end)
{
    bool is_quoted;
    struct bytes name = read_name(at, end, &is_quoted);
    if (!name.data) {
        const char *stop = at;
        while (stop < end && !strchr(" \t\n(),;", *stop))
            stop++;
        if (stop > at && (*at < '0' || *at > '9') && memchr(at, '.', (size_t)(stop - at)))
            name = (struct bytes){at, (size_t)(stop - at)};
        is_quoted = true;
    }
    search(walker, file, name, is_quoted);
}

static void follow_definitions(struct walker *walker, const struct walked_file *file)
{
    const char *end = (const char *)file->text.data + file->text.size;
    for (const char *at = file->text.data; (at = memchr(at, '#', (size_t)(end - at)));) {
        at = skip_blanks(at + 1, end);
        if (!skip_word(&at, end, "define"))
            continue;
        while (at < end && !strchr(" \t\n", *at))
            at++;
        follow_value(walker, file, skip_blanks(at, end), end);
    }
}

static void follow_options(struct walker *walker, const struct walked_file *source)
{
    const struct build_options *options = walker->walk->options;
    for (size_t i = 0; i < options->macro_count; i++)
        if (options->macros[i].value)
            follow_value(walker, source, options->macros[i].value, strchr(options->macros[i].value, '\0'));
}

enum walk_result anycl__includes_walk(const struct include_walk *walk)
{
    struct walked_file source = {NULL, walk->folder ? walk->folder : ".", {walk->text ? walk->text : "", walk->size}};
    struct walker walker = {.walk = walk, .last = &source};
    for (const struct walked_file *file = &source; file; file = file->next) {
        bool included_a_macro = walker.includes_a_macro;
        follow_directives(&walker, file);
        if (walker.includes_a_macro && !included_a_macro) {
            follow_options(&walker, &source);
            for (const struct walked_file *earlier = &source; earlier != file; earlier = earlier->next)
                follow_definitions(&walker, earlier);
        }
        if (walker.includes_a_macro)
            follow_definitions(&walker, file);
    }
    bool failed = walker.pool.failed || walker.attempts.failed || walker.files.failed || walker.found.failed;
    anycl__pool_free(&walker.pool);
    anycl__hash_index_free(&walker.attempts);
    anycl__hash_index_free(&walker.files);
    anycl__buffer_free(&walker.found);
    if (failed)
        return WALK_OUT_OF_MEMORY;
    return walker.uncertain ? WALK_UNCERTAIN : walker.includes_a_macro ? WALK_GUESSED : WALK_COMPLETE;
}

static bool may_have_optional_headers(struct bytes text)
{
    const char *end = (const char *)text.data + text.size;
    for (const char *at = text.data; text.size && (at = memchr(at, '_', (size_t)(end - at))); at++)
        if (skip_word(&at, end, "__has_include"))
            return true;
    return false;
}

void anycl__list_optional_headers(struct bytes text, struct buffer *names)
{
    struct buffer code = {0};
    if (may_have_optional_headers(text))
        anycl__text_code(text, &code);
    for (const char *at = code.data; at && (at = strstr(at, "__has_include")); at++) {
        struct bytes name;
        bool is_quoted;
        if (read_has_include(at, code.data + code.size, &name, &is_quoted) && name.size) {
            anycl__buffer_append(names, name.data, name.size);
            anycl__buffer_append(names, "", 1);
        }
    }
    names->failed |= code.failed;
    anycl__buffer_free(&code);
}

struct comparison {
    const struct bundle_program *program;
    const struct include_walk *caller;
    struct hash_index sought, found; /* of the names that the program has */
    struct buffer optional_names;
    struct hash_index all_found;
    bool differs;
};

static bool read_for_caller(void *context, const char *path, struct buffer *bytes)
{
    const struct comparison *comparison = context;
    return comparison->caller->read(comparison->caller->context, path, bytes);
}

/* One name may stand for several files, in different folders. With no text, any of them counts. */
static bool has_header(const struct bundle_program *program, struct hash name, const struct buffer *text)
{
    struct hash content = text ? anycl__text_hash(text->data, text->size) : name;
    for (uint32_t i = 0; i < program->include_count; i++)
        if (anycl__hash_equal(program->includes[i].name, name) &&
            (!text || anycl__hash_equal(program->includes[i].content, content)))
            return true;
    return false;
}

/* No compiler takes such a file, but a stored bundle may have been made from it. Its hash tells the encoding. */
static bool has_header_without_mark(const struct bundle_program *program, struct hash name, const struct buffer *bytes)
{
    bool has = false;
    for (size_t i = 0; i < WIDE_ENCODING_COUNT && anycl__text_lacks_mark(bytes->data, bytes->size); i++) {
        struct buffer text = {0};
        anycl__text_decode_as(&anycl__wide_encodings[i], (struct bytes){bytes->data, bytes->size}, &text);
        has |= !text.failed && has_header(program, name, &text);
        anycl__buffer_free(&text);
    }
    return has;
}

static void compare_header(void *context, const struct include_attempt *attempt)
{
    struct comparison *comparison = context;
    const struct bundle_program *program = comparison->program;
    struct hash name = anycl__hash(attempt->name, strlen(attempt->name));
    bool is_known = has_header(program, name, NULL);
    if (is_known)
        anycl__hash_index_add(&comparison->sought, name, NULL);
    if (!attempt->text)
        return;
    anycl__hash_index_add(&comparison->all_found, name, NULL);
    anycl__list_optional_headers((struct bytes){attempt->text->data, attempt->text->size}, &comparison->optional_names);
    if (is_known)
        anycl__hash_index_add(&comparison->found, name, NULL);
    comparison->differs |= is_known && !has_header(program, name, attempt->text) &&
                           !has_header_without_mark(program, name, attempt->bytes);
}

/* The program lists every header that was there, so one that it lacks was absent. */
static void compare_optional_headers(struct comparison *comparison)
{
    const struct buffer *names = &comparison->optional_names;
    uint32_t found_count = comparison->all_found.count;
    for (size_t offset = 0; offset < names->size; offset += strlen(names->data + offset) + 1) {
        struct hash name = anycl__hash(names->data + offset, strlen(names->data + offset));
        uint32_t number = UINT32_MAX;
        anycl__hash_index_add(&comparison->all_found, name, &number);
        bool is_there = number < found_count, was_there = has_header(comparison->program, name, NULL);
        comparison->differs |= is_there ? !was_there : was_there && !comparison->caller->misses_named_headers;
    }
}

enum header_match anycl__includes_match(const struct bundle_program *program, struct include_walk walk)
{
    struct comparison comparison = {.program = program, .caller = &walk};
    struct include_walk comparing = walk;
    comparing.read = read_for_caller;
    comparing.visit = compare_header;
    comparing.context = &comparison;
    anycl__list_optional_headers((struct bytes){walk.text, walk.size}, &comparison.optional_names);
    bool needs_walk = program->include_count || comparison.optional_names.size;
    bool has_memory = !needs_walk || anycl__includes_walk(&comparing) != WALK_OUT_OF_MEMORY;
    compare_optional_headers(&comparison);
    has_memory &= !comparison.sought.failed && !comparison.found.failed && !comparison.all_found.failed &&
                  !comparison.optional_names.failed;
    bool has_seen_all = comparison.found.count == comparison.sought.count;
    anycl__hash_index_free(&comparison.sought);
    anycl__hash_index_free(&comparison.found);
    anycl__hash_index_free(&comparison.all_found);
    anycl__buffer_free(&comparison.optional_names);
    return comparison.differs || !has_memory ? HEADERS_DIFFER : has_seen_all ? HEADERS_SEEN : HEADERS_TRUSTED;
}
