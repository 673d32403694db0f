/* pages.h: memory straight from the system. It starts zeroed, and a page costs nothing until it is
 * touched. The functions that map answer NULL if the system refuses. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* A multiple of the page size on every system, for sizes that are fixed at compile time. */
enum { PAGE_SIZE_MAX = 64 * 1024 };

size_t page_size(void);

/* The system counts all of it as promised, so touching it later cannot be refused. */
void *pages_map(size_t size);

/* For a region of which little is likely to be touched. */
void *pages_map_sparse(size_t size);

/* The size is a multiple of the page size, and the alignment a power of two. */
void *pages_map_aligned(size_t size, size_t alignment);

void pages_unmap(void *start, size_t size);

/* Says whether the range is about to be filled, and so is worth huge pages, at once. */
void pages_expect_filling(void *start, size_t size, bool will_fill);

/* Gives back the pages that lie wholly inside any range. They read as zeros afterwards. */
void pages_discard(void *start, size_t size);

/* Moves the start of a range to its first whole page, and returns the size of its whole pages. */
size_t pages_within(char **start, size_t size);
