/* Tells AddressSanitizer of bytes inside a block that nobody may touch, which would otherwise hide an overrun. */
#ifndef ANYCL_BUNDLE_CONTAINERS_BOUNDS_H
#define ANYCL_BUNDLE_CONTAINERS_BOUNDS_H

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define FORBID_BYTES(start, size) __asan_poison_memory_region(start, size)
#define ALLOW_BYTES(start, size) __asan_unpoison_memory_region(start, size)
#else
#define FORBID_BYTES(start, size) ((void)(start), (void)(size))
#define ALLOW_BYTES(start, size) ((void)(start), (void)(size))
#endif

#endif
