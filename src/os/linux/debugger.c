/* gdb looks for one list in each executable and library, and finds static names too. So ours clashes with no other JIT
 * compiler's, and needs no lock in common with it. */
#include "os/file.h"
#include "os/linux/symbol_list.h"
#include "os/lock.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NO_ACTION, ADDED, REMOVED, LONGEST_STATUS = 1 << 20 };

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names are gdb's */
__attribute__((used)) static struct jit_descriptor __jit_debug_descriptor = {.version = 1};

__attribute__((used, noinline)) static void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static const struct os_symbol_list own_list = {&__jit_debug_descriptor, __jit_debug_register_code};
static struct os_mutex lock;

bool anycl__debugger_is_attached(void)
{
    static const char key[] = "\nTracerPid:";
    char *status = anycl__file_read("/proc/self/status", LONGEST_STATUS, NULL);
    const char *line = status ? strstr(status, key) : NULL;
    bool is_attached = line && strtol(line + strlen(key), NULL, 10) != 0;
    free(status);
    return is_attached;
}

static void notify(const struct os_symbol_list *list, uint32_t action, struct os_symbol_file *file)
{
    list->descriptor->action = action;
    list->descriptor->changed = file;
    list->notify();
    list->descriptor->action = NO_ACTION;
}

/* A neighbour's list hides ours from gdb. Its lock is unknown, so it is shared only while a debugger is there. */
void anycl__debugger_announce(struct os_symbol_file *file)
{
    bool is_hidden = anycl__neighbours_list.descriptor && anycl__neighbours_list.notify;
    file->list = is_hidden && anycl__debugger_is_attached() ? &anycl__neighbours_list : &own_list;
    anycl__mutex_lock(&lock);
    file->previous = NULL;
    file->next = file->list->descriptor->first;
    if (file->next)
        file->next->previous = file;
    file->list->descriptor->first = file;
    notify(file->list, ADDED, file);
    anycl__mutex_unlock(&lock);
}

void anycl__debugger_withdraw(struct os_symbol_file *file)
{
    if (!file->list)
        return;
    anycl__mutex_lock(&lock);
    if (file->next)
        file->next->previous = file->previous;
    *(file->previous ? &file->previous->next : &file->list->descriptor->first) = file->next;
    notify(file->list, REMOVED, file);
    anycl__mutex_unlock(&lock);
}

/* A mapping that fails may have removed the pages, so another is tried first. */
bool anycl__pages_replace_with_file(void *pages, size_t size, const char *path, uint64_t offset)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    void *trial = mmap(NULL, size, PROT_READ | PROT_EXEC, MAP_PRIVATE, file, (off_t)offset);
    bool is_replaced = trial != MAP_FAILED && munmap(trial, size) == 0 &&
                       mmap(pages, size, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, file, (off_t)offset) == pages;
    close(file);
    return is_replaced;
}
