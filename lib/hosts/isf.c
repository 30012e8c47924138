/* ISF, the Interactive Shader Format, in versions 1 and 2. One shader draws every pass, and a
 * header of JSON lists its inputs and its passes. */
#include "hosts/isf/header.h"

#include "core/path.h"
#include "glsl/parse.h"

#include <math.h>

/* Other comments hold JSON too, so a header must have one of ISF's keys, or its shader one of ISF's
 * names. */
static bool recognizes(const host_build *b) {
    static const char *const keys[] = {"\"ISFVSN\"", "\"INPUTS\"", "\"PASSES\"", "\"CATEGORIES\"",
                                       NULL};
    const char *header = frag_isf_find_header(b->source.file.text);
    const char *end = header ? strstr(header, "*/") : NULL;
    for (const char *const *key = keys; end && *key; key++) {
        const char *found = strstr(header, *key);
        if (found && found < end) return true;
    }
    return end && (frag_source_mentions(&b->source, "isf_FragNormCoord") ||
                   frag_source_mentions(&b->source, "RENDERSIZE"));
}

static const char for_both_stages[] =
    "vec2 RENDERSIZE = iResolution.xy;\n"
    "float TIME = iTime, TIMEDELTA = iFrame == 0 ? 0.0 : iTimeDelta;\n"
    "int FRAMEINDEX = iFrame;\n"
    "vec4 DATE = iDate + vec4(0, 1, 0, 0);\n"
    "vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }\n"
    "vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at) { return texture(image, at); }\n"
    "vec4 IMG_PIXEL(sampler2D image, vec2 at) { return texture(image, at * (1.0 / "
    "IMG_SIZE(image))); }\n";

static const char for_fragments[] =
    "vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at, float bias) { return texture(image, at, bias); "
    "}\n"
    "vec4 IMG_PIXEL(sampler2D image, vec2 at, float bias) {\n"
    "    return texture(image, at * (1.0 / IMG_SIZE(image)), bias);\n"
    "}\n"
    "vec4 IMG_THIS_NORM_PIXEL(sampler2D image) { return texture(image, isf_FragNormCoord); }\n"
    "vec4 IMG_THIS_PIXEL(sampler2D image) { return IMG_PIXEL(image, gl_FragCoord.xy); }\n";

static const char for_vertices[] = "in vec2 aPosition;\n"
                                   "out vec2 isf_FragNormCoord;\n"
                                   "void isf_vertShaderInit() {\n"
                                   "    gl_Position = vec4(aPosition, 0, 1);\n"
                                   "    isf_FragNormCoord = 0.5 + 0.5 * aPosition;\n"
                                   "}\n";

static const frag_sampler sampler = {FRAG_FILTER_BILINEAR, .wrap = FRAG_WRAP_CLAMP};

/* Expressions for the sides. NULL means the frame's. */
typedef struct target_size {
    const char *width, *height;
} target_size;

static int side(const char *expression, const frag_graph_state *step, int usual) {
    const char *mistake;
    if (!expression) return usual;
    return (int)fmin(fmax(frag_isf_evaluate(expression, step, &mistake), 1), FRAG_MAX_SIDE + 1.0);
}

static void resize(const frag_graph_state *step, void *user, int *width, int *height) {
    const target_size *size = user;
    *width = side(size->width, step, *width);
    *height = side(size->height, step, *height);
}

static void read_side(const isf_header *h, json value, const char **side) {
    host_build *b = h->build;
    const char *text = frag_isf_text(h, value), *mistake;
    if (!*text) return;
    const frag_shader inputs = {.params = b->params.items, .param_count = b->params.count};
    frag_isf_evaluate(text, &(frag_graph_state){&(frag_frame){0}, &inputs, NULL}, &mistake);
    if (mistake)
        ISF_ERROR(h, value,
                  "this size cannot be read %s%.40s%s; it may have numbers, $WIDTH, $HEIGHT, "
                  "inputs, + - * /, floor, ceil, round, trunc, abs, sqrt, min, max and mod",
                  *mistake ? "from '" : "to its end", mistake, *mistake ? "'" : "");
    *side = frag_host_keep(b, text, strlen(text) + 1);
}

static frag_target *find_target(const host_build *b, const char *name) {
    for (int i = 0; i < b->targets.count; i++)
        if (strcmp(b->targets.items[i].target.name, name) == 0) return &b->targets.items[i].target;
    return NULL;
}

/* Several passes may draw into one target, and each may say more about it. */
static void describe_target(const isf_header *h, json name_value, json settings, bool persistent) {
    host_build *b = h->build;
    const char *name = frag_isf_name(h, name_value, name_value);
    for (int i = 0; i < b->params.count; i++)
        if (strcmp(b->params.items[i].name, name) == 0)
            ISF_ERROR(h, name_value, "an input has this name too");
    if (!find_target(b, name))
        frag_host_add_target(
            b,
            (frag_target){name, .user = frag_host_keep(b, &(target_size){0}, sizeof(target_size))},
            sampler);
    frag_target *target = find_target(b, name);
    target_size *size = target->user;
    if (persistent || frag_isf_flag(h, frag_json_member(settings, "PERSISTENT")))
        target->persistence = FRAG_PERSISTENT;
    if (frag_isf_flag(h, frag_json_member(settings, "FLOAT"))) target->format = FRAG_RGBA32F;
    read_side(h, frag_json_member(settings, "WIDTH"), &size->width);
    read_side(h, frag_json_member(settings, "HEIGHT"), &size->height);
    if (size->width || size->height) target->resize = resize;
}

static json target_of(json pass) {
    json target = frag_json_member(pass, "TARGET");
    return *frag_json_word(target).text ? target : NULL;
}

/* Refuses a long list before any work is done for its items. */
static void check_length(const isf_header *h, json list, const char *items) {
    int count = 0;
    for (json item = frag_json_first(list); item; item = frag_json_next(item)) count++;
    for (json key = frag_json_first_key(list); key; key = frag_json_next(frag_json_next(key)))
        count++;
    if (count > FRAG_MAX_PASSES)
        GLSL_LIMIT(h->build->context, frag_isf_place(h, list), "past the limit of %d %s",
                   FRAG_MAX_PASSES, items);
}

/* Version 1 lists the persistent targets apart: as names, or as an object with their settings. */
static const char *declare_targets(const isf_header *h) {
    json kept = frag_json_member(h->root, "PERSISTENT_BUFFERS");
    check_length(h, kept, "targets");
    check_length(h, frag_json_member(h->root, "PASSES"), "passes");
    for (json name = frag_json_first(kept); name; name = frag_json_next(name))
        describe_target(h, name, NULL, true);
    for (json key = frag_json_first_key(kept); key; key = frag_json_next(frag_json_next(key)))
        describe_target(h, key, frag_json_next(key), true);
    for (json pass = frag_isf_first(h, "PASSES"); pass; pass = frag_isf_next(h, pass))
        if (target_of(pass)) describe_target(h, target_of(pass), pass, false);

    const host_build *b = h->build;
    const char *text = "";
    for (int i = 0; i < b->targets.count; i++)
        text =
            HOST_TEXT(b, "%s%s", text, frag_isf_declare_image(b, b->targets.items[i].target.name));
    return text;
}

/* blur.vs, beside blur.fs. */
static void find_vertex_shader(host_build *b) {
    const char *name = b->source.file.name, *dot = strrchr(frag_base_name(name), '.');
    if (b->has_vertex || b->options->glsl.source.text || !dot) return;
    static const char *const extensions[] = {"vs", "vert"};
    for (int i = 0; i < 2 && !b->has_vertex; i++) {
        const char *path = HOST_TEXT(b, "%.*s.%s", (int)(dot - name), name, extensions[i]);
        if (!(b->has_vertex = frag_is_regular_file(path))) continue;
        glsl_source file = frag_glsl_read(b->context, (glsl_place){0}, path);
        frag_source_scan(b->context, &b->vertex, file);
        b->glsl.vertex = (frag_glsl_source){file.name, file.text, file.size};
    }
}

/* ISF's vertex shaders always draw one quad, so the scene's settings are not parameters. */
static void fix_scene_settings(const host_build *b, host_pass *pass) {
    const frag_shader *shader = pass->pass.shader;
    for (const frag_param *p = shader->params; p < shader->params + shader->param_count; p++)
        if (p->role == FRAG_ROLE_SCENE)
            frag_host_add_input(b, pass,
                                (frag_pass_input){p->name, .value = p->initial ? *p->initial : 0});
}

/* As the pass's number is a constant, each pass holds only its own code and reads only its own
 * targets. */
static void add_pass(host_build *b, int index, const char *target, const char *uniforms) {
    frag_glsl glsl = b->glsl;
    const char *both = HOST_TEXT(b, "const int PASSINDEX = %d;\n%s", index, for_both_stages);
    const char *coord =
        b->has_vertex ? "in vec2 isf_FragNormCoord;\n"
                      : "vec2 isf_FragNormCoord = gl_FragCoord.xy * (1.0 / iResolution.xy);\n";
    glsl.prelude = HOST_TEXT(b, "%s%s%s%s%s", glsl.prelude, both, coord, for_fragments, uniforms);
    if (b->has_vertex) glsl.vertex_prelude = HOST_TEXT(b, "%s%s%s", both, for_vertices, uniforms);
    glsl.alpha |= target != NULL;
    host_pass *pass = frag_host_add_pass(b, frag_host_compile(b, glsl, b->options->mesh), target);
    if (!b->options->mesh) fix_scene_settings(b, pass);
}

/* The last pass's target is stretched over the frame. */
static void show_target(host_build *b, const char *target) {
    const char *text =
        "uniform sampler2D image; in vec2 uv; void main() { gl_FragColor = texture(image, uv); }";
    frag_host_add_input(b, frag_host_add_pass(b, frag_host_compile_text(b, text), NULL),
                        (frag_pass_input){"image", target, .sampler = sampler});
}

static void declare_passes(host_build *b) {
    const isf_header header = frag_isf_read_header(b), *h = &header;
    const json_word description = frag_json_word(frag_json_member(h->root, "DESCRIPTION"));
    if (*description.text) b->summary = frag_isf_text(h, frag_json_member(h->root, "DESCRIPTION"));
    find_vertex_shader(b);
    b->glsl = frag_host_define(b, b->glsl, "vv_FragNormCoord=isf_FragNormCoord");
    b->glsl = frag_host_define(b, b->glsl, "vv_vertShaderInit=isf_vertShaderInit");
    const char *inputs = frag_isf_declare_inputs(h);
    const char *uniforms = HOST_TEXT(b, "%s%s", inputs, declare_targets(h));

    const char *target = NULL;
    json pass = frag_isf_first(h, "PASSES");
    for (int index = 0; index == 0 || pass; index++) {
        target = target_of(pass) ? frag_isf_text(h, target_of(pass)) : NULL;
        pass = frag_isf_next(h, pass);
        if (target || !pass) add_pass(b, index, target, uniforms);
    }
    if (target && find_target(b, target)->resize) show_target(b, target);
}

const frag_host frag_host_isf = {"isf",
                                 "ISF",
                                 recognizes,
                                 .images.sampler = {FRAG_FILTER_BILINEAR, .wrap = FRAG_WRAP_CLAMP},
                                 .has_media = true,
                                 .declare_passes = declare_passes};
