/* Memory that is freed all at once. A zeroed arena is empty. */
#ifndef FRAG_CORE_ARENA_H
#define FRAG_CORE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct frag_arena {
    struct frag_arena_block *newest;
    bool failed; /* an allocation has failed, so one check can follow many copies */
} frag_arena;

/* Zeroed, and aligned as by malloc. */
void *frag_arena_alloc(frag_arena *arena, size_t count, size_t size);
#define FRAG_ARENA_NEW(arena, type, count) \
    ((type *)frag_arena_alloc(arena, (size_t)(count), sizeof(type)))

/* The copy of NULL is NULL. */
void *frag_arena_copy(frag_arena *arena, const void *data, size_t size);
const char *frag_arena_text(frag_arena *arena, const char *text);

void frag_arena_free(frag_arena *arena);

#endif
