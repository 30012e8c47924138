/* What a shader and the renderer say to each other: the variables that need no declaration, and the
 * names that each dialect gives to the same uniforms. */
#include "glsl/front/parser.h"

#include "core/util.h"

#include <stdio.h>

static const char for_both_stages[] =
    "const int gl_MaxVertexAttribs = 16, gl_MaxVertexUniformVectors = 256,"
    "    gl_MaxVaryingVectors = 15, gl_MaxVertexOutputVectors = 16,"
    "    gl_MaxFragmentInputVectors = 15, gl_MaxVertexTextureImageUnits = 16,"
    "    gl_MaxCombinedTextureImageUnits = 32, gl_MaxTextureImageUnits = 16,"
    "    gl_MaxFragmentUniformVectors = 224, gl_MaxDrawBuffers = 4,"
    "    gl_MinProgramTexelOffset = -8, gl_MaxProgramTexelOffset = 7;"
    "struct gl_DepthRangeParameters { float near, far, diff; };"
    "const gl_DepthRangeParameters gl_DepthRange = gl_DepthRangeParameters(0., 1., 1.);"
    "uniform vec3 iResolution, iChannelResolution[4];"
    "uniform float iTime, iGlobalTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];"
    "uniform int iFrame;"
    "uniform vec4 iMouse, iDate;";
static const char for_vertices[] =
    "in int gl_VertexID, gl_InstanceID; out vec4 gl_Position; out float gl_PointSize;";
static const char for_fragments[] =
    "in vec4 gl_FragCoord; in bool gl_FrontFacing; in vec2 gl_PointCoord;"
    "out float gl_FragDepth, gl_FragDepthEXT;";
static const char for_old_fragments[] = "out vec4 gl_FragColor, gl_FragData[4];";

const glsl_source *frag_glsl_prelude(const glsl_parser *p) {
    static const char *const shapes[] = {"2D", "Cube", "3D", "2DArray"};
    bool vertex = p->program->stage == GLSL_VERTEX_STAGE;
    const char *text = frag_glsl_format(
        p->context, "%s%s%s", for_both_stages, vertex ? for_vertices : for_fragments,
        vertex || p->program->version == 300 ? "" : for_old_fragments);
    for (int i = 0; i < GLSL_CHANNELS; i++)
        text = frag_glsl_format(p->context, "%suniform sampler%s iChannel%d;", text,
                                shapes[p->input->channels[i]], i);
    glsl_source *source = GLSL_NEW(p->context, glsl_source, 1);
    *source = (glsl_source){"<built-in>", text, strlen(text)};
    return source;
}

static const struct {
    glsl_role role;
    const char *names, *types; /* in a name, # stands for a channel's number */
} roles[] = {
    {GLSL_FRAG_COORD, "gl_FragCoord", "vec4"},
    {GLSL_FRONT_FACING, "gl_FrontFacing", "bool"},
    {GLSL_POINT_COORD, "gl_PointCoord", "vec2"},
    {GLSL_FRAG_DEPTH, "gl_FragDepth gl_FragDepthEXT", "float"},
    {GLSL_POSITION, "gl_Position", "vec4"},
    {GLSL_POINT_SIZE, "gl_PointSize", "float"},
    {GLSL_VERTEX_ID, "gl_VertexID", "int"},
    {GLSL_INSTANCE_ID, "gl_InstanceID", "int"},
    {GLSL_RESOLUTION, "iResolution u_resolution uResolution resolution screenSize",
     "vec2 vec3 ivec2"},
    {GLSL_TIME, "iTime iGlobalTime u_time uTime time", "float"},
    {GLSL_TIME_DELTA, "iTimeDelta u_delta", "float"},
    {GLSL_FRAME_RATE, "iFrameRate", "float"},
    {GLSL_FRAME, "iFrame u_frame uFrame", "int float"},
    {GLSL_MOUSE, "iMouse u_mouse uMouse", "vec2 vec3 vec4"},
    {GLSL_UNIT_MOUSE, "mouse", "vec2"},
    {GLSL_DATE, "iDate u_date", "vec4"},
    {GLSL_SAMPLE_RATE, "iSampleRate", "float"},
    {GLSL_CHANNEL_TIMES, "iChannelTime", "float[4]"},
    {GLSL_CHANNEL_RESOLUTIONS, "iChannelResolution", "vec3[4]"},
    {GLSL_CHANNEL, "iChannel# u_tex#", "sampler2D samplerCube sampler3D"},
    {GLSL_CHANNEL_RESOLUTION, "u_tex#Resolution", "vec2 vec3"},
};

static void assign_by_name(glsl_variable *variable) {
    char pattern[GLSL_MAX_NAME + 1];
    snprintf(pattern, sizeof pattern, "%s", variable->name);
    char *digit = strpbrk(pattern, "0123");
    int channel = digit ? *digit - '0' : 0;
    if (digit) *digit = '#';
    for (int i = 0; i < FRAG_COUNT(roles); i++)
        if (frag_glsl_among(pattern, roles[i].names) &&
            frag_glsl_among(variable->type->name, roles[i].types)) {
            variable->role = roles[i].role;
            variable->channel = channel;
        }
}

/* The higher, the more surely an output is the colour. */
static int color_rank(const glsl_variable *output) {
    return !output ? -1
                   : 4 * (output->location == 0) + 2 * (output->location < 0) + output->written;
}

void frag_glsl_assign_roles(glsl_program *program) {
    glsl_variable *color = NULL, *uv = NULL;
    int uv_count = 0;
    for (int i = 0; i < program->globals.count; i++) {
        glsl_variable *variable = program->globals.items[i];
        if (variable->storage == GLSL_UNIFORM || strncmp(variable->name, "gl_", 3) == 0)
            assign_by_name(variable);
        if (variable->role || program->stage == GLSL_VERTEX_STAGE) continue;
        if (variable->storage == GLSL_OUTPUT && color_rank(variable) > color_rank(color))
            color = variable;
        if (variable->storage == GLSL_INPUT && variable->used &&
            variable->type == frag_glsl_type(GLSL_FLOAT, 2, 1)) {
            uv = variable;
            uv_count++;
        }
    }
    if (color) color->role = GLSL_COLOR;
    if (uv_count == 1) uv->role = GLSL_UV;
}
