/* Rendering projects: random wirings against a model that runs every pass of every frame. */
#include "projects.h"

#include "core/util.h"
#include "shadertoy/project.h"

#include <stdio.h>
#include <stdlib.h>

enum { BUFFERS = 4, PASSES = BUFFERS + 1, FRAMES = 12, WIDTH = 5, MODULUS = 251, UNWIRED = -1 };

/* Whole numbers that depend on every input, read from the next pixel so that a pass which drew over
 * its own input would show. The passes share their name and code, so they compile once. */
#define MIXER                                                                                     \
    "float at(sampler2D s, vec2 p) { return texelFetch(s, ivec2((int(p.x) + 1) %% 5, 0), 0).x; }" \
    "void mainImage(out vec4 o, vec2 p) {"                                                        \
    "    float sum = 3. * at(iChannel0, p) + 5. * at(iChannel1, p) + floor(p.x) + iMouse.x;"      \
    "    o = vec4((int(sum) + 7 * iFrame) %% 251, iTime, 0, 1);"                                  \
    "}"

typedef struct wiring {
    int reads[PASSES][2];
} wiring;

static frag_project *project;

static frag_status load(const char *text) {
    frag_project_free(project);
    frag_project_options options = {text, .glsl.cache = scratch_path("cache"), .threads = 1};
    return frag_project_load(&project, "p.json", &options, &test_error);
}

static void load_wiring(const wiring *wires) {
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

/* iMouse.x is twice the frame's number. */
static void model(const wiring *wires, int shown[FRAMES][WIDTH]) {
    int held[1 + PASSES][WIDTH] = {{0}}; /* from UNWIRED on */
    for (int frame = 0; frame < FRAMES; frame++)
        for (int pass = 0; pass < PASSES; pass++) {
            const int *a = held[1 + wires->reads[pass][0]], *b = held[1 + wires->reads[pass][1]];
            for (int x = 0; x < WIDTH; x++)
                shown[frame][x] =
                    (3 * a[(x + 1) % WIDTH] + 5 * b[(x + 1) % WIDTH] + x + 9 * frame) % MODULUS;
            memcpy(held[1 + pass], shown[frame], sizeof shown[frame]);
        }
}

static frag_status render(frag_job job, frag_vec4 row[WIDTH]) {
    static const frag_key keys[] = {{"iMouse", 0, {0}}, {"iMouse", 2, {2 * 16}}};
    if (!job.params) job.keys = keys, job.key_count = 2;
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
        model(&wires, shown);
        load_wiring(&wires);
        for (int turn = 0; turn < 8; turn++) {
            int frame = random_int(0, FRAMES - 1), start = random_int(0, frame);
            frag_vec4 row[WIDTH];
            CHECK_OK(render((frag_job){.time = start / 8.0, .first_frame = frame - start}, row));
            for (int x = 0; x < WIDTH; x++)
                CHECK_THAT(row[x].x == (float)shown[frame][x], "round %d, frame %d", round, frame);
        }
    }
}

static const wiring feedback = {{{0, UNWIRED}, {1, 0}, {2, 2}, {1, UNWIRED}, {3, UNWIRED}}};
static const wiring delayed = {{{1, UNWIRED}, {UNWIRED, UNWIRED}, {2, 2}, {3, 3}, {0, UNWIRED}}};
static const wiring straight = {{{UNWIRED, UNWIRED}, {0, 0}, {2, 2}, {3, 3}, {1, UNWIRED}}};

TEST(only_what_is_read_takes_memory) {
    frag_vec4 row[WIDTH];
    load_wiring(&feedback);
    CHECK_OK(render((frag_job){.first_frame = 3}, row));
    int textures = 0;
    for (const toy_stage *stage = project->stages; stage < project->stages + BUFFERS; stage++) {
        textures += (stage->drawn.memory != NULL) + (stage->own_spare.memory != NULL);
        CHECK(stage->drawn.level_count <= 1);
    }
    CHECK(textures == 4 && !project->stages[2].shader); /* A, B, D and one spare */
}

TEST(without_feedback_a_late_frame_is_quick) {
    frag_vec4 row[WIDTH];
    load_wiring(&delayed);
    CHECK(project->history == 1);
    CHECK_OK(render((frag_job){.time = 1e7, .timeout = 5}, row));
}

TEST(only_a_stepped_project_snaps_to_frames) {
    frag_vec4 row[WIDTH];
    load_wiring(&straight);
    CHECK_OK(render((frag_job){.time = -0.3}, row));
    CHECK(row[0].y == -0.3f && !(project->shader.flags & FRAG_SHADER_STEPPED));
    load_wiring(&feedback);
    CHECK_OK(render((frag_job){.time = 0.3}, row));
    CHECK(row[0].y == 0.25f && project->shader.flags & FRAG_SHADER_STEPPED);
    CHECK_FAILS(render((frag_job){.time = -1}, row), FRAG_ERROR_ARGUMENT, "start at time 0");
}

static float with_mouse(float x, int frame) {
    frag_vec4 row[WIDTH], params[4] = {{x, 0, 0, 0}};
    CHECK(project->shader.params_size <= sizeof params);
    CHECK_OK(render((frag_job){.params = params, .first_frame = frame}, row));
    return row[0].x;
}

TEST(new_parameters_steer_later_frames_and_redo_the_same_one) {
    load_wiring(&feedback);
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
    load_wiring(&feedback);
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
    if (atomic_flag_test_and_set(&project->in_use))
        *(frag_status *)status = render((frag_job){0}, row);
    else
        atomic_flag_clear(&project->in_use);
    return false;
}

TEST(two_renders_cannot_share_the_buffers) {
    load_wiring(&feedback);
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
