/* Memory that can run. It is never writable at the same time. */
#ifndef FRAG_CORE_EXECUTABLE_H
#define FRAG_CORE_EXECUTABLE_H

#include <stddef.h>

/* A copy of some machine code, or NULL if the system refuses. */
void *frag_executable_create(const void *code, size_t size);

/* NULL is harmless. */
void frag_executable_free(void *executable, size_t size);

#endif
