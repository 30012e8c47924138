/* What every stage of the compiler shares: memory, and a way to give up. A stage allocates from the
 * context and never frees. Failure, out of memory included, jumps back to frag_glsl_run, so nothing
 * here returns NULL, and a stage must hold no other resource across a call. */
#ifndef FRAG_GLSL_CONTEXT_H
#define FRAG_GLSL_CONTEXT_H

#include "core/error.h"

#include <softfrag/descriptor.h>

typedef struct glsl_context glsl_context;

/* A named piece of source: a file, or one tab of a Shadertoy project. */
typedef struct glsl_source {
    const char *name, *text;
    size_t size;
    bool supplied; /* by the compiler or a host, and not by the user */
} glsl_source;

/* The name of the vertex shader that a host supplies for a mesh. */
#define GLSL_HOSTS_VERTEX_SHADER "the default vertex shader"

/* A place in the user's text. Code from a macro has the place where the macro was used. */
typedef struct glsl_place {
    const glsl_source *source;
    int line, column; /* from 1, in characters; both 0 for the source as a whole */
} glsl_place;

static inline bool glsl_continues_character(int byte) { return (byte & 0xc0) == 0x80; }

static inline bool glsl_ends_line(char c) { return c == '\n' || c == '\r'; }

/* The start of the line after the one that `c` is in, or the end of the text. */
const char *frag_glsl_next_line(const glsl_source *source, const char *c);

/* As nothing is freed, this bounds the time of every stage whose work allocates. */
enum { GLSL_MAX_MEMORY = 224 << 20 };

/* Calls `work` with a new context, then frees all that it allocated. */
frag_status frag_glsl_run(void (*work)(glsl_context *context, void *argument), void *argument,
                          frag_error *error);

/* From now on, allocation fails once `seconds` have passed, unless that is 0, or when asked to. */
void frag_glsl_limit_time(glsl_context *context, double seconds, frag_stop cancel);

/* From now on, a failure at a zero place names this source. */
void frag_glsl_blame(glsl_context *context, const glsl_source *source);

/* Fails with "file:line:column: message", the line and a caret. */
_Noreturn FRAG_PRINTF(4) void frag_glsl_fail(glsl_context *context, frag_status status,
                                             glsl_place at, const char *format, ...);
#define GLSL_ERROR(context, ...) frag_glsl_fail(context, FRAG_ERROR_DATA, __VA_ARGS__)
#define GLSL_LIMIT(context, ...) frag_glsl_fail(context, FRAG_ERROR_LIMIT, __VA_ARGS__)

/* Gives the context back, for a failure that is to carry this hint. */
glsl_context *frag_glsl_hinting(glsl_context *context, frag_hint hint);

/* Zeroed, and aligned as a pointer is. */
__attribute__((returns_nonnull)) void *frag_glsl_alloc(glsl_context *context, size_t count,
                                                       size_t size);
#define GLSL_NEW(context, type, count) \
    ((type *)frag_glsl_alloc(context, (size_t)(count), sizeof(type)))

__attribute__((returns_nonnull))
FRAG_PRINTF(2) char *frag_glsl_format(glsl_context *context, const char *format, ...);

/* A copy that is safe to show on a terminal, as error messages are. */
const char *frag_glsl_printable(glsl_context *context, const char *text);

/* "file:line:column", for a message that is given later. */
const char *frag_glsl_where(glsl_context *context, glsl_place at);

/* Frees what was allocated since the mark, if it all lies in the current block. More than that
 * stays allocated, so that the limit on memory still bounds the time. */
void *frag_glsl_mark(glsl_context *context);
void frag_glsl_rewind(glsl_context *context, void *mark);

/* Takes over memory from malloc, to free it with the rest. */
void frag_glsl_adopt(glsl_context *context, void *memory, size_t size);

/* Moves all that has been allocated so far to a chain, which starts as NULL, to outlive the
 * context. The second function frees a chain, and leaves it NULL. */
typedef struct glsl_block *glsl_memory;
void frag_glsl_detach(glsl_context *context, glsl_memory *chain);
void frag_glsl_release(glsl_memory *chain);

/* A growing array, empty when zeroed. Its items move as it grows. */
#define GLSL_LIST(type)      \
    struct {                 \
        type *items;         \
        int count, capacity; \
    }
#define GLSL_PUSH(context, list, ...)                                                         \
    ((void)((list).count < (list).capacity || GLSL_RESERVE(context, list, (list).count + 1)), \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

/* Makes room for `total` items. Those past the list's count are zero, or as they were left. */
#define GLSL_RESERVE(context, list, total)                                            \
    ((list).items = frag_glsl_reserve(context, (list).items, total, &(list).capacity, \
                                      sizeof(__typeof__(*(list).items))))

__attribute__((returns_nonnull)) void *frag_glsl_reserve(glsl_context *context, void *items,
                                                         int total, int *capacity, size_t size);

#endif
