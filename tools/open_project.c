#include "subject.h"

#include "command.h"
#include "core/error.h"

#include <softfrag/project.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Where the ID starts in FILE.json#ID, or NULL. */
static const char *pick_in(const char *path) {
    const char *found = strstr(path, ".json#");
    return found && access(path, F_OK) != 0 ? found + strlen(".json#") : NULL;
}

bool is_project(const char *path) { return pick_in(path) || frag_is_project(path); }

static void close_project(void *project) { frag_project_free(project); }

static void print_notes(const frag_project *project) {
    for (const char *line = frag_project_notes(project); *line;) {
        size_t length = strcspn(line, "\n");
        frag_error printable;
        frag_error_set(&printable, "%s: %.*s", frag_project_shader(project)->name, (int)length,
                       line);
        fprintf(stderr, "softfrag: %s\n", printable.message);
        line += length + (line[length] != '\0');
    }
}

/* Nothing shows until the buffers have caught up, which for a late start looks like a hang. */
static void note_late_start(const frag_shader *shader, frag_job job) {
    enum { MANY_FRAMES = 1000 };
    job.shader = shader, job.width = job.height = 1, job.region = (frag_rect){0};
    if (!(shader->flags & FRAG_SHADER_STEPPED) || frag_job_resolve(&job, NULL) != FRAG_OK) return;
    double skipped = round(job.time * job.fps) + job.first_frame;
    if (skipped >= MANY_FRAMES)
        fprintf(stderr,
                "softfrag: each frame builds on the last, so %.0f earlier ones are drawn first\n",
                skipped);
}

frag_status open_project(subject *opened, const request *asked, frag_error *error) {
    frag_project_options options = {.pick = pick_in(asked->shader),
                                    .media = asked->media,
                                    .stand_ins = asked->stand_ins,
                                    .glsl = {.defines = asked->defines.items,
                                             .folders = asked->include_folders.items,
                                             .precise = asked->precise,
                                             .interpret = asked->interpret,
                                             .alpha = asked->alpha,
                                             .isa = asked->job.cpu.isa,
                                             .timeout = asked->job.timeout,
                                             .cancel = catch_interrupts()},
                                    .threads = asked->job.cpu.threads};
    for (int i = 0; i < FRAG_GLSL_CHANNELS; i++)
        if (asked->channels[i])
            FRAG_TRY(subject_load_texture(opened, asked->channels[i], &options.channels[i], error));

    char *path = strdup(asked->shader);
    if (!path) return frag_fail_memory(error);
    if (options.pick) path[options.pick - 1 - asked->shader] = '\0';
    frag_project *project;
    frag_status status = frag_project_load(&project, path, &options, error);
    free(path);
    FRAG_TRY(status);
    print_notes(project);
    if (asked->output) note_late_start(frag_project_shader(project), asked->job);
    FRAG_TRY(subject_adopt(opened, frag_project_shader(project), project, close_project, error));
    note_unset(opened, asked);
    return FRAG_OK;
}
