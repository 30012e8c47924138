#include "command.h"
#include "core/error.h"
#include "manifest.h"
#include "render.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct suite {
    const char *path;
    bool update;
    frag_cpu cpu;
    char scratch[FRAG_MAX_PATH]; /* a file to render into */
    int passed, failed, broken;
} suite;

/* A line of the manifest. The paths are as a writer takes them, with each % doubled. */
typedef struct golden_case {
    const char *name;
    char golden_path[FRAG_MAX_PATH], actual_path[FRAG_MAX_PATH], map_path[FRAG_MAX_PATH];
    request asked;
    frag_image golden, actual, map;
    verdict result;
} golden_case;

enum option_id { UPDATE = 256, THREADS, ISA };

static frag_status take_option(void *context, int id, const char *name, const char *value,
                               frag_error *error) {
    suite *s = context;
    if (id == THREADS) return parse_int(name, value, 1, FRAG_MAX_THREADS, &s->cpu.threads, error);
    if (id == ISA) return parse_isa(value, &s->cpu.isa, error);
    s->update = true;
    return FRAG_OK;
}

static frag_status name_files(golden_case *c, frag_error *error) {
    char *to = c->golden_path;
    if (strlen(c->name) > FRAG_MAX_PATH / 4)
        return frag_fail(error, FRAG_ERROR_LIMIT, "the golden's name is too long");
    for (const char *from = c->name; *from; from++)
        to += sprintf(to, *from == '%' ? "%c%%" : "%c", *from);

    frag_file_format *format = &c->asked.writing.format;
    const char *dot = strrchr(c->golden_path, '.');
    if (!dot || frag_file_format_from_path(format, c->golden_path, NULL) != FRAG_OK ||
        *format == FRAG_FILE_APNG || *format > FRAG_FILE_HDR)
        return frag_fail(
            error, FRAG_ERROR_ARGUMENT,
            "a line starts with its golden, a png, ppm, pam, pfm or hdr file, not '%s'", c->name);
    int stem = (int)(dot - c->golden_path);
    snprintf(c->actual_path, FRAG_MAX_PATH, "%.*s.actual%s", stem, c->golden_path, dot);
    snprintf(c->map_path, FRAG_MAX_PATH, "%.*s.diff.png", stem, c->golden_path);
    return FRAG_OK;
}

static void remove_leftover(const char *pattern) {
    char path[FRAG_MAX_PATH];
    if (frag_frame_path(path, pattern, 0, NULL) == FRAG_OK) unlink(path);
}

/* The picture goes through a file of the golden's format, so that it is rounded the same way. */
static frag_status judge(const suite *s, golden_case *c, frag_error *error) {
    c->asked.output = s->scratch;
    if (s->cpu.threads) c->asked.job.cpu.threads = s->cpu.threads;
    if (s->cpu.isa) c->asked.job.cpu.isa = s->cpu.isa;
    FRAG_TRY(render_request(&c->asked, error));
    FRAG_TRY(frag_image_load(&c->actual, s->scratch, error));
    if (access(c->name, F_OK) != 0) {
        c->result = (verdict){false, "there is no golden yet; --update makes it"};
        return FRAG_OK;
    }
    frag_status status = frag_image_load(&c->golden, c->name, error);
    if (status != FRAG_OK) return s->update && status == FRAG_ERROR_DATA ? FRAG_OK : status;
    return judge_images(&c->golden, &c->actual, c->asked.allowed, &c->result, &c->map, error);
}

/* A file's name may hold anything, and messages are made printable. */
static void say(const char *outcome, const golden_case *c, const char *detail) {
    frag_error line;
    frag_error_set(&line, "%-8s%s%s%s", outcome, c->name, *detail ? ": " : "", detail);
    puts(line.message);
}

static frag_status run_case(suite *s, golden_case *c, frag_error *error) {
    FRAG_TRY(name_files(c, error));
    FRAG_TRY(judge(s, c, error));
    remove_leftover(c->actual_path);
    remove_leftover(c->map_path);
    frag_write_options *writing = &c->asked.writing;
    if (c->result.same) {
        s->passed++;
    } else if (s->update) {
        writing->compression = FRAG_COMPRESSION_BEST; /* it will be kept for long */
        FRAG_TRY(frag_image_save(&c->actual, c->golden_path, writing, error));
        say("updated", c, "");
        s->passed++;
    } else {
        say("FAILED", c, c->result.text);
        FRAG_TRY(frag_image_save(&c->actual, c->actual_path, writing, error));
        if (c->map.pixels) FRAG_TRY(frag_image_save(&c->map, c->map_path, NULL, error));
        s->failed++;
    }
    return FRAG_OK;
}

static frag_status run_line(suite *s, manifest *m, frag_error *error) {
    golden_case c = {.name = m->words[0]};
    m->words[0] = (char[]){"test"};
    frag_status status = request_parse(&c.asked, m->count, m->words, error);
    if (status == FRAG_OK) status = run_case(s, &c, error);
    request_free(&c.asked);
    frag_image_free(&c.golden);
    frag_image_free(&c.actual);
    frag_image_free(&c.map);
    return status;
}

/* A broken line is reported, and the others still run. */
static void run_lines(suite *s, manifest *m) {
    while (!caught_interrupt()) {
        frag_error error;
        frag_status status = manifest_next(m, &error);
        if (status == FRAG_OK && m->count == 0) return;
        if (status == FRAG_OK) status = run_line(s, m, &error);
        if (status == FRAG_OK) continue;
        frag_error_prefix(&error, "%s:%d", s->path, m->line);
        report(status, &error);
        s->broken++;
    }
}

static frag_status run_manifest(suite *s, manifest *m, frag_error *error) {
    FRAG_TRY(manifest_open(m, s->path, error));
    char folder[FRAG_MAX_PATH];
    snprintf(folder, sizeof folder, "%s", s->path);
    if (chdir(dirname(folder)) != 0)
        return frag_fail_errno(error, "cannot enter the folder of %s", s->path);

    const char *temporary = getenv("TMPDIR");
    snprintf(s->scratch, sizeof s->scratch, "%s/softfrag-XXXXXX",
             temporary && *temporary ? temporary : "/tmp");
    int file = mkstemp(s->scratch);
    if (file < 0) return frag_fail_errno(error, "cannot create %s", s->scratch);
    close(file);
    catch_interrupts();
    run_lines(s, m);
    unlink(s->scratch);
    if (s->passed + s->failed + s->broken == 0)
        return frag_fail(error, FRAG_ERROR_DATA, "%s has no cases", s->path);
    printf("%d passed, %d failed\n", s->passed, s->failed + s->broken);
    return FRAG_OK;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{"update", no_argument, NULL, UPDATE},
                                            {"threads", required_argument, NULL, THREADS},
                                            {"isa", required_argument, NULL, ISA},
                                            {0}};
    static const syntax rules = {"", options, take_option, 1, 1, "a manifest"};
    frag_error error;
    suite s = {0};
    manifest m = {0};
    frag_status status = parse_arguments(argc, argv, &rules, &s, &s.path, &error);
    if (status == FRAG_OK) status = run_manifest(&s, &m, &error);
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
    "A failure leaves NAME.actual.png and NAME.diff.png beside the golden. A missing golden "
    "fails.\n"
    "\n"
    "  --update                rewrite the goldens that differ or are missing\n"
    "  --threads N             for every line\n"
    "  --isa NAME              for every line: portable, avx2, avx512 or neon\n",
    run};
