#include "advice.h"

#include "command.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The option that sets a uniform which follows the frame, or NULL. */
static const char *option_for(frag_role role) {
    switch (role) {
    case FRAG_ROLE_RESOLUTION: return "-s";
    case FRAG_ROLE_TIME: return "--time";
    case FRAG_ROLE_TIME_DELTA:
    case FRAG_ROLE_FRAME_RATE: return "--fps";
    case FRAG_ROLE_FRAME: return "--first-frame";
    default: return NULL;
    }
}

static void describe_hint(frag_error *line, const frag_error *error) {
    const char *subject = error->subject;
    static const char *const plain[] = {
        [FRAG_HINT_EFFECTS] = "`softfrag list` shows the effects",
        [FRAG_HINT_VERTEX_SHADER] = "give --vertex FILE",
        [FRAG_HINT_INCLUDE_FOLDER] = "add a folder with -I FOLDER",
        [FRAG_HINT_MEDIA] = "name its folder with --media, or take noise with --stand-ins",
        [FRAG_HINT_CHANNEL_KIND] = "give --channel0 sky.png:cube, or layers.png:3d",
        [FRAG_HINT_AS_IMAGE] =
            "a shader takes images with --channel0 or -p; see also `softfrag convert`",
        [FRAG_HINT_AS_MESH] = "draw a model with --mesh, or with `model -p mesh=FILE`",
    };
    switch (error->hint) {
    case FRAG_HINT_PARAMS:
        frag_error_set(line, "`softfrag list %s` shows what -p can set", subject);
        break;
    case FRAG_HINT_AUTOMATIC:
        frag_error_set(line,
                       "%s is set by %s, not by -p; if a shader means something else by it, rename "
                       "it with -D %s=other",
                       subject, option_for(frag_uniform_role(subject, NULL)), subject);
        break;
    case FRAG_HINT_POSITION:
        frag_error_set(line, "if it is %s, give -D %s=aPosition", subject, subject);
        break;
    case FRAG_HINT_STILL:
        frag_error_set(line,
                       "give it a clip or a still with --channel%d FILE, or noise with --stand-ins",
                       error->channel);
        break;
    case FRAG_HINT_CHANNEL_TWICE:
        frag_error_set(line, "give either -p %s or --channel%d", subject, error->channel);
        break;
    default: frag_error_set(line, "%s", plain[error->hint]);
    }
}

frag_error with_hint(const frag_error *error) {
    frag_error whole = *error, hint;
    if (error->hint == FRAG_HINT_NONE) return whole;
    describe_hint(&hint, error);
    frag_error_set(&whole, "%s\nhint: %s", error->message, hint.message);
    return whole;
}

void print_notes(const frag_program *program) {
    for (const char *line = frag_program_notes(program); *line;) {
        size_t length = strcspn(line, "\n");
        print_line(stderr, "softfrag: %s: %.*s", frag_program_shader(program)->name, (int)length,
                   line);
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

static void note_no_image(const frag_param *param) {
    fprintf(stderr, "softfrag: %s has no image and reads as black; ", param->name);
    if (param->role == FRAG_ROLE_CHANNEL)
        fprintf(stderr, "give --channel%d FILE\n", param->channel);
    else
        fprintf(stderr, "give -p %s=FILE\n", param->name);
}

static void note_zero(const frag_param *param, bool has_camera) {
    fprintf(stderr, "softfrag: %s is not set and reads as zero; give -p %s=VALUE", param->name,
            param->name);
    if (has_camera && param->columns >= 3 && param->count == param->columns * param->columns)
        fprintf(stderr, ", or a camera matrix's usual name, as in -D %s=%s", param->name,
                param->columns == 3 ? "uNormalMatrix" : "uMVPMatrix");
    fputc('\n', stderr);
}

/* Some shaders rely on OpenGL's zero, but more often a host was meant to supply a value. */
static bool awaits_value(const frag_program *program, const frag_param *param) {
    bool supplied = param->role == FRAG_ROLE_WIRED || param->role == FRAG_ROLE_MOUSE ||
                    param->role == FRAG_ROLE_CAMERA || param->role == FRAG_ROLE_SCENE ||
                    (param->role >= FRAG_ROLE_PROGRESS && param->role <= FRAG_ROLE_FFT_INTEGRATED);
    return !supplied && !param->unused && !frag_program_is_set(program, param->name);
}

static bool has_camera(const frag_program *program) {
    const frag_param *param;
    for (int i = 0; (param = frag_program_param(program, i)); i++)
        if (param->role == FRAG_ROLE_SCENE) return true;
    return false;
}

void advise_before_render(const frag_program *program, frag_job job) {
    enum { MOST_NAMED = 6 };
    note_late_start(frag_program_shader(program), job);
    const frag_param *param;
    int zeros = 0;
    for (int i = 0; (param = frag_program_param(program, i)); i++) {
        if (!awaits_value(program, param)) continue;
        if (param->initial && option_for(param->role))
            fprintf(stderr,
                    "softfrag: %s keeps its initializer; remove that to have it follow %s\n",
                    param->name, option_for(param->role));
        else if (param->type >= FRAG_PARAM_TEXTURE)
            note_no_image(param);
        else if (!param->initial && ++zeros <= MOST_NAMED)
            note_zero(param, has_camera(program));
    }
    if (zeros > MOST_NAMED)
        fprintf(stderr, "softfrag: %d more uniforms are not set; `softfrag list` shows them\n",
                zeros - MOST_NAMED);
}
