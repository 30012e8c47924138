/* What the skybox works out once a frame, for its lane shader to read. */
#ifndef FRAG_SKYBOX_WEATHER_H
#define FRAG_SKYBOX_WEATHER_H

#include <softfrag/camera.h>
#include <softfrag/effects/skybox.h>
#include <softfrag/scene.h>

typedef enum sky_source { SKY_MAP, SKY_DAY, SKY_NIGHT } sky_source;

typedef struct sky_layer {
    sky_source source;
    frag_texture map; /* a view, with the filter that was asked for */
    float texel_lod;  /* log2 of the texels in a radian, at a face's centre */
    float sine, cosine;
    bool needs_conversion; /* it holds linear light and the frame display values, or the reverse */
} sky_layer;

typedef struct sky_camera {
    frag_projection projection;
    frag_vec3 right, up, forward;
    frag_vec2 center;               /* of the frame, in pixels */
    float pixel_step;               /* the angle across a pixel, where that is widest */
    float sample_lod;               /* log2 of the same across a sample */
    const frag_cube_layout *layout; /* of a cross or a strip */
    frag_vec2 cell;                 /* its cells' size, in pixels */
} sky_camera;

typedef struct sky_flare {
    frag_vec3 color; /* times the strength, and the share of the sun that shows */
    frag_vec2 sun;   /* from the frame's centre, in halves of its height */
    bool shows;
} sky_flare;

typedef struct sky_weather {
    frag_skybox_params given; /* with a unit `sun`, and colours that suit `linear` */
    bool linear;
    float gain; /* of the exposure */
    sky_camera camera;
    sky_layer layers[2]; /* those that the cross-fade shows */
    int layer_count;
    frag_vec3 sunlight; /* zero unless `fancy` */
    sky_flare flare;
} sky_weather;

/* Its params are a sky_weather. On triangles it shades the mesh, from these varyings. */
extern const frag_shader frag_sky_painter;
#define SKY_FLAGS (FRAG_SHADER_OPAQUE | FRAG_SHADER_QUADS)
enum { SKY_POSITION = 0, SKY_NORMAL = 3, SKY_VARYINGS = 6 };

/* A mesh, where it stands and how it is seen. */
typedef struct sky_model {
    const frag_mesh *mesh;
    frag_mat4 to_world, normal_to_world, to_clip;
} sky_model;

/* The share of a disc of this angular radius, around the sun, that the mesh and the occluder leave
 * uncovered. */
frag_status frag_sky_uncovered(float *share, const sky_weather *weather, float radius,
                               const frag_setup *setup, frag_error *error);

/* Readies the mesh in front of the sky. The raster reads `model` and `weather` until it is freed.
 */
frag_status frag_sky_add_mesh(frag_raster **raster, sky_model *model, const sky_weather *weather,
                              frag_setup *setup, frag_error *error);

#endif
