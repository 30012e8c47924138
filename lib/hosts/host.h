/* A host is a program or site that shaders are written for. Each is one file that defines a
 * frag_host, and a line in hosts.c.
 *
 *     source.c   what a shader declares
 *     hosts.c    the list of hosts, and opening a shader as one of them would
 *     passes.c   what their files use to compile shaders and to declare passes
 *     vertex.c   the vertex shader for a host that has none
 *
 * A build lives in a compiler context: memory is not freed, and a failure does not return. */
#ifndef FRAG_HOSTS_HOST_H
#define FRAG_HOSTS_HOST_H

#include "hosts/source.h"
#include "render/program.h"

#include <softfrag/graph.h>

/* A variable that a host supplies, to a shader that declares or mentions it. Its value is GLSL, in
 * terms of Shadertoy's uniforms, the prelude and the names before it. One that the caller sets is a
 * uniform instead. A type that starts with "uniform" makes the value a default. */
typedef struct host_name {
    const char *type, *name, *value;
} host_name;

enum { HOST_MAX_INPUTS = 1024 };

typedef struct host_build host_build;

typedef struct frag_host {
    const char *name;  /* as the options spell it */
    const char *title; /* as its makers spell it */
    bool (*recognizes)(const host_build *build);
    const char *prelude;    /* GLSL that every fragment shader can use */
    const host_name *names; /* ends with {0} */
    bool opaque;            /* alpha does not show */
    frag_image_rules images;
    bool has_media; /* it looks for files in the media folder */
    /* Optional: by default the shader is the only pass. */
    void (*declare_passes)(host_build *build);
} frag_host;

extern const frag_host frag_host_bonzomatic, frag_host_glslsandbox, frag_host_glslviewer,
    frag_host_isf, frag_host_transition, frag_host_twigl;

typedef GLSL_LIST(frag_pass_input) host_inputs;

typedef struct host_pass {
    frag_pass pass;
    host_inputs inputs;
} host_pass;

typedef struct host_target {
    frag_target target;
    frag_sampler sampler;
} host_target;

struct host_build {
    glsl_context *context;
    const frag_program_options *options;
    frag_program *program; /* owns what is compiled */
    const frag_host *host;
    host_source source, vertex;
    bool has_vertex; /* the caller gave one */

    frag_glsl glsl;     /* the caller's, with the texts and the host's prelude */
    frag_glsl compiled; /* what was last compiled, for `port` */
    bool porting;
    GLSL_LIST(host_target) targets;
    GLSL_LIST(host_pass) passes;
    GLSL_LIST(frag_param) params; /* as in frag_graph_options */
    glsl_strings values;          /* "NAME=FILE", for images that the shader brings */
    host_inputs textures;         /* the host's own, for the samplers of their names in any pass */
    const char *summary;

    frag_status status; /* these two report a failure outside the compiler context */
    frag_error error;
};

#define HOST_TEXT(build, ...) frag_glsl_format((build)->context, __VA_ARGS__)
#define HOST_ERROR(build, ...) GLSL_ERROR((build)->context, __VA_ARGS__)

/* Fails the build unless a call that was given `&build->error` has succeeded. */
void frag_host_check(host_build *build, frag_status status);

/* Zeroed memory that lasts as long as the program, which then calls `release` on it. */
void *frag_host_new(host_build *build, size_t size, void (*release)(void *object));

/* A copy that lasts as long as the program. */
void *frag_host_keep(host_build *build, const void *data, size_t size);

/* Whether the caller gives this name a value, now or later. */
bool frag_host_is_set(const host_build *build, const char *name);

/* The path of a file under the shader's folder or the media folder, or NULL. */
const char *frag_host_find_media(const host_build *build, const char *name);

/* Declarations for those of the names that the shaders mention. */
const char *frag_host_declare(const host_build *build, const host_name *names);

/* Adds "NAME" or "NAME=TEXT". The caller's own macros win. */
frag_glsl frag_host_define(const host_build *build, frag_glsl glsl, const char *definition);

/* A pair becomes a shader that draws the mesh, or a quad if that is NULL. */
const frag_shader *frag_host_compile(host_build *build, frag_glsl glsl, const frag_mesh *mesh);

/* A shader of the host's own, with none of the caller's text. */
const frag_shader *frag_host_compile_text(host_build *build, const char *text);

/* A sampler that has a target's name reads it, unless the caller sets that name. */
void frag_host_add_target(host_build *build, frag_target target, frag_sampler sampler);

/* `target` may be NULL. Every host clears it before a pass, so that is what a discarded pixel
 * shows. The result holds until the next pass is added. */
host_pass *frag_host_add_pass(host_build *build, const frag_shader *shader, const char *target);

/* Does nothing if the pass's shader has no such parameter, or it has an input already. */
void frag_host_add_input(const host_build *build, host_pass *pass, frag_pass_input input);

/* Adds the shader as the last pass. */
void frag_host_add_picture(host_build *build);

/* The same for a shader that may read its own last frame, through the sampler with the target's
 * name. The target holds the shader's alpha unless its clear colour is opaque. */
void frag_host_add_picture_with_feedback(host_build *build, frag_target target,
                                         frag_sampler sampler);

/* vertex.c: feeds the fragment shader's inputs by their usual names. */
frag_glsl_source frag_host_usual_vertex_shader(const host_build *build);

#endif
