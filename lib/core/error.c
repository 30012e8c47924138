#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The length of the printable UTF-8 character at `text`, or 0 if there is none. */
static int printable_length(const unsigned char *text) {
    if (text[0] < 0x80) return (text[0] >= ' ' && text[0] != 0x7f) || strchr("\n\t", text[0]);
    if (text[0] < 0xc2 || text[0] > 0xf4) return 0;
    if (text[0] == 0xc2 && text[1] < 0xa0) return 0; /* the C1 controls */
    int length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    for (int i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80) return 0;
    return length;
}

static void make_printable(char *text) {
    while (*text) {
        int length = printable_length((const unsigned char *)text);
        if (length == 0) *text = '?';
        text += length ? length : 1;
    }
}

/* Formats into a copy first, as the arguments and the cause may point into the message. */
FRAG_VPRINTF(3)
static void compose(frag_error *error, const char *cause, const char *format, va_list arguments) {
    frag_error composed;
    vsnprintf(composed.message, sizeof composed.message, format, arguments);
    size_t used = strlen(composed.message), room = sizeof composed.message - used;
    if (cause && room > 3) snprintf(composed.message + used, room, ": %.*s", (int)room - 3, cause);
    make_printable(composed.message);
    memcpy(error->message, composed.message, sizeof composed.message);
}

_Static_assert(sizeof(frag_error) == 1024, "bindings rely on the size");

void frag_error_hint(frag_error *error, frag_hint hint, const char *subject) {
    if (!error) return;
    error->hint = hint;
    error->channel = 0;
    snprintf(error->subject, sizeof error->subject, "%s", subject ? subject : "");
    make_printable(error->subject);
}

void frag_error_set(frag_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (error) compose(error, NULL, format, arguments);
    va_end(arguments);
    frag_error_hint(error, FRAG_HINT_NONE, NULL);
}

void frag_error_prefix(frag_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (error) compose(error, error->message, format, arguments);
    va_end(arguments);
}

void frag_error_set_errno(frag_error *error, int cause, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (error) compose(error, strerror(cause), format, arguments);
    va_end(arguments);
    frag_error_hint(error, FRAG_HINT_NONE, NULL);
}
