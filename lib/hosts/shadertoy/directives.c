#include "hosts/shadertoy/directives.h"

#include <string.h>

#define LINE_END "\r\n"

const char *frag_toy_skip_blanks(const char *at) {
    for (;; at++) {
        if (at[0] == '\xc2' && at[1] == '\xa0')
            at++;
        else if (*at != ' ' && *at != '\t')
            return at;
    }
}

static size_t word_length(const char *word) {
    const char *at = word;
    while (*at && !strchr(LINE_END, *at) && frag_toy_skip_blanks(at) == at) at++;
    return (size_t)(at - word);
}

static bool starts_comment(const char *at) {
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

bool frag_toy_next_directive(toy_scan *scan, const char *name) {
    const size_t length = strlen(name);
    bool in_comment = false;
    for (const char *at = scan->at; *at; at++) {
        scan->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
        if (at[0] == (in_comment ? '*' : '/') && at[1] == (in_comment ? '/' : '*')) {
            in_comment = !in_comment;
            at++;
        } else if (!in_comment && starts_comment(at)) {
            at += strcspn(at, LINE_END) - 1;
        } else if (!in_comment && *at == '#') {
            at = frag_toy_skip_blanks(at + 1) - 1;
            if (at[1] != *name || strncmp(at + 1, name, length) != 0) continue;
            scan->at = frag_toy_skip_blanks(at + 1 + length);
            return true;
        }
    }
    return false;
}

const char *frag_toy_next_word(toy_scan *scan, host_path *word) {
    const char *at = frag_toy_skip_blanks(scan->at);
    bool quoted = *at == '"', comment = starts_comment(at);
    at += quoted;
    size_t length = comment ? 0 : quoted ? strcspn(at, "\"" LINE_END) : word_length(at);
    scan->at = at + length + (quoted && at[length] == '"');
    word->text[0] = '\0';
    return strncat(word->text, at, length < FRAG_MAX_PATH ? length : FRAG_MAX_PATH - 1);
}
