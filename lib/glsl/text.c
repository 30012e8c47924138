#include "glsl/text.h"

#include <stdarg.h>
#include <stdio.h>

void frag_glsl_print(glsl_text *text, const char *format, ...) {
    for (;;) {
        va_list arguments;
        va_start(arguments, format);
        int room = text->capacity - text->count;
        int size =
            vsnprintf(room ? text->items + text->count : NULL, (size_t)room, format, arguments);
        va_end(arguments);
        if (size < room) {
            text->count += size;
            return;
        }
        GLSL_RESERVE(text->context, *text, text->count + size + 1);
    }
}
