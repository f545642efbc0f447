/* Memory beyond what malloc gives. Allocations return NULL when they fail, and releasing NULL does nothing. */
#ifndef ANYCL_OS_MEMORY_H
#define ANYCL_OS_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* `alignment` is a power of two. The contents are undefined. */
void *anycl__aligned_allocate(size_t size, size_t alignment);
void anycl__aligned_free(void *memory);

size_t anycl__page_size(void);

/* Zeroed, writable pages that take up memory only once they are touched. Sizes are rounded up to whole pages. */
void *anycl__pages_map(size_t size);

/* The same, aligned to and backed by huge pages where the system offers them. */
void *anycl__pages_map_huge(size_t size);

/* 0 where the system offers none. */
size_t anycl__huge_page_size(void);

/* Takes the size that was mapped. Where there are huge pages, any run of whole pages may be unmapped by itself. */
void anycl__pages_unmap(void *pages, size_t size);

enum os_protection { OS_PROTECT_NONE, OS_PROTECT_READ, OS_PROTECT_READ_WRITE, OS_PROTECT_READ_EXECUTE };

/* `pages` is page-aligned. Making pages executable also brings the instruction cache up to date. */
bool anycl__pages_protect(void *pages, size_t size, enum os_protection protection);

#endif
