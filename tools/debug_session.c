#include "debug_session.h"

#include "advice.h"
#include "command.h"
#include "program.h"
#include "safeguards.h"

#include <stdio.h>
#include <string.h>

static frag_status open_and_query(debug_session *s,
                                  frag_status (*query)(debug_session *, frag_error *),
                                  frag_error *error) {
    frag_program *program;
    s->asked.opening.glsl.inspector = s->inspector;
    collect_inputs(&s->inputs);
    frag_status status = open_program(&program, &s->asked, error);
    stop_collecting();
    if (status == FRAG_OK) status = make_job(program, &s->asked, &s->job, error);
    if (status == FRAG_OK && !frag_inspector_pass(s->inspector, 0))
        status = frag_fail(error, FRAG_ERROR_ARGUMENT,
                           "%s is an effect written in C; only GLSL has lines to look at",
                           s->asked.shader);
    if (status == FRAG_OK) {
        s->job.timeout = 0; /* the time limit is part of `cancel`, and began earlier */
        s->job.cancel = catch_interrupts();
        advise_before_render(program, s->job);
        status = query(s, error);
    }
    frag_program_free(program);
    return end_time_limit(status, s->asked.shader, error);
}

int run_debug_session(debug_session *s, const option_rule *own, int argc, char **argv,
                      frag_status (*query)(debug_session *s, frag_error *error)) {
    frag_error error = {0};
    frag_status status = request_parse_with(&s->asked, own, argc, argv, &error);
    if (status == FRAG_OK) status = frag_inspector_create(&s->inspector, &error);
    set_time_limit(s->asked.job.timeout);
    if (status == FRAG_OK) status = open_and_query(s, query, &error);
    frag_inspector_free(s->inspector);
    file_set_free(&s->inputs);
    request_free(&s->asked);
    return report(status, &error);
}

line_label label_of(frag_line line, const char *usual) {
    line_label label;
    if (usual && strcmp(line.file, usual) == 0)
        snprintf(label.text, sizeof label.text, "%d", line.number);
    else
        snprintf(label.text, sizeof label.text, "%.80s:%d", frag_base_name(line.file), line.number);
    return label;
}

void print_json_text(const char *text) {
    fputs(text ? "\"" : "null", stdout);
    for (const char *c = text; c && *c; c++) {
        if ((unsigned char)*c < ' ')
            printf("\\u%04x", (unsigned)*c);
        else
            printf("%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
    }
    if (text) putchar('"');
}

void print_json_line(frag_line line) {
    fputs("\"file\": ", stdout);
    print_json_text(line.file);
    printf(", \"line\": %d, \"text\": ", line.number);
    print_json_text(line.text);
}
