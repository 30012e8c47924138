/* docs/shaders/terrain.glsl and shapes.glsl in ISPC. Each entry fills rows of RGBA8, top first. */

static inline float fract(float x) { return x - floor(x); }
static inline float mix(float a, float b, float t) { return a + (b - a) * t; }
static inline float length(float x, float y, float z) { return sqrt(x * x + y * y + z * z); }

/* The suite lowers this while it checks the picture. */
uniform float hash_gain = 43758.5453f;

static inline float hash(float x, float y) {
    return fract(sin(x * 127.1f + y * 311.7f) * hash_gain);
}

static inline float noise(float x, float y) {
    float ix = floor(x), iy = floor(y);
    float fx = x - ix, fy = y - iy;
    fx = fx * fx * (3.0f - 2.0f * fx);
    fy = fy * fy * (3.0f - 2.0f * fy);
    return mix(mix(hash(ix, iy), hash(ix + 1.0f, iy), fx),
               mix(hash(ix, iy + 1.0f), hash(ix + 1.0f, iy + 1.0f), fx), fy);
}

static inline float terrain_scene(float x, float y, float z) {
    float height = 0.0f, qx = x * 0.4f, qy = z * 0.4f;
    uniform float weight = 0.8f;
#pragma unroll
    for (uniform int i = 0; i < 3; i++) {
        height += weight * noise(qx, qy);
        weight *= 0.45f;
        float turned = 1.6f * qx + 1.2f * qy;
        qy = 1.6f * qy - 1.2f * qx;
        qx = turned;
    }
    return min(y - height, length(x, y - 1.8f, z - 4.0f) - 0.8f);
}

static inline float box(float x, float y, float z, uniform float half_size) {
    x = abs(x) - half_size, y = abs(y) - half_size, z = abs(z) - half_size;
    return length(max(x, 0.0f), max(y, 0.0f), max(z, 0.0f)) + min(max(x, max(y, z)), 0.0f);
}

static inline float repeat(float x) { return x - 2.0f * floor(x * 0.5f) - 1.0f; }

static inline float shapes_scene(float x, float y, float z) {
    float qx = repeat(x), qy = y - 0.5f, qz = repeat(z);
    float a = box(qx, qy, qz, 0.3f) - 0.05f, b = length(qx, qy - 0.5f, qz) - 0.3f;
    float h = clamp(0.5f + 2.5f * (b - a), 0.0f, 1.0f);
    return min(y, mix(b, a, h) - 0.2f * h * (1.0f - h));
}

static inline int level(float x) { return (int)(clamp(x, 0.0f, 1.0f) * 255.0f + 0.5f); }

/* The scene is unmasked: it has no side effects, and so its assignments need no blends. */
static inline void march(uniform bool is_terrain, uniform int pixels[], uniform int width,
                         uniform int height, uniform int top, uniform int bottom) {
    const uniform float scale = 1.0f / height;
    foreach_tiled (row = top ... bottom, column = 0 ... width) {
        float x = (2 * column + 1 - width) * scale, y = (height - 2 * row - 1) * scale;
        float z = rsqrt(x * x + y * y + 2.25f), t = 0.0f;
        x *= z, y *= z, z *= 1.5f;
        bool running = true;
        for (uniform int i = 0; i < 64 && any(running); i++) {
            unmasked {
                float gap = is_terrain ? terrain_scene(x * t, 2.0f + y * t, z * t)
                                       : shapes_scene(x * t, 2.0f + y * t, z * t);
                running = and(running, and(gap >= 0.002f * t, t <= 30.0f));
                t = select(running, t + gap, t);
            }
        }
        float near = exp(-0.1f * t);
        pixels[row * width + column] =
            level(near) | level(near * near) << 8 | level(exp(-0.04f * t)) << 16 | 0xff000000;
    }
}

export void terrain(uniform int pixels[], uniform int width, uniform int height, uniform int top,
                    uniform int bottom) {
    march(true, pixels, width, height, top, bottom);
}

export void shapes(uniform int pixels[], uniform int width, uniform int height, uniform int top,
                   uniform int bottom) {
    march(false, pixels, width, height, top, bottom);
}
