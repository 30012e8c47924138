/* An ISF header's inputs and imported images, as uniforms and as parameters. Where the
 * specification is silent, defaults are those of its authors' library, VVISF. */
#include "hosts/isf/header.h"

#include "core/util.h"
#include "hosts/faces.h"
#include "system/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct input_type {
    const char *name, *glsl;
    frag_param_type type;
    int count;
    frag_role role;
} input_type;

static const input_type types[] = {
    {"float", "float", FRAG_PARAM_FLOAT, 1, FRAG_ROLE_NONE},
    {"bool", "bool", FRAG_PARAM_BOOL, 1, FRAG_ROLE_NONE},
    {"event", "bool", FRAG_PARAM_BOOL, 1, FRAG_ROLE_NONE},
    {"long", "int", FRAG_PARAM_INT, 1, FRAG_ROLE_NONE},
    {"point2D", "vec2", FRAG_PARAM_FLOAT, 2, FRAG_ROLE_NONE},
    {"color", "vec4", FRAG_PARAM_FLOAT, 4, FRAG_ROLE_NONE},
    {"image", "sampler2D", FRAG_PARAM_TEXTURE, 1, FRAG_ROLE_NONE},
    {"cube", "samplerCube", FRAG_PARAM_CUBEMAP, 1, FRAG_ROLE_NONE},
    {"audio", "sampler2D", FRAG_PARAM_TEXTURE, 1, FRAG_ROLE_WAVEFORM},
    {"audioFFT", "sampler2D", FRAG_PARAM_TEXTURE, 1, FRAG_ROLE_SPECTRUM},
};

static const input_type *type_of(const isf_header *h, json input, const char *usual) {
    json value = frag_json_member(input, "TYPE");
    if (!value && !usual) ISF_ERROR(h, input, "this input needs a \"TYPE\"");
    for (const input_type *type = types; type < types + FRAG_COUNT(types); type++)
        if (value ? frag_json_is(value, type->name) : strcmp(usual, type->name) == 0) return type;
    ISF_ERROR(h, value,
              "an input's type is float, bool, event, long, point2D, color, image, cube, "
              "audio or audioFFT");
}

/* A list that is too short leaves the rest as they are, and a lone number sets them all. */
static bool read_numbers(const isf_header *h, json input, const char *key, double *numbers,
                         int count) {
    json value = frag_json_member(input, key), item = frag_json_first(value);
    if (frag_json_is_array(value)) {
        for (int c = 0; c < count; c++, item = frag_json_next(item))
            frag_isf_number(h, item, &numbers[c]);
        return true;
    }
    if (!frag_isf_number(h, value, numbers)) return false;
    for (int c = 1; c < count; c++) numbers[c] = numbers[0];
    return true;
}

/* A parameter has one range for all its components. */
static void read_range(const isf_header *h, json input, frag_param *param) {
    double low[4] = {0}, high[4] = {0};
    if (!read_numbers(h, input, "MIN", low, param->count) ||
        !read_numbers(h, input, "MAX", high, param->count))
        return;
    param->min = param->max = low[0];
    for (int c = 0; c < param->count; c++) {
        param->min = fmin(param->min, fmin(low[c], high[c]));
        param->max = fmax(param->max, fmax(low[c], high[c]));
    }
}

static const char *describe_menu(const isf_header *h, json input, frag_param *param) {
    enum { MOST_SHOWN = 64 };
    json label = frag_json_first(frag_json_member(input, "LABELS"));
    json item = frag_json_first(frag_json_member(input, "VALUES"));
    const char *menu = "";
    double value;
    for (int i = 0; frag_isf_number(h, item, &value); i++) {
        param->min = i ? fmin(param->min, value) : value;
        param->max = i ? fmax(param->max, value) : value;
        if (label && i < MOST_SHOWN)
            menu = HOST_TEXT(h->build, "%s%s%s %s", menu, i ? ", " : ": ",
                             frag_decimal_of(value, 10).text, frag_json_word(label).text);
        item = frag_json_next(item), label = frag_json_next(label);
    }
    return menu;
}

static void read_default(const isf_header *h, json input, const input_type *type,
                         frag_param *param) {
    double *values = GLSL_NEW(h->build->context, double, param->count);
    const bool ranged = param->min != param->max, scalar = param->count == 1;
    if (strcmp(type->name, "float") == 0) values[0] = ranged ? (param->min + param->max) / 2 : 0.5;
    if (strcmp(type->name, "bool") == 0) values[0] = 1;
    if (strcmp(type->name, "event") != 0) read_numbers(h, input, "DEFAULT", values, param->count);
    if (!ranged) param->min = param->max = 0;
    for (double *v = values; v < values + param->count; v++) {
        if (param->type == FRAG_PARAM_BOOL) *v = *v > 0;
        if (param->type == FRAG_PARAM_INT) *v = fmin(fmax(trunc(*v), INT32_MIN), INT32_MAX);
        if (ranged && scalar && param->type == FRAG_PARAM_FLOAT)
            *v = fmin(fmax(*v, param->min), param->max);
        if (ranged) param->min = fmin(param->min, *v), param->max = fmax(param->max, *v);
    }
    param->initial = values;
}

const char *frag_isf_declare_image(const host_build *b, const char *name) {
    const host_name names[] = {
        {"vec2", HOST_TEXT(b, "_%s_imgSize", name), HOST_TEXT(b, "IMG_SIZE(%s)", name)},
        {"vec4", HOST_TEXT(b, "_%s_imgRect", name), HOST_TEXT(b, "vec4(0, 0, IMG_SIZE(%s))", name)},
        {"bool", HOST_TEXT(b, "_%s_flip", name), "false"},
        {0}};
    return HOST_TEXT(b, "uniform sampler2D %s;\n%s", name, frag_host_declare(b, names));
}

static const char *declaration_of(const host_build *b, const input_type *type,
                                  const frag_param *param) {
    if (param->type == FRAG_PARAM_TEXTURE) return frag_isf_declare_image(b, param->name);
    if (!param->initial) return HOST_TEXT(b, "uniform %s %s;\n", type->glsl, param->name);
    const char *numbers = "";
    for (int c = 0; c < param->count; c++)
        numbers = HOST_TEXT(b, "%s%s%s", numbers, c ? ", " : "",
                            frag_decimal_of(param->initial[c], 17).text);
    return HOST_TEXT(b, "uniform %s %s = %s(%s);\n", type->glsl, param->name, type->glsl, numbers);
}

static frag_param *find_param(const host_build *b, const char *name) {
    for (int i = 0; i < b->params.count; i++)
        if (strcmp(b->params.items[i].name, name) == 0) return &b->params.items[i];
    return NULL;
}

static const char *add_input(const isf_header *h, json input, json name, const input_type *type) {
    host_build *b = h->build;
    frag_param param = {frag_isf_name(h, name, input), .type = type->type, .count = type->count,
                        .role = type->role, .unused = true};
    if (find_param(b, param.name)) ISF_ERROR(h, name, "there are two inputs of this name");
    if (b->params.count == HOST_MAX_INPUTS)
        GLSL_LIMIT(b->context, frag_isf_place(h, input), "past the limit of %d inputs",
                   HOST_MAX_INPUTS);
    const char *menu = "";
    if (param.type == FRAG_PARAM_INT) menu = describe_menu(h, input, &param);
    if (param.type != FRAG_PARAM_BOOL && frag_param_is_numeric(&param) && !*menu)
        read_range(h, input, &param);
    if (frag_param_is_numeric(&param)) read_default(h, input, type, &param);
    if (param.role) frag_isf_number(h, frag_json_member(input, "MAX"), &param.max); /* its width */
    const json_word label = frag_json_word(frag_json_member(input, "LABEL"));
    param.help = HOST_TEXT(b, "%s%s", *label.text ? label.text : type->name, menu);
    GLSL_PUSH(b->context, b->params, param);
    return declaration_of(b, type, &param);
}

/* A filter's or a transition's pictures are the first channels, and other images follow. */
static void number_channels(const host_build *b) {
    static const char *const first[] = {"inputImage", "startImage", "endImage"};
    int channel = 0;
    for (int i = -FRAG_COUNT(first); i < b->params.count && channel < FRAG_GLSL_CHANNELS; i++) {
        frag_param *param =
            i < 0 ? find_param(b, first[FRAG_COUNT(first) + i]) : &b->params.items[i];
        if (!param || !frag_param_is_sampler(param) || param->role) continue;
        param->role = FRAG_ROLE_CHANNEL;
        param->channel = channel++;
    }
    frag_param *progress = find_param(b, "progress");
    if (progress && progress->type == FRAG_PARAM_FLOAT && progress->count == 1 &&
        find_param(b, "startImage") && find_param(b, "endImage"))
        progress->role = FRAG_ROLE_PROGRESS;
}

static const char *find_import(const isf_header *h, json path, const char *name) {
    const char *file = frag_isf_text(h, path), *found = frag_host_find_media(h->build, file);
    if (!found)
        ISF_ERROR(h, path,
                  "no file '%.200s' under the shader's folder or the media folder, and it may "
                  "read nowhere else; put it there, or set %s",
                  file, name);
    return found;
}

static void free_cube(void *cube) {
    frag_texture_free(cube);
    free(cube);
}

static void import_faces(const isf_header *h, json list, const char *name) {
    host_build *b = h->build;
    host_path paths[HOST_FACES];
    json item = frag_json_first(list);
    for (int face = 0; face < HOST_FACES; face++, item = frag_json_next(item)) {
        if (!frag_json_is_string(item) || (face == HOST_FACES - 1 && frag_json_next(item)))
            ISF_ERROR(h, list, "a cube's \"PATH\" lists six files, for +X -X +Y -Y +Z -Z");
        snprintf(paths[face].text, sizeof paths->text, "%s", find_import(h, item, name));
    }
    frag_texture *cube = frag_host_new(b, sizeof *cube, free_cube);
    const frag_cpu cpu = {b->options->threads, b->glsl.isa};
    frag_host_check(b, frag_load_faces(cube, paths, cpu, &b->error));
    GLSL_PUSH(b->context, b->textures,
              (frag_pass_input){name, .texture = cube, b->host->images.sampler, .constant = true,
                                .optional = true});
}

static const char *add_import(const isf_header *h, json import, json name) {
    host_build *b = h->build;
    const char *declaration = add_input(h, import, name, type_of(h, import, "image"));
    frag_param *param = &b->params.items[b->params.count - 1];
    if (!frag_param_is_sampler(param))
        ISF_ERROR(h, import, "only an image or a cube can be imported");
    param->role = FRAG_ROLE_WIRED;
    if (frag_host_is_set(b, param->name) || b->porting) return declaration;
    json path = frag_json_member(import, "PATH");
    if (frag_json_is_string(path))
        GLSL_PUSH(b->context, b->values,
                  HOST_TEXT(b, "%s=%s", param->name, find_import(h, path, param->name)));
    else if (frag_json_is_array(path) && param->type == FRAG_PARAM_CUBEMAP)
        import_faces(h, path, param->name);
    else
        ISF_ERROR(h, path ? path : import,
                  "\"PATH\" must name one file, or six with \"TYPE\": \"cube\"; or else set %s",
                  param->name);
    return declaration;
}

/* Imports are the members of an object, or a list of objects that have their names inside. */
static const char *add_imports(const isf_header *h) {
    const char *text = "";
    json imports = frag_json_member(h->root, "IMPORTED");
    for (json key = frag_json_first_key(imports); key; key = frag_json_next(frag_json_next(key)))
        text = HOST_TEXT(h->build, "%s%s", text, add_import(h, frag_json_next(key), key));
    for (json item = frag_json_is_array(imports) ? frag_isf_first(h, "IMPORTED") : NULL; item;
         item = frag_isf_next(h, item))
        text =
            HOST_TEXT(h->build, "%s%s", text, add_import(h, item, frag_json_member(item, "NAME")));
    return text;
}

const char *frag_isf_declare_inputs(const isf_header *h) {
    const char *text = "";
    for (json input = frag_isf_first(h, "INPUTS"); input; input = frag_isf_next(h, input))
        text = HOST_TEXT(
            h->build, "%s%s", text,
            add_input(h, input, frag_json_member(input, "NAME"), type_of(h, input, NULL)));
    number_channels(h->build);
    return HOST_TEXT(h->build, "%s%s", text, add_imports(h));
}
