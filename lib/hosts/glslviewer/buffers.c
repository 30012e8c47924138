/* glslViewer's buffers, double buffers, convolution pyramids and jump floods. */
#include "hosts/glslviewer/viewer.h"

#include "core/util.h"
#include "system/text.h"

#include <math.h>
#include <stdlib.h>

#define DIGITS "0123456789"

enum { MOST_OF_A_KIND = 64, PYRAMID_LEVELS = 12 };

/* A fixed size, or else a share of the frame's. A pyramid halves it at each level. */
typedef struct buffer_size {
    float width, height, scale;
    int level; /* of a pyramid; or the iteration of a flood */
} buffer_size;

/* A comment after the sampler's declaration gives it, as "// 512x512" or "// 0.5". */
static buffer_size size_of(const host_build *b, const char *sampler) {
    const char *at = frag_source_declares(&b->source, sampler)->end;
    buffer_size size = {.scale = 1};
    if (*at++ != ';') return size;
    at += strspn(at, HOST_BLANK);
    const size_t slashes = strspn(at, "/");
    if (!slashes || !strspn(at + slashes, HOST_BLANK)) return size;
    at += slashes + strspn(at + slashes, HOST_BLANK);
    const size_t digits = strspn(at, DIGITS);
    if (digits && at[digits] == 'x' && strspn(at + digits + 1, DIGITS))
        return (buffer_size){frag_strtof(HOST_TEXT(b, "%.*s", (int)digits, at), NULL),
                             frag_strtof(at + digits + 1, NULL), .scale = 0};
    if (digits || (*at == '.' && strspn(at + 1, DIGITS))) size.scale = frag_strtof(at, NULL);
    return size;
}

static int side(float fixed, float scale, int frame, int level) {
    return (int)fminf(fixed + scale * (float)frame, FRAG_MAX_SIDE + 1.0f) >> level;
}

static void resize(const frag_graph_state *step, void *user, int *width, int *height) {
    const buffer_size *size = user;
    *width = side(size->width, size->scale, step->frame->width, size->level);
    *height = side(size->height, size->scale, step->frame->height, size->level);
}

static void add_target(host_build *b, const char *name, buffer_size size,
                       frag_persistence persistence, frag_sampler sampler) {
    frag_host_add_target(b,
                         (frag_target){name, FRAG_RGBA32F, persistence, .resize = resize,
                                       .user = frag_host_keep(b, &size, sizeof size)},
                         sampler);
}

static const frag_shader *compile(host_build *b, const char *macro, const char *prelude) {
    frag_glsl glsl = frag_viewer_glsl(b, VIEWER_FLAT, macro);
    glsl.prelude = HOST_TEXT(b, "%s%s", glsl.prelude, prelude);
    glsl.alpha = true;
    return frag_host_compile(b, glsl, NULL);
}

static void add_double_buffer(host_build *b, const char *macro, const char *sampler) {
    add_target(b, sampler, size_of(b, sampler), FRAG_PERSISTENT, viewer_linear);
    frag_host_add_pass(b, compile(b, macro, ""), sampler);
}

/* The same, but it cannot read itself. */
static void add_buffer(host_build *b, const char *macro, const char *sampler) {
    add_double_buffer(b, macro, sampler);
    frag_host_add_input(b, &b->passes.items[b->passes.count - 1],
                        (frag_pass_input){.name = sampler});
}

/* Adds a pass that runs only if the buffer is large enough to have that level. */
static host_pass *add_level(host_build *b, const frag_shader *shader, const char *target,
                            buffer_size size, bool (*runs)(const frag_graph_state *, void *)) {
    host_pass *pass = frag_host_add_pass(b, shader, target);
    pass->pass.runs = runs;
    pass->pass.user = frag_host_keep(b, &size, sizeof size);
    return pass;
}

static bool pyramid_has_level(const frag_graph_state *step, void *user) {
    int width, height;
    resize(step, user, &width, &height);
    return frag_int_min(width, height) >= 4;
}

/* The default is the membrane interpolation of "Convolution Pyramids" (Farbman, Fattal and
 * Lischinski, 2011), which fills in what is transparent. */
static const char poisson_fill[] =
    "uniform sampler2D u_pyramidTex0, u_pyramidTex1;\n"
    "uniform bool u_pyramidUpscaling;\n"
    "vec4 blur(sampler2D image, vec3 weights, int reach, float spacing) {\n"
    "    vec2 pixel = 1.0 / iResolution.xy;\n"
    "    vec4 sum = vec4(0);\n"
    "    for (int y = -reach; y <= reach; y++)\n"
    "        for (int x = -reach; x <= reach; x++) {\n"
    "            vec2 uv = gl_FragCoord.xy * pixel + vec2(x, y) * pixel * spacing;\n"
    "            bool inside = min(uv.x, uv.y) > 0.0 && max(uv.x, uv.y) < 1.0;\n"
    "            sum += inside ? textureLod(image, uv, 0.0) * (weights[abs(x)] * weights[abs(y)]) "
    ": vec4(0);\n"
    "        }\n"
    "    return sum;\n"
    "}\n"
    "void main() {\n"
    "    const vec3 h = vec3(1.0334, 0.6836, 0.1507), g = vec3(0.7753, 0.0312, 0);\n"
    "    vec4 sum;\n"
    "    if (u_pyramidUpscaling) sum = blur(u_pyramidTex0, g, 1, 1.0) + 0.027 * "
    "blur(u_pyramidTex1, h, 2, 2.0);\n"
    "    else sum = blur(u_pyramidTex0, h, 2, 0.5);\n"
    "    gl_FragColor = sum.a == 0.0 ? sum : sum / sum.a;\n"
    "}\n";

static const char *level_name(const host_build *b, const char *sampler, int level) {
    return level ? HOST_TEXT(b, "%s level %d", sampler, level) : sampler;
}

/* Going down, a level is drawn from the one above. Coming up, it is drawn again from itself and the
 * one below. */
static void add_pyramid_pass(host_build *b, const frag_shader *shader, const char *sampler,
                             int level, bool upwards) {
    buffer_size size = size_of(b, sampler);
    size.level = level;
    const char *upper = level_name(b, sampler, level), *lower = level_name(b, sampler, level + 1);
    host_pass *pass = add_level(b, shader, upwards ? upper : lower, size, pyramid_has_level);
    const frag_pass_input inputs[] = {
        {"u_pyramidTex0", upper, .sampler = level ? viewer_nearest : viewer_linear},
        {"u_pyramidTex1", upwards ? lower : NULL, .sampler = viewer_nearest},
        {"u_pyramidUpscaling", .value = upwards},
        {"u_pyramidDepth", .value = level},
        {"pyramid_", sampler, .sampler = viewer_nearest}};
    for (int i = 0; i < FRAG_COUNT(inputs); i++) frag_host_add_input(b, pass, inputs[i]);
}

static void add_pyramid(host_build *b, const char *macro, const char *sampler) {
    static const char total[] =
        "uniform sampler2D pyramid_;\n"
        "ivec2 size_ = textureSize(pyramid_, 0);\n"
        "int u_pyramidTotalDepth = min(int(log2(float(min(size_.x, size_.y)))) - 1, 12);\n";
    for (buffer_size size = size_of(b, sampler); size.level <= PYRAMID_LEVELS; size.level++)
        add_target(b, level_name(b, sampler, size.level), size,
                   size.level ? FRAG_TRANSIENT : FRAG_PERSISTENT, viewer_nearest);
    frag_host_add_pass(b, compile(b, macro, ""), sampler);
    const frag_shader *shader = frag_words_have(b->source.tested, "PYRAMID_ALGORITHM")
                                    ? compile(b, "PYRAMID_ALGORITHM", total)
                                    : frag_host_compile_text(b, poisson_fill);
    for (int level = 0; level < PYRAMID_LEVELS; level++)
        add_pyramid_pass(b, shader, sampler, level, false);
    for (int level = PYRAMID_LEVELS - 1; level >= 0; level--)
        add_pyramid_pass(b, shader, sampler, level, true);
}

static bool flood_has_iteration(const frag_graph_state *step, void *user) {
    buffer_size size = *(const buffer_size *)user;
    const int iteration = size.level;
    int width, height;
    size.level = 0;
    resize(step, &size, &width, &height);
    return iteration == 0 || frag_int_max(width, height) > 1 << (iteration - 1);
}

#define FLOOD_TOTAL "int u_floodTotal = int(ceil(log2(max(iResolution.x, iResolution.y)))) + 1;\n"

/* Each texel holds the coordinates of the nearest seed found so far, or zero. An iteration looks at
 * nine texels, which lie half as far apart as in the one before. */
static const char jump_flood[] =
    "uniform sampler2D u_floodSrc;\nuniform int u_floodIndex;\n" FLOOD_TOTAL "void main() {\n"
    "    vec2 uv = gl_FragCoord.xy / iResolution.xy;\n"
    "    vec2 jump = float(1 << (u_floodTotal - u_floodIndex - 1)) / iResolution.xy;\n"
    "    float nearest = 1e7;\n"
    "    gl_FragColor = vec4(0);\n"
    "    for (int i = 0; i < 9; i++) {\n"
    "        vec4 seed = textureLod(u_floodSrc, uv + vec2(i / 3 - 1, i % 3 - 1) * jump, 0.0);\n"
    "        float away = distance(seed.xy, uv);\n"
    "        if (seed.xy != vec2(0) && away <= nearest) nearest = away, gl_FragColor = seed;\n"
    "    }\n"
    "}\n";

static void add_flood(host_build *b, const char *macro, const char *sampler) {
    buffer_size size = size_of(b, sampler);
    add_double_buffer(b, macro, sampler); /* the seeds */
    const frag_shader *shader = frag_words_have(b->source.tested, "FLOOD_ALGORITHM")
                                    ? compile(b, "FLOOD_ALGORITHM", FLOOD_TOTAL)
                                    : frag_host_compile_text(b, jump_flood);
    for (; size.level < FRAG_MAX_LEVELS; size.level++) {
        host_pass *pass = add_level(b, shader, sampler, size, flood_has_iteration);
        frag_host_add_input(b, pass,
                            (frag_pass_input){"u_floodSrc", sampler, .sampler = viewer_linear});
        frag_host_add_input(b, pass, (frag_pass_input){"u_floodIndex", .value = size.level});
    }
}

void frag_viewer_for_each(host_build *b, const char *macro, const char *sampler,
                          viewer_adder *add) {
    const char *pattern = HOST_TEXT(b, "%s_#", macro);
    bool is_tested[MOST_OF_A_KIND] = {0};
    for (int i = 0; i < b->source.tested.count; i++) {
        const char *word = b->source.tested.items[i];
        if (!frag_name_among(word, pattern)) continue;
        const char *digits = word + strlen(macro) + 1;
        const long n = strtol(digits, NULL, 10);
        if (n < MOST_OF_A_KIND)
            is_tested[n] = true;
        else if (frag_source_mentions(&b->source, HOST_TEXT(b, "%s%s", sampler, digits)))
            GLSL_LIMIT(b->context, (glsl_place){0}, "%s is past the limit of %s_%d", word, macro,
                       MOST_OF_A_KIND - 1);
    }
    for (int n = 0; n < MOST_OF_A_KIND; n++) {
        if (!is_tested[n]) continue;
        const char *name = HOST_TEXT(b, "%s%d", sampler, n);
        if (frag_source_declares(&b->source, name) && !frag_host_is_set(b, name))
            add(b, HOST_TEXT(b, "%s_%d", macro, n), name);
    }
}

void frag_viewer_add_buffers(host_build *b) {
    frag_viewer_add_harmonics(b);
    frag_viewer_for_each(b, "BUFFER", "u_buffer", add_buffer);
    frag_viewer_for_each(b, "DOUBLE_BUFFER", "u_doubleBuffer", add_double_buffer);
    frag_viewer_for_each(b, "PYRAMID", "u_pyramid", add_pyramid);
    frag_viewer_for_each(b, "FLOOD", "u_flood", add_flood);
}
