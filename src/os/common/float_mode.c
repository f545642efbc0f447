/* The floating-point control registers. Kernels use no x87 instruction, so on x86-64 MXCSR is all that matters. */
#include "os/float_mode.h"

#if defined(__x86_64__)

#include <xmmintrin.h>

enum { MXCSR_FLAGS = 0x003f, MXCSR_DENORMALS_ARE_ZERO = 0x0040, MXCSR_NO_TRAPS = 0x1f80, MXCSR_FLUSH_TO_ZERO = 0x8000 };

struct os_float_mode anycl__float_mode_enter(bool flush_denormals)
{
    unsigned current = _mm_getcsr();
    unsigned wanted = MXCSR_NO_TRAPS | (flush_denormals ? MXCSR_DENORMALS_ARE_ZERO | MXCSR_FLUSH_TO_ZERO : 0);
    if ((current & ~(unsigned)MXCSR_FLAGS) != wanted)
        _mm_setcsr(wanted);
    return (struct os_float_mode){.control = current};
}

void anycl__float_mode_restore(struct os_float_mode saved)
{
    if (_mm_getcsr() != saved.control)
        _mm_setcsr((unsigned)saved.control);
}

#elif defined(__aarch64__)

enum { FPCR_FLUSH_TO_ZERO = 1 << 24 };

struct os_float_mode anycl__float_mode_enter(bool flush_denormals)
{
    struct os_float_mode saved;
    uint64_t wanted = flush_denormals ? FPCR_FLUSH_TO_ZERO : 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(saved.control));
    __asm__ volatile("mrs %0, fpsr" : "=r"(saved.status));
    if (saved.control != wanted)
        __asm__ volatile("msr fpcr, %0" : : "r"(wanted));
    return saved;
}

void anycl__float_mode_restore(struct os_float_mode saved)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(saved.control));
    __asm__ volatile("msr fpsr, %0" : : "r"(saved.status));
}

#else
#error "AnyCL runs on x86-64 and AArch64"
#endif
