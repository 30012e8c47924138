/* The variables and functions that every shader has without declaring them. */
#include "glsl/front/parser.h"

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

/* Shadertoy paints a pixel red, green, blue or yellow where an assertion of that number fails. */
static const char for_asserts[] =
    "int gl_Failure;"
    "void st_assert(bool holds, int color) {"
    "    if (!holds) gl_Failure = max(gl_Failure, color < 0 || color > 3 ? 4 : color + 1); }"
    "void st_assert(bool holds) { st_assert(holds, 0); }";

void frag_glsl_declare_interface(glsl_parser *p) {
    static const char *const shapes[] = {"2D", "Cube", "3D", "2DArray"};
    bool vertex = p->program->stage == GLSL_VERTEX_STAGE;
    frag_glsl_parse_built_in(p, for_both_stages);
    frag_glsl_parse_built_in(p, vertex ? for_vertices : for_fragments);
    if (!vertex && p->program->version != 300) frag_glsl_parse_built_in(p, for_old_fragments);
    for (int i = 0; i < GLSL_CHANNELS; i++)
        frag_glsl_parse_built_in(p, frag_glsl_format(p->context, "uniform sampler%s iChannel%d;",
                                                     shapes[p->input->channels[i]], i));
    if (p->asserts) frag_glsl_parse_built_in(p, for_asserts);
}

const char *frag_glsl_show_asserts(glsl_parser *p) {
    const char *name = "asserting_main_";
    frag_glsl_parse_built_in(
        p, frag_glsl_format(
               p->context,
               "void %s(out vec4 color, vec2 coord) {"
               "    %s(color, coord);"
               "    int n = gl_Failure;"
               "    if (n > 0) color = vec4(n == 1 || n == 4, n == 2 || n == 4, n == 3, 1); }",
               name, p->program->main->name));
    return name;
}
