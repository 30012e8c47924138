#include "outputs.h"

#include "command.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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
    if (mkdir(path, 0777) == 0)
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
    if (status != FRAG_OK && new_folder) rmdir(new_folder);
    new_folder = NULL;
    return status;
}

frag_status make_scratch_folder(const char **folder, frag_error *error) {
    const char *parent = getenv("TMPDIR");
    char path[FRAG_MAX_PATH];
    snprintf(path, sizeof path, "%s/softfrag-XXXXXX", parent && *parent ? parent : "/tmp");
    catch_interrupts();
    *folder = mkdtemp(path) ? realpath(path, scratch_folder) : NULL;
    if (*folder) return FRAG_OK;
    scratch_folder[0] = '\0';
    return frag_fail_errno(error, "cannot create %s", path);
}

void clean_up_files(void) {
    close_outputs(FRAG_ERROR_CANCELLED, NULL);
    DIR *listing = opendir(scratch_folder);
    if (!listing) return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(scratch_folder);
}

void note_lost_color(const char *path, frag_write_options options) {
    frag_file_format format = options.format;
    if (!format) frag_file_format_from_path(&format, path, NULL);
    if (format > FRAG_FILE_APNG && !frag_color_tag_is_srgb(&options.color))
        fputs("softfrag: only PNG can carry the input's colour profile, so the colours may look "
              "different\n",
              stderr);
}
