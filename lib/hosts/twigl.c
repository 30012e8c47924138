/* twigl's geek modes, with their one-letter names. "Geek" declares them, "geeker" does not, and
 * "geekest" may leave out main() and has a few functions. */
#include "hosts/host.h"

#include "core/util.h"

/* Whether the first appearance of a name is a use, and so cannot be its declaration. */
static bool is_undeclared(const host_source *source, const char *name) {
    const glsl_token *code = source->code.items;
    if (frag_glsl_mentions(source->directives, name)) return false;
    for (int i = 0; i < source->code.count; i++) {
        if (!glsl_is(&code[i], name) || (i && glsl_is(&code[i - 1], "."))) continue;
        return !i || (code[i - 1].word->kind != GLSL_IDENTIFIER &&
                      !glsl_among(code[i - 1].word->text, ",|]|}"));
    }
    return false;
}

static bool is_defined_by_caller(const host_build *b, const char *name) {
    for (const char *const *define = b->glsl.defines; define && *define; define++)
        if (frag_find_word(name, *define, strcspn(*define, "=")) == 0) return true;
    return false;
}

static bool recognizes(const host_build *b) {
    static const char *const letters[] = {"FC", "r", "t", "o", "o0", "m"};
    const host_source *source = &b->source;
    const host_declaration *r = frag_source_declares(source, "r");
    if (b->has_vertex || b->glsl.common.text || frag_source_mentions(source, "include"))
        return false;
    if (r)
        return r->uniform && strcmp(r->type, "vec2") == 0 && !frag_host_is_set(b, "r") &&
               frag_source_mentions(source, "gl_FragCoord");
    for (int i = 0; i < FRAG_COUNT(letters) && !source->declarations.count; i++)
        if (is_undeclared(source, letters[i]) && !is_defined_by_caller(b, letters[i])) return true;
    return false;
}

static const host_name names[] = {
    {"vec2", "r", "iResolution.xy"},
    {"float", "t", "iTime"},
    {"float", "f", "float(iFrame + 1)"},
    {"uniform vec2", "m", "vec2(0)"},
    {"uniform float", "s", "0.0"},
    {"vec4", "FC", "gl_FragCoord"},
    {0},
};

static const char prelude[] =
    "uniform sampler2D b;\n"
    "out vec4 o;\n"
    "const float PI = 3.141592653589793, PI2 = 2.0 * PI;\n"
    "float fsnoise(vec2 p) { return fract(43758.5453 * sin(dot(p, vec2(12.9898, 78.233)))); }\n"
    "float fsnoiseDigits(vec2 p) { return fract(437.585453 * sin(dot(p, vec2(.129898, .78233)))); "
    "}\n"
    "vec3 hsv(float hue, float saturation, float value) {\n"
    "    vec3 pure = abs(6.0 * fract(hue + vec3(3, 2, 1) / 3.0) - 3.0) - 1.0;\n"
    "    return value * mix(vec3(1), clamp(pure, 0.0, 1.0), saturation);\n"
    "}\n"
    "mat2 rotate2D(float angle) {\n"
    "    vec2 x = vec2(cos(angle), sin(angle));\n"
    "    return mat2(x, -x.y, x.x);\n"
    "}\n"
    "mat3 rotate3D(float angle, vec3 axis) {\n" /* Rodrigues' formula */
    "    vec3 n = normalize(axis), k = n * sin(angle);\n"
    "    return mat3(cos(angle)) + outerProduct(n, n) * (1.0 - cos(angle)) +\n"
    "           mat3(0, k.z, -k.y, -k.z, 0, k.x, k.y, -k.x, 0);\n"
    "}\n";

/* Simplex noise as McEwan, Sheets, Gustavson and Richardson define it in "Efficient computational
 * noise in GLSL": each corner of the simplex is hashed by (34x + 1)x mod 289 to a gradient on a
 * cross polytope. An axis's rank is how many others it exceeds, which says when the walk from
 * corner to corner steps along it. */
static const char simplex_noise[] =
    "float wrap_(float x) { return x - 289.0 * floor(x * (1.0 / 289.0)); }\n"
    "float hash_(float h, float cell, float offset) {\n"
    "    float x = h + wrap_(cell) + offset;\n"
    "    return wrap_((34.0 * x + 1.0) * x);\n"
    "}\n"
    "float share_(vec4 gradient, vec4 from, float reach) {\n"
    "    float fade = max(reach - dot(from, from), 0.0);\n"
    "    fade *= fade;\n"
    "    float scale = 1.79284291400159 - 0.85373472095314 * dot(gradient, gradient);\n"
    "    return fade * fade * scale * dot(gradient, from);\n"
    "}\n"
    "float snoise2D(vec2 p) {\n"
    "    const float skew = 0.366025403784439, unskew = 0.211324865405187;\n"
    "    vec2 cell = floor(p + dot(p, vec2(skew))), start = p - cell + dot(cell, vec2(unskew));\n"
    "    vec2 rank = start.x > start.y ? vec2(1, 0) : vec2(0, 1);\n"
    "    float sum = 0.0;\n"
    "    for (int k = 0; k < 3; k++) {\n"
    "        vec2 corner = clamp(rank + float(k - 1), 0.0, 1.0);\n"
    "        float h = hash_(hash_(0.0, cell.y, corner.y), cell.x, corner.x);\n"
    "        float x = 2.0 * fract(h * (1.0 / 41.0)) - 1.0;\n"
    "        sum += share_(vec4(x - floor(x + 0.5), abs(x) - 0.5, 0, 0),\n"
    "                      vec4(start - corner + float(k) * unskew, 0, 0), 0.5);\n"
    "    }\n"
    "    return 130.0 * sum;\n"
    "}\n"
    "float snoise3D(vec3 p) {\n"
    "    vec3 cell = floor(p + dot(p, vec3(1.0 / 3.0))), start = p - cell + dot(cell, vec3(1.0 / "
    "6.0));\n"
    "    vec3 leads = step(start.yzx, start), rank = leads + 1.0 - leads.zxy;\n"
    "    float sum = 0.0;\n"
    "    for (int k = 0; k < 4; k++) {\n"
    "        vec3 corner = clamp(rank + float(k - 2), 0.0, 1.0);\n"
    "        float h = 0.0;\n"
    "        for (int axis = 2; axis >= 0; axis--) h = hash_(h, cell[axis], corner[axis]);\n"
    "        h -= 49.0 * floor((h + 0.5) * (1.0 / 49.0));\n"
    "        float row = floor((h + 0.5) * (1.0 / 7.0));\n"
    "        vec2 g = vec2(row, h - 7.0 * row) * (2.0 / 7.0) + (1.0 / 14.0 - 1.0);\n"
    "        float z = 1.0 - abs(g.x) - abs(g.y);\n"
    "        if (z <= 0.0) g -= sign(g);\n"
    "        sum += share_(vec4(g, z, 0), vec4(start - corner + float(k) / 6.0, 0), 0.6);\n"
    "    }\n"
    "    return 42.0 * sum;\n"
    "}\n";

static const char simplex_noise_4d[] =
    "float snoise4D(vec4 p) {\n"
    "    const float skew = 0.309016994374947, unskew = 0.138196601125011;\n"
    "    vec4 cell = floor(p + dot(p, vec4(skew))), start = p - cell + dot(cell, vec4(unskew));\n"
    "    vec4 rank = vec4(0);\n"
    "    for (int i = 0; i < 3; i++)\n"
    "        for (int j = i + 1; j < 4; j++) {\n"
    "            float leads = step(start[j], start[i]);\n"
    "            rank[i] += leads, rank[j] += 1.0 - leads;\n"
    "        }\n"
    "    float sum = 0.0;\n"
    "    for (int k = 0; k < 5; k++) {\n"
    "        vec4 corner = clamp(rank + float(k - 3), 0.0, 1.0);\n"
    "        float h = 0.0;\n"
    "        for (int axis = 3; axis >= 0; axis--) h = hash_(h, cell[axis], corner[axis]);\n"
    "        vec3 g = floor(7.0 * fract(h * (1.0 / vec3(294, 49, 7)))) * (1.0 / 7.0) - 1.0;\n"
    "        float w = 1.5 - dot(abs(g), vec3(1));\n"
    "        if (w < 0.0) g += 2.0 * vec3(lessThan(g, vec3(0))) - 1.0;\n"
    "        sum += share_(vec4(g, w), start - corner + float(k) * unskew, 0.6);\n"
    "    }\n"
    "    return 49.0 * sum;\n"
    "}\n";

static const frag_sampler sampler = {FRAG_FILTER_BILINEAR, .wrap = FRAG_WRAP_CLAMP};

static frag_glsl with_outputs(const host_build *b, const char *shown, const char *other) {
    frag_glsl glsl = b->glsl;
    glsl.prelude =
        HOST_TEXT(b,
                  "%suniform sampler2D b0, b1;\n"
                  "layout(location = 0) out vec4 %s;\nlayout(location = 1) out vec4 %s;\n",
                  glsl.prelude, shown, other);
    return glsl;
}

/* With two targets, the shader runs once for each. The second's new picture waits in a target of
 * its own until the next frame, as the first must still read the old one. */
static void declare_second_target(host_build *b) {
    static const char copy[] = "uniform sampler2D next; void main() { gl_FragColor = "
                               "texelFetch(next, ivec2(gl_FragCoord), 0); }";
    frag_host_add_target(b, (frag_target){"b1", .format = FRAG_RGBA32F}, sampler);
    frag_host_add_target(b, (frag_target){"next", FRAG_RGBA32F, .persistence = FRAG_PERSISTENT},
                         sampler);
    frag_host_add_pass(b, frag_host_compile_text(b, copy), "b1");
    frag_glsl glsl = with_outputs(b, "o1", "o0");
    glsl.alpha = true;
    frag_host_add_pass(b, frag_host_compile(b, glsl, b->options->mesh), "next");
}

static void declare_passes(host_build *b) {
    const host_source *source = &b->source;
    if (frag_source_mentions(source, "snoise2D") || frag_source_mentions(source, "snoise3D") ||
        frag_source_mentions(source, "snoise4D"))
        b->glsl.prelude = HOST_TEXT(b, "%s%s%s", b->glsl.prelude, simplex_noise, simplex_noise_4d);
    if (!frag_words_have(source->functions, "main")) {
        b->glsl.common = (frag_glsl_source){source->file.name, .text = "void main() {"};
        b->glsl.epilogue = "}";
    }
    const bool two_targets =
        frag_source_mentions(source, "o0") && !frag_source_mentions(source, "o");
    if (two_targets && frag_source_mentions(source, "b1") && frag_source_mentions(source, "o1"))
        declare_second_target(b);
    if (two_targets) b->glsl = with_outputs(b, "o0", "o1");
    frag_host_add_picture_with_feedback(
        b, (frag_target){two_targets ? "b0" : "b", .format = FRAG_RGBA32F}, sampler);
}

const frag_host frag_host_twigl = {
    "twigl", "twigl", recognizes, prelude, names, .opaque = true, .declare_passes = declare_passes};
