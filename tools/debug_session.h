/* What `inspect` and `profile` share: a request of render's, opened with an inspector. */
#ifndef TOOLS_DEBUG_SESSION_H
#define TOOLS_DEBUG_SESSION_H

#include "file_set.h"
#include "request.h"

typedef struct debug_session {
    request asked;
    const char *pass;
    bool json;

    /* Once it is open. */
    frag_inspector *inspector;
    frag_job job;
    file_set inputs;
} debug_session;

/* clang-format off */
#define DEBUG_OPTIONS(session)                  \
    {"pass", read_text, .to = &(session).pass}, \
    {"json", read_switch, .to = &(session).json}
/* clang-format on */

/* Parses render's options and the command's own, opens the shader and calls `query`. Returns the
 * exit status. */
int run_debug_session(debug_session *s, const option_rule *own, int argc, char **argv,
                      frag_status (*query)(debug_session *s, frag_error *error));

/* "file:12" without the file's folders, or "12" if the file is `usual`, which may be NULL. */
typedef struct line_label {
    char text[96];
} line_label;
line_label label_of(frag_line line, const char *usual);

/* A string or null; and the members "file", "line" and "text", without braces. */
void print_json_text(const char *text);
void print_json_line(frag_line line);

/* A trace in print_trace.c, for people and as JSON. */
void print_trace(const frag_trace *trace, const frag_trace_options *options);
void print_json_trace(const frag_trace *trace);

#endif
