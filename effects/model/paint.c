/* A material under a studio's lights, which move with the camera. */
#include "paint.h"

#include <softfrag/lanes.h>

#include <softfrag/lanes/quads.h>

typedef model_paint params;

/* White where there is no map. */
LANE_FN vec4 sample_map(const frag_map *map, vec2 uv) {
    if (!map->texture) return make4(1, 1, 1, 1);
    uv = add2(mul2(uv, lanes2(map->scale)), lanes2(map->offset));
    if (!map->clamp) return texture2d(map->texture, uv);
    frag_texture clamped = *map->texture;
    clamped.sampler.wrap = FRAG_WRAP_CLAMP;
    return texture2d(&clamped, uv);
}

LANE_FN vfloat opacity_of(const frag_material *m, vec2 uv, vfloat diffuse_alpha) {
    if (!m->opacity_map.texture) return m->opacity * diffuse_alpha;
    const vec4 texel = sample_map(&m->opacity_map, uv);
    return m->opacity * (m->opacity_map.texture->shape.opaque ? texel.x : texel.w);
}

/* Both sides are lit. The winding in files is too often wrong, so the side in view is found from
 * the derivatives of the position. */
LANE_FN vec3 facing_normal(vec3 normal, vec3 position, bool faces) {
    const vec3 across = {dfdx(position.x), dfdx(position.y), dfdx(position.z)};
    const vec3 up = {dfdy(position.x), dfdy(position.y), dfdy(position.z)};
    const vec3 outwards = faces ? cross(across, up) : scale3(position, -1);
    const vfloat scale = inversesqrt(greater(dot3(normal, normal), 1e-30f));
    return scale3(normal, select(dot3(normal, outwards) < 0, -scale, scale));
}

/* Blinn's highlight. A broad one is dimmer, as it spreads the same light further. */
LANE_FN vfloat highlight(vec3 normal, vec3 position, vec3 light, float shininess) {
    const float exponent = shininess < 1 ? 1 : shininess;
    const vec3 halfway = normalize3(sub3(light, normalize3(position)));
    return pow(clamp(dot3(normal, halfway), 1e-6f, 1), exponent) *
           (0.7f * exponent / (exponent + 24));
}

LANE_FN vec4 shade(fragment *in, const params *p) {
    const frag_material *m = p->material;
    const vec3 key = make3(-0.40824829f, 0.57735027f, 0.70710678f), fill = make3(0.8f, 0, 0.6f);
    const vec3 position = varying3(in, MODEL_POSITION);
    const vec3 normal = facing_normal(varying3(in, MODEL_NORMAL), position, p->faces);
    const vec2 uv = varying2(in, MODEL_UV);
    const vec4 texel = sample_map(&m->diffuse_map, uv);

    /* Colours are display values, so the light is too: the square root stands in for the gamma. */
    const vfloat facing = greater(dot3(normal, key), 0);
    const vfloat light = sqrt(0.11f + 0.06f * normal.y + 0.9f * facing * facing +
                              0.16f * greater(dot3(normal, fill), 0));
    vec3 color =
        scale3(mul3(mul3(rgb(texel), lanes3(m->diffuse)), varying3(in, MODEL_COLOR)), light);
    if (m->specular.x > 0 || m->specular.y > 0 || m->specular.z > 0)
        color = add3(color,
                     scale3(mul3(rgb(sample_map(&m->specular_map, uv)), lanes3(m->specular)),
                            highlight(normal, position, key, m->shininess) * saturate(4 * facing)));
    color = add3(color, mul3(rgb(sample_map(&m->emission_map, uv)), lanes3(m->emission)));

    const vfloat alpha = opacity_of(m, uv, texel.w);
    const vmask solid = alpha >= MODEL_SOLID;
    discard(in, p->translucent ? solid | (alpha <= 0) : none(solid));
    return with_alpha(saturate3(color), p->translucent ? alpha : lanes(1));
}

FRAG_QUADS_ENTRY(FRAG_SHADER_QUADS | FRAG_SHADER_DISCARDS)

#define PAINTER(symbol, shader_flags)                                                            \
    FRAG_ONCE(const frag_shader symbol = {FRAG_SHADER_VERSION, "model", .flags = (shader_flags), \
                                          .params_size = sizeof(params),                         \
                                          .shade_quads = FRAG_EACH_TARGET(frag_shade_quads)};)
PAINTER(frag_model_solid_painter, FRAG_SHADER_QUADS)
PAINTER(frag_model_painter, FRAG_SHADER_QUADS | FRAG_SHADER_DISCARDS)
