#include "golden.h"

#include "evidence.h"
#include "outputs.h"
#include "picture.h"
#include "render.h"
#include "system/path.h"

#include <stdio.h>
#include <string.h>

typedef struct case_paths {
    char rendered[FRAG_MAX_PATH];                   /* in the scratch folder */
    char actual[FRAG_MAX_PATH], map[FRAG_MAX_PATH]; /* the evidence */
} case_paths;

static case_paths paths_of(const golden_case *c) {
    case_paths paths;
    const char *dot = strrchr(c->name, '.');
    int stem = (int)(dot - c->name);
    snprintf(paths.rendered, FRAG_MAX_PATH, "%s/%d", c->scratch, c->line);
    snprintf(paths.actual, FRAG_MAX_PATH, "%.*s.actual%s", stem, c->name, dot);
    snprintf(paths.map, FRAG_MAX_PATH, "%.*s.diff.png", stem, c->name);
    return paths;
}

frag_status golden_prepare(golden_case *c, const request *asked, frag_error *error) {
    c->writing = asked->writing;
    c->writing.literal_path = true;
    c->writing.cpu = asked->job.cpu;
    c->allowed = asked->allowed;
    frag_file_format *format = &c->writing.format;
    if (!strchr(c->name, '.') || frag_file_format_from_path(format, c->name, NULL) != FRAG_OK ||
        *format > FRAG_FILE_HDR || strlen(c->name) > FRAG_MAX_PATH / 2)
        return frag_fail(
            error, FRAG_ERROR_ARGUMENT,
            "a line starts with its golden, a png, apng, ppm, pam, pfm or hdr file, not '%s'",
            c->name);
    if ((asked->job.frames > 1 || asked->duration > 0) && *format > FRAG_FILE_PAM)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s holds one frame; for an animation use png, ppm or pam", c->name);
    return FRAG_OK;
}

/* A file's name may hold anything, and messages are made printable. */
static void say(const char *outcome, const char *name, const char *detail) {
    frag_error line;
    frag_error_set(&line, "%-8s%s%s%s", outcome, name, *detail ? ": " : "", detail);
    puts(line.message);
}

static frag_status judge(const golden_case *c, const char *a, const char *b,
                         frag_difference *result, frag_image *map, frag_error *error) {
    return frag_file_compare(result, a, b, c->allowed, c->writing.cpu.threads, map, error);
}

/* An update replaces a damaged golden, but makes none that could never match. */
static frag_status judge_for_update(golden_case *c, const char *rendered, frag_error *error) {
    frag_difference result = {0};
    if (c->has_golden) {
        frag_status status = judge(c, c->name, rendered, &result, NULL, error);
        if (status != FRAG_OK && status != FRAG_ERROR_DATA) return status;
        if ((c->same = status == FRAG_OK && result.same)) return FRAG_OK;
    }
    FRAG_TRY(judge(c, rendered, rendered, &result, NULL, error));
    if (result.same) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_DATA, "%s would hold NaN pixels, which never match",
                     c->name);
}

static frag_status judge_aloud(golden_case *c, const char *rendered, frag_error *error) {
    frag_difference result = {.text = "there is no golden yet; --update makes it"};
    if (c->has_golden) FRAG_TRY(judge(c, c->name, rendered, &result, NULL, error));
    c->same = result.same;
    if (!c->same) say("FAILED", c->name, result.text);
    return FRAG_OK;
}

/* The picture goes through a file of the golden's format, so that it is rounded the same way. */
frag_status golden_judge(golden_case *c, request *asked, file_set *inputs, bool updating,
                         frag_error *error) {
    case_paths paths = paths_of(c);
    asked->writing = c->writing;
    asked->output = paths.rendered;
    frag_status status = render_request(asked, inputs, error);
    asked->output = NULL;
    FRAG_TRY(status);
    c->has_golden = frag_exists(c->name);
    FRAG_TRY((updating ? judge_for_update : judge_aloud)(c, paths.rendered, error));
    if (c->same) frag_remove_file(paths.rendered);
    return FRAG_OK;
}

/* A folder that cannot be made shows up when the file is written. */
static void make_folders_for(const char *file) {
    char path[FRAG_MAX_PATH];
    for (const char *slash = file; (slash = strpbrk(slash + 1, FRAG_SEPARATORS));) {
        snprintf(path, sizeof path, "%.*s", (int)(slash - file), file);
        frag_make_folder(path);
    }
}

static frag_status copy_rendered(const golden_case *c, const char *path,
                                 frag_compression compression, frag_error *error) {
    case_paths paths = paths_of(c);
    picture_options options = {.writing = c->writing};
    options.writing.compression = compression;
    make_folders_for(path);
    FRAG_TRY(frag_color_tag_load(&options.writing.color, paths.rendered, error));
    frag_frames frames;
    frag_status status = frag_frames_open(&frames, paths.rendered, error);
    if (status == FRAG_OK)
        status = close_outputs(write_frames(&frames, path, options, error), error);
    frag_frames_close(&frames);
    frag_color_tag_free(&options.writing.color);
    return status;
}

frag_status golden_update(const golden_case *c, frag_error *error) {
    FRAG_TRY(copy_rendered(c, c->name, FRAG_COMPRESSION_BEST, error)); /* it is kept for long */
    say("updated", c->name, "");
    return FRAG_OK;
}

static bool is_needed(const suite_files *files, const char *path) {
    return file_set_find(&files->inputs, path) || file_set_find(&files->goldens, path);
}

frag_status golden_clear_evidence(const golden_case *c, const suite_files *files,
                                  frag_error *error) {
    case_paths paths = paths_of(c);
    if (!is_needed(files, paths.actual)) FRAG_TRY(clear_evidence(paths.actual, error));
    return is_needed(files, paths.map) ? FRAG_OK : clear_evidence(paths.map, error);
}

/* Old evidence has been cleared, so whatever has the name now is someone else's. */
static bool is_vacant(const suite_files *files, const char *path) {
    char target[FRAG_MAX_PATH];
    if (!frag_exists(path) && !frag_read_link(target, path) && !is_needed(files, path)) return true;
    say("kept", path, "this case did not make it, so it is not replaced");
    return false;
}

static frag_status leave_map(const golden_case *c, const suite_files *files, frag_image *map,
                             frag_error *error) {
    case_paths paths = paths_of(c);
    FRAG_TRY(judge(c, c->name, paths.rendered, &(frag_difference){0}, map, error));
    if (!map->pixels || !is_vacant(files, paths.map)) return FRAG_OK;
    FRAG_TRY(save_picture(map, paths.map, c->writing.cpu, error));
    return claim_evidence(paths.map, error);
}

frag_status golden_leave_evidence(const golden_case *c, const suite_files *files,
                                  frag_error *error) {
    case_paths paths = paths_of(c);
    if (is_vacant(files, paths.actual)) {
        FRAG_TRY(copy_rendered(c, paths.actual, c->writing.compression, error));
        FRAG_TRY(claim_evidence(paths.actual, error));
    }
    frag_image map = {0};
    frag_status status = c->has_golden ? leave_map(c, files, &map, error) : FRAG_OK;
    frag_image_free(&map);
    return status;
}
