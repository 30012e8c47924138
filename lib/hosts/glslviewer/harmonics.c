/* u_SH: the light of u_cubeMap as nine spherical harmonics. A pass draws them into nine texels, so
 * they follow whichever sky is set. */
#include "hosts/glslviewer/viewer.h"

#define TARGET "harmonics_"

/* The bands are scaled by 1, 2/3 and 1/4, which turns radiance into diffuse light. The signs and
 * the weights are glslViewer's: it multiplies by the cube of a texel's distance, where the solid
 * angle would divide, and takes 32 times the mean. Shaders are tuned to that brightness. */
static const char projection[] =
    "uniform samplerCube u_cubeMap;\n"
    "const int SIDE = 16;\n"
    "void main() {\n"
    "    float lod = log2(float(textureSize(u_cubeMap, 0).x) / float(SIDE));\n"
    "    vec3 sum = vec3(0);\n"
    "    for (int face = 0; face < 6; face++)\n"
    "        for (int i = 0; i < SIDE * SIDE; i++) {\n"
    "            vec2 at = (vec2(i % SIDE, i / SIDE) + 0.5) * (2.0 / float(SIDE)) - 1.0;\n"
    "            vec3 ray = vec3(at, face % 2 == 0 ? 1.0 : -1.0);\n"
    "            ray = face < 2 ? ray.zxy : face < 4 ? ray.xzy : ray;\n"
    "            vec3 n = normalize(ray), first = 0.488603 * (2.0 / 3.0) * n;\n"
    "            vec3 second = 1.092548 / 4.0 * n * n.yzx;\n"
    "            float basis[9] = float[9](0.282095, -first.y, first.z, -first.x, second.x,\n"
    "                -second.y, 0.315392 / 4.0 * (3.0 * n.z * n.z - 1.0), -second.z,\n"
    "                0.546274 / 4.0 * (n.x * n.x - n.y * n.y));\n"
    "            float weight = dot(ray, ray) * length(ray) * basis[int(gl_FragCoord.x)];\n"
    "            sum += weight * textureLod(u_cubeMap, ray, lod).rgb;\n"
    "        }\n"
    "    gl_FragColor = vec4(sum * (32.0 / float(6 * SIDE * SIDE)), 1);\n"
    "}\n";

static const char declaration[] =
    "uniform sampler2D " TARGET ";\n"
    "vec3 sh_(int i) { return texelFetch(" TARGET ", ivec2(i, 0), 0).rgb; }\n"
    "vec3 u_SH[9] = vec3[9](sh_(0), sh_(1), sh_(2), sh_(3), sh_(4), sh_(5), sh_(6), sh_(7), "
    "sh_(8));\n";

/* A ported shader has one pass, so there u_SH stays a uniform. */
static bool is_wanted(const host_build *b) {
    return (frag_source_declares(&b->source, "u_SH") || frag_source_declares(&b->vertex, "u_SH")) &&
           !frag_host_is_set(b, "u_SH") && !b->porting;
}

const char *frag_viewer_declare_harmonics(const host_build *b) {
    return is_wanted(b) ? declaration : "";
}

void frag_viewer_add_harmonics(host_build *b) {
    if (!is_wanted(b)) return;
    frag_host_add_target(b, (frag_target){TARGET, FRAG_RGBA32F, .width = 9, 1}, viewer_nearest);
    frag_host_add_pass(b, frag_host_compile_text(b, projection), TARGET);
}
