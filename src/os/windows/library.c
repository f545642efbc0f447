/* DLLs, and the paths of modules. */
#include "os/library.h"

#include "os/fault.h"
#include "os/lock.h"
#include "os/path.h"
#include "os/thread.h"
#include "os/windows/windows.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char system_opencl_path[4 * MAX_PATH];

bool anycl__libraries_available(void)
{
    return true;
}

static void describe_error(const char *name, DWORD error, char *reason, size_t capacity)
{
    char text[256] = "";
    FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, error, 0, text, sizeof text, NULL);
    snprintf(reason, capacity, "%s: %.*s (error %lu)", name, (int)strcspn(text, ".\r\n"), text, error);
}

/* The error mode keeps Windows from showing a dialog about a missing dependency. */
struct os_library *anycl__library_open(const char *name, char *reason, size_t capacity)
{
    wchar_t *wide = anycl__fault(OS_LIBRARY) ? NULL : anycl__widen(name);
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE library = wide ? LoadLibraryW(wide) : NULL;
    if (!library)
        describe_error(name, wide ? GetLastError() : ERROR_OUTOFMEMORY, reason, capacity);
    SetThreadErrorMode(mode, NULL);
    free(wide);
    return (struct os_library *)library;
}

bool anycl__library_is_loaded(const char *name)
{
    wchar_t *wide = anycl__widen(name);
    bool is_loaded = wide && GetModuleHandleW(wide);
    free(wide);
    return is_loaded;
}

os_function anycl__library_function(struct os_library *library, const char *name)
{
    return (os_function)GetProcAddress((HMODULE)library, name);
}

bool anycl__library_files(const char *name, struct os_names *files)
{
    struct os_file_status status;
    return anycl__file_status(name, &status) ? anycl__names_add(files, name, strlen(name)) : errno != ENOMEM;
}

/* By its full path, because the OpenCL.dll beside the program may be AnyCL's own. */
static void find_system_opencl(void)
{
    wchar_t path[MAX_PATH + sizeof "\\OpenCL.dll"] = L"";
    if (GetSystemDirectoryW(path, MAX_PATH) >= MAX_PATH)
        path[0] = L'\0';
    wcscat(path, L"\\OpenCL.dll");
    WideCharToMultiByte(CP_UTF8, 0, path, -1, system_opencl_path, sizeof system_opencl_path, NULL, NULL);
}

const char *anycl__system_opencl_library(void)
{
    static struct os_once once;
    anycl__once(&once, find_system_opencl);
    return system_opencl_path;
}

static HMODULE module_of(os_function function, DWORD flags)
{
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, (LPCWSTR)(uintptr_t)function, &module);
    return module;
}

HMODULE anycl__this_module(void)
{
    return module_of((os_function)anycl__this_module, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
}

void anycl__pin_module(void)
{
    module_of((os_function)anycl__pin_module, GET_MODULE_HANDLE_EX_FLAG_PIN);
}

static char *path_of_module(HMODULE module)
{
    wchar_t *wide = module ? malloc(LONGEST_WIDE_PATH * sizeof *wide) : NULL;
    char *path = wide && GetModuleFileNameW(module, wide, LONGEST_WIDE_PATH) ? anycl__narrow(wide) : NULL;
    free(wide);
    return path;
}

char *anycl__library_path_of(os_function function)
{
    return path_of_module(module_of(function, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT));
}

char *anycl__module_path(void)
{
    return path_of_module(anycl__this_module());
}

char *anycl__executable_path(void)
{
    return path_of_module(GetModuleHandleW(NULL));
}
