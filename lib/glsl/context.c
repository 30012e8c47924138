#include "glsl/context.h"

#include "core/cpu.h"
#include "core/util.h"
#include "system/clock.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 15, EXCERPT_REACH = 60 };

/* AddressSanitizer sees an overrun only at the end of a block. */
#ifdef FRAG_INSTRUMENTED
enum { LARGEST_SHARED = 0 };
#else
enum { LARGEST_SHARED = BLOCK_SIZE / 4 };
#endif

typedef struct glsl_block {
    struct glsl_block *previous;
    void *adopted;
    size_t size, used;
    max_align_t data[];
} block;

struct glsl_context {
    block *newest, *open;
    size_t allocated;
    double timeout, deadline;
    frag_stop cancel;
    const glsl_source *blamed;
    frag_hint hint;
    frag_status status;
    frag_error *error;
    jmp_buf failed;
};

static void attempt(glsl_context *context, void (*work)(glsl_context *, void *), void *argument) {
    if (setjmp(context->failed) == 0) work(context, argument);
}

frag_status frag_glsl_run(void (*work)(glsl_context *context, void *argument), void *argument,
                          frag_error *error) {
    glsl_context context = {.error = error};

    /* Numbers are read and folded alike whatever the host program has set. */
    frag_floats host_floats = frag_floats_enter();
    attempt(&context, work, argument);
    frag_floats_leave(&host_floats);

    frag_glsl_release(&context.newest);
    return context.status;
}

void frag_glsl_detach(glsl_context *context, glsl_memory *chain) {
    while (context->newest) {
        block *moved = context->newest;
        context->newest = moved->previous;
        moved->previous = *chain;
        *chain = moved;
    }
    context->open = NULL;
}

void frag_glsl_release(glsl_memory *chain) {
    while (*chain) {
        block *previous = (*chain)->previous;
        free((*chain)->adopted);
        free(*chain);
        *chain = previous;
    }
}

void frag_glsl_limit_time(glsl_context *context, double seconds, frag_stop cancel) {
    context->timeout = seconds;
    context->deadline = frag_seconds() + seconds;
    context->cancel = cancel;
}

static frag_status check_time(const glsl_context *context, frag_error *error) {
    if (context->cancel.requested && context->cancel.requested(context->cancel.user))
        return frag_fail(error, FRAG_ERROR_CANCELLED, "cancelled");
    if (context->timeout > 0 && frag_seconds() > context->deadline)
        return frag_fail(error, FRAG_ERROR_TIMEOUT,
                         "the timeout of %g s passed before the shader was compiled",
                         context->timeout);
    return FRAG_OK;
}

void frag_glsl_blame(glsl_context *context, const glsl_source *source) { context->blamed = source; }

const char *frag_glsl_next_line(const glsl_source *source, const char *c) {
    const char *end = source->text + source->size;
    while (c < end && !glsl_ends_line(*c)) c++;
    return c + (c < end) + (c + 1 < end && c[0] == '\r' && c[1] == '\n');
}

static const char *line_start(glsl_place at) {
    const char *c = at.source->text;
    for (int line = 1; line < at.line; line++) c = frag_glsl_next_line(at.source, c);
    return c;
}

/* Goes on by `count` characters, but not past the line's end. */
static const char *skip_characters(const glsl_source *source, const char *c, int count) {
    const char *end = source->text + source->size;
    for (; c < end && !glsl_ends_line(*c) && (count > 0 || glsl_continues_character(*c)); c++)
        count -= !glsl_continues_character(*c);
    return c;
}

/* Adds the place to the message, and the line, or as much of it as is near the caret. */
static void show_place(frag_error *error, glsl_place at) {
    int width = frag_int_min(at.column - 1, EXCERPT_REACH);
    const char *start = skip_characters(at.source, line_start(at), at.column - 1 - width);
    const char *stop = skip_characters(at.source, start, 2 * EXCERPT_REACH);
    char indent[EXCERPT_REACH + 1] = "";
    const char *c = start;
    for (int i = 0; i < width && c < stop; i++, c = skip_characters(at.source, c, 1))
        indent[i] = *c == '\t' ? '\t' : ' ';
    frag_error_set(error, "%s:%d:%d: %s\n    %.*s\n    %s^", at.source->name, at.line, at.column,
                   error->message, (int)(stop - start), start, indent);
}

glsl_context *frag_glsl_hinting(glsl_context *context, frag_hint hint) {
    context->hint = hint;
    return context;
}

void frag_glsl_fail(glsl_context *context, frag_status status, glsl_place at, const char *format,
                    ...) {
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    frag_error_set(context->error, "%s", reason);
    if (!at.source) at.source = context->blamed;
    if (at.source && at.line == 0)
        frag_error_prefix(context->error, "%s", at.source->name);
    else if (at.source && context->error)
        show_place(context->error, at);
    frag_error_hint(context->error, context->hint, NULL);
    context->status = status;
    longjmp(context->failed, 1);
}

static _Noreturn void refuse_memory(glsl_context *context) {
    GLSL_LIMIT(context, (glsl_place){0},
               "the shader is too large: compiling it passes the limit of %d MB of memory",
               GLSL_MAX_MEMORY >> 20);
}

static void charge(glsl_context *context, size_t size) {
    if ((context->allocated += size) > GLSL_MAX_MEMORY) refuse_memory(context);
    frag_error reason;
    frag_status status = check_time(context, &reason);
    if (status != FRAG_OK) frag_glsl_fail(context, status, (glsl_place){0}, "%s", reason.message);
}

static block *add_block(glsl_context *context, size_t size, void *adopted) {
    block *added = calloc(1, sizeof *added + size);
    if (!added) {
        free(adopted);
        frag_glsl_fail(context, FRAG_ERROR_MEMORY, (glsl_place){0}, "out of memory");
    }
    *added = (block){.previous = context->newest, .adopted = adopted, .size = size};
    return context->newest = added;
}

void frag_glsl_adopt(glsl_context *context, void *memory, size_t size) {
    add_block(context, 0, memory);
    charge(context, size);
}

/* A large request has a block to itself, and leaves the open one to the small requests. */
static block *block_with_room(glsl_context *context, size_t size) {
    bool large = size > LARGEST_SHARED;
    block *open = context->open;
    if (!large && open && open->size - open->used >= size) return open;
    charge(context, sizeof(block) + (large ? size : BLOCK_SIZE));
    if (large) return add_block(context, size, NULL);
    return context->open = add_block(context, BLOCK_SIZE, NULL);
}

void *frag_glsl_alloc(glsl_context *context, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > GLSL_MAX_MEMORY)
        refuse_memory(context);
    bytes = frag_round_up(bytes, _Alignof(void *));
    block *from = block_with_room(context, bytes);
    from->used += bytes;
    return (char *)from->data + from->used - bytes;
}

void *frag_glsl_mark(glsl_context *context) { return frag_glsl_alloc(context, 0, 0); }

void frag_glsl_rewind(glsl_context *context, void *mark) {
    block *open = context->open;
    size_t kept = (uintptr_t)mark - (uintptr_t)open->data;
    if (kept > open->used) return; /* the mark is in an earlier block */
    memset(mark, 0, open->used - kept);
    open->used = kept;
}

char *frag_glsl_format(glsl_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = GLSL_NEW(context, char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *frag_glsl_printable(glsl_context *context, const char *text) {
    frag_error printable;
    frag_error_set(&printable, "%s", text);
    return frag_glsl_format(context, "%s", printable.message);
}

const char *frag_glsl_where(glsl_context *context, glsl_place at) {
    return frag_glsl_printable(
        context, frag_glsl_format(context, "%s:%d:%d", at.source->name, at.line, at.column));
}

void *frag_glsl_reserve(glsl_context *context, void *items, int total, int *capacity, size_t size) {
    const int old = *capacity;
    if (total <= old) return items;
    *capacity = frag_int_max(frag_int_max(4, total), 2 * old);
    void *grown = frag_glsl_alloc(context, (size_t)*capacity, size);
    return old ? memcpy(grown, items, (size_t)old * size) : grown;
}
