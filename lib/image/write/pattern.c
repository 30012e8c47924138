/* Numbered file names. A pattern is the user's text, so it never serves as printf's format. */
#include <softfrag/writer.h>

#include "core/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/* The length of the %d or %04d at `text`, or 0. Names such as my%20dog and 50%dark have neither. */
static size_t field_length(const char *text) {
    if (text[0] != '%') return 0;
    if (text[1] == 'd') return is_letter(text[2]) ? 0 : 2;
    size_t digits = strspn(text + 1, "0123456789");
    return text[1] == '0' && digits >= 2 && digits <= 3 && text[1 + digits] == 'd' ? digits + 2 : 0;
}

static size_t character_length(const char *text) { return strncmp(text, "%%", 2) == 0 ? 2 : 1; }

static int count_fields(const char *pattern) {
    int count = 0;
    for (; *pattern; pattern += character_length(pattern)) count += field_length(pattern) > 0;
    return count;
}

bool frag_path_is_sequence(const char *path) { return count_fields(path) > 0; }

frag_status frag_frame_path(char path[FRAG_MAX_PATH], const char *pattern, int number,
                            frag_error *error) {
    if (count_fields(pattern) > 1)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: only one frame number fits in a name; write %%%% for a percent sign",
                         pattern);
    size_t used = 0;
    for (const char *at = pattern; *at && used < FRAG_MAX_PATH;) {
        size_t field = field_length(at);
        if (field) {
            int width = (int)strtol(at + 1, NULL, 10);
            used += (size_t)snprintf(path + used, FRAG_MAX_PATH - used, "%0*d", width, number);
        } else {
            path[used++] = *at;
        }
        at += field ? field : character_length(at);
    }
    if (used >= FRAG_MAX_PATH)
        return frag_fail(error, FRAG_ERROR_LIMIT, "%.60s...: a path may have at most %d bytes",
                         pattern, FRAG_MAX_PATH - 1);
    path[used] = '\0';
    return FRAG_OK;
}
