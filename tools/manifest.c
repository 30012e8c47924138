#include "manifest.h"

#include <string.h>

frag_status manifest_open(manifest *m, const char *path, frag_error *error) {
    *m = (manifest){0};
    frag_bytes file;
    FRAG_TRY(frag_text_read(path, MANIFEST_MAX_BYTES, &file, error));
    m->rest = m->text = file.data;
    if (strlen(file.data) == file.size) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_DATA, "%s is not text; save the manifest as UTF-8", path);
}

/* Takes the quotes out of the word at `*at`, in place, and moves past it. */
static frag_status end_word(char **at, frag_error *error) {
    char *from = *at, *to = *at, quote = 0;
    for (; *from && (quote || !strchr(" \t", *from)); from++) {
        if (quote ? *from == quote : *from == '"' || *from == '\'')
            quote = quote ? '\0' : *from;
        else
            *to++ = *from;
    }
    *at = from + (*from != '\0');
    *to = '\0';
    return quote ? frag_fail(error, FRAG_ERROR_DATA, "the quote %c is not closed", quote) : FRAG_OK;
}

static char *take_line(manifest *m) {
    char *line = m->rest, *end = line + strcspn(line, "\r\n");
    m->rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    m->line++;
    *end = '\0';
    return line;
}

frag_status manifest_next(manifest *m, frag_error *error) {
    for (m->count = 0; m->count == 0 && *m->rest;) {
        for (char *at = take_line(m); at += strspn(at, " \t"), *at && *at != '#';) {
            if (m->count == MANIFEST_MAX_WORDS)
                return frag_fail(error, FRAG_ERROR_LIMIT, "more than %d words", MANIFEST_MAX_WORDS);
            m->words[m->count++] = at;
            FRAG_TRY(end_word(&at, error));
        }
    }
    m->words[m->count] = NULL;
    return FRAG_OK;
}
