/* What one pixel did, for people and as JSON. */
#include "debug_session.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void print_action(const frag_trace_step *step) {
    const char *value = step->value.text;
    switch (step->kind) {
    case FRAG_STEP_ASSIGN: printf("%s = %s", step->name, value); break;
    case FRAG_STEP_CALL: printf("%s()", step->name); break;
    case FRAG_STEP_RETURN: printf("return %s", value); break;
    case FRAG_STEP_IF:
        printf("%s %s", strcmp(step->value.type, "bool") == 0 ? "if" : "switch", value);
        break;
    case FRAG_STEP_LOOP:
        printf("loop of %d iteration%s", step->number, step->number == 1 ? "" : "s");
        break;
    case FRAG_STEP_ITERATION: printf("iteration %d", step->number); break;
    case FRAG_STEP_HAZARD:
        printf("%s: %s%s%s", step->name, step->operation, value ? " = " : "", value ? value : "");
        break;
    case FRAG_STEP_DISCARD: fputs("discard", stdout); break;
    }
    putchar('\n');
}

/* Whether iterations are left out before this step. */
static bool follows_gap(const frag_trace_step *first, const frag_trace_step *step) {
    if (step->kind != FRAG_STEP_ITERATION) return false;
    const frag_trace_step *before = step - 1;
    while (before > first && before->depth > step->depth) before--;
    return step->number > (before->kind == FRAG_STEP_ITERATION ? before->number : 0) + 1;
}

static void print_steps(const frag_invocation *run, const char *file) {
    int width = 4;
    for (int i = 0; i < run->step_count; i++) {
        const int length = (int)strlen(label_of(run->steps[i].line, file).text);
        if (length > width) width = length;
    }
    for (int i = 0; i < run->step_count; i++) {
        const frag_trace_step *step = &run->steps[i];
        if (follows_gap(run->steps, step)) printf("%*s   %*s...\n", width, "", 2 * step->depth, "");
        printf("%*s %c %*s", width, label_of(step->line, file).text,
               step->kind == FRAG_STEP_HAZARD ? '!' : ' ', 2 * step->depth, "");
        print_action(step);
    }
}

static void print_origin(const char *what, const frag_trace_step *step) {
    if (!step) return;
    printf("first %s at %s: ", what, label_of(step->line, NULL).text);
    print_action(step);
    printf("    %s\n", step->line.text);
}

/* The shader's own result is worth a line only where the pixel is something else. */
static void print_result(const frag_trace *trace, const frag_invocation *run, bool of_vertex) {
    if (run->result.type && (trace->invocation_count > 1 || !trace->has_color ||
                             strcmp(run->result.text, trace->color.text) != 0))
        printf("%s %s\n", of_vertex ? "position" : "result", run->result.text);
}

void print_trace(const frag_trace *trace, const frag_trace_options *options) {
    const int count = trace->invocation_count;
    for (int i = 0; i < count; i++) {
        const frag_invocation *run = &trace->invocations[i];
        if (count > 1) printf("%srun %d of %d", i ? "\n" : "", i + 1, count);
        if (count > 1 && (run->sample.x != 0.5f || run->sample.y != 0.5f) && !options->of_vertex)
            printf(", at %g,%g within the pixel", (double)run->sample.x, (double)run->sample.y);
        if (count > 1) putchar('\n');
        print_steps(run, trace->file);
        print_result(trace, run, options->of_vertex);
    }
    if (!count)
        printf("%s did not run for this %s\n", trace->pass,
               options->of_vertex ? "vertex" : "pixel");
    if (trace->unloaded)
        printf("%s reads as black here: no result depends on it, so it is not loaded\n",
               trace->unloaded);
    print_origin("infinity", trace->first_infinity);
    print_origin("NaN", trace->first_nan);
    const uint8_t *bytes = trace->rgba8;
    if (trace->has_color)
        printf("colour %s, written as %d %d %d %d\n", trace->color.text, bytes[0], bytes[1],
               bytes[2], bytes[3]);
}

/* JSON has no number for what is not finite. Ten digits hold any float or integer exactly. */
static void print_json_value(const frag_value *value) {
    if (!value->type) {
        fputs("null", stdout);
        return;
    }
    printf("{\"type\": \"%s\", \"text\": \"%s\", \"numbers\": [", value->type, value->text);
    for (int i = 0; i < value->count; i++) {
        const double x = value->numbers[i];
        if (i) fputs(", ", stdout);
        if (x == 0 && signbit(x))
            fputs("-0.0", stdout); /* -0 would be read as an integer, which has no sign */
        else if (isfinite(x))
            printf("%.10g", x);
        else
            printf("\"%s\"", isnan(x) ? "nan" : x < 0 ? "-inf" : "inf");
    }
    fputs("]}", stdout);
}

static void print_json_hazard(const frag_trace_step *step) {
    printf(", \"hazard\": \"%s\", \"operation\": \"%s\", \"operands\": [",
           frag_hazard_name(step->hazard), step->operation);
    for (int i = 0; i < step->operand_count; i++) {
        if (i) fputs(", ", stdout);
        print_json_value(&step->operands[i]);
    }
    putchar(']');
}

static void print_json_step(const frag_trace_step *step) {
    static const char *const kinds[] = {"assign", "call",      "return", "if",
                                        "loop",   "iteration", "hazard", "discard"};
    if (!step) {
        fputs("null", stdout);
        return;
    }
    printf("{\"kind\": \"%s\", \"depth\": %d, ", kinds[step->kind], step->depth);
    print_json_line(step->line);
    if (step->name) printf(", \"name\": \"%s\"", step->name);
    if (step->kind == FRAG_STEP_LOOP || step->kind == FRAG_STEP_ITERATION)
        printf(", \"number\": %d", step->number);
    if (step->kind == FRAG_STEP_HAZARD) print_json_hazard(step);
    if (step->value.type) {
        fputs(", \"value\": ", stdout);
        print_json_value(&step->value);
    }
    putchar('}');
}

static void print_json_invocation(const frag_invocation *run) {
    printf("\n  {\"sample\": [%.9g, %.9g], \"steps\": [", (double)run->sample.x,
           (double)run->sample.y);
    for (int i = 0; i < run->step_count; i++) {
        printf("%s\n    ", i ? "," : "");
        print_json_step(&run->steps[i]);
    }
    fputs("],\n   \"result\": ", stdout);
    print_json_value(&run->result);
    putchar('}');
}

void print_json_trace(const frag_trace *trace) {
    fputs("{\"pass\": ", stdout);
    print_json_text(trace->pass);
    fputs(",\n \"runs\": [", stdout);
    for (int i = 0; i < trace->invocation_count; i++) {
        if (i) putchar(',');
        print_json_invocation(&trace->invocations[i]);
    }
    fputs("],\n \"first_nan\": ", stdout);
    print_json_step(trace->first_nan);
    fputs(",\n \"first_infinity\": ", stdout);
    print_json_step(trace->first_infinity);
    fputs(",\n \"unloaded\": ", stdout);
    print_json_text(trace->unloaded);
    fputs(",\n \"color\": ", stdout);
    print_json_value(&trace->color);
    const uint8_t *b = trace->rgba8;
    if (trace->has_color)
        printf(",\n \"rgba8\": [%d, %d, %d, %d]}\n", b[0], b[1], b[2], b[3]);
    else
        puts(",\n \"rgba8\": null}");
}
