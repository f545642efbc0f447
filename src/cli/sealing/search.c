/* The search has stages, surest first. All but the first could guess for ever, so they start from text that declares a
 * kernel, and have a budget. */
#include "cli/sealing/search.h"

#include "bundle/limits.h"
#include "bundle/source/key.h"
#include "bundle/source/parameters/parameters.h"
#include "bundle/source/text.h"
#include "bundle/source/unicode.h"
#include "cli/expressions/object.h"
#include "cli/sealing/addresses.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_SOURCE = 12,
    BUDGET = 128 * MEBIBYTE, /* of bytes to hash, for each starting point of a stage */
    COST_OF_A_KEY = 64,
    LONGEST_SCRAP = 32, /* of other data that adjoins an array and could be text */
    LONGEST_PADDING = 64,
    MOST_MIXED_STRINGS = 4,
    POINTER_SIZE = 8,
    RELOCATION_SIZE = 24 /* ELF's, which ends with the pointer */
};

struct searcher {
    struct source_search *search;
    struct bytes file;
    const struct bundle_program **options; /* a program for each set of options and parameters */
    struct span *strings;                  /* every run of text */
    size_t option_count, string_count;
    unsigned stage;
    long budget;
};

/* A text that defines a parameter has another key, and so stays: a stub has no room for the value. */
static struct hash key_as_in(const struct bundle_program *program, struct hash text)
{
    return anycl__key_with_parameters(anycl__key_of_text(text, program->options), parameters_of(program));
}

bool has_source(const struct bundle_program *program, struct hash text)
{
    return anycl__hash_equal(program->key, key_as_in(program, text));
}

void join_pieces(struct bytes file, const struct span *pieces, size_t count, struct buffer *text)
{
    struct buffer joined = {0};
    for (size_t i = 0; i < count; i++)
        anycl__buffer_append(&joined, bytes_of(file, pieces[i]).data, pieces[i].size);
    anycl__text_decode(buffer_contents(&joined), joined.size, text);
    anycl__buffer_free(&joined);
}

static int compare_keys(const void *first, const void *second)
{
    const struct bundle_program *const *a = first, *const *b = second;
    return memcmp(&(*a)->key, &(*b)->key, sizeof(struct hash));
}

static const struct bundle_program *find_program(const struct searcher *searcher, struct hash text)
{
    const struct source_search *search = searcher->search;
    for (size_t i = 0; i < searcher->option_count; i++) {
        const struct bundle_program *wanted = &(struct bundle_program){.key = key_as_in(searcher->options[i], text)};
        const struct bundle_program **found = (const struct bundle_program **)bsearch(
            (void *)&wanted, (void *)search->programs, search->program_count, sizeof *search->programs, compare_keys);
        if (found)
            return *found;
    }
    return NULL;
}

/* A file may hold several copies of a source. But strings that merely could be joined into a known one stay. */
static bool is_known(const struct source_search *search, const struct found_source *source)
{
    for (const struct found_source *other = search->found; other && other < search->found + search->found_count;
         other++)
        if (anycl__hash_equal(other->text, source->text) &&
            ((other->stage != source->stage && source->piece_count > 1) ||
             (other->piece_count == source->piece_count &&
              memcmp(other->pieces, source->pieces, source->piece_count * sizeof *source->pieces) == 0)))
            return true;
    return false;
}

/* Returns whether the pieces are the source of a program, and if so notes them. */
static bool guess(struct searcher *searcher, const struct span *pieces, size_t count)
{
    struct buffer text = {0};
    join_pieces(searcher->file, pieces, count, &text);
    struct found_source source = {NULL, anycl__text_hash(buffer_contents(&text), text.size), pieces, count,
                                  searcher->stage};
    searcher->budget -= (long)(text.size + COST_OF_A_KEY * (count + searcher->option_count));
    anycl__buffer_free(&text);
    source.program = find_program(searcher, source.text);
    struct source_search *search = searcher->search;
    if (source.program && !is_known(search, &source)) {
        source.pieces = (const void *)pool_copy(search->pool, pieces, count * sizeof *pieces);
        APPEND(search->found, search->found_count, source);
    }
    return source.program != NULL;
}

static bool is_all_found(const struct source_search *search)
{
    for (size_t i = 0; i < search->program_count; i++) {
        size_t j = 0;
        while (j < search->found_count && !has_source(search->programs[i], search->found[j].text))
            j++;
        if (j == search->found_count)
            return false;
    }
    return true;
}

static bool declares_kernel(const struct searcher *searcher, struct span span)
{
    return find_kernel_declaration(bytes_of(searcher->file, span)) != NULL;
}

static void find_whole_strings(struct searcher *searcher)
{
    for (size_t i = 0; i < searcher->string_count; i++)
        if (searcher->strings[i].size >= SHORTEST_SOURCE)
            guess(searcher, &searcher->strings[i], 1);
}

/* A linker stores a string only once if it is the end of another. */
static void find_shared_ends(struct searcher *searcher)
{
    const char *data = searcher->file.data;
    for (size_t i = 0, count = searcher->search->found_count; i < count && searcher->search->program_count > 1; i++) {
        const struct found_source *source = &searcher->search->found[i];
        struct span end = source->pieces[source->piece_count - 1];
        long open_braces = 0;
        for (searcher->budget = 8L * BUDGET / (long)count; end.size > SHORTEST_SOURCE && searcher->budget > 0;) {
            char last = data[end.offset];
            end = (struct span){end.offset + 1, end.size - 1};
            open_braces += (last == '{') - (last == '}');
            if (open_braces == 0 && (strchr("\n;}", last) || (last == ' ' && strchr("_k", data[end.offset]))))
                guess(searcher, &end, 1);
        }
    }
}

/* An array without a NUL at each end runs into its neighbours, which may be such arrays too. Returns whether all of the
 * span is sources and scraps: a source that is merely a part of some longer code must stay. */
static bool split_arrays(struct searcher *searcher, struct span span, bool tries_line_ends)
{
    const char *data = searcher->file.data;
    if (!looks_like_code(bytes_of(searcher->file, span)))
        return true;
    for (size_t start = 0; start < LONGEST_SCRAP && start < span.size; start++) {
        if (looks_like_code((struct bytes){data + span.offset, start}))
            break;
        for (size_t end = span.size; end >= start + SHORTEST_SOURCE && searcher->budget > 0; end--) {
            if (span.size - end > LONGEST_SCRAP && !(tries_line_ends && strchr("\n}", data[span.offset + end - 1])))
                continue;
            size_t count = searcher->search->found_count;
            if (guess(searcher, &(struct span){span.offset + start, end - start}, 1) &&
                split_arrays(searcher, (struct span){span.offset + end, span.size - end}, true))
                return true;
            searcher->search->found_count = count;
        }
    }
    return false;
}

static void find_arrays(struct searcher *searcher)
{
    for (size_t i = 0; i < searcher->string_count; i++) {
        searcher->budget = 4L * BUDGET;
        if (declares_kernel(searcher, searcher->strings[i]) && !split_arrays(searcher, searcher->strings[i], false))
            split_arrays(searcher, searcher->strings[i], true);
    }
}

/* What the pieces before one have in them. */
struct tally {
    long open_braces, kernels;
};

/* Tries all the pieces, and then each stretch of them that declares a kernel and closes its braces. */
static void guess_stretches(struct searcher *searcher, const struct span *pieces, size_t count)
{
    struct tally *tallies = allocate(count + 1, sizeof *tallies);
    for (size_t i = 0; i < count; i++) {
        tallies[i + 1] =
            (struct tally){tallies[i].open_braces, tallies[i].kernels + declares_kernel(searcher, pieces[i])};
        const char *text = bytes_of(searcher->file, pieces[i]).data;
        for (size_t j = 0; j < pieces[i].size; j++)
            tallies[i + 1].open_braces += (text[j] == '{') - (text[j] == '}');
    }
    searcher->budget = count > 1 && !guess(searcher, pieces, count) && tallies[count].kernels ? BUDGET : 0;
    for (size_t length = 2; length < count && searcher->budget > 0; length++)
        for (size_t i = 0; i + length <= count && searcher->budget-- > 0; i++)
            if (tallies[i + length].kernels > tallies[i].kernels &&
                tallies[i + length].open_braces == tallies[i].open_braces)
                guess(searcher, pieces + i, length);
    free(tallies);
}

static bool is_terminated(struct bytes file, struct span span)
{
    return end_of(span) < file.size && ((const char *)file.data)[end_of(span)] == '\0';
}

/* Takes every `stride`th word from `first` on, and tries each unbroken series of pointers to strings. */
static void follow_pointers(struct searcher *searcher, struct bytes image, size_t first, size_t stride)
{
    struct address_map map = map_addresses(image);
    size_t base = (size_t)((const char *)image.data - (const char *)searcher->file.data), count = 0;
    struct span *pieces = NULL;
    for (size_t at = first; at < image.size + stride; at += stride) {
        uint64_t offset = offset_of_pointer(&map, little_endian_at(image, at, POINTER_SIZE));
        struct span piece = offset && offset < image.size ? text_at(searcher->file, base + offset) : (struct span){0};
        if (piece.offset && is_terminated(searcher->file, piece)) {
            APPEND(pieces, count, piece);
        } else if (count) {
            guess_stretches(searcher, pieces, count);
            free(pieces);
            pieces = NULL;
            count = 0;
        }
    }
    free(pieces);
}

static void find_tables_in(struct searcher *searcher, struct bytes image)
{
    follow_pointers(searcher, image, 0, POINTER_SIZE);
    for (size_t first = 0; first < RELOCATION_SIZE && object_format(image) == OBJECT_ELF; first += POINTER_SIZE)
        follow_pointers(searcher, image, first, RELOCATION_SIZE);
}

/* Arrays of pointers, which often have a string for each line. */
static void find_tables(struct searcher *searcher)
{
    struct bytes member;
    if (object_format(searcher->file) != OBJECT_UNIVERSAL)
        find_tables_in(searcher, searcher->file);
    else
        for (size_t position = 0; next_member(searcher->file, &position, &member);)
            find_tables_in(searcher, member);
}

static bool are_neighbours(struct bytes file, struct span first, struct span second)
{
    static const char zeros[LONGEST_PADDING];
    size_t gap = second.offset - end_of(first);
    return gap <= sizeof zeros && memcmp((const char *)file.data + end_of(first), zeros, gap) == 0;
}

/* Where code fills the array, a compiler tends to store the strings in their order. */
static void find_neighbours(struct searcher *searcher)
{
    const struct span *strings = searcher->strings;
    for (size_t first = 0, next = 1; first < searcher->string_count; first = next++) {
        while (next < searcher->string_count && are_neighbours(searcher->file, strings[next - 1], strings[next]))
            next++;
        guess_stretches(searcher, strings + first, next - first);
    }
}

struct mixture {
    struct span *code, pieces[MOST_MIXED_STRINGS];
    size_t code_count, size;
};

/* Fills the places from `place` on in every way, but for the `fixed` one. */
static void mix(struct searcher *searcher, struct mixture *mixture, size_t place, size_t fixed)
{
    place += place == fixed;
    if (place == mixture->size) {
        guess(searcher, mixture->pieces, mixture->size);
        return;
    }
    for (size_t i = 0; i < mixture->code_count && searcher->budget > 0; i++) {
        mixture->pieces[place] = mixture->code[i];
        mix(searcher, mixture, place + 1, fixed);
    }
}

/* A few strings from anywhere, such as a header that several programs share and the kernels of one. */
static void find_mixtures(struct searcher *searcher)
{
    struct mixture mixture = {0};
    for (size_t i = 0; i < searcher->string_count; i++)
        if (searcher->strings[i].size >= SHORTEST_SOURCE && is_terminated(searcher->file, searcher->strings[i]) &&
            looks_like_code(bytes_of(searcher->file, searcher->strings[i])))
            APPEND(mixture.code, mixture.code_count, searcher->strings[i]);
    for (mixture.size = 2; mixture.size <= MOST_MIXED_STRINGS && !is_all_found(searcher->search); mixture.size++) {
        searcher->budget = 2L * BUDGET;
        for (size_t i = 0; i < mixture.code_count; i++) {
            for (size_t fixed = 0; fixed < mixture.size && declares_kernel(searcher, mixture.code[i]); fixed++) {
                mixture.pieces[fixed] = mixture.code[i];
                mix(searcher, &mixture, 0, fixed);
            }
        }
    }
    free(mixture.code);
}

static void list_options(struct searcher *searcher)
{
    struct hash_index seen = {0};
    for (size_t i = 0; i < searcher->search->program_count; i++) {
        const struct bundle_program *program = searcher->search->programs[i];
        if (anycl__hash_index_add(&seen, key_as_in(program, (struct hash){{0}}), NULL))
            APPEND(searcher->options, searcher->option_count, program);
    }
    if (seen.failed)
        out_of_memory();
    anycl__hash_index_free(&seen);
}

void find_sources(struct source_search *search)
{
    static void (*const joining_stages[])(struct searcher *) = {find_tables, find_neighbours, find_mixtures};
    if (search->program_count == 0)
        return;
    struct searcher searcher = {.search = search, .file = search->file};
    qsort((void *)search->programs, search->program_count, sizeof *search->programs, compare_keys);
    list_options(&searcher);
    bool has_kernels = false;
    for (struct span span = {0}; (span = next_text(search->file, end_of(span))).size;) {
        APPEND(searcher.strings, searcher.string_count, span);
        has_kernels = has_kernels || declares_kernel(&searcher, span);
    }
    find_whole_strings(&searcher);
    find_arrays(&searcher);
    for (size_t i = 0; i < COUNT_OF(joining_stages) && has_kernels && !is_all_found(search); i++) {
        searcher.stage++;
        joining_stages[i](&searcher);
    }
    find_shared_ends(&searcher);
    free((void *)searcher.options);
    free(searcher.strings);
}
