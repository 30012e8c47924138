/* Random pass graphs against a model that draws every pass of every frame. */
#include "check.h"

#include <softfrag.h>

#include <stdlib.h>

enum { WIDTH = 3, TARGETS = 3, MOST_PASSES = 5, FRAMES = 9, MODULUS = 251, NONE = -1 };
enum { TIMED = 1, DISCARDS = 2, KINDS = 4 };

typedef struct plan {
    frag_persistence persistence[TARGETS];
    int clear[TARGETS];
    struct planned_pass {
        int kind, target, reads[2], weight, period;
        bool clear;
    } passes[MOST_PASSES];
    int count;
} plan;

static const char *const names[] = {"A", "B", "C"};

static const frag_shader *compile(const char *text, const char *const *defines) {
    const frag_shader *shader;
    CHECK_OK(frag_glsl_compile(&shader,
                               &(frag_glsl){.source.text = text, .defines = defines, .alpha = true},
                               &test_error));
    return shader;
}

static const frag_shader *compile_kind(int kind) {
    return compile(
        "uniform sampler2D a, b; uniform int weight;"
        "void mainImage(out vec4 color, vec2 p) {"
        "    if (DISCARDS && (int(p.x) + FRAME) % 3 == 0) discard;"
        "    int x = int(texelFetch(a, ivec2(p), 0).x), y = int(texelFetch(b, ivec2(p), 0).x);"
        "    color = vec4((weight * x + y / 2 + int(p.x) + FRAME + 1) % 251); }",
        (const char *[]){kind & TIMED ? "FRAME=iFrame" : "FRAME=0",
                         kind & DISCARDS ? "DISCARDS=true" : "DISCARDS=false", NULL});
}

static plan random_plan(void) {
    plan p = {.count = random_int(1, MOST_PASSES)};
    for (int t = 0; t < TARGETS; t++) {
        p.persistence[t] = (frag_persistence)random_int(0, FRAG_DOUBLE_BUFFERED);
        p.clear[t] = random_int(0, 1) * 7;
    }
    bool has_writer[TARGETS] = {0};
    for (int i = 0; i < p.count; i++) {
        const bool last = i == p.count - 1;
        struct planned_pass *pass = &p.passes[i];
        *pass =
            (struct planned_pass){random_int(0, KINDS - 1),
                                  random_int(last ? NONE : 0, TARGETS - 1),
                                  {random_int(NONE, TARGETS - 1), random_int(NONE, TARGETS - 1)},
                                  random_int(0, 2),
                                  last || random_int(0, 3) ? 1 : 2,
                                  random_int(0, 2) == 0};
        if (pass->target == NONE) {
            pass->kind &= ~DISCARDS;
            continue;
        }
        /* Two draws ago has a meaning only for a target that has one writer. */
        if (has_writer[pass->target] && p.persistence[pass->target] == FRAG_DOUBLE_BUFFERED)
            p.persistence[pass->target] = FRAG_PERSISTENT;
        has_writer[pass->target] = true;
    }
    return p;
}

typedef struct model {
    int now[TARGETS][WIDTH], before[TARGETS][WIDTH];
} model;

static void model_pass(const plan *p, const struct planned_pass *pass, int frame, model *m,
                       int drawn[WIDTH]) {
    const int time = pass->kind & TIMED ? frame : 0, t = pass->target;
    for (int x = 0; x < WIDTH; x++) {
        int a = pass->reads[0] == NONE ? 0 : m->now[pass->reads[0]][x];
        int b = pass->reads[1] == NONE ? 0 : m->now[pass->reads[1]][x];
        drawn[x] = (pass->weight * a + b / 2 + x + time + 1) % MODULUS;
        if (t == NONE) continue;
        if (pass->kind & DISCARDS && (x + time) % 3 == 0)
            drawn[x] = pass->clear                                 ? p->clear[t]
                       : p->persistence[t] == FRAG_DOUBLE_BUFFERED ? m->before[t][x]
                                                                   : m->now[t][x];
        m->before[t][x] = m->now[t][x];
        m->now[t][x] = drawn[x];
    }
}

static void run_model(const plan *p, int shown[FRAMES][WIDTH]) {
    model m;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int t = 0; t < TARGETS; t++)
            for (int x = 0; x < WIDTH && (!frame || p->persistence[t] == FRAG_TRANSIENT); x++)
                m.now[t][x] = m.before[t][x] = p->clear[t];
        for (int i = 0; i < p->count; i++)
            if (frame % p->passes[i].period == 0)
                model_pass(p, &p->passes[i], frame, &m, shown[frame]);
    }
}

static bool in_even_frames(const frag_graph_state *step, void *user) {
    (void)user;
    return step->frame->index % 2 == 0;
}

static const char *name_of(int target) { return target == NONE ? NULL : names[target]; }

static frag_graph *create(const plan *p, const frag_shader *const *shaders) {
    frag_target targets[TARGETS];
    frag_pass passes[MOST_PASSES];
    frag_pass_input inputs[MOST_PASSES][3];
    for (int t = 0; t < TARGETS; t++)
        targets[t] =
            (frag_target){names[t], FRAG_RGBA32F, p->persistence[t], .clear.x = (float)p->clear[t]};
    for (int i = 0; i < p->count; i++) {
        const struct planned_pass *pass = &p->passes[i];
        inputs[i][0] = (frag_pass_input){"a", .target = name_of(pass->reads[0])};
        inputs[i][1] = (frag_pass_input){"b", .target = name_of(pass->reads[1])};
        inputs[i][2] = (frag_pass_input){"weight", .value = pass->weight};
        passes[i] = (frag_pass){shaders[pass->kind],
                                name_of(pass->target),
                                inputs[i],
                                3,
                                .clear = pass->clear,
                                .runs = pass->period == 2 ? in_even_frames : NULL};
    }
    frag_graph *graph;
    CHECK_OK(frag_graph_create(
        &graph, &(frag_graph_options){targets, TARGETS, passes, .pass_count = p->count},
        &test_error));
    return graph;
}

static frag_status render_row(frag_job job, frag_vec4 row[WIDTH]) {
    job.cpu.threads = 1;
    return frag_render(&job, &(frag_image){row, WIDTH, 1, .format = FRAG_RGBA32F}, &test_error);
}

TEST(frames_in_any_order_match_the_model) {
    const frag_shader *shaders[KINDS];
    for (int kind = 0; kind < KINDS; kind++) shaders[kind] = compile_kind(kind);
    for (int round = 0; round < 1500; round++) {
        const plan p = random_plan();
        int shown[FRAMES][WIDTH];
        run_model(&p, shown);
        frag_graph *graph = create(&p, shaders);
        for (int visit = 0, frame = 0; visit < 8; visit++) {
            frame = random_int(0, 1) ? (frame + 1) % FRAMES : random_int(0, FRAMES - 1);
            frag_vec4 row[WIDTH];
            CHECK_OK(render_row((frag_job){frag_graph_shader(graph), .first_frame = frame}, row));
            for (int x = 0; x < WIDTH; x++)
                CHECK_THAT(row[x].x == (float)shown[frame][x], "round %d, frame %d: %g, not %d",
                           round, frame, (double)row[x].x, shown[frame][x]);
        }
        frag_graph_free(graph);
    }
    for (int kind = 0; kind < KINDS; kind++) frag_glsl_free(shaders[kind]);
}

static const char reader[] =
    "uniform sampler2D image; uniform float gain = 1.0;"
    "void main() { gl_FragColor = gain * texelFetch(image, ivec2(gl_FragCoord), 0); }";

TEST(an_effect_is_a_pass_and_keeps_its_parameters) {
    const frag_shader *copy = compile(reader, NULL);
    frag_graph *graph;
    const frag_pass passes[] = {{&frag_hash, .target = "A"},
                                {copy, .inputs = &(frag_pass_input){"image", .target = "A"}, 1}};
    CHECK_OK(frag_graph_create(&graph,
                               &(frag_graph_options){&(frag_target){"A", .format = FRAG_RGBA32F}, 1,
                                                     passes, .pass_count = 2},
                               &test_error));
    const frag_shader *shader = frag_graph_shader(graph);
    CHECK(shader->param_count == frag_hash.param_count + 1 &&
          !frag_param_find(shader, "image", NULL));
    for (int frame = 0; frame < 3; frame++) {
        frag_vec4 direct[WIDTH], copied[WIDTH];
        CHECK_OK(render_row((frag_job){&frag_hash, .time = frame}, direct));
        CHECK_OK(render_row((frag_job){shader, .time = frame}, copied));
        for (int x = 0; x < WIDTH; x++) CHECK(direct[x].x == copied[x].x);
    }
    frag_graph_free(graph);
    frag_glsl_free(copy);
}

static void as_wide_as_gain(const frag_graph_state *step, void *user, int *width, int *height) {
    (void)user;
    *width = (int)*(const float *)((const char *)step->params +
                                   frag_param_find(step->shader, "gain", NULL)->offset);
    *height = 0;
}

TEST(a_target_follows_a_parameter_and_a_program_keeps_its_keys) {
    frag_program *first, *whole;
    CHECK_OK(frag_program_open_text(
        &first, "uniform float k; void main() { gl_FragColor = vec4(k); }", NULL, &test_error));
    CHECK_OK(frag_program_set_text(first, "k", "0@0", &test_error));
    CHECK_OK(frag_program_set_text(first, "k", "8@2", &test_error));
    const frag_shader *sizes = compile(
        "uniform sampler2D image; uniform float gain = 1.0; void main() {"
        "gl_FragColor = vec4(textureSize(image, 0), texelFetch(image, ivec2(0), 0).x, gain); }",
        NULL);
    const frag_pass passes[] = {{.program = first, .target = "A"},
                                {sizes, .inputs = &(frag_pass_input){"image", .target = "A"}, 1}};
    frag_graph *graph;
    const frag_target target = {"A", FRAG_RGBA32F, .resize = as_wide_as_gain};
    CHECK_OK(frag_graph_create(&graph, &(frag_graph_options){&target, 1, passes, .pass_count = 2},
                               &test_error));
    CHECK_OK(frag_program_create(&whole, frag_graph_shader(graph), &test_error));
    CHECK(frag_graph_shader(graph)->param_count == 1);
    for (int gain = 5; gain < 8; gain++) {
        frag_vec4 row[WIDTH];
        CHECK_OK(frag_program_set_number(whole, "gain", gain, &test_error));
        frag_job job = frag_program_job(whole);
        job.time = 0.5 * (gain - 4);
        CHECK_OK(render_row(job, row));
        CHECK(row[0].x == (float)gain && row[0].y == 1 && row[0].z == (float)(2 * (gain - 4)));
    }
    frag_program_free(whole);
    frag_graph_free(graph);
    frag_glsl_free(sizes);
    frag_program_free(first);
}

static frag_status try_graph(frag_target target, frag_pass pass, frag_pass_input input) {
    const frag_shader *copy = compile(reader, NULL);
    pass.shader = copy;
    const frag_pass passes[] = {pass, {copy, .inputs = &input, 1}};
    frag_graph *graph;
    frag_status status = frag_graph_create(
        &graph, &(frag_graph_options){&target, 1, passes, .pass_count = 2}, &test_error);
    CHECK((status == FRAG_OK) == (graph != NULL));
    frag_graph_free(graph);
    frag_glsl_free(copy);
    return status;
}

TEST(mistakes_in_a_graph_are_named) {
    const frag_target a = {.name = "A"};
    const frag_pass into_a = {.target = "A"};
    const frag_pass_input from_a = {"image", .target = "A"};
    CHECK_OK(try_graph(a, into_a, from_a));
    CHECK_FAILS(try_graph(a, (frag_pass){.target = "B"}, from_a), FRAG_ERROR_ARGUMENT,
                "pass 0: there is no target called 'B'");
    CHECK_FAILS(try_graph(a, (frag_pass){0}, from_a), FRAG_ERROR_ARGUMENT, "only the last pass");
    CHECK_FAILS(try_graph(a, into_a, (frag_pass_input){"imag", .target = "A"}), FRAG_ERROR_ARGUMENT,
                "did you mean 'image'");
    CHECK_FAILS(try_graph(a, into_a, (frag_pass_input){"gain", .target = "A"}), FRAG_ERROR_ARGUMENT,
                "gain is not a sampler");
    CHECK_FAILS(try_graph((frag_target){"A", .width = 16, .cube = true}, into_a, from_a),
                FRAG_ERROR_ARGUMENT, "but A is a cubemap");
}
