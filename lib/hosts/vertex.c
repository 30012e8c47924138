/* A vertex shader for a mesh that comes without one. */
#include "hosts/host.h"

#include "core/names.h"
#include "core/util.h"

/* Each value is a vec4, in the world's space, which the input's type cuts down. */
static const struct {
    const char *stems, *value;
} usual_inputs[] = {
    {"position|pos", "world_"},
    {"normal|norm", "vec4(normalize(mat3(modelMatrix) * aNormal), 0)"},
    {"texcoord|texcoords|texturecoord|texturecoords|uv|st|tex", "vec4(aTexCoord, 0, 1)"},
    {"color|colour", "aColor"},
};

/* Any other vec2 is taken for the texture coordinate, as it is on a full frame. */
static const char *value_for(const host_declaration *input) {
    for (int i = 0; i < FRAG_COUNT(usual_inputs); i++)
        if (frag_name_matches(input->name,
                              (const char *[]){"|v|f|frag|in|out|our|vs|var|vertex", "|world",
                                               usual_inputs[i].stems, "|0", NULL}))
            return usual_inputs[i].value;
    return strcmp(input->type, "vec2") == 0 ? "aTexCoord" : NULL;
}

frag_glsl_source frag_host_usual_vertex_shader(const host_build *b) {
    enum { MOST_INPUTS = 64 };
    const char *outputs = "", *statements = "";
    for (int i = 0, count = 0; i < b->source.declarations.count && count < MOST_INPUTS; i++) {
        const host_declaration *input = &b->source.declarations.items[i];
        if (input->uniform || !glsl_among(input->type, "vec2|vec3|vec4") || !value_for(input) ||
            strstr(outputs, HOST_TEXT(b, " %s;", input->name)))
            continue;
        outputs = HOST_TEXT(b, "%sout %s %s;\n", outputs, input->type, input->name);
        statements = HOST_TEXT(b, "%s    %s = %s(%s);\n", statements, input->name, input->type,
                               value_for(input));
        count++;
    }
    return (frag_glsl_source){
        GLSL_HOSTS_VERTEX_SHADER,
        .text = HOST_TEXT(b,
                          "in vec3 aPosition, aNormal;\nin vec2 aTexCoord;\nin vec4 aColor;\n"
                          "uniform mat4 modelMatrix, viewProjectionMatrix;\n%s"
                          "void main() {\n"
                          "    vec4 world_ = modelMatrix * vec4(aPosition, 1);\n"
                          "    gl_Position = viewProjectionMatrix * world_;\n%s}\n",
                          outputs, statements)};
}
