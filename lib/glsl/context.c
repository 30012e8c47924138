#include "glsl/context.h"

#include "core/text.h"
#include "core/util.h"

#include <fenv.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 15, EXCERPT_REACH = 60 };

typedef struct block {
    struct block *previous;
    void *adopted;
    size_t size, used;
    max_align_t data[];
} block;

struct glsl_context {
    block *newest;
    size_t allocated;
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

    /* Numbers are read, folded and printed alike whatever the host program has set. */
    fenv_t host_floats;
    fegetenv(&host_floats);
    fesetenv(FE_DFL_ENV);
    locale_t host_locale = frag_locale_enter();
    attempt(&context, work, argument);
    frag_locale_leave(host_locale);
    fesetenv(&host_floats);

    while (context.newest) {
        block *previous = context.newest->previous;
        free(context.newest->adopted);
        free(context.newest);
        context.newest = previous;
    }
    return context.status;
}

static bool ends_line(char c) { return c == '\n' || c == '\r'; }
static bool continues_character(char c) { return (c & 0xc0) == 0x80; }

/* Adds the place to the message, and the line, or as much of it as is near the caret. */
static void show_place(frag_error *error, glsl_place at) {
    const char *text = at.source->text, *end = text + at.source->size, *caret = text + at.offset;
    if (at.offset >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) text += 3;
    const char *start = text;
    int line = 1, column = 1;
    for (const char *c = text; c < caret; c++) {
        column += !continues_character(*c);
        if (!ends_line(*c)) continue;
        line += *c == '\r' || c == text || c[-1] != '\r';
        column = 1;
        start = c + 1;
    }

    if (caret - start > EXCERPT_REACH) start = caret - EXCERPT_REACH;
    while (start < caret && continues_character(*start)) start++;
    const char *stop = caret;
    while (stop < end && !ends_line(*stop) && stop - start < 2 * EXCERPT_REACH) stop++;
    char indent[EXCERPT_REACH + 1] = "";
    int width = 0;
    for (const char *c = start; c < caret; c++)
        if (!continues_character(*c)) indent[width++] = *c == '\t' ? '\t' : ' ';
    frag_error_set(error, "%s:%d:%d: %s\n    %.*s\n    %s^", at.source->name, line, column,
                   error->message, (int)(stop - start), start, indent);
}

void frag_glsl_fail(glsl_context *context, frag_status status, glsl_place at, const char *format,
                    ...) {
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    frag_error_set(context->error, "%s", reason);
    if (context->error && at.source) show_place(context->error, at);
    context->status = status;
    longjmp(context->failed, 1);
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

void frag_glsl_adopt(glsl_context *context, void *memory) { add_block(context, 0, memory); }

void *frag_glsl_alloc(glsl_context *context, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > GLSL_MAX_MEMORY ||
        context->allocated + bytes > GLSL_MAX_MEMORY)
        GLSL_LIMIT(context, (glsl_place){0}, "the shader needs more than %d MB to compile",
                   GLSL_MAX_MEMORY >> 20);
    bytes = frag_round_up(bytes, _Alignof(max_align_t));
    context->allocated += bytes;

    block *from = context->newest;
    if (!from || from->size - from->used < bytes)
        from = add_block(context, bytes > BLOCK_SIZE ? bytes : BLOCK_SIZE, NULL);
    from->used += bytes;
    return (char *)from->data + from->used - bytes;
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

void *frag_glsl_grow(glsl_context *context, void *items, int count, int *capacity, size_t size) {
    if (count < *capacity) return items;
    *capacity = frag_int_max(4, 2 * count);
    void *grown = frag_glsl_alloc(context, (size_t)*capacity, size);
    return count ? memcpy(grown, items, (size_t)count * size) : grown;
}
