/* Linked into a copy of the command with --wrap: a system that refuses executable memory. It says
 * so on the standard error, for a test to see that it was asked. */
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>

int __real_mprotect(void *start, size_t size, int access);
int __wrap_mprotect(void *start, size_t size, int access);

int __wrap_mprotect(void *start, size_t size, int access) {
    if (!(access & PROT_EXEC)) return __real_mprotect(start, size, access);
    fputs("refused executable memory\n", stderr);
    errno = EACCES;
    return -1;
}
