#include "golden.h"

#include "artifact.h"
#include "command.h"
#include "outputs.h"
#include "picture.h"
#include "render.h"
#include "system/path.h"

#include <stdio.h>
#include <string.h>

typedef struct case_paths {
    char rendered[FRAG_MAX_PATH];                   /* in the scratch folder */
    char actual[FRAG_MAX_PATH], map[FRAG_MAX_PATH]; /* the artifacts */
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

static void print_outcome(const char *outcome, const char *name, const char *detail) {
    print_line(stdout, "%-8s%s%s%s", outcome, name, *detail ? ": " : "", detail);
}

static frag_status compare_files(const golden_case *c, const char *a, const char *b,
                                 frag_difference *result, frag_image *map, frag_error *error) {
    return frag_file_compare(result, a, b, c->allowed, c->writing.cpu.threads, map, error);
}

/* An update replaces a damaged golden, but makes none that could never match. */
static frag_status compare_for_update(golden_case *c, const char *rendered, frag_error *error) {
    frag_difference result = {0};
    if (c->has_golden) {
        frag_status status = compare_files(c, c->name, rendered, &result, NULL, error);
        if (status != FRAG_OK && status != FRAG_ERROR_DATA) return status;
        if ((c->same = status == FRAG_OK && result.same)) return FRAG_OK;
    }
    FRAG_TRY(compare_files(c, rendered, rendered, &result, NULL, error));
    if (result.same) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_DATA, "%s would hold NaN pixels, which never match",
                     c->name);
}

static frag_status compare_and_report(golden_case *c, const char *rendered, frag_error *error) {
    frag_difference result = {.text = "there is no golden yet; --update makes it"};
    if (c->has_golden) FRAG_TRY(compare_files(c, c->name, rendered, &result, NULL, error));
    c->same = result.same;
    if (!c->same) print_outcome("FAILED", c->name, result.text);
    return FRAG_OK;
}

/* The picture goes through a file of the golden's format, so that it is rounded the same way. */
frag_status golden_run(golden_case *c, request *asked, file_set *inputs, bool updating,
                       frag_error *error) {
    case_paths paths = paths_of(c);
    asked->writing = c->writing;
    asked->output = paths.rendered;
    frag_status status = render_request(asked, inputs, error);
    asked->output = NULL;
    FRAG_TRY(status);
    c->has_golden = frag_exists(c->name);
    FRAG_TRY((updating ? compare_for_update : compare_and_report)(c, paths.rendered, error));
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
    print_outcome("updated", c->name, "");
    return FRAG_OK;
}

static bool is_needed(const suite_files *files, const char *path) {
    return file_set_find(&files->inputs, path) || file_set_find(&files->goldens, path);
}

frag_status golden_clear_artifacts(const golden_case *c, const suite_files *files,
                                   frag_error *error) {
    case_paths paths = paths_of(c);
    if (!is_needed(files, paths.actual)) FRAG_TRY(remove_artifact(paths.actual, error));
    return is_needed(files, paths.map) ? FRAG_OK : remove_artifact(paths.map, error);
}

/* Old artifacts have been cleared, so whatever has the name now is someone else's. */
static bool may_write(const suite_files *files, const char *path) {
    char target[FRAG_MAX_PATH];
    if (!frag_exists(path) && !frag_read_link(target, path) && !is_needed(files, path)) return true;
    print_outcome("kept", path, "this case did not make it, so it is not replaced");
    return false;
}

static frag_status write_map(const golden_case *c, const suite_files *files, frag_image *map,
                             frag_error *error) {
    case_paths paths = paths_of(c);
    FRAG_TRY(compare_files(c, c->name, paths.rendered, &(frag_difference){0}, map, error));
    if (!map->pixels || !may_write(files, paths.map)) return FRAG_OK;
    FRAG_TRY(save_picture(map, paths.map, c->writing.cpu, error));
    return record_artifact(paths.map, error);
}

frag_status golden_write_artifacts(const golden_case *c, const suite_files *files,
                                   frag_error *error) {
    case_paths paths = paths_of(c);
    if (may_write(files, paths.actual)) {
        FRAG_TRY(copy_rendered(c, paths.actual, c->writing.compression, error));
        FRAG_TRY(record_artifact(paths.actual, error));
    }
    frag_image map = {0};
    frag_status status = c->has_golden ? write_map(c, files, &map, error) : FRAG_OK;
    frag_image_free(&map);
    return status;
}
