#include "check.h"

#include <softfrag/scene.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

static frag_status parse(frag_mesh *mesh, const char *text) {
    return frag_mesh_parse(mesh, text, strlen(text), "a.obj", &test_error);
}

static bool equal(frag_vec3 a, frag_vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

TEST(every_spelling_of_a_square_gives_the_same_mesh) {
    const char *spellings[] = {
        SQUARE "f 1 2 3 4\n",
        SQUARE "f -4 -3 -2 -1",
        "f 1 2 3 4\n" SQUARE,
        SQUARE "f 1 2 3\nf 1// 3/ 4",
        SQUARE "vn 0 0 5\nf 1//1 2//1 3//-1 4//1",
        SQUARE "vn 0 0 0\nvt 0\nf 1/1/1 2/1/1 3/1/1 4/1/1",
        SQUARE "vn nan nan nan\nvn -nan(ind) 1 0\nvn 1 0 1.#QNAN0\nvn Infinity 1e99 0\n"
               "f 1//1 2//2 3//3 4//4",
        SQUARE "vt NaN 1\nvt 1 -inf\nvt 1 -1.#INF\nvt 0 0 nan\nf 1/1 2/2 3/3 4/4",
        SQUARE "f 1/0/0 2/1/1 3/-1/-1 4/99999999999/7",
        "v 0 0 0#a\nv 1 0 0\nv 1 1 0\nv 0 1 0.#inf\nf 1 2 3 4",
        SQUARE "f 1 2 \\\r\n 3\\\n4 # the only face",
        SQUARE "v 9 9 9\nmtllib a b.mtl\no caf\xc3\xa9\ng\nusemtl x\ns off\nl 1 5\nf 1 2 3 4\n",
        "\xef\xbb\xbfv 0 0 0\r\n\r\n\tv +1. .0 -0 1\r\nv\t1e0  10E-1 0 \rv 0 0.1e+1 0\rf 1 2 3 4\r",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        frag_mesh mesh;
        CHECK_OK(parse(&mesh, spellings[i]));
        CHECK(mesh.vertex_count == 4 && mesh.triangle_count == 2 && !mesh.colors);
        CHECK(memcmp(mesh.indices, (uint32_t[]){0, 1, 2, 0, 2, 3}, 6 * sizeof(uint32_t)) == 0);
        CHECK(equal(mesh.center, (frag_vec3){0.5f, 0.5f, 0}) && mesh.radius == sqrtf(0.5f));
        for (int v = 0; v < 4; v++) {
            CHECK(equal(mesh.normals[v], (frag_vec3){0, 0, 1}));
            CHECK(mesh.texcoords[v].x == 0 && mesh.texcoords[v].y == 0);
        }
        frag_mesh_free(&mesh);
    }
}

TEST(a_mistake_in_a_mesh_names_its_line) {
    const char *cases[][2] = {
        {SQUARE "f 1 2 5", "a.obj:5: there is no vertex 5: the file has 4"},
        {SQUARE "\r\nf 0 1 2", "a.obj:6: there is no vertex 0"},
        {SQUARE "f 1 2 -5", "a.obj:5: there is no vertex -5"},
        {SQUARE "f 1 2 99999999999999999999", "a.obj:5: there is no vertex"},
        {SQUARE "f 1 2 3.0", "a.obj:5: '3.0' is not a corner"},
        {SQUARE "f 1 2 /3", "a.obj:5: '/3' is not a corner"},
        {SQUARE "f 1 2", "a.obj:5: a face needs 3 corners"},
        {"v 1 2", "a.obj:1: a vertex needs 3 numbers"},
        {"#\nv 0,5 0 0", "a.obj:2: '0,5' is not a finite number; OBJ has decimal points"},
        {"v nan 0 0", "'nan' is not a finite number"},
        {"v 0 0 -1.#IND00", "'-1.#IND00' is not a finite number"},
        {"vn 0 0 one", "'one' is not a finite number"},
        {"v 1e39 0 0", "'1e39' is not a finite number"},
        {"v 1e 0 0", "'1e' is not a finite number"},
        {"v . 0 0", "'.' is not a finite number"},
        {SQUARE "l 1 5", "a.obj:5: there is no vertex 5: the file has 4"},
        {SQUARE "l 1 two", "a.obj:5: 'two' is not a corner"},
        {"l 1 2", "a.obj: no vertices"},
        {"", "a.obj: no vertices"},
    };
    frag_mesh mesh;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        CHECK_FAILS(parse(&mesh, cases[i][0]), FRAG_ERROR_DATA, cases[i][1]);
        CHECK(mesh.positions == NULL);
    }
    CHECK_FAILS(frag_mesh_parse(&mesh, "\xff\xfev\0 \0", 6, "a.obj", &test_error), FRAG_ERROR_DATA,
                "saved as UTF-8");
    CHECK_FAILS(frag_mesh_load(&mesh, scratch_path("no.obj"), &test_error), FRAG_ERROR_SYSTEM,
                "no.obj");
}

TEST(without_faces_every_position_is_a_vertex) {
    frag_mesh mesh;
    CHECK_OK(parse(&mesh, "vn 0 2 0\nv 5000000.25 0 0 255 0 0\nvn 3 0 0\nv 5000001.25 0 0\n"));
    CHECK(mesh.vertex_count == 2 && mesh.triangle_count == 0 && mesh.group_count == 0);
    CHECK(mesh.origin[0] + (double)mesh.positions[1].x == 5000001.25 && mesh.radius == 0.5f);
    CHECK(equal(mesh.normals[0], (frag_vec3){0, 1, 0}));
    CHECK(equal(mesh.normals[1], (frag_vec3){1, 0, 0}));
    CHECK(equal(mesh.colors[0], (frag_vec3){1, 0, 0}));
    frag_mesh_free(&mesh);
    CHECK_OK(parse(&mesh, SQUARE "l\n"));
    frag_mesh_free(&mesh);
    CHECK_OK(parse(&mesh, SQUARE "vn 1 0 0\nl 2/1 -1\nl 1\nl\n"));
    CHECK(mesh.vertex_count == 4 && equal(mesh.normals[0], (frag_vec3){0, 0, 1}));
    frag_mesh_free(&mesh);
}

TEST(printed_floats_are_read_back_exactly) {
    for (int i = 0; i < 2000; i++) {
        float x = ldexpf(random_float(-1, 1), random_int(-140, 127));
        char text[400];
        snprintf(text, sizeof text, "v %.9g %.30e %.160f\nv 0 0 0\nf 1 2 2", (double)x, (double)x,
                 (double)x);
        frag_mesh mesh;
        CHECK_OK(parse(&mesh, text));
        CHECK_THAT(equal(mesh.positions[0], (frag_vec3){x, x, x}), "%s", text);
        frag_mesh_free(&mesh);
    }
}

TEST(seams_split_vertices_and_colors_follow_positions) {
    frag_mesh mesh;
    CHECK_OK(parse(&mesh, "v 0 0 0\nv 1 0 0 .5 0 1\nv 1 1 0\nv 0 1 0\nvt .25 .5\nvt 1 1 0\n"
                          "f 1/1 2/1 3/1\nf 1/2 3/1 4/1\nf 1/2 2/1 4/1"));
    CHECK(mesh.vertex_count == 5 && mesh.indices[3] == 3 && mesh.indices[6] == 3);
    CHECK(mesh.texcoords[0].x == 0.25f && mesh.texcoords[0].y == 0.5f && mesh.texcoords[3].x == 1);
    for (int v = 0; v < 5; v++)
        CHECK(equal(mesh.colors[v], v == 1 ? (frag_vec3){0.5f, 0, 1} : (frag_vec3){1, 1, 1}));
    frag_mesh_free(&mesh);
}

TEST(colors_may_count_to_255) {
    const struct {
        const char *first, *second;
        frag_vec3 expected;
    } cases[] = {
        {"204 102 51", "0 0 0", {0.8f, 0.4f, 0.2f}},
        {"1 0 1", "255.000 0 0", {1 / 255.0f, 0, 1 / 255.0f}},
        {"1 0 1", "0 1 0", {1, 0, 1}},
        {"4 2 1", "0.5 0 0", {4, 2, 1}},
        {"", "255 0 0", {1, 1, 1}},
        {"nan 0 0", "255 0 0", {1, 1, 1}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[100];
        snprintf(text, sizeof text, "v 0 0 0 %s\nv 1 0 0 %s\nv 0 1 0\nf 1 2 3", cases[i].first,
                 cases[i].second);
        frag_mesh mesh;
        CHECK_OK(parse(&mesh, text));
        CHECK_THAT(equal(mesh.colors[0], cases[i].expected), "%s", text);
        CHECK(equal(mesh.colors[2], (frag_vec3){1, 1, 1}));
        frag_mesh_free(&mesh);
    }
}

TEST(a_model_keeps_its_detail_wherever_it_lies) {
    for (int i = 0; i < 500; i++) {
        double place = ldexp((double)random_float(-1, 1), random_int(0, 26));
        double x = place + (double)random_float(1, 2), y = (double)random_float(1, 2) - place;
        char text[300];
        snprintf(text, sizeof text, "v 0 0 0\nv %.17g %.17g 0\nv %.17g %.17g 1\nf 2 3 3", place,
                 -place, x, y);
        frag_mesh mesh;
        CHECK_OK(parse(&mesh, text));
        CHECK_THAT(fabs(mesh.origin[0] + (double)mesh.positions[1].x - x) < 1e-4, "%s", text);
        CHECK_THAT(fabs(mesh.origin[1] + (double)mesh.positions[1].y - y) < 1e-4, "%s", text);
        CHECK(fabs(place) > 500 || (mesh.origin[0] == 0 && mesh.positions[1].z == 1));
        frag_mesh_free(&mesh);
    }
}

TEST(missing_normals_are_smooth_but_keep_creases) {
    frag_mesh mesh;
    CHECK_OK(parse(&mesh, SQUARE "v -1 0 -.2\nv 1 0 -.2\nf 1 6 4\nf 1 4 5"));
    CHECK(mesh.vertex_count == 4 && equal(mesh.normals[0], (frag_vec3){0, 0, 1}));
    frag_mesh_free(&mesh);
    CHECK_OK(parse(&mesh, SQUARE "v 0 0 -1\nf 1 2 4\nf 1 4 5"));
    CHECK(mesh.vertex_count == 6 && equal(mesh.normals[0], (frag_vec3){0, 0, 1}));
    CHECK(equal(mesh.normals[3], (frag_vec3){-1, 0, 0}));
    frag_mesh_free(&mesh);
}

TEST(smoothing_groups_decide_where_normals_are_shared) {
    /* Face 1 2 4 meets 1 4 5 at 11 degrees, 1 4 6 at 90 and 1 4 2 back to back. */
    const struct {
        const char *faces;
        int vertices;
    } cases[] = {
        {"s off\nf 1 2 4\nf 1 4 5", 6}, {"s 0\nf 1 2 4\nf 1 4 5", 6},
        {"s off\nf 1 2 4\nf 2 3 4", 4}, {"s 1\nf 1 2 4\ns 2\nf 1 4 5", 6},
        {"s 7\nf 1 2 4\nf 1 4 6", 4},   {"s on\nf 1 2 4\ns 1\nf 1 4 6", 4},
        {"s 1\nf 1 2 4\nf 1 4 2", 6},   {"s\nf 1 2 4\nf 1 4 5", 4},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[200];
        snprintf(text, sizeof text, SQUARE "v -1 0 -.2\nv 0 0 -1\n%s", cases[i].faces);
        frag_mesh mesh;
        CHECK_OK(parse(&mesh, text));
        CHECK_THAT(mesh.vertex_count == cases[i].vertices, "%s", cases[i].faces);
        bool square_on = strstr(text, "f 1 4 6");
        if (square_on) CHECK(equal(mesh.normals[0], (frag_vec3){-sqrtf(0.5f), 0, sqrtf(0.5f)}));
        if (mesh.vertex_count == 6) CHECK(equal(mesh.normals[0], (frag_vec3){0, 0, 1}));
        frag_mesh_free(&mesh);
    }
}

/* Reads an outline as one face, in the plane of two axes. */
static frag_status parse_outline(frag_mesh *mesh, const frag_vec2 *outline, int count, int axis) {
    FILE *file = open_printout();
    for (int i = 0; i < count; i++) {
        double p[3] = {0};
        p[axis] = (double)outline[i].x, p[(axis + 1) % 3] = (double)outline[i].y;
        fprintf(file, "v %.9g %.9g %.9g\n", p[0], p[1], p[2]);
    }
    for (int i = 0; i < count; i++) fprintf(file, i ? " %d" : "f %d", i + 1);
    char *text = close_printout(file);
    frag_status status = parse(mesh, text);
    free(text);
    return status;
}

static double twice_area(frag_vec2 a, frag_vec2 b, frag_vec2 c) {
    return ((double)b.x - (double)a.x) * ((double)c.y - (double)a.y) -
           ((double)b.y - (double)a.y) * ((double)c.x - (double)a.x);
}

/* Triangles that overlap or stick out have more area than the outline. */
static void check_outline(const frag_vec2 *outline, int count) {
    frag_mesh mesh;
    CHECK_OK(parse_outline(&mesh, outline, count, random_int(0, 2)));
    CHECK(mesh.triangle_count == count - 2);
    double whole = 0, parts = 0;
    for (int i = 2; i < count; i++) whole += twice_area(outline[0], outline[i - 1], outline[i]);
    for (const uint32_t *t = mesh.indices; t < mesh.indices + 3 * mesh.triangle_count; t += 3) {
        double area = twice_area(outline[t[0]], outline[t[1]], outline[t[2]]);
        CHECK(area * whole >= 0);
        parts += area;
    }
    CHECK(fabs(parts - whole) < 1e-9 * fabs(whole));
    frag_mesh_free(&mesh);
}

static void make_star(frag_vec2 *outline, int count, float smallest) {
    float step = (random_int(0, 1) ? 6.2831853f : -6.2831853f) / (float)count;
    for (int i = 0; i < count; i++) {
        float radius = random_float(smallest, 1);
        outline[i] = (frag_vec2){radius * cosf(step * (float)i), radius * sinf(step * (float)i)};
    }
}

TEST(concave_faces_are_covered_exactly) {
    frag_vec2 outline[60];
    for (int i = 0; i < 300; i++) {
        int count = random_int(4, 60);
        make_star(outline, count, 0.1f);
        check_outline(outline, count);
    }
    /* Towers on a grid, with many corners in line and some repeated. */
    for (int i = 0; i < 300; i++) {
        int towers = random_int(2, 20), count = 0;
        for (int x = 0; x < towers; x++) {
            float height = (float)random_int(1, 4);
            outline[count++] = (frag_vec2){(float)x, height};
            outline[count++] = (frag_vec2){(float)x + 1, height};
        }
        outline[count++] = (frag_vec2){(float)towers, 0}, outline[count++] = (frag_vec2){0, 0};
        check_outline(outline, count);
    }
    const frag_vec2 with_hole[] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0},
                                   {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    check_outline(with_hole, 10);
}

TEST(only_concave_faces_have_limits) {
    enum { MOST = 65536 };
    static frag_vec2 outline[MOST + 1];
    for (int i = 0; i <= MOST; i++) outline[i] = (frag_vec2){(float)i, i < MOST ? 0 : 1};
    check_outline(outline, MOST + 1);
    make_star(outline, MOST, 0.3f);
    check_outline(outline, MOST);
    frag_mesh mesh;
    CHECK_FAILS(parse_outline(&mesh, outline, MOST + 1, 0), FRAG_ERROR_LIMIT,
                "a.obj:65538: a concave face has 65537 corners");
    /* Beside one far corner, the others seem to be all in one place. */
    make_star(outline, MOST / 4, 0.01f);
    outline[0].x = 1e9f;
    CHECK_FAILS(parse_outline(&mesh, outline, MOST / 4, 0), FRAG_ERROR_LIMIT, "too tangled");
}

TEST(a_file_past_the_limit_is_refused_unread) {
    frag_mesh mesh;
    CHECK_FAILS(frag_mesh_parse(&mesh, "", ((size_t)1 << 30) + 1, "a.obj", &test_error),
                FRAG_ERROR_LIMIT, "the limit of 1024 MB");
}
