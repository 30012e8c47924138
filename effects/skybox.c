/* The skybox, pixel by pixel. Its parameters and its once-a-frame work are in skybox/setup.c. */
#include "skybox/weather.h"

#include <softfrag/lanes.h>

#include <softfrag/lanes/cube.h>
#include <softfrag/lanes/quads.h>
#include <softfrag/lanes/tone.h>

#include "skybox/view.h"

#include "skybox/noise.h"

#include "skybox/day.h"
#include "skybox/flare.h"
#include "skybox/night.h"
#include "skybox/solids.h"

#define developed LANES(developed)
#define layer_color LANES(layer_color)
#define sky_color LANES(sky_color)
#define mirrored LANES(mirrored)
#define with_occluder LANES(with_occluder)

typedef sky_weather params;

SKY_RARE vec3 developed(const params *p, vec3 color) {
    return p->linear ? to_linear(color) : to_display(scale3(color, p->gain));
}

LANE_FN vec3 layer_color(const params *p, const sky_layer *layer, view at) {
    vec3 turned = {layer->cosine * at.ray.x - layer->sine * at.ray.z, at.ray.y,
                   layer->sine * at.ray.x + layer->cosine * at.ray.z};
    vec3 color = layer->source == SKY_MAP
                     ? rgb(sample_cube(&layer->map, turned, at.lod + layer->texel_lod))
                 : layer->source == SKY_DAY ? day_sky(turned, at.lod)
                                            : night_sky(turned, at.lod);
    return scale3(layer->needs_developing ? developed(p, color) : color, layer->share);
}

LANE_FN vec3 sky_color(const params *p, view at) {
    vec3 color = layer_color(p, &p->layers[0], at);
    if (p->layer_count > 1) color = add3(color, layer_color(p, &p->layers[1], at));

    vec3 d = normalize3(at.ray);
    color = mix3(color, lanes3(p->given.fog_color), saturate(p->given.fog_height - d.y));
    if (!p->given.fancy) return color;
    vfloat glow = clamp(1 / (distance3(lanes3(p->given.sun), d) * p->given.sun_falloff), 0.01f, 1);
    return add3(color, scale3(lanes3(p->sunlight), glow));
}

/* A polished surface, seen along the unit direction d. */
SKY_RARE vec3 mirrored(const params *p, vec3 d, vec3 normal, frag_vec3 paint) {
    vec3 bounce = reflect3(d, normal);
    vec3 reflection = sky_color(p, view_along(bounce));
    vec3 ambient = sky_color(p, (view){normal, lanes(-1)});
    return polished(p, lanes3(paint), d, normal, reflection, ambient);
}

/* Puts the sphere in front of whatever is `depth` away. */
SKY_RARE vec3 with_occluder(const params *p, vec3 color, vec3 ray, vfloat depth) {
    vec3 d = normalize3(ray);
    sphere_hit hit = hit_sphere(p->given.occluder, d, p->camera.pixel_step);
    vfloat cover = select(hit.depth < depth, hit.cover, 0);
    if (!any(cover > 0)) return color;
    const frag_vec3 slate = {0.10f, 0.11f, 0.13f};
    return select3(cover > 0, mix3(color, mirrored(p, d, hit.normal, slate), cover), color);
}

LANE_FN vec4 shade(fragment *in, const params *p) {
    vmask empty = lanes_int(0);
    view at = in->surface ? (view){varying3(in, SKY_POSITION), lanes(0)}
                          : view_of(&p->camera, in, &empty);
    vec3 color = in->surface
                     ? mirrored(p, normalize3(at.ray), model_normal(in), p->given.mesh_color)
                     : sky_color(p, at);
    if (p->given.occluder.w > 0)
        color =
            with_occluder(p, color, at.ray, in->surface ? length3(at.ray) : lanes(FRAG_INFINITY));
    if (p->flare.shows) color = add3(color, lens_flare(p, in->coord));
    if (p->camera.layout) color = select3(empty, make3(0, 0, 0), color);
    return with_alpha(color, 1);
}

FRAG_SURFACE_SHADER(frag_sky_painter, FRAG_SHADER_OPAQUE | FRAG_SHADER_QUADS, .name = "skybox",
                    .params_size = sizeof(params))

#include FRAG_NEXT_TARGET
