/* What Microsoft's C library does for a program: it calls the initialisers that lie between two sections, then main. */
typedef void (*initializer)(void);

#pragma section(".CRT$XCA", read)
#pragma section(".CRT$XCZ", read)
__declspec(allocate(".CRT$XCA")) static const initializer before_first = 0;
__declspec(allocate(".CRT$XCZ")) static const initializer after_last = 0;

int main(int argc, char **argv);
void exit(int status);

void mainCRTStartup(void)
{
    for (const initializer *entry = &before_first; entry < &after_last; entry++)
        if (*entry)
            (*entry)();
    exit(main(0, 0));
}

#ifdef WITH_UCRT
#include <stdarg.h>

/* With the Universal C Runtime, these too come from Microsoft's static libraries and headers, and not from its DLL. */
int _fltused;
int _crt_atexit(void (*function)(void));
void *__acrt_iob_func(unsigned index);
int __stdio_common_vfprintf(unsigned long long options, void *file, const char *format, void *locale, va_list values);

int atexit(void (*function)(void))
{
    return _crt_atexit(function);
}

int printf(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int length = __stdio_common_vfprintf(0, __acrt_iob_func(1), format, 0, values);
    va_end(values);
    return length;
}
#endif
