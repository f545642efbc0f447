/* Dynamic libraries, on dlopen. */
#include "os/library.h"

#include "os/fault.h"
#include "os/path.h"
#include "os/thread.h"

#include <dlfcn.h>
#include <stdio.h>

#ifndef __APPLE__
#include <link.h>
#endif

/* Naming dlopen would make every fully static link print a warning, so it is looked up. */
static void *call_dlopen(const char *name, int flags)
{
    void *(*open_library)(const char *, int) = (void *(*)(const char *, int))dlsym(RTLD_DEFAULT, "dlopen");
    return open_library ? open_library(name, flags) : NULL;
}

#ifdef __APPLE__

bool anycl__libraries_available(void)
{
    return true;
}

static bool is_in_executable(const void *address)
{
    (void)address;
    return false; /* dladdr gives the executable's real path here */
}

#else

struct executable_facts {
    uintptr_t address;
    bool holds_address, has_interpreter;
};

/* The executable comes first. */
static int inspect_executable(struct dl_phdr_info *object, size_t size, void *argument)
{
    (void)size;
    struct executable_facts *facts = argument;
    for (unsigned i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        facts->has_interpreter |= segment->p_type == PT_INTERP;
        facts->holds_address |=
            segment->p_type == PT_LOAD && facts->address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz;
    }
    return 1;
}

bool anycl__libraries_available(void)
{
    struct executable_facts facts = {0};
    dl_iterate_phdr(inspect_executable, &facts);
    return facts.has_interpreter;
}

static bool is_in_executable(const void *address)
{
    struct executable_facts facts = {.address = (uintptr_t)address};
    dl_iterate_phdr(inspect_executable, &facts);
    return facts.holds_address;
}

#endif

struct os_library *anycl__library_open(const char *name, char *reason, size_t capacity)
{
    if (!anycl__libraries_available()) {
        snprintf(reason, capacity, "a fully static program cannot load libraries");
        return NULL;
    }
    void *library = anycl__fault(OS_LIBRARY) ? NULL : call_dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        const char *error = dlerror();
        snprintf(reason, capacity, "%s", error ? error : "the library could not be loaded");
    }
    return library;
}

bool anycl__library_is_loaded(const char *name)
{
    struct os_library *library = anycl__libraries_available() ? call_dlopen(name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (library)
        dlclose(library);
    return library != NULL;
}

os_function anycl__library_function(struct os_library *library, const char *name)
{
    return (os_function)dlsym(library, name);
}

char *anycl__library_path_of(os_function function)
{
    Dl_info found;
    if (is_in_executable((const void *)function))
        return anycl__executable_path();
    if (!dladdr((const void *)function, &found) || !found.dli_fname)
        return NULL;
    return anycl__path_resolve(found.dli_fname);
}

char *anycl__module_path(void)
{
    return anycl__library_path_of((os_function)anycl__module_path);
}

void anycl__pin_module(void)
{
    Dl_info found;
    if (!is_in_executable((const void *)anycl__pin_module) && dladdr((const void *)anycl__pin_module, &found))
        call_dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
