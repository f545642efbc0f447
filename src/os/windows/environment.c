/* What a Windows process is told about its surroundings: variables, folders, the machine's name and its memory. */
#include "os/environment.h"

#include "os/lock.h"
#include "os/path.h"
#include "os/system.h"
#include "os/windows/windows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_VARIABLE_NAME = 256 };

/* Windows has values in UTF-16 only. Each distinct one that is asked for is converted and then kept. */
struct kept_value {
    struct kept_value *next;
    char text[];
};

static struct os_mutex kept_mutex;
static struct kept_value *kept_values;
static wchar_t wide_value[LONGEST_WIDE_PATH];

static const char *keep_wide_value(void)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide_value, -1, NULL, 0, NULL, NULL);
    struct kept_value *value = HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, sizeof *value + (size_t)size + 1);
    if (!value)
        return NULL;
    WideCharToMultiByte(CP_UTF8, 0, wide_value, -1, value->text, size, NULL, NULL);
    for (const struct kept_value *known = kept_values; known; known = known->next) {
        if (strcmp(known->text, value->text) == 0) {
            HeapFree(GetProcessHeap(), 0, value);
            return known->text;
        }
    }
    value->next = kept_values;
    kept_values = value;
    return value->text;
}

const char *anycl__variable(const char *name)
{
    wchar_t wide_name[LONGEST_VARIABLE_NAME];
    if (!MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, LONGEST_VARIABLE_NAME))
        return NULL;
    anycl__mutex_lock(&kept_mutex);
    DWORD length = GetEnvironmentVariableW(wide_name, wide_value, LONGEST_WIDE_PATH);
    const char *value = length > 0 && length < LONGEST_WIDE_PATH ? keep_wide_value() : NULL;
    anycl__mutex_unlock(&kept_mutex);
    return value;
}

bool anycl__variable_set(const char *name, const char *value)
{
    wchar_t *wide_name = anycl__widen(name), *wide = anycl__widen(value ? value : "");
    bool is_set = wide_name && wide && _wputenv_s(wide_name, wide) == 0;
    free(wide);
    free(wide_name);
    return is_set;
}

/* A Windows program never has more rights than whoever set its environment. */
bool anycl__is_privileged(void)
{
    return false;
}

char *anycl__user_cache_folder(void)
{
    const char *folder = anycl__variable("LOCALAPPDATA");
    return folder ? anycl__path_join("", folder) : NULL;
}

void anycl__host_name(char *name, unsigned capacity)
{
    char found[MAX_COMPUTERNAME_LENGTH + 1];
    DWORD size = sizeof found;
    snprintf(name, capacity, "%s", GetComputerNameA(found, &size) ? found : "");
}

uint64_t anycl__memory_size(void)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory) ? memory.ullTotalPhys : UINT64_C(1) << 30;
}
