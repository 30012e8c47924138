/* gl-transitions: a function from two pictures and a progress to a colour. */
#include "hosts/host.h"

#include "system/text.h"

#include <math.h>

#define WORD "abcdefghijklmnopqrstuvwxyz0123456789"

enum { MOST_NUMBERS = 16, FARTHEST_COMMENT = 1024 };

static bool recognizes(const host_build *b) {
    return frag_words_have(b->source.functions, "transition") &&
           !frag_words_have(b->source.functions, "main") &&
           (frag_source_mentions(&b->source, "getFromColor") ||
            !frag_source_mentions(&b->source, "mainImage"));
}

/* A picture of another shape is cropped to cover the frame. */
static const char prelude[] =
    "uniform sampler2D from, to;\n"
    "uniform float progress;\n"
    "float ratio = iResolution.x / iResolution.y;\n"
    "vec2 _uv = gl_FragCoord.xy * (1.0 / iResolution.xy);\n"
    "vec4 cover_(sampler2D image, vec2 uv) {\n"
    "    vec2 size = vec2(max(textureSize(image, 0), 1)) * iResolution.yx;\n"
    "    vec2 shown = min(size.yx / size, 1.0);\n"
    "    return texture(image, uv * shown + (0.5 - 0.5 * shown));\n"
    "}\n"
    "vec4 getFromColor(vec2 uv) { return cover_(from, uv); }\n"
    "vec4 getToColor(vec2 uv) { return cover_(to, uv); }\n";

/* What follows the = of a comment that starts with one, between a uniform's name and the end of its
 * line; or NULL. In `uniform float a, b; // = 1`, both get it. */
static const char *find_default(const host_declaration *uniform) {
    for (const char *at = uniform->end;
         *at && !strchr("\r\n", *at) && at - uniform->end < FARTHEST_COMMENT; at++) {
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*')) continue;
        at += 2 + strspn(at + 2, HOST_BLANK);
        return *at == '=' ? at + 1 : NULL;
    }
    return NULL;
}

static const char *read_number(host_build *b, const char **at, const host_declaration *uniform) {
    *at += strspn(*at, HOST_BLANK);
    const int word = frag_find_word("false|true", *at, strspn(*at, WORD));
    char *end = (char *)*at + strspn(*at, WORD);
    const double value = word >= 0              ? word
                         : strchr("\r\n", **at) ? (double)NAN
                                                : frag_strtod(*at, &end);
    if (end == *at || !isfinite((float)value))
        HOST_ERROR(b, frag_source_place(&b->source, *at),
                   "expected a number, for the default of %s", uniform->name);
    *at = end + strspn(end, "f" HOST_BLANK);
    return HOST_TEXT(b, "%s", frag_decimal_of(value, 9).text);
}

/* "0.5", "true" or "vec2(1, 2)", as the arguments of a constructor. */
static const char *read_default(host_build *b, const char *at, const host_declaration *uniform) {
    at += strspn(at, HOST_BLANK);
    const char *start = at, *bracket = at + strspn(at, WORD HOST_BLANK);
    if (*bracket != '(') return read_number(b, &at, uniform);
    const char *numbers = NULL;
    int count = 0;
    for (at = bracket; count < MOST_NUMBERS && (!count || *at == ','); count++) {
        at++;
        const char *number = read_number(b, &at, uniform);
        numbers = numbers ? HOST_TEXT(b, "%s, %s", numbers, number) : number;
    }
    const char last = uniform->type[strlen(uniform->type) - 1];
    int size = strchr("234", last) ? last - '0' : 1;
    if (uniform->type[0] == 'm') size *= size;
    if (*at != ')' || (count != 1 && count != size))
        HOST_ERROR(b, frag_source_place(&b->source, start), "this default of %s is no %s",
                   uniform->name, uniform->type);
    return numbers;
}

/* Declares each uniform in the prelude with its default. The shader's own declaration then refers
 * to that variable. */
static void declare_defaults(host_build *b) {
    const host_source *source = &b->source;
    for (int i = 0, count = 0; i < source->declarations.count; i++) {
        const host_declaration *uniform = &source->declarations.items[i];
        const char *text = find_default(uniform);
        if (text && ++count > HOST_MAX_INPUTS)
            GLSL_LIMIT(b->context, uniform->at, "past the limit of %d defaults", HOST_MAX_INPUTS);
        if (!text || !uniform->uniform || frag_source_declares(source, uniform->name) != uniform ||
            glsl_among(uniform->name, "from|to|progress|ratio") ||
            !frag_name_among(uniform->type, "float|int|bool|vec#|ivec#|bvec#|mat#"))
            continue;
        b->glsl.prelude =
            HOST_TEXT(b, "%suniform %s %s = %s(%s);\n", b->glsl.prelude, uniform->type,
                      uniform->name, uniform->type, read_default(b, text, uniform));
    }
}

static void declare_passes(host_build *b) {
    static const frag_param params[] = {
        {"from", "the first picture", FRAG_PARAM_TEXTURE, 1, .role = FRAG_ROLE_CHANNEL},
        {"to", "the second picture", FRAG_PARAM_TEXTURE, 1, .role = FRAG_ROLE_CHANNEL,
         .channel = 1},
        {"progress", "from the first picture to the second; runs by itself unless it is set",
         FRAG_PARAM_FLOAT, 1, .max = 1, .role = FRAG_ROLE_PROGRESS},
    };
    for (int i = 0; i < 3; i++) GLSL_PUSH(b->context, b->params, params[i]);
    declare_defaults(b);
    b->glsl.epilogue = "void main() { gl_FragColor = transition(_uv); }";
    frag_host_add_picture(b);
}

const frag_host frag_host_transition = {
    "gl-transitions",
    "gl-transitions",
    recognizes,
    prelude,
    .images.sampler = {FRAG_FILTER_BILINEAR, .wrap = FRAG_WRAP_CLAMP},
    .declare_passes = declare_passes};
