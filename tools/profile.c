#include "command.h"
#include "debug_session.h"
#include "outputs.h"
#include "picture.h"
#include "safeguards.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

typedef struct profiling {
    debug_session session; /* first, as `query` is given this */
    const char *output;
    int top;
} profiling;

static double mean_of(const frag_loop_count *loop) {
    return (double)loop->iterations / (double)loop->entries;
}

static int widen_for_label(int width, frag_line line) {
    const int length = (int)strlen(label_of(line, NULL).text);
    return length > width ? length : width;
}

static void print_lines(const frag_profile *profile, int top) {
    const int count = profile->line_count < top ? profile->line_count : top;
    int width = 0;
    double rest = 0;
    for (int i = 0; i < count; i++) width = widen_for_label(width, profile->lines[i].line);
    for (int i = 0; i < profile->line_count; i++) {
        const frag_line_cost *each = &profile->lines[i];
        if (i < count)
            printf("%5.1f%%  %-*s  %s\n", 100 * each->cost / profile->cost, width,
                   label_of(each->line, NULL).text, each->line.text);
        else
            rest += each->cost;
    }
    if (count < profile->line_count)
        printf("%5.1f%%  in %d more\n", 100 * rest / profile->cost, profile->line_count - count);
}

static void print_loops(const frag_profile *profile) {
    int width = 0;
    for (int i = 0; i < profile->loop_count; i++)
        width = widen_for_label(width, profile->loops[i].line);
    if (profile->loop_count) puts("\n   mean    most  iterations of each loop");
    for (const frag_loop_count *loop = profile->loops; loop < profile->loops + profile->loop_count;
         loop++)
        printf("%7.1f %7d  %-*s  %s\n", mean_of(loop), loop->most, width,
               label_of(loop->line, NULL).text, loop->line.text);
}

static double mean_cost(const frag_profile *profile) {
    const size_t count = (size_t)profile->width * (size_t)profile->height;
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += (double)profile->pixels[i];
    return sum / (double)count;
}

static void print_profile(const frag_profile *profile, int top) {
    print_lines(profile, top);
    print_loops(profile);
    printf("%sa pixel costs %.0f operations on average, and at most %.0f\n",
           profile->line_count || profile->loop_count ? "\n" : "", mean_cost(profile),
           (double)profile->most);
}

static void print_json_profile(const frag_profile *profile) {
    printf("{\"mean\": %.2f, \"most\": %.2f,\n \"lines\": [", mean_cost(profile),
           (double)profile->most);
    for (int i = 0; i < profile->line_count; i++) {
        const frag_line_cost *each = &profile->lines[i];
        printf("%s\n  {", i ? "," : "");
        print_json_line(each->line);
        printf(", \"cost\": %.2f, \"percent\": %.3f}", each->cost,
               100 * each->cost / profile->cost);
    }
    fputs("],\n \"loops\": [", stdout);
    for (int i = 0; i < profile->loop_count; i++) {
        const frag_loop_count *loop = &profile->loops[i];
        printf("%s\n  {", i ? "," : "");
        print_json_line(loop->line);
        printf(", \"entries\": %lld, \"mean\": %.3f, \"most\": %d}", (long long)loop->entries,
               mean_of(loop), loop->most);
    }
    puts("]}");
}

static frag_status check_output(const profiling *p, frag_error *error) {
    frag_file_format format;
    if (strcmp(p->output, "-") == 0)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "the lines go to standard output, so give the picture a file's name");
    FRAG_TRY(refuse_overwrite(&p->session.inputs, p->output, error));
    return frag_file_format_from_path(&format, p->output, error);
}

static frag_status save_heat(const profiling *p, const frag_profile *profile, frag_error *error) {
    frag_image image;
    picture_options options = {.writing = p->session.asked.writing};
    options.writing.cpu = p->session.job.cpu;
    FRAG_TRY(frag_profile_paint(&image, profile, error));
    const frag_status status =
        close_outputs(write_picture(&image, p->output, options, error), error);
    frag_image_free(&image);
    return status;
}

static frag_status query(debug_session *s, frag_error *error) {
    const profiling *p = (const profiling *)s;
    const frag_profile *profile;
    if (p->output) FRAG_TRY(check_output(p, error));
    FRAG_TRY(frag_profile_frame(&profile, s->inspector, &s->job, s->pass, error));
    if (p->output) FRAG_TRY(save_heat(p, profile, error));
    if (s->json)
        print_json_profile(profile);
    else
        print_profile(profile, p->top);
    return FRAG_OK;
}

static int run(int argc, char **argv) {
    profiling p = {.top = 20};
    const option_rule own[] = {{"output", read_text, .to = &p.output, .letter = 'o'},
                               {"top", read_whole, .to = &p.top, 1, INT_MAX},
                               DEBUG_OPTIONS(p.session),
                               {0}};
    return run_debug_session(&p.session, own, argc, argv, query);
}

const command profile_command = {
    "profile", "show which lines and pixels of a shader cost the most",
    "usage: softfrag profile SHADER [-o heat.png] [options]\n"
    "\n"
    "Prints the costliest lines first, and then each loop's iterations. Costs are counted from "
    "the\n"
    "compiled shader's operations, so they are the same on every machine.\n"
    "\n"
    "  -o FILE                 also paint each pixel's cost, with a scale\n"
    "  --top N                 how many lines to print (20)\n"
    "  --pass NAME             only this buffer or target (all)\n"
    "  --json                  for editors and scripts, with every line\n"
    "\n"
    "It also takes the options of `softfrag render` for the picture, the time and GLSL.\n",
    run};
