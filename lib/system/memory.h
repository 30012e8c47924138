/* Memory that malloc does not give. Freeing NULL is harmless. */
#ifndef FRAG_SYSTEM_MEMORY_H
#define FRAG_SYSTEM_MEMORY_H

#include <stddef.h>

/* `size` is a multiple of `alignment`. On Windows, free() cannot take the result. */
void *frag_aligned_alloc(size_t alignment, size_t size);
void frag_aligned_free(void *block);

size_t frag_page_size(void);

/* Zeroed pages, which take up memory only once they are touched. */
void *frag_pages_alloc(size_t size);
void frag_pages_free(void *pages, size_t size);

/* Gives back the memory behind whole pages of any block. Their contents become undefined. */
void frag_pages_discard(void *pages, size_t size);

/* Saves most page faults in a large block that is about to be filled. */
void frag_prefer_huge_pages(void *block, size_t size);

/* A copy of some machine code that can run and cannot be written, or NULL if the system refuses.
 * Release it with frag_pages_free. */
void *frag_executable_create(const void *code, size_t size);

/* The most bytes that the process may map, or SIZE_MAX. */
size_t frag_address_space(void);

#endif
