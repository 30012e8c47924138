/* Filling in and checking a job. */
#include "core/cpu.h"
#include "core/error.h"
#include "core/image.h"
#include "core/util.h"
#include "render/params.h"
#include "render/tile.h"

#include <softfrag/texture.h>

#include <math.h>

static frag_status resolve_shader(frag_job *job, frag_error *error) {
    if (job->callback && !job->shader) job->shader = &frag_callback_shader;
    if (!job->shader || (job->callback != NULL) != (job->shader == &frag_callback_shader))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "a job needs either a shader or a callback");
    FRAG_TRY(frag_shader_check(job->shader, job->cpu.isa, error));
    if (job->params) FRAG_TRY(frag_params_check(job->shader, job->params, error));
    return frag_keys_check(job, error);
}

static frag_status resolve_area(frag_job *job, frag_error *error) {
    FRAG_TRY(frag_size_check(job->width, job->height, error));
    frag_rect *part = &job->region;
    if (!part->x && !part->y && !part->width && !part->height)
        *part = (frag_rect){0, 0, job->width, job->height};
    if (part->x < 0 || part->y < 0 || part->width < 1 || part->height < 1 ||
        part->width > job->width - part->x || part->height > job->height - part->y)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "the region %d,%d,%d,%d is empty or reaches outside the %dx%d frame",
                         part->x, part->y, part->width, part->height, job->width, job->height);
    if (job->aa == 0) job->aa = 1;
    if (job->aa < 1 || job->aa > FRAG_MAX_AA)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "aa must be from 1 to %d, not %d", FRAG_MAX_AA,
                         job->aa);
    if (job->msaa != 0 && job->msaa != 1 && job->msaa != 4)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "msaa must be 1 or 4, not %d", job->msaa);
    return FRAG_OK;
}

static frag_status check_attachment(const frag_job *job, const frag_image *image, bool depths,
                                    frag_error *error) {
    if (!image) return FRAG_OK;
    FRAG_TRY((depths ? frag_image_check_layout : frag_image_check)(image, error));
    if (depths && image->format != FRAG_DEPTH32F)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "the depth attachment must be FRAG_DEPTH32F");
    if (image->width != job->region.width || image->height != job->region.height)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "cannot render %dx%d pixels into a %dx%d attachment", job->region.width,
                         job->region.height, image->width, image->height);
    if (job->aa > 1 || job->motion_blur > 1)
        return frag_fail(
            error, FRAG_ERROR_ARGUMENT,
            "aa and motion blur cannot average depths or attachments; msaa can smooth their edges");
    return FRAG_OK;
}

static frag_status check_attachments(const frag_job *job, frag_error *error) {
    const frag_attachments *given = &job->attachments;
    bool any = given->depth || given->load_color;
    FRAG_TRY(check_attachment(job, given->depth, true, error));
    for (int i = 0; i < FRAG_COUNT(given->colors); i++) {
        FRAG_TRY(check_attachment(job, given->colors[i], false, error));
        any |= given->colors[i] != NULL;
    }
    if (given->load_depth && !given->depth)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "load_depth needs an image of depths");
    if (!any || job->shader->flags & FRAG_SHADER_SCENE) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT,
                     "only a scene can draw depths or several colours, or draw over an image");
}

static frag_status resolve_time(frag_job *job, frag_error *error) {
    if (job->fps == 0) job->fps = 60;
    if (job->frames == 0) job->frames = 1;
    if (!(job->fps >= 1e-6 && job->fps <= 1e6))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "fps must be from 1e-6 to 1e6, not %g",
                         job->fps);
    if (job->frames < 0 || job->first_frame < 0)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "frames cannot be counted below 0");
    if (job->frames > FRAG_MAX_FRAMES - job->first_frame)
        return frag_fail(error, FRAG_ERROR_LIMIT, "a run may reach at most frame %d",
                         FRAG_MAX_FRAMES - 1);
    if (!(fabs(job->time * job->fps) <= 2e9))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "time must be within %g seconds of 0, not %g",
                         2e9 / job->fps, job->time);
    if (job->motion_blur == 0) job->motion_blur = 1;
    if (job->motion_blur < 1 || job->motion_blur > FRAG_MAX_MOTION_BLUR)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "motion blur must be from 1 to %d, not %d",
                         FRAG_MAX_MOTION_BLUR, job->motion_blur);
    if (!(fabs(job->delay) <= 1e9))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "the delay must be within 1e9 seconds of 0");
    if (job->until && !job->until->feed)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "a run can end only with a moving texture");
    if (!(job->timeout >= 0))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "the timeout must be 0 (none) or more");
    return FRAG_OK;
}

frag_status frag_job_resolve(frag_job *job, frag_error *error) {
    FRAG_TRY(frag_cpu_resolve(&job->cpu, error));
    frag_floats hosts = frag_floats_enter(); /* for the canary */
    frag_status status = resolve_shader(job, error);
    frag_floats_leave(&hosts);
    FRAG_TRY(status);
    FRAG_TRY(resolve_area(job, error));
    FRAG_TRY(check_attachments(job, error));
    return resolve_time(job, error);
}
