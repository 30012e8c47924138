/* Follows one pixel or vertex: its quad runs alone, and a recorder takes the words of its lane. */
#include "glsl/inspect/record.h"

#include "core/util.h"
#include "glsl/text.h"
#include "render/params.h"
#include "system/memory.h"

#include <softfrag/text.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_INVOCATIONS = 4096 };

typedef struct invocation {
    const inspect_twin *twin;
    int first, end; /* its records */
    frag_vec2 sample;
    uint32_t result[4];
    bool has_result;
    bool provisional; /* its batch failed, and may be tried again */
} invocation;

typedef struct tracer {
    inspect_question question; /* first, as a twin points to it */
    frag_trace_options options;
    recorder recorder;
    int lane;
    invocation invocations[MOST_INVOCATIONS];
    int invocation_count;
    int width, height;  /* of the pass, once it has shaded */
    frag_error endless; /* from the last invocation, or empty */
    uint32_t color[4];
    frag_trace trace;
    const frag_trace *answer;
} tracer;

/* ---- Choosing the steps ---- */

static const char *main_file(const tracer *t, const inspect_pass *pass) {
    return pass->files[t->options.of_vertex ? GLSL_VERTEX_STAGE : GLSL_FRAGMENT_STAGE];
}

/* A file is matched by any ending of its path that starts at a folder's name. */
static bool is_on_line(const ir_site *site, const char *line, const char *usual_file) {
    const char *colon = strrchr(line, ':'), *file = site->at.source->name;
    char *end;
    if (strtol(colon ? colon + 1 : line, &end, 10) != site->at.line || *end) return false;
    if (!colon) return strcmp(file, usual_file) == 0;
    const size_t length = (size_t)(colon - line), whole = strlen(file);
    return length <= whole && strncmp(file + whole - length, line, length) == 0 &&
           (length == whole || strchr("/\\", file[whole - length - 1]));
}

static bool has_name(const ir_site *site) { return site->name && site->kind != SITE_HAZARD; }

static bool matches(const tracer *t, const inspect_twin *twin, const ir_site *site,
                    const char *word, bool is_line) {
    if (site->vertex != t->options.of_vertex) return false;
    return is_line ? is_on_line(site, word, main_file(t, twin->pass))
                   : has_name(site) && strcmp(site->name, word) == 0;
}

static void mark_matches(const tracer *t, inspect_twin *twin, const char *const *list,
                         bool of_lines) {
    site_notes *notes = twin->notes;
    for (; list && *list; list++)
        for (int i = 0; i < twin->site_count; i++)
            notes[i].wanted |= matches(t, twin, &twin->sites[i], *list, of_lines);
}

static void set_up(glsl_context *context, inspect_twin *twin) {
    const tracer *t = (const tracer *)twin->question;
    const frag_trace_options *o = &t->options;
    site_notes *notes = twin->notes = GLSL_NEW(context, site_notes, twin->site_count);
    for (int i = 0; i < twin->site_count; i++)
        notes[i].wanted = !(o->lines && *o->lines) && !(o->names && *o->names);
    mark_matches(t, twin, o->lines, true);
    mark_matches(t, twin, o->names, false);
}

/* A word that can match nothing is a mistake, and would give an empty trace. */
static frag_status check_word(const tracer *t, const char *word, bool is_line, frag_error *error) {
    frag_suggestion guess = {.word = word};
    const inspect_twin *twin = NULL;
    for (int k = 0; k < t->question.twins.count; k++) {
        twin = t->question.twins.items[k];
        for (const ir_site *site = twin->sites; site < twin->sites + twin->site_count; site++) {
            if (matches(t, twin, site, word, is_line)) return FRAG_OK;
            if (!is_line && has_name(site) && site->vertex == t->options.of_vertex)
                frag_suggest(&guess, site->name);
        }
    }
    const char *file = twin ? main_file(t, twin->pass) : "the shader";
    if (is_line)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: no step is on line %s; a line is N, or FILE:N in another file", file,
                         word);
    if (guess.nearest)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: no variable or function that runs is called '%s'; did you mean %s?",
                         file, word, guess.nearest);
    return frag_fail(error, FRAG_ERROR_ARGUMENT,
                     "%s: no variable or function that runs is called '%s'", file, word);
}

static frag_status check_lists(const tracer *t, frag_error *error) {
    for (const char *const *line = t->options.lines; line && *line; line++)
        FRAG_TRY(check_word(t, *line, true, error));
    for (const char *const *name = t->options.names; name && *name; name++)
        FRAG_TRY(check_word(t, *name, false, error));
    return FRAG_OK;
}

/* ---- Running ---- */

static void probe(probed_run *run, int site, const uint32_t *words, const uint32_t *mask) {
    tracer *t = (tracer *)((inspect_batch *)run)->twin->question;
    if (!mask || mask[t->lane]) frag_record_word(&t->recorder, site, words[t->lane]);
}

static bool is_followed(const tracer *t, const inspect_batch *batch, int lane) {
    const frag_trace_options *o = &t->options;
    if (!batch->real[lane]) return false;
    if (o->of_vertex) return batch->rows[FRAG_ROW_VERTEX_ID][lane] == o->vertex;
    return batch->rows[FRAG_ROW_X][lane] == o->x &&
           batch->tile->frame->height - 1 - batch->rows[FRAG_ROW_Y][lane] == o->y;
}

/* Every quad of the copy is the lane's own. */
static void isolate(inspect_batch *alone, const inspect_batch *batch, int lane) {
    *alone = *batch;
    for (int row = 0; row < batch->row_count; row++)
        for (int i = 0; i < FRAG_BATCH_SIZE; i++)
            alone->rows[row][i] = batch->rows[row][batch->vertices ? lane : (lane & ~3) + i % 4];
    alone->probed.probe = probe;
    alone->probed.run.inputs = (const float *)alone->rows;
    alone->probed.run.outputs = (float *)alone->outputs;
}

static invocation *add_invocation(tracer *t, const inspect_batch *batch) {
    recorder *r = &t->recorder;
    if (t->invocation_count && t->invocations[t->invocation_count - 1].provisional)
        r->size = t->invocations[--t->invocation_count].first;
    if ((r->full |= t->invocation_count == MOST_INVOCATIONS)) return NULL;
    r->twin = batch->twin;
    t->invocations[t->invocation_count] = (invocation){
        batch->twin, r->size, .sample = batch->tile->sample, .provisional = batch->failed};
    return &t->invocations[t->invocation_count++];
}

/* A sampler that only the twin reads, and that has no texture. */
static const char *find_unloaded(const inspect_batch *batch) {
    const frag_shader *twin = &batch->twin->program->descriptor;
    for (const frag_param *p = twin->params; p < twin->params + twin->param_count; p++) {
        if (!frag_param_is_sampler(p) || p->unused) continue;
        const frag_param *plain = frag_param_find(&batch->twin->pass->plain, p->name, NULL);
        if ((!plain || plain->unused) && !*frag_param_pointer(p, (void *)batch->tile->params))
            return p->name;
    }
    return NULL;
}

static frag_status follow(tracer *t, const inspect_batch *batch, int lane, frag_error *error) {
    invocation *run = add_invocation(t, batch);
    if (!run) return FRAG_OK;
    inspect_batch *alone = frag_aligned_alloc(_Alignof(inspect_batch), sizeof *alone);
    if (!alone) return frag_fail_memory(error);
    isolate(alone, batch, lane);
    t->trace.unloaded = find_unloaded(batch);
    t->lane = lane % 4;
    frag_error failure = {0};
    const frag_status status = frag_batch_run(alone, &failure);
    frag_record_end(&t->recorder);
    run->end = t->recorder.size;
    const bool discards =
        !batch->vertices && batch->twin->program->descriptor.flags & FRAG_SHADER_DISCARDS;
    run->has_result = status == FRAG_OK &&
                      (!discards || frag_ported_word(&alone->outputs[FRAG_ROW_KEEP][t->lane]));
    for (int i = 0; i < 4 && run->has_result; i++)
        run->result[i] =
            frag_ported_word(&alone->outputs[(batch->vertices ? 0 : FRAG_ROW_COLOR) + i][t->lane]);
    frag_aligned_free(alone);
    t->endless = status == FRAG_ERROR_LIMIT ? failure : (frag_error){0};
    return status == FRAG_ERROR_MEMORY  ? frag_fail_memory(error)
           : status == FRAG_ERROR_LIMIT ? FRAG_OK
                                        : status;
}

static frag_status observe(inspect_batch *batch, frag_error *error) {
    tracer *t = (tracer *)batch->twin->question;
    frag_status status = FRAG_OK;
    frag_mutex_lock(&t->question.inspector->lock);
    t->width = frag_int_max(t->width, batch->tile->frame->width);
    t->height = frag_int_max(t->height, batch->tile->frame->height);
    for (int lane = 0; lane < FRAG_BATCH_SIZE && batch->vertices == t->options.of_vertex; lane++)
        if (status == FRAG_OK && is_followed(t, batch, lane))
            status = follow(t, batch, lane, error);
    frag_mutex_unlock(&t->question.inspector->lock);
    return status;
}

static frag_status check_pixel(const frag_trace_options *o, int width, int height,
                               frag_error *error) {
    if (o->of_vertex || (o->x >= 0 && o->x < width && o->y >= 0 && o->y < height)) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "pixel %d,%d is outside the %dx%d frame", o->x,
                     o->y, width, height);
}

static frag_status keep_pixel(void *user, const frag_band *band, frag_error *error) {
    (void)error;
    memcpy(user, band->image.pixels, frag_pixel_size(band->image.format));
    return FRAG_OK;
}

/* Samples are clamped before they are averaged or blended, so one format does not follow from the
 * other. */
static frag_status render(tracer *t, frag_error *error) {
    inspect_question *q = &t->question;
    frag_trace *trace = &t->trace;
    if (trace->has_color) {
        FRAG_TRY(check_pixel(&t->options, q->job.width, q->job.height, error));
        q->job.region = (frag_rect){t->options.x, t->options.y, 1, 1};
    } else {
        q->job.region = (frag_rect){0, 0, 1, 1};
    }
    const frag_status status = frag_question_render(
        q, &(frag_sink){FRAG_RGBA8, .write = keep_pixel, .user = trace->rgba8}, error);
    if (status == FRAG_ERROR_LIMIT && t->endless.message[0]) {
        trace->has_color = false;
        return FRAG_OK;
    }
    FRAG_TRY(status);
    if (!trace->has_color)
        return t->width ? check_pixel(&t->options, t->width, t->height, error) : FRAG_OK;
    return frag_render_frames(
        &q->job, &(frag_sink){FRAG_RGBA32F, .write = keep_pixel, .user = t->color}, error);
}

/* ---- The answer ---- */

typedef struct teller {
    glsl_context *context;
    line_index lines;
    const recorder *recorder;
    GLSL_LIST(frag_trace_step) steps;
} teller;

static void tell_operands(glsl_context *context, frag_trace_step *step, const ir_site *site,
                          const uint32_t *words) {
    frag_value *operands = GLSL_NEW(context, frag_value, site->operand_count);
    glsl_text text = {.context = context};
    const char *form = site->form;
    for (int i = 0; i < site->operand_count; i++) {
        const int length = (int)strcspn(form, "$");
        operands[i] = frag_show_value(context, site->operands[i], words);
        frag_glsl_print(&text, "%.*s%s", length, form, operands[i].text);
        words += ir_shown_words(site->operands[i]), form += length + 1;
    }
    frag_glsl_print(&text, "%s", form);
    step->hazard = site->hazard, step->operation = text.items;
    step->operands = operands, step->operand_count = site->operand_count;
}

static frag_trace_step step_of(teller *t, const ir_site *site, const uint32_t *words) {
    static const frag_step_kind kinds[] = {
        [SITE_ASSIGN] = FRAG_STEP_ASSIGN,  [SITE_CALL] = FRAG_STEP_CALL,
        [SITE_LOOP] = FRAG_STEP_LOOP,      [SITE_RETURN] = FRAG_STEP_RETURN,
        [SITE_IF] = FRAG_STEP_IF,          [SITE_HAZARD] = FRAG_STEP_HAZARD,
        [SITE_DISCARD] = FRAG_STEP_DISCARD};
    frag_trace_step step = {kinds[site->kind], .line = frag_show_line(&t->lines, site->at)};
    if (site->type)
        step.value = frag_show_value(t->context, site->type,
                                     words + site->words - ir_shown_words(site->type));
    if (site->kind == SITE_ASSIGN)
        step.name = frag_show_target(t->context, site, (int)words[0]);
    else if (site->name)
        step.name = frag_glsl_format(t->context, "%s", site->name);
    if (site->kind == SITE_HAZARD) tell_operands(t->context, &step, site, words);
    return step;
}

static void tell_records(teller *t, const ir_site *sites, int first, int end, int depth) {
    for (int at = first; at < end; at += record_at(t->recorder, at)->size) {
        const record *r = record_at(t->recorder, at);
        const ir_site *site = &sites[r->site];
        frag_trace_step step = step_of(t, site, t->recorder->words + at + RECORD_WORDS);
        step.depth = depth, step.number = r->number;
        if (r->iteration) step.kind = FRAG_STEP_ITERATION;
        GLSL_PUSH(t->context, t->steps, step);
        if (site->kind == SITE_CALL || site->kind == SITE_LOOP)
            tell_records(t, sites, at + RECORD_WORDS, at + r->size, depth + 1);
    }
}

static const frag_trace_step *tell_origin(teller *t, const origin *first) {
    if (!first->twin) return NULL;
    frag_trace_step *step = GLSL_NEW(t->context, frag_trace_step, 1);
    *step = step_of(t, &first->twin->sites[first->site], first->words);
    return step;
}

static void tell(glsl_context *context, void *argument) {
    tracer *from = argument;
    const glsl_type *vec4 = frag_glsl_type(GLSL_FLOAT, 4, 1);
    teller t = {context, {.context = context}, .recorder = &from->recorder};
    frag_invocation *runs = GLSL_NEW(context, frag_invocation, from->invocation_count);
    for (int i = 0; i < from->invocation_count; i++) {
        const invocation *run = &from->invocations[i];
        memset(&t.steps, 0, sizeof t.steps);
        tell_records(&t, run->twin->sites, run->first, run->end, 0);
        runs[i] =
            (frag_invocation){t.steps.items, t.steps.count, run->sample,
                              frag_show_value(context, run->has_result ? vec4 : NULL, run->result)};
    }
    const inspect_pass *pass = from->question.twins.items[0]->pass;
    frag_trace *trace = GLSL_NEW(context, frag_trace, 1);
    *trace = from->trace;
    trace->pass = frag_show_text(context, pass->name);
    trace->file = frag_show_text(context, main_file(from, pass));
    trace->invocations = runs, trace->invocation_count = from->invocation_count;
    trace->first_nan = tell_origin(&t, &from->recorder.nan);
    trace->first_infinity = tell_origin(&t, &from->recorder.infinity);
    if (from->endless.message[0]) trace->endless = frag_show_text(context, from->endless.message);
    if (trace->has_color) trace->color = frag_show_value(context, vec4, from->color);
    from->answer = trace;
}

static frag_status trace_pixel(tracer *t, const frag_job *job, frag_error *error) {
    inspect_question *q = &t->question;
    const frag_trace_options *o = &t->options;
    const inspect_pass *picture = q->inspector ? frag_inspect_picture(q->inspector) : NULL;
    if (o->iterations < 0 || o->iterations > FRAG_PORTED_MAX_ITERATIONS)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "iterations must be from 0 to %d, not %d",
                         FRAG_PORTED_MAX_ITERATIONS, o->iterations);
    t->recorder.iterations = frag_int_max(o->iterations, 1);
    q->pass = o->pass || !picture ? o->pass : picture->name;
    FRAG_TRY(frag_question_begin(q, job, error));
    FRAG_TRY(frag_question_compile(q, error));
    if (o->of_vertex && !q->twins.items[0]->pass->plain.vertex)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s has no vertex shader",
                         q->twins.items[0]->pass->request.name);
    FRAG_TRY(check_lists(t, error));
    t->trace.has_color = !o->of_vertex && picture && frag_inspect_is_called(picture, q->pass);
    FRAG_TRY(render(t, error));
    if (t->recorder.full)
        return frag_fail(error, FRAG_ERROR_LIMIT,
                         "the trace is too long; ask for some lines or names, fewer iterations or "
                         "fewer samples");
    return frag_question_run(q, tell, error);
}

frag_status frag_inspect_pixel(const frag_trace **trace, frag_inspector *inspector,
                               const frag_job *job, const frag_trace_options *options,
                               frag_error *error) {
    *trace = NULL;
    tracer *t = calloc(1, sizeof *t);
    uint32_t *words = malloc(RECORD_MAX_WORDS * sizeof *words);
    frag_status status = t && words ? FRAG_OK : frag_fail_memory(error);
    if (status == FRAG_OK) {
        t->question =
            (inspect_question){inspector, {PROBE_STEPS}, 1, .set_up = set_up, .observe = observe};
        t->options = *options;
        t->recorder.words = words;
        status = trace_pixel(t, job, error);
        *trace = t->answer;
    }
    free(words);
    free(t);
    return status;
}
