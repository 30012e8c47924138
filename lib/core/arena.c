#include "core/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct frag_arena_block {
    struct frag_arena_block *older;
    _Alignas(max_align_t) char bytes[];
} block;

void *frag_arena_alloc(frag_arena *arena, size_t count, size_t size) {
    bool fits = !size || count <= (SIZE_MAX - sizeof(block)) / size;
    block *made = fits ? calloc(1, sizeof(block) + count * size) : NULL;
    arena->failed |= !made;
    if (!made) return NULL;
    made->older = arena->newest;
    arena->newest = made;
    return made->bytes;
}

void *frag_arena_copy(frag_arena *arena, const void *data, size_t size) {
    void *copy = data ? frag_arena_alloc(arena, 1, size) : NULL;
    return copy ? memcpy(copy, data, size) : NULL;
}

const char *frag_arena_text(frag_arena *arena, const char *text) {
    return text ? frag_arena_copy(arena, text, strlen(text) + 1) : NULL;
}

void frag_arena_free(frag_arena *arena) {
    while (arena->newest) {
        block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
