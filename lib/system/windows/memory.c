#include "system/windows/native.h"

#include "system/memory.h"

#include <malloc.h>

void *frag_aligned_alloc(size_t alignment, size_t size) { return _aligned_malloc(size, alignment); }
void frag_aligned_free(void *block) { _aligned_free(block); }

size_t frag_page_size(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

void *frag_pages_alloc(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void frag_pages_free(void *pages, size_t size) {
    (void)size;
    if (pages) VirtualFree(pages, 0, MEM_RELEASE);
}

/* Unlocking pages that are not locked takes them out of the working set. */
void frag_pages_discard(void *pages, size_t size) {
    if (VirtualAlloc(pages, size, MEM_RESET, PAGE_READWRITE)) VirtualUnlock(pages, size);
}

/* Large pages need a privilege that users lack. */
void frag_prefer_huge_pages(void *block, size_t size) { (void)block, (void)size; }

void *frag_executable_create(const void *code, size_t size) {
    void *pages = frag_pages_alloc(size);
    if (!pages) return NULL;
    memcpy(pages, code, size);
    if (VirtualProtect(pages, size, PAGE_EXECUTE_READ, &(DWORD){0}) &&
        FlushInstructionCache(GetCurrentProcess(), pages, size))
        return pages;
    frag_pages_free(pages, size);
    return NULL;
}

size_t frag_address_space(void) { return SIZE_MAX; }
