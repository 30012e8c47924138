#include "core/notes.h"

#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NOTES = 20 };

void frag_note(frag_notes *notes, const char *format, ...) {
    if (notes->count > MOST_NOTES) return;
    frag_error line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    frag_error_set(&line, "%s", line.message); /* which makes it safe to print */
    if (notes->text && strstr(notes->text, line.message)) return;
    if (notes->count++ == MOST_NOTES) frag_error_set(&line, "further warnings are left out");

    const size_t length = notes->text ? strlen(notes->text) : 0, room = strlen(line.message) + 2;
    char *longer = realloc(notes->text, length + room);
    notes->failed |= !longer;
    if (!longer) return;
    snprintf(longer + length, room, "%s\n", line.message);
    notes->text = longer;
}
