/* The occluder and the mesh: where they are hit, and how they are lit. */

typedef struct sphere_hit {
    vfloat cover; /* of the pixel, 0 to 1 */
    vfloat depth;
    vec3 normal; /* a ray that misses gets the rim's, so that derivatives hold at the edge */
} sphere_hit;

LANE_FN sphere_hit hit_sphere(frag_vec4 sphere, vec3 d, float pixel_step) {
    vec3 center = make3(sphere.x, sphere.y, sphere.z);
    if (first(length3(center)) <= sphere.w) return (sphere_hit){lanes(1), lanes(0), scale3(d, -1)};
    vfloat along = dot3(center, d), miss = distance3(center, scale3(d, along));
    vfloat depth = along - sqrt(greater(sphere.w * sphere.w - miss * miss, 0));
    vfloat cover = select(along > 0, saturate(0.5f + (sphere.w - miss) / (along * pixel_step)), 0);
    return (sphere_hit){cover, depth, normalize3(sub3(scale3(d, depth), center))};
}

/* Turned to the side that is seen, since a model need not be closed, nor wound one way. */
LANE_FN vec3 model_normal(const fragment *in) {
    vec3 normal = varying3(in, SKY_NORMAL), p = varying3(in, SKY_POSITION);
    vec3 facing =
        cross(make3(dfdy(p.x), dfdy(p.y), dfdy(p.z)), make3(dfdx(p.x), dfdx(p.y), dfdx(p.z)));
    return scale3(normal,
                  select(dot3(normal, facing) < 0, -1, 1) / greater(length3(normal), 1e-20f));
}

/* Paint lit by the sun and the sky, under a varnish that reflects more at a glance (Schlick). */
LANE_FN vec3 polished(const sky_weather *weather, vec3 paint, vec3 d, vec3 normal, vec3 reflection,
                      vec3 ambient) {
    vfloat sunny = saturate(dot3(normal, lanes3(weather->given.sun)));
    vec3 light = add3(scale3(ambient, 0.8f), scale3(lanes3(weather->sunlight), 0.8f * sunny));
    vfloat glance = saturate(1 - abs(dot3(d, normal))), squared = glance * glance;
    return mix3(mul3(paint, light), reflection, 0.25f + 0.6f * squared * squared);
}
