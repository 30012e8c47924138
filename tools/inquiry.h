/* What `inspect` and `profile` share: a request of render's, opened with an inspector. */
#ifndef TOOLS_INQUIRY_H
#define TOOLS_INQUIRY_H

#include "file_set.h"
#include "request.h"

typedef struct inquiry {
    request asked;
    const char *pass;
    bool json;

    /* Once it is open. */
    frag_inspector *inspector;
    frag_job job;
    file_set inputs;
} inquiry;

/* clang-format off */
#define INQUIRY_OPTIONS(inquiry)                  \
    {"pass", read_text, .to = &(inquiry).pass}, \
    {"json", read_switch, .to = &(inquiry).json}
/* clang-format on */

/* Parses render's options and the command's own, opens the shader and calls `ask`. Returns the exit
 * status. */
int run_inquiry(inquiry *q, const option_rule *own, int argc, char **argv,
                frag_status (*ask)(inquiry *q, frag_error *error));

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
