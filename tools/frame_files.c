#include "frame_files.h"

#include "command.h"
#include "program.h"
#include "safeguards.h"
#include "system/path.h"

#include <string.h>

/* Files appear only once they are whole, so one that exists is done. An empty one is not, since a
 * power cut can leave that. */
bool is_frame_wanted(const request *asked, int frame) {
    char path[FRAG_MAX_PATH];
    return !asked->skip_existing || strcmp(asked->output, "-") == 0 ||
           frag_frame_path(path, asked->output, frame, NULL) != FRAG_OK ||
           frag_stat(path).size == 0;
}

typedef struct overwrite_check {
    const request *asked;
    const frag_job *job;
    const file_set *inputs;
    size_t number_at; /* in a name within the folder that is searched */
    frag_status status;
    frag_error *error;
} overwrite_check;

/* Returns whether to go on. */
static bool check_frame(overwrite_check *check, int frame) {
    char path[FRAG_MAX_PATH];
    check->status = check_stop(check->error);
    if (check->status == FRAG_OK)
        check->status = frag_frame_path(path, check->asked->output, frame, check->error);
    if (check->status == FRAG_OK && frag_is_regular_file(path) &&
        is_frame_wanted(check->asked, frame))
        check->status = refuse_overwrite(check->inputs, path, check->error);
    return check->status == FRAG_OK;
}

/* A pattern may have digits after the frame's number, so each length is tried. */
static bool check_name(void *context, const char *name) {
    overwrite_check *check = context;
    int frame = 0;
    for (const char *at = name + strnlen(name, check->number_at);
         *at >= '0' && *at <= '9' && frame < FRAG_MAX_FRAMES; at++) {
        frame = 10 * frame + (*at - '0');
        if (frame >= check->job->first_frame && !check_frame(check, frame)) return false;
    }
    return true;
}

/* A run from a pipe may reach any number, so the numbers that exist are found from the folder. */
static frag_status check_existing_frames(overwrite_check *check) {
    char path[FRAG_MAX_PATH], other[FRAG_MAX_PATH];
    FRAG_TRY(frag_frame_path(path, check->asked->output, 0, check->error));
    FRAG_TRY(frag_frame_path(other, check->asked->output, -1, check->error));
    size_t common = 0;
    while (path[common] == other[common]) common++;
    path[common] = '\0';
    check->number_at = strlen(frag_base_name(path));
    frag_path_cut_to_folder(path);
    frag_visit_folder(path, check_name, check);
    return check->status;
}

/* An image that is named as both input and output is filtered in place. One that a pattern happens
 * to hit is not. */
frag_status check_frame_paths(const request *asked, const frag_program *program,
                              const frag_job *job, const file_set *inputs, frag_error *error) {
    if (!inputs->first || asked->writing.literal_path) return FRAG_OK;
    overwrite_check check = {asked, job, inputs, .error = error};
    if (!frag_path_is_sequence(asked->output)) {
        char path[FRAG_MAX_PATH];
        FRAG_TRY(frag_frame_path(path, asked->output, 0, error));
        if (!is_named_image(program, path)) check_frame(&check, 0);
    } else if (job->until) {
        return check_existing_frames(&check);
    } else {
        for (int n = 0; n < job->frames && check_frame(&check, job->first_frame + n);) n++;
    }
    return check.status;
}
