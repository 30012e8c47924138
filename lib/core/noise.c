#include <softfrag/noise.h>

#include <softfrag/shader.h>

float frag_hash11(float x) { return hash11(x); }
float frag_hash21(float x, float y) { return hash21(make2(x, y)); }
frag_vec2 frag_hash22(float x, float y) { return hash22(make2(x, y)); }

float frag_random_uniform(uint32_t x, uint32_t y, uint32_t seed) {
    return draw_uniform(x, y, seed);
}
float frag_random_normal(uint32_t x, uint32_t y, uint32_t seed) { return draw_normal(x, y, seed); }

float frag_normal_density(float x, float mean, float deviation) {
    return normal_density(x, mean, deviation);
}
