/* Tells debuggers and profilers of code that the system's loader did not load. Only Linux has any that listen. */
#ifndef ANYCL_OS_DEBUGGER_H
#define ANYCL_OS_DEBUGGER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __linux__
#define OS_HAS_DEBUGGERS true
#else
#define OS_HAS_DEBUGGERS false
#endif

/* It starts as gdb's jit_code_entry does. */
struct os_symbol_file {
    struct os_symbol_file *next, *previous;
    const void *data; /* an ELF file whose addresses are those in this process */
    uint64_t size;
    const struct os_symbol_list *list;
};

/* The file must stay where it is until it is withdrawn. Withdrawing one that is {0} does nothing. */
void anycl__debugger_announce(struct os_symbol_file *file);
void anycl__debugger_withdraw(struct os_symbol_file *file);

bool anycl__debugger_is_attached(void);

/* Puts a part of a file in place of executable pages that have the same bytes. Profilers then read that file. */
bool anycl__pages_replace_with_file(void *pages, size_t size, const char *path, uint64_t offset);

#endif
