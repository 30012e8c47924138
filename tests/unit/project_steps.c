/* Rendering projects: random wirings against a model that runs every pass of every frame. */
#include "projects.h"

#include "core/util.h"
#include "graph/graph.h"
#include "hosts/shadertoy/project.h"

#include <stdio.h>
#include <stdlib.h>

enum { BUFFERS = 4, PASSES = BUFFERS + 1, FRAMES = 24, WIDTH = 5, MODULUS = 256, UNWIRED = -1 };

/* Whole numbers that depend on every input, read from the next pixel so that a pass which drew over
 * its own input would show. The passes share their name and code, so they compile once. */
#define MIXER                                                                                     \
    "float at(sampler2D s, vec2 p) { return texelFetch(s, ivec2((int(p.x) + 1) %% 5, 0), 0).x; }" \
    "void mainImage(out vec4 o, vec2 p) {"                                                        \
    "    float sum = iMouse.y * (at(iChannel0, p) + 5. * at(iChannel1, p)) + floor(p.x);"         \
    "    int now = int(iMouse.x) + 7 * min(iFrame, 6);"                                           \
    "    o = vec4((int(sum) + now) %% 256, min(iTime, 0.5), 0, 1);"                               \
    "}"

/* With an odd weight every frame leaves its mark for good; with 16, feedback soon settles. */
enum { LASTING = 3, FADING = 16 };
static int weight;

typedef struct wiring {
    int reads[PASSES][2];
} wiring;

static frag_project *project;
static const frag_texture *channel_1;

static frag_status load(const char *text) {
    frag_project_free(project);
    frag_project_options options = {text, .channels[1] = channel_1, .threads = 1};
    return frag_project_load(&project, "p.json", &options, &test_error);
}

static void load_wiring(const wiring *wires, int input_weight) {
    weight = input_weight;
    char passes[4096] = "";
    for (int pass = 0; pass < PASSES; pass++) {
        sprintf(strchr(passes, 0), "%s{'name':'mixer','type':'%s','code':'" MIXER "','inputs':[",
                pass ? "," : "", pass < BUFFERS ? "buffer" : "image");
        for (int i = 0; i < 2; i++)
            sprintf(strchr(passes, 0), "{'channel':%d,'ctype':'%s','id':%d}%s", i,
                    wires->reads[pass][i] == UNWIRED ? "keyboard" : "buffer",
                    257 + wires->reads[pass][i], i ? "]}" : ",");
    }
    CHECK_OK(load(json_text("{'renderpass':[%s]}", passes)));
}

/* iMouse.x rises by 2 a frame to 8, rests, and jumps to 21 at frame 16. */
static void model(const wiring *wires, int shown[FRAMES][WIDTH]) {
    int held[1 + PASSES][WIDTH] = {{0}}; /* from UNWIRED on */
    for (int frame = 0; frame < FRAMES; frame++)
        for (int pass = 0; pass < PASSES; pass++) {
            const int *a = held[1 + wires->reads[pass][0]], *b = held[1 + wires->reads[pass][1]];
            int now = (frame < 16 ? frag_int_min(2 * frame, 8) : 21) + 7 * frag_int_min(frame, 6);
            for (int x = 0; x < WIDTH; x++)
                shown[frame][x] =
                    (weight * (a[(x + 1) % WIDTH] + 5 * b[(x + 1) % WIDTH]) + x + now) % MODULUS;
            memcpy(held[1 + pass], shown[frame], sizeof shown[frame]);
        }
}

static frag_status render(frag_job job, frag_vec4 row[WIDTH]) {
    const frag_key keys[] = {{"iMouse", 0, {0, weight}},
                             {"iMouse", 0.5, {8, weight}},
                             {"iMouse", 2, {8, weight}},
                             {"iMouse", 2, {21, weight}}};
    if (!job.params) job.keys = keys, job.key_count = FRAG_COUNT(keys);
    job.shader = frag_project_shader(project);
    job.fps = 8;
    job.cpu.threads = 1;
    return frag_render(&job, &(frag_image){row, WIDTH, 1, .format = FRAG_RGBA32F}, &test_error);
}

TEST(frames_in_any_order_match_a_whole_run) {
    for (int round = 0; round < 150; round++) {
        wiring wires;
        for (int i = 0; i < 2 * PASSES; i++)
            wires.reads[i / 2][i % 2] = random_int(0, 2) ? random_int(0, BUFFERS - 1) : UNWIRED;
        int shown[FRAMES][WIDTH];
        load_wiring(&wires, round % 2 ? LASTING : FADING);
        model(&wires, shown);
        for (int turn = 0; turn < 8; turn++) {
            int frame = random_int(0, FRAMES - 1), start = random_int(0, frame);
            frag_vec4 row[WIDTH];
            CHECK_OK(render((frag_job){.time = start / 8.0, .first_frame = frame - start}, row));
            for (int x = 0; x < WIDTH; x++)
                CHECK_THAT(row[x].x == (float)shown[frame][x], "round %d, frame %d: %g, not %d",
                           round, frame, (double)row[x].x, shown[frame][x]);
        }
    }
}

static const wiring feedback = {{{0, UNWIRED}, {1, 0}, {2, 2}, {1, UNWIRED}, {3, UNWIRED}}};
static const wiring delayed = {{{1, UNWIRED}, {UNWIRED, UNWIRED}, {2, 2}, {3, 3}, {0, UNWIRED}}};
static const wiring straight = {{{UNWIRED, UNWIRED}, {0, 0}, {2, 2}, {3, 3}, {1, UNWIRED}}};

TEST(only_what_is_read_takes_memory) {
    frag_vec4 row[WIDTH];
    load_wiring(&feedback, LASTING);
    CHECK_OK(render((frag_job){.first_frame = 3}, row));
    int textures = 0;
    for (int i = 0; i < project->graph->target_count; i++) {
        const graph_target *target = &project->graph->targets[i];
        textures += (target->texture.memory != NULL) + (target->spare.memory != NULL);
        CHECK(target->texture.level_count <= 1);
    }
    CHECK(textures == 4 && !project->stages[2].shader); /* A, B, D and one spare */
}

TEST(without_feedback_a_late_frame_is_quick) {
    frag_vec4 row[WIDTH];
    load_wiring(&delayed, LASTING);
    CHECK(project->graph->history == 1);
    CHECK_OK(render((frag_job){.time = 1e7, .timeout = 5}, row));
}

TEST(buffers_that_have_settled_are_left_alone) {
    frag_vec4 row[WIDTH];
    load_wiring(&feedback, FADING);
    CHECK_OK(render((frag_job){.first_frame = 40}, row));
    uint64_t draws = project->graph->now;
    CHECK_OK(render((frag_job){.first_frame = 1000}, row));
    CHECK(project->graph->now == draws);
}

TEST(a_given_texture_may_change_between_renders) {
    frag_vec4 texels[WIDTH] = {{0}}, row[WIDTH];
    static frag_texture given;
    CHECK_OK(frag_texture_wrap(&given, &(frag_image){texels, WIDTH, 1, .format = FRAG_RGBA32F},
                               false, &test_error));
    channel_1 = &given;
    load_wiring(&straight, LASTING);
    channel_1 = NULL;
    CHECK_OK(render((frag_job){.time = 9}, row));
    float before = row[0].x;
    texels[3].x = 1; /* only Buffer A's pixel 2 carries this to pixel 0 */
    CHECK_OK(render((frag_job){.time = 9}, row));
    frag_texture_free(&given);
    CHECK(row[0].x != before);
}

TEST(only_a_stepped_project_snaps_to_frames) {
    frag_vec4 row[WIDTH];
    load_wiring(&straight, LASTING);
    CHECK_OK(render((frag_job){.time = -0.3}, row));
    CHECK(row[0].y == -0.3f && !(project->graph->shader.flags & FRAG_SHADER_STEPPED));
    load_wiring(&feedback, LASTING);
    CHECK_OK(render((frag_job){.time = 0.3}, row));
    CHECK(row[0].y == 0.25f && project->graph->shader.flags & FRAG_SHADER_STEPPED);
    CHECK_FAILS(render((frag_job){.time = -1}, row), FRAG_ERROR_ARGUMENT, "start at time 0");
}

static float with_mouse(float x, int frame) {
    frag_vec4 row[WIDTH], params[4] = {{x, LASTING, 0, 0}};
    CHECK(project->graph->shader.params_size <= sizeof params);
    CHECK_OK(render((frag_job){.params = params, .first_frame = frame}, row));
    return row[0].x;
}

TEST(new_parameters_steer_later_frames_and_redo_the_same_one) {
    load_wiring(&feedback, LASTING);
    float steady = with_mouse(2, 5);
    with_mouse(1, 4);
    float steered = with_mouse(2, 5);
    CHECK(steered != steady && with_mouse(2, 5) == steered);
    frag_project_rewind(project);
    CHECK(with_mouse(2, 5) == steady);
    with_mouse(1, 5);
    CHECK(with_mouse(2, 5) == steady);
}

static bool counts_down(void *left) { return --*(int *)left < 0; }

TEST(a_cancelled_step_leaves_no_trace) {
    load_wiring(&feedback, LASTING);
    int shown[FRAMES][WIDTH], left = 15;
    model(&feedback, shown);
    frag_vec4 row[WIDTH];
    CHECK_OK(render((frag_job){.first_frame = 1}, row));
    frag_job job = {.first_frame = FRAMES - 1, .cancel = {counts_down, &left}};
    CHECK_FAILS(render(job, row), FRAG_ERROR_CANCELLED, "cancelled");
    CHECK_FAILS(render((frag_job){.time = 1e7, .timeout = 0.01}, row), FRAG_ERROR_TIMEOUT,
                "timeout");
    CHECK_OK(render((frag_job){.first_frame = FRAMES - 1}, row));
    CHECK(row[0].x == (float)shown[FRAMES - 1][0]);
}

static bool renders_again(void *status) {
    frag_vec4 row[WIDTH];
    if (atomic_flag_test_and_set(&project->graph->in_use))
        *(frag_status *)status = render((frag_job){0}, row);
    else
        atomic_flag_clear(&project->graph->in_use);
    return false;
}

TEST(two_renders_cannot_share_the_buffers) {
    load_wiring(&feedback, LASTING);
    frag_status second = FRAG_OK;
    frag_vec4 row[WIDTH];
    CHECK_OK(render((frag_job){.cancel = {renders_again, &second}}, row));
    CHECK(second == FRAG_ERROR_ARGUMENT && strstr(test_error.message, "another render"));
}

TEST(errors_name_the_pass_and_its_own_line) {
    static const char *const cases[][3] = {
        {"\\n\\n", "\\nfloat x = y;", "p.json: Buf A:2:11: "},
        {"\\n\\nfloat x = y;", "", "p.json: Common:3:11: "},
    };
    for (int i = 0; i < FRAG_COUNT(cases); i++)
        CHECK_FAILS(
            load(json_text("{'renderpass':[{'type':'image','code':'','inputs':[{'channel':0,"
                           "'ctype':'buffer','id':257}]},{'type':'common','code':'%s'},"
                           "{'type':'buffer','name':'Buf A','code':'%s'}]}",
                           cases[i][0], cases[i][1])),
            FRAG_ERROR_DATA, cases[i][2]);
    CHECK(!project);
}
