/* A run has two stages. Every line is rendered and compared, and only then is anything written,
 * since only then is it known which files the lines read. */
#include "command.h"
#include "golden.h"
#include "manifest.h"
#include "outputs.h"
#include "safeguards.h"
#include "system/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct suite {
    const char *path;
    bool update;
    frag_cpu cpu;
    const char *scratch;
    suite_files files;
    golden_case *cases, **end; /* those that have run, in order */
    bool clashes;              /* a golden is also another golden, or an input */
    int passed, failed, broken;
} suite;

/* A broken line is reported, and the others still run. Returns whether it is fine. */
static bool check_line(suite *s, int line, frag_status status, frag_error *error) {
    if (status == FRAG_OK) return true;
    frag_error_prefix(error, "%s:%d", s->path, line);
    report(status, error);
    s->broken++;
    return false;
}

static frag_status claim_golden(suite *s, const char *name, frag_error *error) {
    if (!file_set_find(&s->files.goldens, name))
        return file_set_add(&s->files.goldens, name) ? FRAG_OK : frag_fail_memory(error);
    s->clashes = true;
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s is already the golden of an earlier line",
                     name);
}

static frag_status run_case(suite *s, golden_case c, request *asked, frag_error *error) {
    if (s->cpu.threads) asked->job.cpu.threads = s->cpu.threads;
    if (s->cpu.isa) asked->job.cpu.isa = s->cpu.isa;
    FRAG_TRY(golden_prepare(&c, asked, error));
    FRAG_TRY(claim_golden(s, c.name, error));
    FRAG_TRY(golden_run(&c, asked, &s->files.inputs, s->update, error));
    if (!(*s->end = malloc(sizeof c))) return frag_fail_memory(error);
    **s->end = c;
    s->end = &(*s->end)->next;
    return FRAG_OK;
}

static frag_status run_line(suite *s, manifest *m, frag_error *error) {
    golden_case c = {.name = m->words[0], .line = m->line, .scratch = s->scratch};
    int skipped = m->count > 1 && strcmp(m->words[1], "render") == 0;
    m->words[skipped] = (char[]){"test"};
    request asked;
    frag_status status =
        request_parse(&asked, REQUEST_GOLDEN, m->count - skipped, m->words + skipped, error);
    if (status == FRAG_OK) status = run_case(s, c, &asked, error);
    request_free(&asked);
    return status;
}

static void run_lines(suite *s, manifest *m) {
    while (!caught_interrupt()) {
        frag_error error = {0};
        frag_status status = manifest_next(m, &error);
        if (status == FRAG_OK && m->count == 0) return;
        if (status == FRAG_OK) status = run_line(s, m, &error);
        check_line(s, m->line, status, &error);
    }
}

static frag_status check_update(suite *s, frag_error *error) {
    for (const golden_case *c = s->cases; c; c = c->next)
        s->clashes |=
            !check_line(s, c->line, refuse_overwrite(&s->files.inputs, c->name, error), error);
    if (!s->clashes) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT,
                     "nothing was updated; give each golden a file of its own");
}

/* All old artifacts go first, as a.png and a.pfm share the name a.diff.png. */
static frag_status write_results(suite *s, frag_error *error) {
    if (s->update) FRAG_TRY(check_update(s, error));
    for (const golden_case *c = s->cases; c; c = c->next)
        FRAG_TRY(golden_clear_artifacts(c, &s->files, error));
    for (const golden_case *c = s->cases; c && !caught_interrupt(); c = c->next) {
        frag_status status = c->same     ? FRAG_OK
                             : s->update ? golden_update(c, error)
                                         : golden_write_artifacts(c, &s->files, error);
        if (check_line(s, c->line, status, error))
            ++*(c->same || s->update ? &s->passed : &s->failed);
    }
    return FRAG_OK;
}

static frag_status run_manifest(suite *s, manifest *m, frag_error *error) {
    collect_inputs(&s->files.inputs);
    frag_status status = manifest_open(m, s->path, error);
    stop_collecting();
    FRAG_TRY(status);
    FRAG_TRY(make_scratch_folder(&s->scratch, error));
    char folder[FRAG_MAX_PATH];
    snprintf(folder, sizeof folder, "%s", s->path);
    frag_path_cut_to_folder(folder);
    if (!frag_enter_folder(folder))
        return frag_fail_errno(error, "cannot enter the folder of %s", s->path);
    run_lines(s, m);
    FRAG_TRY(check_stop(error));
    if (!s->cases && !s->broken)
        return frag_fail(error, FRAG_ERROR_DATA, "%s has no cases", s->path);
    FRAG_TRY(write_results(s, error));
    printf("%d passed, %d failed\n", s->passed, s->failed + s->broken);
    return FRAG_OK;
}

static void free_suite(suite *s) {
    for (golden_case *c; (c = s->cases); free(c)) s->cases = c->next;
    file_set_free(&s->files.inputs);
    file_set_free(&s->files.goldens);
}

static int run(int argc, char **argv) {
    frag_error error = {0};
    suite s = {.end = &s.cases};
    manifest m = {0};
    const option_rule options[] = {
        {"update", read_switch, .to = &s.update}, CPU_OPTIONS(s.cpu), {0}};
    const syntax rules = {{options}, 1, 1, "a manifest"};
    frag_status status = parse_arguments(argc, argv, &rules, &s.path, &error);
    if (status == FRAG_OK) status = run_manifest(&s, &m, &error);
    free_suite(&s);
    free(m.text);
    if (status != FRAG_OK) return report(status, &error);
    return s.broken ? EXIT_ERROR : s.failed ? EXIT_DIFFERENT : EXIT_SAME;
}

const command test_command = {
    "test", "check shaders against golden images",
    "usage: softfrag test MANIFEST [options]\n"
    "\n"
    "Each line of the manifest is a golden image and then the arguments that render it:\n"
    "\n"
    "    # paths are relative to the manifest\n"
    "    golden/waves.png  waves.glsl -s 320x180 --time 2\n"
    "\n"
    "Pixels must match exactly, unless the line has --tolerance or --max-pixels as for compare.\n"
    "With --frames or --duration, the golden is an animation.\n"
    "A failure leaves NAME.actual.png and NAME.diff.png beside the golden. A missing golden "
    "fails.\n"
    "\n"
    "  --update                rewrite the goldens that differ or are missing\n"
    "  --threads N             for every line\n"
    "  --isa NAME              for every line: portable, avx2, avx512 or neon\n",
    run};
