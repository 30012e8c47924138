/* glslViewer draws every pass with the one shader, and tells them apart by macros. */
#ifndef FRAG_HOSTS_GLSLVIEWER_VIEWER_H
#define FRAG_HOSTS_GLSLVIEWER_VIEWER_H

#include "hosts/host.h"

static const frag_sampler viewer_linear = {.filter = FRAG_FILTER_BILINEAR};
static const frag_sampler viewer_nearest = {FRAG_FILTER_NEAREST, .wrap = FRAG_WRAP_CLAMP};

/* The point of view of a pass. */
typedef enum viewer_view { VIEWER_FLAT, VIEWER_CAMERA, VIEWER_LIGHT } viewer_view;

/* names.c: the shader with the host's macros and uniforms, and with `macro` unless that is NULL. A
 * flat view fills the frame, and has no vertex shader. */
frag_glsl frag_viewer_glsl(const host_build *build, viewer_view view, const char *macro);

/* The box around the mesh, as glslViewer sizes its scene. */
typedef struct viewer_bounds {
    frag_vec3 center;
    float area; /* glslViewer's word for the distance of its further corner from the origin */
    float bottom;
} viewer_bounds;

viewer_bounds frag_viewer_bounds(const frag_mesh *mesh);

/* harmonics.c: the pass that computes u_SH, and the GLSL that reads it, if the shader needs them.
 */
void frag_viewer_add_harmonics(host_build *build);
const char *frag_viewer_declare_harmonics(const host_build *build);

/* buffers.c: the passes that run before the scene. */
void frag_viewer_add_buffers(host_build *build);

/* Calls `add` for each number N, in order, for which the shader tests MACRO_N and declares
 * SAMPLERN, unless the caller sets that. */
typedef void viewer_adder(host_build *build, const char *macro, const char *sampler);
void frag_viewer_for_each(host_build *build, const char *macro, const char *sampler,
                          viewer_adder *add);

/* scene.c: the passes that draw the mesh, ending with its picture. `target` may be NULL. */
void frag_viewer_add_scene(host_build *build, const char *target);

#endif
