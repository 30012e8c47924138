/* An inspector, and the list of its passes. */
#include "glsl/inspect/inspect.h"
#include "glsl/runtime/compiled.h"

#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

frag_status frag_inspector_create(frag_inspector **inspector, frag_error *error) {
    if (!(*inspector = malloc(sizeof **inspector))) return frag_fail_memory(error);
    **inspector = (frag_inspector){.lock = FRAG_MUTEX_INIT};
    return FRAG_OK;
}

void frag_inspector_free(frag_inspector *inspector) {
    if (!inspector) return;
    for (inspect_pass *pass = inspector->newest; pass; pass = pass->older) pass->inspector = NULL;
    frag_glsl_release(&inspector->memory);
    frag_mutex_destroy(&inspector->lock);
    free(inspector);
}

static const char *copy_text(glsl_context *context, const char *text) {
    return text ? frag_glsl_format(context, "%s", text) : NULL;
}

static void copy_source(glsl_context *context, frag_glsl_source *source) {
    source->name = copy_text(context, source->name);
    if (!source->text) return;
    const size_t size = source->size ? source->size : strlen(source->text);
    source->text = memcpy(frag_glsl_alloc(context, size + 1, 1), source->text, size);
}

glsl_request frag_inspect_read(glsl_context *context, const frag_glsl *glsl,
                               compiled_shader *compiled) {
    frag_glsl *own = GLSL_NEW(context, frag_glsl, 1);
    *own = *glsl;
    copy_source(context, &own->source);
    copy_source(context, &own->common);
    copy_source(context, &own->vertex);
    own->prelude = copy_text(context, own->prelude);
    own->vertex_prelude = copy_text(context, own->vertex_prelude);
    own->epilogue = copy_text(context, own->epilogue);

    inspect_pass *pass = GLSL_NEW(context, inspect_pass, 1);
    *pass = (inspect_pass){.name = "image", .request = frag_glsl_request(context, own)};
    pass->files[GLSL_FRAGMENT_STAGE] = pass->request.name;
    pass->files[GLSL_VERTEX_STAGE] = own->vertex.name ? own->vertex.name : "shader";
    own->defines = own->folders = NULL; /* the caller's, and needed only for parsing */
    frag_glsl_detach(context, &compiled->tree);
    compiled->inspected = pass;
    return pass->request;
}

void frag_inspect_attach(compiled_shader *compiled, frag_inspector *inspector) {
    inspect_pass *pass = compiled->inspected;
    pass->isa = compiled->isa;
    frag_inspect_intercept(pass, &compiled->shader);
    frag_mutex_lock(&inspector->lock);
    pass->inspector = inspector;
    pass->older = inspector->newest;
    inspector->newest = pass;
    frag_mutex_unlock(&inspector->lock);
}

void frag_inspect_detach(inspect_pass *pass) {
    frag_inspector *inspector = pass->inspector;
    if (!inspector) return;
    frag_mutex_lock(&inspector->lock);
    inspect_pass **link = &inspector->newest;
    while (*link != pass) link = &(*link)->older;
    *link = pass->older;
    frag_mutex_unlock(&inspector->lock);
}

void frag_inspect_name(frag_inspector *inspector, const frag_shader *shader, const char *name) {
    if (!inspector) return;
    inspect_pass *pass = shader ? ((const compiled_shader *)shader)->inspected : inspector->newest;
    if (!pass || pass->named) return;
    pass->named = true;
    pass->picture = !name;
    if (!name) return;
    frag_error printable;
    frag_error_set(&printable, "%.*s", (int)sizeof pass->name - 1, name);
    memcpy(pass->name, printable.message, strlen(printable.message) + 1);
}

/* If no pass is marked as the picture, the host displays the target of the newest. */
const inspect_pass *frag_inspect_picture(const frag_inspector *inspector) {
    for (const inspect_pass *pass = inspector->newest; pass; pass = pass->older)
        if (pass->picture) return pass;
    return inspector->newest;
}

bool frag_inspect_is_called(const inspect_pass *pass, const char *name) {
    for (const char *own = pass->name;; own++, name++) {
        own += strspn(own, " _"), name += strspn(name, " _");
        if (frag_lower(*own) != frag_lower(*name)) return false;
        if (!*own) return true;
    }
}

const char *frag_inspector_pass(const frag_inspector *inspector, int index) {
    const char *found = NULL;
    for (int i = 0; i <= index && (i == 0 || found); i++) {
        const char *after = found;
        found = NULL;
        for (const inspect_pass *pass = inspector->newest; pass; pass = pass->older)
            if ((!after || strcmp(pass->name, after) > 0) &&
                (!found || strcmp(pass->name, found) < 0))
                found = pass->name;
    }
    return found;
}
