/* Libraries may still release objects after this one's destructor has run. Each of those takes back its report. */
#include "watch/check/leaks.h"

#include "os/lock.h"
#include "watch/check/findings.h"
#include "watch/check/table.h"

#include <pthread.h>
#include <stdlib.h>

struct holding {
    const char *noun;
    struct call call;
    long references;
    bool is_reported;
};

static struct os_mutex lock;
static struct table holdings; /* by handle */

/* The parent answers for what it has made. */
static void forget_holdings(void)
{
    lock = (struct os_mutex){0};
    holdings = (struct table){0};
}

__attribute__((constructor)) static void start(void)
{
    pthread_atfork(NULL, NULL, forget_holdings);
}

void note_creation(const void *handle, const char *noun, struct call call)
{
    struct holding *holding = handle && is_chosen(CHOICE_LEAKS) ? malloc(sizeof *holding) : NULL;
    if (!holding)
        return;
    *holding = (struct holding){noun, call, .references = 1};
    anycl__mutex_lock(&lock);
    struct holding *earlier = table_get(&holdings, (uintptr_t)handle);
    free(table_put(&holdings, (uintptr_t)handle, holding) ? earlier : holding);
    anycl__mutex_unlock(&lock);
}

static uint64_t place_of_leak(const struct holding *holding)
{
    return place_of("leak %s %p", holding->call.function, holding->call.caller);
}

void note_references(const void *handle, int change)
{
    anycl__mutex_lock(&lock);
    struct holding *holding = table_get(&holdings, (uintptr_t)handle);
    if (holding)
        holding->references += change;
    if (holding && holding->references == 0) {
        table_remove(&holdings, (uintptr_t)handle);
        if (holding->is_reported)
            send_count(place_of_leak(holding), -1);
        free(holding);
    }
    anycl__mutex_unlock(&lock);
}

__attribute__((destructor)) static void report_leaks(void)
{
    anycl__mutex_lock(&lock);
    for (size_t i = 0; i < holdings.capacity; i++) {
        struct holding *holding = holdings.entries[i].value;
        struct buffer finding;
        if (!holding)
            continue;
        holding->is_reported = true;
        if (!begin_finding(&finding, place_of_leak(holding), "leak", 1))
            continue;
        add_text(&finding, "function", "%s", holding->call.function);
        add_caller(&finding, holding->call.caller);
        add_text(&finding, "message", "%s from %s is never released", holding->noun, holding->call.function);
        send_finding(&finding);
    }
    anycl__mutex_unlock(&lock);
}
