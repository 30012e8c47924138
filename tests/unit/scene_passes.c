/* Scenes as passes of a graph. */
#include "triangles.h"

#include <softfrag/glsl.h>
#include <softfrag/graph.h>

static const frag_vec4 red = {1, 0, 0, 1}, green = {0, 1, 0, 1};

static const frag_shader *compile(const char *vertex, const char *fragment) {
    const frag_shader *shader;
    const frag_glsl glsl = {.source = {"test.frag", fragment, 0},
                            .vertex = {vertex ? "test.vert" : NULL, vertex, 0}};
    CHECK_OK(frag_glsl_compile(&shader, &glsl, &test_error));
    return shader;
}

/* Two pixels, side by side. */
static frag_status run(const frag_pass *passes, int count, frag_vec4 pixels[2]) {
    const frag_target targets[] = {{"color", .format = FRAG_RGBA32F},
                                   {"extra", .format = FRAG_RGBA32F},
                                   {"depth", .format = FRAG_DEPTH32F}};
    frag_graph *graph;
    frag_status status = frag_graph_create(
        &graph, &(frag_graph_options){targets, 3, passes, .pass_count = count}, &test_error);
    for (int frame = 0; frame < 2 && status == FRAG_OK; frame++)
        status = frag_render(&(frag_job){frag_graph_shader(graph), .first_frame = frame},
                             &(frag_image){pixels, 2, 1, .format = FRAG_RGBA32F}, &test_error);
    frag_graph_free(graph);
    return status;
}

TEST(a_later_pass_samples_the_depth_and_the_outputs) {
    const frag_shader *pair =
        compile("void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 "
                ": -1, -0.5, 1); }",
                "layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;"
                "void main() { a = vec4(2); b = vec4(7); }");
    const frag_shader *show = compile(
        NULL,
        "uniform sampler2D b, z; uniform sampler2DShadow s; out vec4 c; void main() {"
        "vec2 at = gl_FragCoord.xy / vec2(2, 1);"
        "c = vec4(texture(b, at).r, texture(z, at).r, texture(s, vec3(0.5, 0.5, 0.3)), 1); }");
    const frag_draw draw = {.vertex_count = 3, .shader = pair, .scissor = {0, 0, 1, 1}};
    const frag_scene scene = {&draw, .draw_count = 1};
    const frag_shader shader = frag_scene_shader(&scene);
    const frag_pass_input inputs[] = {
        {"b", .target = "extra"}, {"z", .target = "depth"}, {"s", .target = "depth"}};
    frag_pass passes[] = {{&shader, "color", .depth = "depth", .outputs = {"extra"}},
                          {show, .inputs = inputs, 3}};
    frag_vec4 pixels[2];
    CHECK_OK(run(passes, 2, pixels));
    CHECK(is_near(pixels[0], (frag_vec4){7, 0.25f, 0.5f, 1}, 0));
    CHECK(is_near(pixels[1], (frag_vec4){0, 1, 0.5f, 1}, 0));

    passes[0] = (frag_pass){&shader, .target = "depth"};
    CHECK_OK(run(passes, 2, pixels));
    CHECK(is_near(pixels[0], (frag_vec4){0, 0.25f, 0.5f, 1}, 0));

    passes[0] = (frag_pass){&shader, "color", .depth = "extra"};
    CHECK_FAILS(run(passes, 2, pixels), FRAG_ERROR_ARGUMENT, "'extra' must hold depths");
    passes[0] = (frag_pass){show, "color", .depth = "depth"};
    CHECK_FAILS(run(passes, 2, pixels), FRAG_ERROR_ARGUMENT, "only a scene");
    frag_glsl_free(pair), frag_glsl_free(show);
}

TEST(a_pass_draws_over_the_colors_and_depths_of_another) {
    test_vertex a[3], b[3];
    frag_draw draws[] = {sheet(a, -0.5f, red), sheet(b, 0, green)};
    draws[0].scissor = (frag_rect){0, 0, 1, 1};
    const frag_scene scenes[] = {{draws, .draw_count = 1}, {draws + 1, .draw_count = 1}};
    const frag_shader shaders[] = {frag_scene_shader(scenes), frag_scene_shader(scenes + 1)};
    const frag_pass passes[] = {
        {shaders, "color", .depth = "depth"},
        {shaders + 1, "color", .depth = "depth", .load_color = true, .load_depth = true}};
    frag_vec4 pixels[2];
    CHECK_OK(run(passes, 2, pixels));
    CHECK(is_near(pixels[0], red, 0) && is_near(pixels[1], green, 0));
    CHECK_OK(run(passes + 1, 1, pixels)); /* each frame starts from cleared targets */
    CHECK(is_near(pixels[0], green, 0));
}
