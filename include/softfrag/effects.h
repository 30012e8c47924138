/* The built-in effects. `softfrag list EFFECT` prints each parameter's meaning, range and default.
 *
 *     frag_starfield_params stars;
 *     frag_params_init(&frag_starfield, &stars);
 *     stars.glow = 1;
 *     frag_render(&(frag_job){.shader = &frag_starfield, .params = &stars}, &image, &error);
 */
#ifndef SOFTFRAG_EFFECTS_H
#define SOFTFRAG_EFFECTS_H

#include <softfrag/descriptor.h>
#include <softfrag/effects/skybox.h>
#include <softfrag/scene.h>

/* The effects in turn from 0, then NULL. */
FRAG_API const frag_shader *frag_effect_at(int index);

/* NULL if there is none; the message then suggests the nearest. */
FRAG_API const frag_shader *frag_effect_find(const char *name, frag_error *error);

typedef enum frag_hash_mode {
    FRAG_HASH_GREY,
    FRAG_HASH_PAIR,
    FRAG_HASH_COLUMNS,
    FRAG_HASH_UV,
} frag_hash_mode;

typedef struct frag_hash_params {
    float cells;
    frag_hash_mode mode;
} frag_hash_params;

FRAG_API const frag_shader frag_hash;

typedef struct frag_starfield_params {
    float cells, radius, speed, orbit;
    bool moving, round;
    float glow;
    int layers;
} frag_starfield_params;

FRAG_API const frag_shader frag_starfield;

typedef struct frag_gradient_params {
    frag_vec3 inner, outer, line;
    frag_vec2 band;
} frag_gradient_params;

FRAG_API const frag_shader frag_gradient;

typedef struct frag_gaussian_params {
    frag_vec2 center;
    float sigma, opacity;
    frag_vec3 color;
    uint32_t seed;
    bool edge_fade;
} frag_gaussian_params;

FRAG_API const frag_shader frag_gaussian;

typedef struct frag_grain_params {
    const frag_texture *image; /* stretched over the frame, alpha and all; NULL for mid grey */
    float amount;              /* the noise's deviation */
    bool colored;              /* each channel gets noise of its own */
    uint32_t seed;
} frag_grain_params;

FRAG_API const frag_shader frag_grain;

typedef struct frag_model_params {
    const frag_mesh *mesh; /* with its materials, if they are loaded; NULL for an icosahedron */
    struct {
        float yaw, pitch, spin, zoom;
        frag_cull cull;
        frag_primitive draw; /* FRAG_TRIANGLES, FRAG_LINES or FRAG_POINTS */
        float point_size, line_width;
        frag_vec4 background;
    } scene;
} frag_model_params;

FRAG_API const frag_shader frag_model;

#endif
