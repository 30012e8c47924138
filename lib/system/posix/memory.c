#include "system/posix/native.h"

#include "system/memory.h"

#include <sys/mman.h>
#include <sys/resource.h>

void *frag_aligned_alloc(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }
void frag_aligned_free(void *block) { free(block); }

size_t frag_page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static void *map(size_t size, int protection, int flags) {
    void *pages = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *frag_pages_alloc(size_t size) { return map(size, PROT_READ | PROT_WRITE, 0); }

void frag_pages_free(void *pages, size_t size) {
    if (pages) munmap(pages, size);
}

void frag_pages_discard(void *pages, size_t size) {
#ifdef __APPLE__
    madvise(pages, size, MADV_FREE); /* its MADV_DONTNEED keeps the contents */
#else
    madvise(pages, size, MADV_DONTNEED);
#endif
}

void frag_prefer_huge_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t huge = 2 << 20, skip = huge - (uintptr_t)block % huge;
    if (block && size >= 2 * huge)
        madvise((char *)block + skip, (size - skip) / huge * huge, MADV_HUGEPAGE);
#else
    (void)block, (void)size;
#endif
}

#ifdef __APPLE__
#include <libkern/OSCacheControl.h>
#include <pthread.h>

/* This follows Apple's "Porting just-in-time compilers to Apple silicon". There, each thread sees
 * such pages as either writable or executable. An Intel Mac has no such switch, and uses mprotect.
 */
void *frag_executable_create(const void *code, size_t size) {
    void *pages = map(size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_JIT);
    if (!pages) return NULL;
    bool switches = pthread_jit_write_protect_supported_np();
    if (switches) pthread_jit_write_protect_np(false);
    memcpy(pages, code, size);
    if (switches) pthread_jit_write_protect_np(true);
    sys_icache_invalidate(pages, size);
    if (switches || mprotect(pages, size, PROT_READ | PROT_EXEC) == 0) return pages;
    munmap(pages, size);
    return NULL;
}
#else
void *frag_executable_create(const void *code, size_t size) {
    char *pages = frag_pages_alloc(size);
    if (!pages) return NULL;
    memcpy(pages, code, size);
    __builtin___clear_cache(pages, pages + size);
    if (mprotect(pages, size, PROT_READ | PROT_EXEC) == 0) return pages;
    munmap(pages, size);
    return NULL;
}
#endif

size_t frag_address_space(void) {
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &space);
    return space.rlim_cur < SIZE_MAX ? (size_t)space.rlim_cur : SIZE_MAX;
}
