#include "outputs.h"

#include "command.h"
#include "system/path.h"

#include <errno.h>
#include <stdio.h>

static frag_writer *writers[MOST_OUTPUTS];
static int writer_count;
static const char *new_folder;
static char scratch_folder[FRAG_MAX_PATH];

frag_status open_output(const char *path, frag_write_options options, const frag_sink **sink,
                        frag_error *error) {
    options.cancel = catch_interrupts();
    FRAG_TRY(frag_writer_open(&writers[writer_count], path, &options, error));
    *sink = frag_writer_sink(writers[writer_count++]);
    return FRAG_OK;
}

frag_status make_output_folder(const char *path, frag_error *error) {
    catch_interrupts();
    if (frag_make_folder(path))
        new_folder = path;
    else if (errno != EEXIST)
        return frag_fail_errno(error, "cannot create the folder %s", path);
    return FRAG_OK;
}

frag_status close_outputs(frag_status status, frag_error *error) {
    int count = writer_count;
    writer_count = 0;
    if (status == FRAG_OK)
        status = frag_writers_finish(writers, count, error);
    else
        for (int i = 0; i < count; i++) frag_writer_abandon(writers[i]);
    if (status != FRAG_OK && new_folder) frag_remove_folder(new_folder);
    new_folder = NULL;
    return status;
}

frag_status make_scratch_folder(const char **folder, frag_error *error) {
    char path[FRAG_MAX_PATH];
    catch_interrupts();
    *folder = scratch_folder;
    if (frag_make_temporary_folder(path) && frag_real_path(scratch_folder, path)) return FRAG_OK;
    scratch_folder[0] = '\0';
    return frag_fail_errno(error, "cannot create %s", path);
}

static bool remove_scratch_file(void *unused, const char *name) {
    (void)unused;
    char path[2 * FRAG_MAX_PATH];
    snprintf(path, sizeof path, "%s/%s", scratch_folder, name);
    frag_remove_file(path);
    return true;
}

void clean_up_files(void) {
    close_outputs(FRAG_ERROR_CANCELLED, NULL);
    if (!scratch_folder[0]) return;
    frag_visit_folder(scratch_folder, remove_scratch_file, NULL);
    frag_remove_folder(scratch_folder);
}

frag_file_format output_format(const char *path, frag_file_format given) {
    if (!given && path) frag_file_format_from_path(&given, path, NULL);
    return given;
}

void note_lost_color(const char *path, frag_write_options options) {
    if (output_format(path, options.format) > FRAG_FILE_APNG &&
        !frag_color_tag_is_srgb(&options.color))
        fputs("softfrag: only PNG can carry the input's colour profile, so the colours may look "
              "different\n",
              stderr);
}
