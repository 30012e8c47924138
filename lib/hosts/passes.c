/* What a host's file uses to compile shaders and to declare passes. */
#include "hosts/host.h"
#include "hosts/hosts.h"

#include "glsl/inspect/pass.h"
#include "glsl/program.h"
#include "hosts/paths.h"
#include "raster/pair.h"

#include <stdlib.h>

/* hosts.c replaces the context's message with the build's. */
void frag_host_check(host_build *b, frag_status status) {
    b->status = status;
    if (status != FRAG_OK) frag_glsl_fail(b->context, status, (glsl_place){0}, "failed");
}

void *frag_host_new(host_build *b, size_t size, void (*release)(void *object)) {
    void *object = calloc(1, size);
    if (!object) frag_glsl_fail(b->context, FRAG_ERROR_MEMORY, (glsl_place){0}, "out of memory");
    const frag_resource resource = {object, release, .pinned = true};
    frag_host_check(b, frag_program_own(b->program, resource, &b->error));
    return object;
}

void *frag_host_keep(host_build *b, const void *data, size_t size) {
    return memcpy(frag_host_new(b, size, free), data, size);
}

const char *frag_options_value(const frag_program_options *options, const char *name) {
    size_t length = strlen(name);
    const char *found = NULL;
    for (const char *const *value = options->values; value && *value; value++)
        if (strncmp(*value, name, length) == 0 && (*value)[length] == '=')
            found = *value + length + 1;
    return found;
}

bool frag_options_promise(const frag_program_options *options, const char *name) {
    for (const char *const *later = options->later; later && *later; later++)
        if (strcmp(*later, name) == 0) return true;
    return false;
}

bool frag_host_is_set(const host_build *b, const char *name) {
    return frag_options_value(b->options, name) || frag_options_promise(b->options, name);
}

const char *frag_host_find_media(const host_build *b, const char *name) {
    const char *file = b->source.file.name;
    const int length = (int)(frag_base_name(file) - file);
    const char *own = length ? HOST_TEXT(b, "%.*s", length, file) : "./";
    const char *const folders[] = {b->options->media, b->options->glsl.source.text ? NULL : own};
    host_path path;
    return frag_find_media(&path, folders, name) ? HOST_TEXT(b, "%s", path.text) : NULL;
}

/* The list is read backwards, as a name is also needed if the value of a later one uses it. */
const char *frag_host_declare(const host_build *b, const host_name *names) {
    const char *text = "";
    int count = 0;
    while (names && names[count].name) count++;
    while (count--) {
        const host_name *each = &names[count];
        if (!frag_source_mentions(&b->source, each->name) &&
            !frag_source_mentions(&b->vertex, each->name) && !strstr(text, each->name))
            continue;
        if (strncmp(each->type, "uniform", strlen("uniform")) != 0 &&
            frag_host_is_set(b, each->name))
            text = HOST_TEXT(b, "uniform %s %s;\n%s", each->type, each->name, text);
        else
            text = HOST_TEXT(b, "%s %s = %s;\n%s", each->type, each->name, each->value, text);
    }
    return text;
}

frag_glsl frag_host_define(const host_build *b, frag_glsl glsl, const char *definition) {
    const size_t length = strcspn(definition, "=");
    glsl_strings defines = {0};
    for (const char *const *each = glsl.defines; each && *each; each++) {
        if (strcspn(*each, "=") == length && strncmp(*each, definition, length) == 0) return glsl;
        GLSL_PUSH(b->context, defines, *each);
    }
    GLSL_PUSH(b->context, defines, definition);
    GLSL_PUSH(b->context, defines, NULL);
    glsl.defines = defines.items;
    return glsl;
}

const frag_shader *frag_host_compile(host_build *b, frag_glsl glsl, const frag_mesh *mesh) {
    if (b->passes.count >= FRAG_MAX_PASSES)
        GLSL_LIMIT(b->context, (glsl_place){0}, "past the limit of %d passes", FRAG_MAX_PASSES);
    const frag_shader *shader;
    b->compiled = glsl;
    frag_status status = frag_program_compile(b->program, &glsl, &shader, &b->error);
    if (status != FRAG_OK && !b->has_vertex &&
        strstr(b->error.message, "vertex shader has no output"))
        frag_error_hint(&b->error, FRAG_HINT_VERTEX_SHADER, NULL);
    frag_host_check(b, status);
    if (shader->vertex && !b->porting)
        frag_host_check(
            b, frag_pair_shader(b->program, shader, mesh, glsl.vertex.name, &shader, &b->error));
    return shader;
}

const frag_shader *frag_host_compile_text(host_build *b, const char *text) {
    const frag_glsl *usual = &b->glsl;
    return frag_host_compile(b,
                             (frag_glsl){{b->source.file.name, text, 0},
                                         .alpha = true,
                                         .isa = usual->isa,
                                         .interpret = usual->interpret},
                             NULL);
}

void frag_host_add_target(host_build *b, frag_target target, frag_sampler sampler) {
    GLSL_PUSH(b->context, b->targets, (host_target){target, sampler});
}

host_pass *frag_host_add_pass(host_build *b, const frag_shader *shader, const char *target) {
    frag_inspect_name(b->glsl.inspector, NULL, target);
    GLSL_PUSH(b->context, b->passes,
              (host_pass){.pass = {shader, .target = target, .clear = true}});
    return &b->passes.items[b->passes.count - 1];
}

/* A sampler that is declared but never read must not keep its target's passes running. */
void frag_host_add_input(const host_build *b, host_pass *pass, frag_pass_input input) {
    const frag_param *param = frag_param_find(pass->pass.shader, input.name, NULL);
    if (!param || (input.target && param->type != FRAG_PARAM_TEXTURE)) return;
    for (int i = 0; i < pass->inputs.count; i++)
        if (strcmp(pass->inputs.items[i].name, input.name) == 0) return;
    if (param->unused) input.target = NULL;
    GLSL_PUSH(b->context, pass->inputs, input);
}

void frag_host_add_picture(host_build *b) {
    frag_glsl glsl = b->glsl;
    glsl.opaque |= b->host->opaque;
    frag_host_add_pass(b, frag_host_compile(b, glsl, b->options->mesh), NULL);
}

void frag_host_add_picture_with_feedback(host_build *b, frag_target target, frag_sampler sampler) {
    frag_host_add_picture(b);
    frag_pass *picture = &b->passes.items[b->passes.count - 1].pass;
    const frag_param *param = frag_param_find(picture->shader, target.name, NULL);
    if (!param || param->type != FRAG_PARAM_TEXTURE || frag_host_is_set(b, target.name)) return;
    target.persistence = FRAG_PERSISTENT;
    frag_host_add_target(b, target, sampler);
    if (param->unused) return;
    picture->target = target.name;
    frag_glsl glsl = b->glsl;
    glsl.alpha = true;
    if (target.clear.w != 1 && !b->porting)
        picture->shader = frag_host_compile(b, glsl, b->options->mesh);
}
