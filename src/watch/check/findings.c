/* Writes findings and sends them. */
#include "watch/check/findings.h"

#include "bundle/containers/hash.h"
#include "os/environment.h"
#include "os/lock.h"
#include "os/path.h"
#include "watch/check/table.h"
#include "watch/watcher.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static struct os_once once;
static unsigned long choices;
static struct os_mutex lock;
static struct table described; /* the places */

static void forget_places(void)
{
    lock = (struct os_mutex){0};
    described = (struct table){0};
}

static void start(void)
{
    const char *text = anycl__variable(CHOICES_VARIABLE);
    choices = text ? strtoul(text, NULL, 10) : ALL_CHOICES;
    pthread_atfork(NULL, NULL, forget_places);
}

bool is_chosen(enum choice wanted)
{
    anycl__once(&once, start);
    return choices & wanted;
}

uint64_t place_of(const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    anycl__buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    uint64_t place = 0;
    memcpy(&place, anycl__hash(anycl__buffer_text(&text), text.size).bytes, sizeof place);
    anycl__buffer_free(&text);
    return place;
}

static void add_key(struct buffer *finding, const char *key)
{
    bool is_first = finding->size && finding->data[finding->size - 1] == '{';
    anycl__buffer_printf(finding, "%s\"%s\":", is_first ? "" : ",", key);
}

void add_text(struct buffer *finding, const char *key, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    anycl__buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    add_key(finding, key);
    anycl__buffer_append_text(finding, "\"");
    for (const char *c = anycl__buffer_text(&text); *c; c++)
        anycl__buffer_printf(finding, (unsigned char)*c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    anycl__buffer_append_text(finding, "\"");
    anycl__buffer_free(&text);
}

void add_number(struct buffer *finding, const char *key, int64_t number)
{
    add_key(finding, key);
    anycl__buffer_printf(finding, "%" PRId64, number);
}

void add_ids(struct buffer *finding, const char *key, const uint64_t ids[3])
{
    add_key(finding, key);
    anycl__buffer_printf(finding, "[%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]", ids[0], ids[1], ids[2]);
}

/* The address is one within the call, as the file has it. */
void add_caller(struct buffer *finding, const void *return_address)
{
    Dl_info information;
    struct link_map *module = NULL;
    if (!dladdr1(return_address, &information, (void **)&module, RTLD_DL_LINKMAP) || !module)
        return;
    char *path = *module->l_name ? anycl__path_resolve(module->l_name) : anycl__executable_path();
    add_text(finding, "module", "%s", path ? path : module->l_name);
    add_text(finding, "address", "0x%" PRIxPTR, (uintptr_t)return_address - module->l_addr - 1);
    free(path);
}

void begin_part(struct buffer *finding, const char *key)
{
    add_key(finding, key);
    anycl__buffer_append_text(finding, "{");
}

void end_part(struct buffer *finding)
{
    anycl__buffer_append_text(finding, "}");
}

static void begin_record(struct buffer *record, uint64_t place, int64_t count)
{
    *record = (struct buffer){0};
    anycl__buffer_append_text(record, "{");
    add_text(record, "place", "%" PRIx64, place);
    add_number(record, "count", count);
}

void send_finding(struct buffer *finding)
{
    anycl__buffer_append_text(finding, "}\n");
    if (!finding->failed)
        send_to_command(finding->data, finding->size);
    anycl__buffer_free(finding);
}

void send_count(uint64_t place, int64_t count)
{
    struct buffer record;
    if (!count)
        return;
    begin_record(&record, place, count);
    send_finding(&record);
}

bool begin_finding(struct buffer *finding, uint64_t place, const char *kind, int64_t count)
{
    anycl__mutex_lock(&lock);
    bool is_new = !table_get(&described, place);
    if (is_new)
        table_put(&described, place, &described);
    anycl__mutex_unlock(&lock);
    if (!is_new) {
        send_count(place, count);
        return false;
    }
    begin_record(finding, place, count);
    add_text(finding, "kind", "%s", kind);
    return true;
}
