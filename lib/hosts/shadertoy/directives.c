#include "hosts/shadertoy/directives.h"

#include <string.h>

#define BLANK " \t"
#define LINE_END "\r\n"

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
            while (at[1] == ' ' || at[1] == '\t') at++;
            if (at[1] != *name || strncmp(at + 1, name, length) != 0) continue;
            scan->at = at + 1 + length + strspn(at + 1 + length, BLANK);
            return true;
        }
    }
    return false;
}

const char *frag_toy_next_word(toy_scan *scan, host_path *word) {
    const char *at = scan->at + strspn(scan->at, BLANK);
    bool quoted = *at == '"', comment = starts_comment(at);
    at += quoted;
    size_t length = comment ? 0 : strcspn(at, quoted ? "\"" LINE_END : BLANK LINE_END);
    scan->at = at + length + (quoted && at[length] == '"');
    word->text[0] = '\0';
    return strncat(word->text, at, length < FRAG_MAX_PATH ? length : FRAG_MAX_PATH - 1);
}
