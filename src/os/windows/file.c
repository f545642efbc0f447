/* Files and folders, on the wide calls. Files are opened so that others may still replace or remove them. */
#include "os/file.h"

#include "os/fault.h"
#include "os/path.h"
#include "os/system.h"
#include "os/windows/windows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_PIECE = 1 << 30 };

/* Returns NULL, with errno set, on failure. */
static HANDLE open_file(const char *path, DWORD access, DWORD disposition)
{
    if (anycl__fault(OS_FILE))
        return NULL;
    wchar_t *wide = anycl__widen(path);
    DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE file = wide ? CreateFileW(wide, access, sharing, NULL, disposition, FILE_FLAG_BACKUP_SEMANTICS, NULL) : NULL;
    if (!file || file == INVALID_HANDLE_VALUE) {
        anycl__fail_with_last_error();
        file = NULL;
    }
    free(wide);
    return file;
}

static DWORD piece_size(size_t left)
{
    return left < LARGEST_PIECE ? (DWORD)left : LARGEST_PIECE;
}

static char *read_open_file(HANDLE file, size_t limit, size_t *size)
{
    LARGE_INTEGER length;
    if (!GetFileSizeEx(file, &length)) {
        anycl__fail_with_last_error();
        return NULL;
    }
    size_t expected = (size_t)length.QuadPart;
    errno = expected > limit ? EFBIG : ENOMEM;
    char *data = expected > limit ? NULL : malloc(expected + 1);
    for (DWORD count = 1; data && count > 0; *size += count) {
        if (!ReadFile(file, data + *size, piece_size(expected - *size), &count, NULL)) {
            anycl__fail_with_last_error();
            free(data);
            return NULL;
        }
    }
    if (data)
        data[*size] = '\0';
    return data;
}

char *anycl__file_read(const char *path, size_t limit, size_t *size)
{
    HANDLE file = open_file(path, GENERIC_READ, OPEN_EXISTING);
    if (!file)
        return NULL;
    size_t read_size = 0;
    char *data = read_open_file(file, limit, &read_size);
    CloseHandle(file);
    if (data && size)
        *size = read_size;
    return data;
}

static bool write_and_close(HANDLE file, const char *data, size_t size)
{
    bool written = true;
    DWORD count = 0;
    for (size_t done = 0; written && done < size; done += count)
        written = WriteFile(file, data + done, piece_size(size - done), &count, NULL) || anycl__fail_with_last_error();
    CloseHandle(file);
    return written;
}

bool anycl__file_write(const char *path, const void *data, size_t size)
{
    char *temporary = anycl__temporary_path(path);
    wchar_t *from = anycl__widen(temporary), *to = anycl__widen(path);
    errno = ENOMEM;
    HANDLE file = from && to ? open_file(temporary, GENERIC_WRITE, CREATE_NEW) : NULL;
    bool replaced = file && write_and_close(file, data, size) &&
                    (MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING) || anycl__fail_with_last_error());
    if (file && !replaced)
        DeleteFileW(from);
    free(to);
    free(from);
    free(temporary);
    return replaced;
}

bool anycl__file_status(const char *path, struct os_file_status *status)
{
    HANDLE file = open_file(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!file)
        return false;
    BY_HANDLE_FILE_INFORMATION found = {0};
    bool is_on_disk = GetFileInformationByHandle(file, &found);
    CloseHandle(file);
    bool is_folder = (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    *status = (struct os_file_status){
        .is_folder = is_folder,
        .is_regular = is_on_disk && !is_folder,
        .is_executable = is_on_disk,
        .size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
        .modified = anycl__calendar_time_of(found.ftLastWriteTime),
    };
    return true;
}

bool anycl__file_touch(const char *path)
{
    HANDLE file = open_file(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING);
    if (!file)
        return false;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    bool touched = SetFileTime(file, NULL, NULL, &now) || anycl__fail_with_last_error();
    CloseHandle(file);
    return touched;
}

bool anycl__file_remove(const char *path)
{
    if (anycl__fault(OS_FILE))
        return false;
    wchar_t *wide = anycl__widen(path);
    bool removed = (wide && (DeleteFileW(wide) || RemoveDirectoryW(wide))) || anycl__fail_with_last_error();
    free(wide);
    return removed;
}

bool anycl__folder_make_one(const char *path)
{
    wchar_t *wide = anycl__widen(path);
    bool made = (wide && CreateDirectoryW(wide, NULL)) || anycl__fail_with_last_error();
    free(wide);
    return made;
}

bool anycl__folder_read(const char *path, struct os_names *list)
{
    WIN32_FIND_DATAW entry;
    char *pattern = anycl__path_join(path, "*");
    wchar_t *wide = anycl__widen(pattern);
    HANDLE search = wide ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
    bool complete = search != INVALID_HANDLE_VALUE || anycl__fail_with_last_error();
    for (bool has_entry = complete; has_entry; has_entry = complete && FindNextFileW(search, &entry)) {
        char *name = anycl__narrow(entry.cFileName);
        complete = name && anycl__names_add(list, name, strlen(name));
        free(name);
    }
    if (search != INVALID_HANDLE_VALUE)
        FindClose(search);
    free(wide);
    free(pattern);
    return complete;
}

/* The system gives "\\?\C:\..." or "\\?\UNC\server\...", a form in which '/' would not separate. */
static wchar_t *ordinary_form(wchar_t *path)
{
    if (wcsncmp(path, L"\\\\?\\UNC\\", 8) == 0) {
        path[6] = L'\\';
        return path + 6;
    }
    return wcsncmp(path, L"\\\\?\\", 4) == 0 ? path + 4 : path;
}

char *anycl__path_resolve(const char *path)
{
    HANDLE file = open_file(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!file)
        return NULL;
    wchar_t *wide = malloc(LONGEST_WIDE_PATH * sizeof *wide);
    DWORD length = wide ? GetFinalPathNameByHandleW(file, wide, LONGEST_WIDE_PATH, 0) : 0;
    char *resolved = length > 0 && length < LONGEST_WIDE_PATH ? anycl__narrow(ordinary_form(wide)) : NULL;
    CloseHandle(file);
    free(wide);
    return resolved;
}
