#include "command.h"
#include "debug_session.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct inspection {
    debug_session session; /* first, as `query` is given this */
    frag_trace_options tracing;
    bool has_pixel;
    word_list lines, names;
} inspection;

static frag_status read_pixel(const option_rule *rule, const char *typed, const char *value,
                              frag_error *error) {
    inspection *in = rule->to;
    int at[2];
    if (!read_ints(value, ",", 2, at))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s takes X,Y from the top left, not '%s'",
                         typed, value);
    in->tracing.x = at[0], in->tracing.y = at[1], in->has_pixel = true;
    return FRAG_OK;
}

static frag_status trace_one(inspection *in, frag_error *error) {
    const debug_session *s = &in->session;
    const frag_trace *trace;
    in->tracing.pass = s->pass;
    in->tracing.lines = in->lines.items, in->tracing.names = in->names.items;
    FRAG_TRY(frag_inspect_pixel(&trace, s->inspector, &s->job, &in->tracing, error));
    if (s->json)
        print_json_trace(trace);
    else
        print_trace(trace, &in->tracing);
    fflush(stdout);
    return trace->endless ? frag_fail(error, FRAG_ERROR_LIMIT, "%s", trace->endless) : FRAG_OK;
}

/* The options are ready to paste. A pass's name is the user's text, so the shell must not read it.
 */
static void print_example(const frag_finding *f, bool has_passes) {
    if (f->of_vertex)
        printf("--vertex-id %d", f->x);
    else
        printf("--pixel %d,%d", f->x, f->y);
    if (!has_passes && strcmp(f->pass, "image") == 0) return;
    fputs(" --pass '", stdout);
    for (const char *c = f->pass; *c; c++) printf(*c == '\'' ? "'\\'%c" : "%c", *c);
    putchar('\'');
}

static void print_findings(const frag_findings *findings, bool has_passes) {
    if (!findings->count) puts("no pixel met anything that GLSL leaves undefined");
    for (int i = 0; i < findings->count; i++) {
        const frag_finding *f = &findings->items[i];
        const bool one = f->count == 1;
        printf("%s: %s in %lld %s, such as ", label_of(f->line, NULL).text, f->what,
               (long long)f->count,
               f->of_vertex ? (one ? "vertex" : "vertices") : (one ? "pixel" : "pixels"));
        print_example(f, has_passes);
        putchar('\n');
        if (i + 1 == findings->count || f[1].line.text != f->line.text)
            printf("    %s\n", f->line.text);
    }
}

static void print_json_findings(const frag_findings *findings) {
    fputs("{\"findings\": [", stdout);
    for (int i = 0; i < findings->count; i++) {
        const frag_finding *f = &findings->items[i];
        printf("%s\n  {\"pass\": ", i ? "," : "");
        print_json_text(f->pass);
        fputs(", ", stdout);
        print_json_line(f->line);
        printf(", \"hazard\": \"%s\", \"name\": \"%s\", \"count\": %lld, ",
               frag_hazard_name(f->hazard), f->what, (long long)f->count);
        if (f->of_vertex)
            printf("\"vertex\": %d}", f->x);
        else
            printf("\"pixel\": [%d, %d]}", f->x, f->y);
    }
    puts("]}");
}

static frag_status query(debug_session *s, frag_error *error) {
    inspection *in = (inspection *)s;
    in->tracing.of_vertex = in->tracing.vertex >= 0;
    if (in->has_pixel && in->tracing.of_vertex)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "give either --pixel or --vertex-id");
    if (in->has_pixel || in->tracing.of_vertex) return trace_one(in, error);
    if (in->lines.count || in->names.count || in->tracing.iterations)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "--line, --watch and --iterations are about one pixel; give --pixel X,Y");
    const frag_findings *findings;
    FRAG_TRY(frag_inspect_frame(&findings, s->inspector, &s->job, s->pass, error));
    if (s->json)
        print_json_findings(findings);
    else
        print_findings(findings, frag_inspector_pass(s->inspector, 1) != NULL);
    return FRAG_OK;
}

static int run(int argc, char **argv) {
    inspection in = {.tracing.vertex = -1};
    const option_rule own[] = {{"pixel", read_pixel, .to = &in},
                               {"vertex-id", read_whole, .to = &in.tracing.vertex, 0, INT_MAX},
                               {"line", read_words, .to = &in.lines},
                               {"watch", read_words, .to = &in.names},
                               {"iterations", read_whole, .to = &in.tracing.iterations, 1, 1 << 20},
                               DEBUG_OPTIONS(in.session),
                               {0}};
    const int status = run_debug_session(&in.session, own, argc, argv, query);
    free(in.lines.items);
    free(in.names.items);
    return status;
}

const command inspect_command = {
    "inspect", "show what one pixel did, or where a frame meets undefined behaviour",
    "usage: softfrag inspect SHADER [--pixel X,Y] [options]\n"
    "\n"
    "With --pixel, prints each assignment that the pixel made, the first NaN and infinity, and "
    "the\n"
    "colour. Without it, lists the lines where pixels met what GLSL leaves undefined.\n"
    "\n"
    "  --pixel X,Y             from the top left\n"
    "  --vertex-id N           follow a vertex through the vertex shader instead\n"
    "  --line [FILE:]N         only this line; may be repeated\n"
    "  --watch NAME            only this variable or function; may be repeated\n"
    "  --iterations N          show this many at each end of a long loop (1)\n"
    "  --pass NAME             a buffer or target (for a pixel the image, and otherwise all)\n"
    "  --json                  for editors and scripts\n"
    "\n"
    "It also takes the options of `softfrag render` for the picture, the time and GLSL.\n",
    run};
