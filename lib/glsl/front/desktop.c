/* The variables, and a few functions, that only desktop GLSL and Vulkan have. Each group is read
 * only if the shader mentions one of its names, so that other shaders compile no slower. */
#include "glsl/front/parser.h"

#include "core/names.h"
#include "core/util.h"
#include "glsl/text.h"

enum { FRAGMENT = 1 << GLSL_FRAGMENT_STAGE, VERTEX = 1 << GLSL_VERTEX_STAGE, BOTH = 3 };

typedef struct group {
    unsigned stages;
    const char *names, *text;
    const char *refusal; /* for all of `names`, or NULL */
} group;

/* In the text, @ stands for a name that is mentioned, and $ for the variable that it is derived
 * from. A text may use the names of earlier groups. */
// clang-format off
static const group groups[] = {
    /* There is one sample, one view, one layer and one draw. */
    {FRAGMENT, "gl_SampleID|gl_Layer|gl_ViewportIndex", .text = "const int @ = 0;"},
    {BOTH, "gl_ViewIndex|gl_DeviceIndex", .text = "const int @ = 0;"},
    {VERTEX, "gl_BaseVertex|gl_BaseInstance|gl_DrawID|gl_BaseVertexARB|gl_BaseInstanceARB|gl_DrawIDARB",
     .text = "const int @ = 0;"},
    {BOTH, "gl_NumSamples|gl_MaxViewports", .text = "const int @ = 1;"},
    {FRAGMENT, "gl_SamplePosition", .text = "const vec2 @ = vec2(.5);"},
    {FRAGMENT, "gl_SampleMaskIn", .text = "const int @[1] = int[](1);"},
    {FRAGMENT, "gl_SampleMask", .text = "int @[1];"},
    {FRAGMENT, "gl_HelperInvocation", .text = "in bool @;"},
    {VERTEX, "gl_VertexIndex|gl_InstanceIndex|gl_InstanceIDARB", .text = "in int @;"},
    {BOTH, "gl_ClipDistance", .text = "varying float @[];"},
    {BOTH, "gl_CullDistance", "varying float @[];", "cull distances are not supported"},
    {FRAGMENT, "gl_PrimitiveID", "in int @;", "the numbers of primitives are not supported"},

    /* Each invocation is a group of its own, and nothing writes memory. */
    {BOTH, "anyInvocation|allInvocations|anyInvocationARB|allInvocationsARB",
     .text = "bool @(bool b) { return b; }"},
    {BOTH, "allInvocationsEqual|allInvocationsEqualARB", .text = "bool @(bool b) { return true; }"},
    {BOTH, "memoryBarrier|memoryBarrierAtomicCounter|memoryBarrierBuffer|memoryBarrierImage",
     .text = "void @() {}"},

    /* The limits that shaders size their arrays by. */
    {BOTH, "gl_MaxLights|gl_MaxClipPlanes|gl_MaxClipDistances|gl_MaxCullDistances|"
     "gl_MaxCombinedClipAndCullDistances|gl_MaxTextureUnits|gl_MaxTextureCoords|gl_MaxImageUnits",
     .text = "const int @ = 8;"},
    {BOTH, "gl_MaxVaryingFloats|gl_MaxVaryingComponents|gl_MaxVertexOutputComponents|"
     "gl_MaxFragmentInputComponents|gl_MaxTransformFeedbackInterleavedComponents", .text = "const int @ = 64;"},
    {BOTH, "gl_MaxVertexUniformComponents|gl_MaxFragmentUniformComponents",
     .text = "const int @ = 1024;"},
    {BOTH, "gl_MaxSamples|gl_MaxTransformFeedbackBuffers|gl_MaxInputAttachments", .text = "const int @ = 4;"},
    {BOTH, "gl_MaxImageSamples|gl_MaxVertexImageUniforms|gl_MaxTessControlImageUniforms|"
     "gl_MaxTessEvaluationImageUniforms|gl_MaxGeometryImageUniforms|gl_MaxVertexAtomicCounters|"
     "gl_MaxTessControlAtomicCounters|gl_MaxTessEvaluationAtomicCounters|"
     "gl_MaxGeometryAtomicCounters", .text = "const int @ = 0;"},
    {BOTH, "gl_MaxCombinedImageUnitsAndFragmentOutputs|gl_MaxCombinedShaderOutputResources|"
     "gl_MaxFragmentImageUniforms|gl_MaxCombinedImageUniforms|gl_MaxFragmentAtomicCounters|"
     "gl_MaxCombinedAtomicCounters|gl_MaxAtomicCounterBindings", .text = "const int @ = 8;"},

    /* The compatibility profile. Attributes and matrices get their values by their names, as any
     * do, and the other uniforms start as in OpenGL. */
    {VERTEX, "gl_Vertex|gl_Color|gl_SecondaryColor|gl_MultiTexCoord0|gl_MultiTexCoord1|"
     "gl_MultiTexCoord2|gl_MultiTexCoord3|gl_MultiTexCoord4|gl_MultiTexCoord5|gl_MultiTexCoord6|"
     "gl_MultiTexCoord7", .text = "in vec4 @;"},
    {VERTEX, "gl_Normal", .text = "in vec3 @;"},
    {VERTEX, "gl_FogCoord", .text = "in float @;"},
    {VERTEX, "gl_FrontColor|gl_BackColor|gl_FrontSecondaryColor|gl_BackSecondaryColor|gl_ClipVertex",
     .text = "out vec4 @;"},
    {FRAGMENT, "gl_Color|gl_SecondaryColor", .text = "in vec4 @;"},
    {BOTH, "gl_TexCoord", .text = "varying vec4 @[];"},
    {BOTH, "gl_FogFragCoord", .text = "varying float @;"},
    {BOTH, "gl_ModelViewMatrix|gl_ProjectionMatrix|gl_ModelViewProjectionMatrix",
     .text = "uniform mat4 @;"},
    {BOTH, "gl_NormalMatrix", .text = "uniform mat3 @;"},
    {BOTH, "gl_NormalScale", .text = "const float @ = 1.;"},
    {BOTH, "gl_ClipPlane|gl_TextureEnvColor|gl_EyePlaneS|gl_EyePlaneT|gl_EyePlaneR|gl_EyePlaneQ|"
     "gl_ObjectPlaneS|gl_ObjectPlaneT|gl_ObjectPlaneR|gl_ObjectPlaneQ", .text = "uniform vec4 @[8];"},
    {BOTH, "gl_ModelViewMatrixInverse|gl_ProjectionMatrixInverse|gl_ModelViewProjectionMatrixInverse",
     .text = "const mat4 @ = inverse($);"},
    {BOTH, "gl_ModelViewMatrixTranspose|gl_ProjectionMatrixTranspose|"
     "gl_ModelViewProjectionMatrixTranspose", .text = "const mat4 @ = transpose($);"},
    {BOTH, "gl_ModelViewMatrixInverseTranspose|gl_ProjectionMatrixInverseTranspose|"
     "gl_ModelViewProjectionMatrixInverseTranspose",
     .text = "const mat4 @ = transpose(inverse($));"},
    {BOTH, "gl_TextureMatrix|gl_TextureMatrixInverse|gl_TextureMatrixTranspose|"
     "gl_TextureMatrixInverseTranspose",
     .text = "uniform mat4 @[8] = {mat4(1), mat4(1), mat4(1), mat4(1),"
             "                     mat4(1), mat4(1), mat4(1), mat4(1)};"},
    {VERTEX, "ftransform", .text = "vec4 @() { return gl_ModelViewProjectionMatrix * gl_Vertex; }"},
    {BOTH, "gl_MaterialParameters",
     .text = "struct @ { vec4 emission, ambient, diffuse, specular; float shininess; };"},
    {BOTH, "gl_FrontMaterial|gl_BackMaterial",
     .text = "uniform gl_MaterialParameters @ ="
             "    {{0, 0, 0, 1}, {.2, .2, .2, 1}, {.8, .8, .8, 1}, {0, 0, 0, 1}, 0};"},
    {BOTH, "gl_LightSourceParameters",
     .text = "struct @ { vec4 ambient, diffuse, specular, position, halfVector; vec3 spotDirection;"
             "    float spotExponent, spotCutoff, spotCosCutoff;"
             "    float constantAttenuation, linearAttenuation, quadraticAttenuation; };"},
    {BOTH, "gl_LightSource",
     .text = "const gl_LightSourceParameters gl_On = {{0, 0, 0, 1}, vec4(1), vec4(1), {0, 0, 1, 0},"
             "    {0, 0, 1, 1}, {0, 0, -1}, 0, 180, -1, 1, 0, 0},"
             "gl_Off = {{0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 1, 0},"
             "    {0, 0, 1, 1}, {0, 0, -1}, 0, 180, -1, 1, 0, 0};"
             "uniform gl_LightSourceParameters @[8] ="
             "    {gl_On, gl_Off, gl_Off, gl_Off, gl_Off, gl_Off, gl_Off, gl_Off};"},
    {BOTH, "gl_LightModelParameters", .text = "struct @ { vec4 ambient; };"},
    {BOTH, "gl_LightModel", .text = "uniform gl_LightModelParameters @ = {{.2, .2, .2, 1}};"},
    {BOTH, "gl_LightModelProducts", .text = "struct @ { vec4 sceneColor; };"},
    {BOTH, "gl_FrontLightModelProduct|gl_BackLightModelProduct",
     .text = "const gl_LightModelProducts @ ="
             "    {$.emission + $.ambient * gl_LightModel.ambient};"},
    {BOTH, "gl_LightProducts",
     .text = "struct @ { vec4 ambient, diffuse, specular; };"
             "@ gl_Lit(gl_MaterialParameters m, int i) {"
             "    return @(gl_LightSource[i].ambient * m.ambient,"
             "        gl_LightSource[i].diffuse * m.diffuse, gl_LightSource[i].specular * m.specular); }"},
    {BOTH, "gl_FrontLightProduct|gl_BackLightProduct",
     .text = "const gl_LightProducts @[8] = {gl_Lit($, 0), gl_Lit($, 1), gl_Lit($, 2), gl_Lit($, 3),"
             "    gl_Lit($, 4), gl_Lit($, 5), gl_Lit($, 6), gl_Lit($, 7)};"},
    {BOTH, "gl_FogParameters", .text = "struct @ { vec4 color; float density, start, end, scale; };"},
    {BOTH, "gl_Fog", .text = "uniform gl_FogParameters @ = {vec4(0), 1, 0, 1, 1};"},
    {BOTH, "gl_PointParameters",
     .text = "struct @ { float size, sizeMin, sizeMax, fadeThresholdSize,"
             "    distanceConstantAttenuation, distanceLinearAttenuation,"
             "    distanceQuadraticAttenuation; };"},
    {BOTH, "gl_Point", .text = "uniform gl_PointParameters @ = {1, 0, 64, 1, 1, 0, 0};"},
};
// clang-format on

typedef struct declaration {
    const glsl_word *name;
    const glsl_token *tokens;
    const char *refusal;
} declaration;

/* gl_ProjectionMatrix for gl_ProjectionMatrixInverse, and gl_BackMaterial for gl_BackLightProduct.
 */
static const char *derived_from(glsl_context *context, const char *name) {
    const char *matrix = strstr(name, "Matrix"), *end = matrix ? matrix : strstr(name, "Light");
    return frag_glsl_format(context, "%.*s%s", (int)(end - name), name,
                            matrix ? "Matrix" : "Material");
}

static const char *filled_in(glsl_context *context, const char *text, const char *name) {
    glsl_text filled = {context, .count = 0};
    for (;; text++) {
        int length = (int)strcspn(text, "@$");
        frag_glsl_print(&filled, "%.*s", length, text);
        if (!*(text += length)) return filled.items;
        frag_glsl_print(&filled, "%s", *text == '$' ? derived_from(context, name) : name);
    }
}

static const glsl_word *mentioned(const glsl_parser *p, frag_word name) {
    char text[64] = "";
    memcpy(text, name.text, (size_t)name.length);
    return frag_glsl_find_word(p->words, text);
}

void frag_glsl_declare_desktop(glsl_parser *p) {
    /* Backwards, because lexing a group's text counts as mentioning the earlier names that it uses.
     */
    GLSL_LIST(declaration) found = {0};
    for (int i = FRAG_COUNT(groups) - 1; i >= 0; i--) {
        if (!(groups[i].stages >> p->program->stage & 1)) continue;
        for (frag_word w = frag_first_word(groups[i].names); w.text; w = frag_next_in_list(w)) {
            const glsl_word *name = mentioned(p, w);
            if (!name) continue;
            const char *text = filled_in(p->context, groups[i].text, name->text);
            GLSL_PUSH(p->context, found,
                      (declaration){name, frag_glsl_lex_built_in(p, text), groups[i].refusal});
        }
    }
    while (found.count--) {
        const declaration *next = &found.items[found.count];
        frag_glsl_parse_globals(p, next->tokens);
        if (!next->refusal) continue;
        next->name->symbol->variable->refusal = next->refusal;
        p->program->globals.count--;
    }
}
