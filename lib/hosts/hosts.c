#include "hosts/hosts.h"
#include "hosts/host.h"

#include "core/names.h"
#include "core/util.h"
#include "hosts/synth.h"

#include <stdlib.h>

static bool defines_main_image(const host_build *b) {
    return frag_source_mentions(&b->source, "mainImage");
}

static void free_synth(void *synth) {
    frag_synth_free(synth);
    free(synth);
}

/* Compiles mainSound, if there is one and it is wanted. Returns true if no picture is wanted: the
 * sound's shader is then the only pass, so that its parameters are the program's. */
static bool add_sound(host_build *b) {
    const frag_parts parts = b->options->parts;
    if (!frag_words_have(b->source.functions, "mainSound") ||
        frag_words_have(b->source.functions, "main"))
        return false;
    if (parts != FRAG_ONLY_SOUND && !defines_main_image(b))
        frag_host_check(b, frag_fail(&b->error, FRAG_ERROR_ARGUMENT,
                                     "%s has mainSound and no picture; render it to a .wav file",
                                     b->source.file.name));
    if (parts == FRAG_ONLY_PICTURE) return false;
    frag_program *program = b->program;
    frag_synth *synth = frag_host_new(b, sizeof *synth, free_synth);
    frag_host_check(b, frag_synth_compile(synth, b->glsl, b->options->threads, &b->error));
    program->synth = synth;
    program->own_sound = &synth->sound;
    if (parts == FRAG_ONLY_SOUND) frag_host_add_pass(b, synth->shader, NULL);
    return parts == FRAG_ONLY_SOUND;
}

/* A tenth of glslsandbox's shaders come from Shadertoy, with a main() that calls mainImage. */
static bool is_for_shadertoy(const host_build *b) {
    return defines_main_image(b) &&
           !(frag_words_have(b->source.functions, "main") && frag_host_glslsandbox.recognizes(b));
}

/* The compiler knows Shadertoy's names, so a shader that is no project needs nothing more. */
static const frag_host shadertoy = {"shadertoy", "Shadertoy", .recognizes = is_for_shadertoy};
static const frag_host plain = {"glsl", .title = "GLSL"};

/* The first that recognizes a shader takes it. */
static const frag_host *const hosts[] = {
    &frag_host_isf, &frag_host_transition, &frag_host_bonzomatic,  &frag_host_glslviewer,
    &shadertoy,     &frag_host_twigl,      &frag_host_glslsandbox, &plain,
};

const char *frag_host_at(int index) {
    return index >= 0 && index < FRAG_COUNT(hosts) ? hosts[index]->name : NULL;
}

static const frag_host *host_named(host_build *b, const char *name) {
    const char *known = "";
    for (int i = 0; i < FRAG_COUNT(hosts); i++) {
        const char *rest = frag_name_after(name, frag_first_word(hosts[i]->name), "");
        if (rest && !*rest) return hosts[i];
        known = HOST_TEXT(b, "%s%s%s", known, i ? ", " : "", hosts[i]->name);
    }
    frag_host_check(b, frag_fail(&b->error, FRAG_ERROR_ARGUMENT,
                                 "no host is called '%s'; there are %s", name, known));
    return &plain;
}

static const frag_host *choose_host(host_build *b) {
    if (b->options->host) return host_named(b, b->options->host);
    const frag_host *const *host = hosts;
    while ((*host)->recognizes && !(*host)->recognizes(b)) host++;
    return *host;
}

/* Each file is read once, as it may be a pipe, and the compiler is given its text. */
static void read_source(host_build *b, frag_glsl_source *given, host_source *scanned,
                        glsl_strings *folders) {
    glsl_source file = frag_glsl_load(b->context, given, folders);
    if (given->text) {
        char *ended = GLSL_NEW(b->context, char, file.size + 1);
        file.text = memcpy(ended, file.text, file.size);
    }
    *given = (frag_glsl_source){file.name, file.text, file.size};
    if (scanned) frag_source_scan(b->context, scanned, file);
}

static void read_sources(host_build *b) {
    frag_glsl *glsl = &b->glsl;
    glsl_strings folders = {0};
    *glsl = b->options->glsl;
    b->has_vertex = glsl->vertex.name || glsl->vertex.text;
    frag_glsl_limit_time(b->context, glsl->timeout, glsl->cancel);
    if (glsl->common.name || glsl->common.text) read_source(b, &glsl->common, NULL, &folders);
    read_source(b, &glsl->source, &b->source, &folders);
    frag_glsl_blame(b->context, &b->source.file);
    if (b->has_vertex) read_source(b, &glsl->vertex, &b->vertex, &folders);
    for (const char *const *folder = glsl->folders; folder && *folder; folder++)
        GLSL_PUSH(b->context, folders, *folder);
    GLSL_PUSH(b->context, folders, NULL);
    glsl->folders = folders.items;
}

static void declare_passes(host_build *b) {
    read_sources(b);
    const frag_host *host = b->host = choose_host(b);
    if (b->options->media && !host->has_media)
        frag_host_check(b,
                        frag_fail_hinting(&b->error, FRAG_ERROR_ARGUMENT, FRAG_HINT_AS_IMAGE, NULL,
                                          "a media folder is for projects, ISF and Bonzomatic; "
                                          "give %s each of its images",
                                          b->source.file.name));
    if (add_sound(b)) return;
    b->glsl.prelude =
        HOST_TEXT(b, "%s\n%s\n%s", b->glsl.prelude ? b->glsl.prelude : "",
                  host->prelude ? host->prelude : "", frag_host_declare(b, host->names));
    if (b->options->mesh && !b->has_vertex) b->glsl.vertex = frag_host_usual_vertex_shader(b);
    (host->declare_passes ? host->declare_passes : frag_host_add_picture)(b);
}

static frag_pass with_inputs(const host_build *b, host_pass *pass) {
    for (int i = 0; i < b->targets.count; i++) {
        const host_target *t = &b->targets.items[i];
        const char *name = t->target.name;
        if (!frag_host_is_set(b, name))
            frag_host_add_input(b, pass, (frag_pass_input){name, name, .sampler = t->sampler});
    }
    for (int i = 0; i < b->textures.count; i++) frag_host_add_input(b, pass, b->textures.items[i]);
    pass->pass.inputs = pass->inputs.items;
    pass->pass.input_count = pass->inputs.count;
    return pass->pass;
}

static void free_graph(void *graph) { frag_graph_free(graph); }

/* A lone shader needs no graph, and can then be drawn on triangles. */
static const frag_shader *join_passes(host_build *b) {
    if (b->passes.count == 1 && !b->targets.count && !b->params.count && !b->summary)
        return b->passes.items->pass.shader;
    frag_target *targets = GLSL_NEW(b->context, frag_target, b->targets.count);
    frag_pass *passes = GLSL_NEW(b->context, frag_pass, b->passes.count);
    for (int i = 0; i < b->targets.count; i++) targets[i] = b->targets.items[i].target;
    for (int i = 0; i < b->passes.count; i++) passes[i] = with_inputs(b, &b->passes.items[i]);
    const frag_graph_options options = {
        targets,         b->targets.count,    passes,    b->passes.count, b->params.items,
        b->params.count, b->source.file.name, b->summary};
    frag_graph *graph;
    frag_status status = frag_graph_create(&graph, &options, &b->error);
    if (status != FRAG_OK) frag_error_prefix(&b->error, "%s", options.name);
    frag_host_check(b, status);
    frag_host_check(b,
                    frag_program_own(b->program, (frag_resource){graph, free_graph, .pinned = true},
                                     &b->error));
    return frag_graph_shader(graph);
}

static const char *const *keep_values(host_build *b) {
    for (int i = 0; i < b->values.count; i++)
        b->values.items[i] = frag_host_keep(b, b->values.items[i], strlen(b->values.items[i]) + 1);
    GLSL_PUSH(b->context, b->values, NULL);
    return frag_host_keep(b, b->values.items, (size_t)b->values.count * sizeof(char *));
}

typedef struct task {
    host_build build;
    const frag_shader *shader;
    const char *const *files;
    char **text, **header;
    const char *symbol;
} task;

static void open_shader(glsl_context *context, void *argument) {
    task *t = argument;
    host_build *b = &t->build;
    b->context = context;
    declare_passes(b);
    t->shader = join_passes(b);
    if (b->host->opaque)
        frag_host_check(b, frag_program_make_opaque(b->program, &t->shader, &b->error));
    b->program->host = b->host->title;
    b->program->images = b->host->images;
    t->files = keep_values(b);
}

static frag_status run(void (*work)(glsl_context *, void *), task *t, frag_error *error) {
    frag_status status = frag_glsl_run(work, t, error);
    if (t->build.status != FRAG_OK && error) *error = t->build.error;
    return status;
}

frag_status frag_host_open(frag_program *program, const frag_program_options *options,
                           const frag_shader **shader, const char *const **files,
                           frag_error *error) {
    task t = {.build = {.options = options, .program = program}};
    FRAG_TRY(run(open_shader, &t, error));
    *shader = t.shader;
    *files = t.files;
    return FRAG_OK;
}

static void port_shader(glsl_context *context, void *argument) {
    task *t = argument;
    host_build *b = &t->build;
    b->context = context;
    declare_passes(b);
    if (b->passes.count > 1)
        frag_glsl_fail(context, FRAG_ERROR_ARGUMENT, (glsl_place){0},
                       "in %s this has %d passes, and only one shader can be ported; render it, or "
                       "load it with frag_program_open",
                       b->host->title, b->passes.count);
    frag_host_check(
        b, frag_glsl_port_with_header(t->text, t->header, &b->compiled, t->symbol, &b->error));
}

frag_status frag_host_port(char **text, char **header, const frag_glsl *glsl, const char *host,
                           const char *symbol, frag_error *error) {
    *text = *header = NULL;
    const frag_program_options options = {*glsl, .host = host};
    task t = {{.options = &options, .program = calloc(1, sizeof(frag_program)), .porting = true},
              .text = text,
              header,
              symbol};
    frag_status status = t.build.program ? run(port_shader, &t, error) : frag_fail_memory(error);
    frag_program_free(t.build.program);
    return status;
}
