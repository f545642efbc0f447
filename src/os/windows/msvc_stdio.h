/* Precedes every file in the build for Visual Studio. Microsoft's C runtime does not export printf and its kin: its
 * headers define them inline, on the functions below. MinGW-w64's headers expect them in a library of its own. */
#ifndef ANYCL_OS_WINDOWS_MSVC_STDIO_H
#define ANYCL_OS_WINDOWS_MSVC_STDIO_H

#include <stdarg.h>
#include <stdio.h>

/* Without this, a tie such as 0.5 with "%.0f" is rounded away from zero. Windows 10 knows it from version 2004 on. */
enum { MSVC_STANDARD_ROUNDING = 1 << 5 };

static inline int msvc_vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
    const unsigned options = _CRT_INTERNAL_PRINTF_STANDARD_SNPRINTF_BEHAVIOR | MSVC_STANDARD_ROUNDING;
    int length = __stdio_common_vsprintf(options, text, size, format, NULL, arguments);
    return length < 0 ? -1 : length;
}

static inline int msvc_snprintf(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = msvc_vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length;
}

static inline int msvc_fprintf(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = __stdio_common_vfprintf(MSVC_STANDARD_ROUNDING, stream, format, NULL, arguments);
    va_end(arguments);
    return length;
}

#define fprintf msvc_fprintf
#define vsnprintf msvc_vsnprintf
#define snprintf msvc_snprintf

#endif
