/* What all queries do: choose passes, compile their twins, and render the frame. */
#include "glsl/inspect/inspect.h"

#include "render/instance.h"

static frag_status refuse_pass(const inspect_query *q, frag_error *error) {
    frag_error_set(error, "no pass is called '%s'; the shader has", q->pass);
    const char *name;
    for (int i = 0; error && (name = frag_inspector_pass(q->inspector, i)); i++)
        frag_error_set(error, "%s%s %s", error->message, i ? "," : "", name);
    return FRAG_ERROR_ARGUMENT;
}

static bool is_about(const inspect_query *q, const inspect_pass *pass) {
    return !q->pass || frag_inspect_is_called(pass, q->pass);
}

frag_status frag_query_begin(inspect_query *q, const frag_job *job, frag_error *error) {
    if (!q->inspector) return frag_fail(error, FRAG_ERROR_ARGUMENT, "there is no inspector");
    q->job = *job;
    q->job.frames = 1;
    q->job.attachments = (frag_attachments){0};
    FRAG_TRY(frag_job_resolve(&q->job, error));
    q->frame = frag_job_frame(&q->job, q->job.first_frame, false).index;
    if (!q->inspector->newest)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s is not GLSL that was compiled for this inspector, so it has no lines",
                         q->job.shader->name ? q->job.shader->name : "the shader");
    const inspect_pass *pass = q->inspector->newest;
    while (pass && !is_about(q, pass)) pass = pass->older;
    if (!pass) return refuse_pass(q, error);
    if (q->pass) q->pass = pass->name; /* the caller's may be part of the last answer */
    frag_glsl_release(&q->inspector->memory);
    return FRAG_OK;
}

typedef struct lasting_work {
    inspect_query *query;
    void (*work)(glsl_context *, void *);
} lasting_work;

static void work_and_detach(glsl_context *context, void *argument) {
    const lasting_work *w = argument;
    frag_glsl_limit_time(context, w->query->job.timeout, w->query->job.cancel);
    w->work(context, w->query);
    frag_glsl_detach(context, &w->query->inspector->memory);
}

frag_status frag_query_run(inspect_query *q, void (*work)(glsl_context *, void *),
                           frag_error *error) {
    return frag_glsl_run(work_and_detach, &(lasting_work){q, work}, error);
}

static inspect_twin *compile_twin(glsl_context *context, inspect_query *q, inspect_pass *pass,
                                  ir_probing probing) {
    ir_probes probes = {.probing = probing};
    glsl_request request = pass->request;
    request.probes = &probes;
    const lir_program *program = frag_glsl_translate(context, &request, &(ir_target){0});
    inspect_twin *twin = GLSL_NEW(context, inspect_twin, 1);
    twin->query = q, twin->pass = pass, twin->probing = probing, twin->program = program;
    twin->per_frame = frag_bytecode_assemble(context, program, LIR_PREPARE, LIR_PREPARE + 1);
    twin->per_pixel =
        frag_bytecode_assemble(context, program, LIR_PREPARE + 1, program->functions.count);
    twin->sites = probes.sites.items, twin->site_count = probes.sites.count;
    q->set_up(context, twin);
    return twin;
}

static void compile_twins(glsl_context *context, void *argument) {
    inspect_query *q = argument;
    for (inspect_pass *pass = q->inspector->newest; pass; pass = pass->older)
        for (int i = 0; i < q->probing_count && is_about(q, pass); i++)
            GLSL_PUSH(context, q->twins, compile_twin(context, q, pass, q->probings[i]));
}

frag_status frag_query_compile(inspect_query *q, frag_error *error) {
    return frag_query_run(q, compile_twins, error);
}

/* Whether a twin has yet to run. One with no probes need not, unless it is traced. */
static bool is_pending(const inspect_twin *twin) {
    return !twin->has_run && (twin->site_count || twin->probing == PROBE_STEPS);
}

static void watch(inspect_query *q, bool watching) {
    for (int i = 0; i < q->twins.count; i++) {
        inspect_twin *twin = q->twins.items[i];
        twin->pass->twins[i % q->probing_count] = watching && is_pending(twin) ? twin : NULL;
    }
    q->inspector->renders++;
}

static frag_status ignore_band(void *user, const frag_band *band, frag_error *error) {
    (void)user, (void)band, (void)error;
    return FRAG_OK;
}

static const frag_sink nowhere = {.write = ignore_band};

static frag_status render_watched(inspect_query *q, const frag_sink *sink, frag_error *error) {
    watch(q, true);
    frag_status status = frag_render_frames(&q->job, sink, error);
    watch(q, false);
    return status;
}

/* A frame of another size makes a graph start anew, whether or not that frame fails. */
static void rewind_graph(frag_job job) {
    job.width = job.width == 1 ? 2 : 1, job.height = 1;
    job.region = (frag_rect){0};
    job.time = job.first_frame = 0;
    frag_render_frames(&job, &nowhere, NULL);
}

frag_status frag_query_render(inspect_query *q, const frag_sink *sink, frag_error *error) {
    bool has_run = false, missed = false;
    for (int i = 0; i < q->twins.count; i++) has_run |= q->twins.items[i]->pass->has_run;
    FRAG_TRY(render_watched(q, sink, error));

    /* A graph that already held this frame did not redraw its targets, so rewind it and render
     * again. */
    for (int i = 0; i < q->twins.count && has_run; i++)
        missed |= is_pending(q->twins.items[i]) && q->twins.items[i]->pass->has_run;
    if (!missed) return FRAG_OK;
    rewind_graph(q->job);
    return render_watched(q, sink, error);
}

frag_status frag_query_frame(inspect_query *q, const frag_job *job,
                             void (*report)(glsl_context *, void *), frag_error *error) {
    FRAG_TRY(frag_query_begin(q, job, error));
    FRAG_TRY(frag_query_compile(q, error));
    FRAG_TRY(frag_query_render(q, &nowhere, error));
    return frag_query_run(q, report, error);
}

frag_rect frag_query_area(const inspect_query *q, const frag_frame *frame) {
    const bool whole = frame->width != q->job.width || frame->height != q->job.height;
    return whole ? (frag_rect){0, 0, frame->width, frame->height} : q->job.region;
}
