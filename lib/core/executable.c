#define _DEFAULT_SOURCE /* for MAP_ANONYMOUS */

#include "core/executable.h"

#include <string.h>
#include <sys/mman.h>

void *frag_executable_create(const void *code, size_t size) {
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return NULL;
    memcpy(pages, code, size);
    __builtin___clear_cache(pages, pages + size);
    if (mprotect(pages, size, PROT_READ | PROT_EXEC) == 0) return pages;
    munmap(pages, size);
    return NULL;
}

void frag_executable_free(void *executable, size_t size) {
    if (executable) munmap(executable, size);
}
