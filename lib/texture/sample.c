/* The samplers at one lane, as real symbols. */
#include <softfrag/shader.h>

frag_vec4 frag_sample_3d(const frag_texture *texture, float u, float v, float w, float lod) {
    return frag_texture_lod(texture, make3(u, v, w), lod, NULL);
}

frag_vec4 frag_sample_2d(const frag_texture *texture, float u, float v, float lod) {
    return frag_sample_3d(texture, u, v, 0, lod);
}

frag_vec4 frag_sample_cube(const frag_texture *texture, float x, float y, float z, float lod) {
    return frag_sample_3d(texture, x, y, z, lod);
}
