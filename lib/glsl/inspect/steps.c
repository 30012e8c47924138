/* Turns what was recorded into a frag_trace. */
#include "glsl/inspect/trace.h"
#include "glsl/text.h"

#include <string.h>

typedef struct reporter {
    glsl_context *context;
    line_index lines;
    const recorder *recorder;
    GLSL_LIST(frag_trace_step) steps;
} reporter;

static void report_operands(glsl_context *context, frag_trace_step *step, const ir_site *site,
                            const uint32_t *words) {
    frag_value *operands = GLSL_NEW(context, frag_value, site->operand_count);
    glsl_text text = {.context = context};
    const char *form = site->form;
    for (int i = 0; i < site->operand_count; i++) {
        const int length = (int)strcspn(form, "$");
        operands[i] = frag_show_value(context, site->operands[i], words);
        frag_glsl_print(&text, "%.*s%s", length, form, operands[i].text);
        words += ir_shown_words(site->operands[i]), form += length + 1;
    }
    frag_glsl_print(&text, "%s", form);
    step->hazard = site->hazard, step->operation = text.items;
    step->operands = operands, step->operand_count = site->operand_count;
}

static frag_trace_step step_of(reporter *t, const ir_site *site, const uint32_t *words) {
    static const frag_step_kind kinds[] = {
        [SITE_ASSIGN] = FRAG_STEP_ASSIGN,  [SITE_CALL] = FRAG_STEP_CALL,
        [SITE_LOOP] = FRAG_STEP_LOOP,      [SITE_RETURN] = FRAG_STEP_RETURN,
        [SITE_IF] = FRAG_STEP_IF,          [SITE_HAZARD] = FRAG_STEP_HAZARD,
        [SITE_DISCARD] = FRAG_STEP_DISCARD};
    frag_trace_step step = {kinds[site->kind], .line = frag_show_line(&t->lines, site->at)};
    if (site->type)
        step.value = frag_show_value(t->context, site->type,
                                     words + site->words - ir_shown_words(site->type));
    if (site->kind == SITE_ASSIGN)
        step.name = frag_show_target(t->context, site, (int)words[0]);
    else if (site->name)
        step.name = frag_glsl_format(t->context, "%s", site->name);
    if (site->kind == SITE_HAZARD) report_operands(t->context, &step, site, words);
    return step;
}

static void report_records(reporter *t, const ir_site *sites, int first, int end, int depth) {
    for (int at = first; at < end; at += record_at(t->recorder, at)->size) {
        const record *r = record_at(t->recorder, at);
        const ir_site *site = &sites[r->site];
        frag_trace_step step = step_of(t, site, t->recorder->words + at + RECORD_WORDS);
        step.depth = depth, step.number = r->number;
        if (r->iteration) step.kind = FRAG_STEP_ITERATION;
        GLSL_PUSH(t->context, t->steps, step);
        if (site->kind == SITE_CALL || site->kind == SITE_LOOP)
            report_records(t, sites, at + RECORD_WORDS, at + r->size, depth + 1);
    }
}

static const frag_trace_step *report_origin(reporter *t, const origin *first) {
    if (!first->twin) return NULL;
    frag_trace_step *step = GLSL_NEW(t->context, frag_trace_step, 1);
    *step = step_of(t, &first->twin->sites[first->site], first->words);
    return step;
}

void frag_trace_report(glsl_context *context, void *argument) {
    tracer *from = argument;
    const glsl_type *vec4 = frag_glsl_type(GLSL_FLOAT, 4, 1);
    reporter t = {context, {.context = context}, .recorder = &from->recorder};
    frag_invocation *runs = GLSL_NEW(context, frag_invocation, from->invocation_count);
    for (int i = 0; i < from->invocation_count; i++) {
        const invocation *run = &from->invocations[i];
        memset(&t.steps, 0, sizeof t.steps);
        report_records(&t, run->twin->sites, run->first, run->end, 0);
        runs[i] =
            (frag_invocation){t.steps.items, t.steps.count, run->sample,
                              frag_show_value(context, run->has_result ? vec4 : NULL, run->result)};
    }
    const inspect_pass *pass = from->query.twins.items[0]->pass;
    frag_trace *trace = GLSL_NEW(context, frag_trace, 1);
    *trace = from->trace;
    trace->pass = frag_glsl_printable(context, pass->name);
    trace->file = frag_glsl_printable(context, main_file(from, pass));
    trace->invocations = runs, trace->invocation_count = from->invocation_count;
    trace->first_nan = report_origin(&t, &from->recorder.nan);
    trace->first_infinity = report_origin(&t, &from->recorder.infinity);
    if (from->endless.message[0])
        trace->endless = frag_glsl_printable(context, from->endless.message);
    if (trace->has_color) trace->color = frag_show_value(context, vec4, from->color);
    from->answer = trace;
}
