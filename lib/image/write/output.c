#include "image/write/output.h"

#include "core/error.h"
#include "core/path.h"
#include "system/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* The helpers here fail as libc does, with errno set. */

/* Not mkstemp, whose files ignore the umask. The name is hidden, so no glob of frames finds it.
 * After a failure it is empty. */
static bool create_beside(frag_handle *file, char temporary[FRAG_MAX_PATH], const char *target,
                          bool target_exists) {
    snprintf(temporary, FRAG_MAX_PATH, "%s", target);
    for (unsigned attempt = 0;; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".softfrag-%lu-%u.tmp", frag_process_id(), attempt);
        if (!frag_path_beside(temporary, name)) break;
        if (frag_handle_create(file, temporary, target_exists ? target : NULL)) return true;
        if (errno != EEXIST) break;
    }
    temporary[0] = '\0';
    return false;
}

static bool open_path(frag_output *output, const char *path) {
    if (strcmp(path, "-") == 0) return frag_handle_standard_output(&output->file);
    const frag_path_info old = frag_stat(path);
    const bool exists = old.kind != FRAG_PATH_MISSING;
    if (exists && frag_is_standard_output(&old)) return frag_handle_standard_output(&output->file);
    if (exists && old.kind != FRAG_PATH_FILE)
        return frag_handle_connect(&output->file, path, output->cancel);

    /* Renaming would get round a file's write protection. */
    if (exists ? !frag_is_writable(path) : errno != ENOENT) return false;
    return frag_path_beside(output->target, path) && frag_follow_links(output->target) &&
           create_beside(&output->file, output->temporary, output->target, exists);
}

static frag_status fail(const frag_output *output, frag_error *error) {
    if (errno == ECANCELED)
        return frag_fail(error, FRAG_ERROR_CANCELLED, "%s: cancelled", output->name);
    if (errno == ENOENT)
        return frag_fail(error, FRAG_ERROR_SYSTEM,
                         "cannot write %s: no such folder; create it first", output->name);
    return frag_fail_errno(error, "cannot write %s", output->name);
}

frag_status frag_output_open(frag_output *output, const char *path, frag_error *error) {
    snprintf(output->name, sizeof output->name, "%s", strcmp(path, "-") ? path : "standard output");
    output->temporary[0] = output->target[0] = output->replaced[0] = '\0';
    return open_path(output, path) ? FRAG_OK : fail(output, error);
}

frag_status frag_output_gather(frag_output *output, const frag_piece pieces[], int count,
                               frag_error *error) {
    bool wrote = frag_handle_write(&output->file, pieces, count, output->cancel);
    return wrote ? FRAG_OK : fail(output, error);
}

frag_status frag_output_write(frag_output *output, const void *data, size_t size,
                              frag_error *error) {
    return frag_output_gather(output, &(frag_piece){data, size}, 1, error);
}

frag_status frag_output_close(frag_output *output, frag_error *error) {
    return frag_handle_close(&output->file) ? FRAG_OK : fail(output, error);
}

static void remove_file(char *path) {
    if (*path) frag_remove_file(path);
    *path = '\0';
}

/* By renaming, as not every file system has hard links. */
static bool set_old_file_aside(frag_output *output) {
    if (!frag_is_regular_file(output->target)) return true;
    frag_handle placeholder;
    return create_beside(&placeholder, output->replaced, output->target, true) &&
           frag_handle_close(&placeholder) && frag_rename(output->target, output->replaced);
}

frag_status frag_output_install(frag_output *output, bool revocable, frag_error *error) {
    if (!output->temporary[0]) return FRAG_OK;
    if (revocable && !set_old_file_aside(output)) return fail(output, error);
    if (frag_rename(output->temporary, output->target)) {
        output->temporary[0] = '\0';
        return FRAG_OK;
    }
    frag_status status = fail(output, error);
    if (output->replaced[0]) frag_output_revoke(output);
    return status;
}

/* If even this fails, the old file stays under its temporary name rather than being lost. */
void frag_output_revoke(frag_output *output) {
    if (output->replaced[0])
        frag_rename(output->replaced, output->target);
    else
        remove_file(output->target);
    output->replaced[0] = '\0';
}

frag_status frag_output_commit(frag_output *output, frag_error *error) {
    FRAG_TRY(frag_output_close(output, error));
    return frag_output_install(output, false, error);
}

void frag_output_discard(frag_output *output) {
    frag_handle_close(&output->file);
    remove_file(output->temporary);
    remove_file(output->replaced);
}

frag_status frag_file_save(const char *path, const void *data, size_t size, frag_error *error) {
    frag_output output = {0};
    frag_status status = frag_output_open(&output, path, error);
    if (status == FRAG_OK) status = frag_output_write(&output, data, size, error);
    if (status == FRAG_OK) status = frag_output_commit(&output, error);
    frag_output_discard(&output);
    return status;
}
