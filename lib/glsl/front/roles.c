/* Which variables the renderer fills in or reads, found by the names that each dialect gives them.
 */
#include "glsl/front/parser.h"

#include "core/names.h"
#include "core/util.h"

#include <stdio.h>

enum { LONGEST_ROLE_NAME = 32 };

static const char shadertoy_uniforms[] =
    "iResolution|iChannelResolution|iTime|iGlobalTime|iTimeDelta|iFrameRate|iSampleRate|"
    "iChannelTime|iFrame";

/* In `names`, # stands for a channel's number. `stems` cover other hosts' habits: they match in any
 * case, with any underscores, and after a u or an i. */
typedef struct role_names {
    glsl_role role;
    const char *types, *names, *stems;
} role_names;

static const role_names roles[] = {
    {GLSL_FRAG_COORD, "vec4", .names = "gl_FragCoord"},
    {GLSL_FRONT_FACING, "bool", .names = "gl_FrontFacing"},
    {GLSL_HELPER, "bool", .names = "gl_HelperInvocation"},
    {GLSL_POINT_COORD, "vec2", .names = "gl_PointCoord"},
    {GLSL_FRAG_DEPTH, "float", .names = "gl_FragDepth|gl_FragDepthEXT"},
    {GLSL_POSITION, "vec4", .names = "gl_Position"},
    {GLSL_POINT_SIZE, "float", .names = "gl_PointSize"},
    {GLSL_VERTEX_ID, "int", .names = "gl_VertexID|gl_VertexIndex"},
    {GLSL_INSTANCE_ID, "int", .names = "gl_InstanceID|gl_InstanceIndex|gl_InstanceIDARB"},
    {GLSL_RESOLUTION, "vec2|vec3|ivec2|uvec2",
     .stems = "resolution|ures|ires|v2resolution|screenresolution|screensize|viewportsize|"
              "windowsize|canvassize|rendersize"},
    {GLSL_TIME, "float", .stems = "time|globaltime|fglobaltime|elapsedtime"},
    {GLSL_TIME_DELTA, "float", .stems = "timedelta|deltatime", .names = "u_delta"},
    {GLSL_FRAME_RATE, "float", .names = "iFrameRate"},
    {GLSL_FRAME, "int|uint|float", .stems = "iframe|uframe|framenumber"},
    {GLSL_MOUSE, "vec2|vec3|vec4", .stems = "imouse|umouse"},
    {GLSL_UNIT_MOUSE, "vec2", .names = "mouse"},
    {GLSL_DATE, "vec4", .stems = "date"},
    {GLSL_SAMPLE_RATE, "float", .names = "iSampleRate"},
    {GLSL_CHANNEL_TIMES, "float[4]", .names = "iChannelTime"},
    {GLSL_CHANNEL_RESOLUTIONS, "vec3[4]", .names = "iChannelResolution"},
    {GLSL_CHANNEL, "sampler2D|samplerCube|sampler3D|sampler2DArray", .names = "iChannel#|u_tex#"},
    {GLSL_CHANNEL_RESOLUTION, "vec2|vec3", .names = "u_tex#Resolution"},
};

static const role_names *find_role(const char *name, int *channel) {
    char pattern[LONGEST_ROLE_NAME];
    if (snprintf(pattern, sizeof pattern, "%s", name) >= (int)sizeof pattern) return NULL;
    char *digit = strpbrk(pattern, "0123");
    *channel = digit ? *digit - '0' : 0;
    if (digit) *digit = '#';
    for (const role_names *each = roles; each < roles + FRAG_COUNT(roles); each++)
        if ((each->names && glsl_among(pattern, each->names)) ||
            (each->stems && frag_name_matches(name, (const char *[]){"|u|i", each->stems, NULL})))
            return each;
    return NULL;
}

static glsl_role role_named(const char *name, int *channel) {
    const role_names *found = find_role(name, channel);
    return found ? found->role : GLSL_NO_ROLE;
}

frag_role frag_uniform_role(const char *name, int *channel) {
    int number = 0;
    glsl_role role = role_named(name, &number);
    if (channel) *channel = role == GLSL_CHANNEL ? number : 0;
    switch (role) {
    case GLSL_CHANNEL: return FRAG_ROLE_CHANNEL;
    case GLSL_MOUSE:
    case GLSL_UNIT_MOUSE: return FRAG_ROLE_MOUSE;
    case GLSL_DATE: return FRAG_ROLE_DATE;
    case GLSL_RESOLUTION: return FRAG_ROLE_RESOLUTION;
    case GLSL_TIME: return FRAG_ROLE_TIME;
    case GLSL_TIME_DELTA: return FRAG_ROLE_TIME_DELTA;
    case GLSL_FRAME_RATE: return FRAG_ROLE_FRAME_RATE;
    case GLSL_FRAME: return FRAG_ROLE_FRAME;
    default: return FRAG_ROLE_NONE;
    }
}

static bool has_nonzero_initializer(const glsl_variable *uniform) {
    for (int i = 0; uniform->initializer && i < uniform->type->size; i++)
        if (uniform->initializer->values[i].u) return true;
    return false;
}

/* A role for any name but Shadertoy's own is a guess, which an initializer other than zero
 * overrides. */
static void assign_by_name(glsl_variable *variable) {
    const role_names *found = find_role(variable->name, &variable->channel);
    if (!found || variable->supplied || !glsl_among(variable->type->name, found->types)) return;
    if (glsl_among(variable->name, shadertoy_uniforms) || !has_nonzero_initializer(variable))
        variable->role = found->role;
}

bool frag_glsl_writes_color(const glsl_program *program) {
    for (int i = 0; i < program->globals.count; i++) {
        const glsl_variable *global = program->globals.items[i];
        if (global->storage == GLSL_OUTPUT && global->written &&
            role_named(global->name, &(int){0}) != GLSL_FRAG_DEPTH)
            return true;
    }
    return false;
}

void frag_glsl_check_color(glsl_context *context, const glsl_program *fragment) {
    const glsl_function *entry = fragment->main;
    bool writes_output = frag_glsl_writes_color(fragment);
    if (fragment->entry == GLSL_MAIN && !writes_output)
        GLSL_ERROR(context, entry->at,
                   "the shader writes no colour; assign to %sa global 'out vec4'",
                   fragment->version == 300 ? "" : "gl_FragColor, or to ");
    if (fragment->entry != GLSL_MAIN && writes_output && !entry->parameters.items[0]->written)
        GLSL_ERROR(
            context, entry->at,
            "the colour of %s() is its first parameter; assign to that, not to a global output",
            entry->name);
}

/* The higher, the more surely an output is the colour. */
static int color_rank(const glsl_variable *output) {
    return !output ? -1
                   : 4 * (output->location == 0) + 2 * (output->location < 0) + output->written;
}

static void assign_with_members(glsl_variable *variable) {
    assign_by_name(variable);
    const glsl_type *type = glsl_item(variable->type);
    for (int f = 0; type->block && f < type->length; f++) assign_by_name(type->fields[f].member);
}

static bool writes_alpha(const glsl_program *program, const glsl_variable *color) {
    for (int i = 0; i < program->globals.count; i++) {
        const glsl_variable *part = program->globals.items[i];
        if (part != color && !glsl_shares_location(part, color)) continue;
        const int alpha = 3 - part->component;
        if (alpha < glsl_item(part->type)->rows && part->written_components >> alpha & 1)
            return true;
    }
    return false;
}

static bool is_one_vec2(const glsl_type *type) {
    if (type->block && type->length == 1) type = type->fields->type;
    return type == frag_glsl_type(GLSL_FLOAT, 2, 1);
}

void frag_glsl_assign_roles(glsl_program *program) {
    glsl_variable *color = NULL, *uv = NULL;
    int uv_count = 0;
    for (int i = 0; i < program->globals.count; i++) {
        glsl_variable *variable = program->globals.items[i];
        if (variable->storage == GLSL_UNIFORM || glsl_is_builtin_name(variable->name))
            assign_with_members(variable);
        if (variable->role || program->stage == GLSL_VERTEX_STAGE) continue;
        if (variable->storage == GLSL_OUTPUT && color_rank(variable) > color_rank(color))
            color = variable;
        if (variable->storage == GLSL_INPUT && variable->used && is_one_vec2(variable->type)) {
            uv = variable;
            uv_count++;
        }
    }
    if (color) color->role = GLSL_COLOR;
    program->writes_alpha = color && writes_alpha(program, color);
    if (uv_count == 1) uv->role = GLSL_UV;
}
