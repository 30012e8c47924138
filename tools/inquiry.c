#include "inquiry.h"

#include "advice.h"
#include "command.h"
#include "safeguards.h"
#include "subject.h"

#include <stdio.h>
#include <string.h>

static frag_status open_and_ask(inquiry *q, frag_status (*ask)(inquiry *, frag_error *),
                                frag_error *error) {
    frag_program *program;
    q->asked.opening.glsl.inspector = q->inspector;
    collect_inputs(&q->inputs);
    frag_status status = subject_open(&program, &q->asked, error);
    stop_collecting();
    if (status == FRAG_OK) status = subject_job(program, &q->asked, &q->job, error);
    if (status == FRAG_OK && !frag_inspector_pass(q->inspector, 0))
        status = frag_fail(error, FRAG_ERROR_ARGUMENT,
                           "%s is an effect written in C; only GLSL has lines to look at",
                           q->asked.shader);
    if (status == FRAG_OK) {
        q->job.timeout = 0; /* the time limit is part of `cancel`, and began earlier */
        q->job.cancel = catch_interrupts();
        advise_before_render(program, q->job);
        status = ask(q, error);
    }
    frag_program_free(program);
    return end_time_limit(status, q->asked.shader, error);
}

int run_inquiry(inquiry *q, const option_rule *own, int argc, char **argv,
                frag_status (*ask)(inquiry *q, frag_error *error)) {
    frag_error error = {0};
    frag_status status = request_parse_with(&q->asked, own, argc, argv, &error);
    if (status == FRAG_OK) status = frag_inspector_create(&q->inspector, &error);
    set_time_limit(q->asked.job.timeout);
    if (status == FRAG_OK) status = open_and_ask(q, ask, &error);
    frag_inspector_free(q->inspector);
    file_set_free(&q->inputs);
    request_free(&q->asked);
    return report(status, &error);
}

line_label label_of(frag_line line, const char *usual) {
    line_label label;
    const char *name = line.file;
    for (const char *c = name; *c; c++)
        if (*c == '/' || *c == '\\') name = c + 1;
    if (usual && strcmp(line.file, usual) == 0)
        snprintf(label.text, sizeof label.text, "%d", line.number);
    else
        snprintf(label.text, sizeof label.text, "%.80s:%d", name, line.number);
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
