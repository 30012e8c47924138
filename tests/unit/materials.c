/* OBJ's groups and edges, and MTL libraries as exporters write them. */
#include "check.h"

#include "system/path.h"

#include <softfrag.h>

static void save(const char *name, const char *text) {
    CHECK_OK(frag_file_save(scratch_path(name), text, strlen(text), &test_error));
}

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define PICTURE "P3 1 1 255 10 20 30\n"

static frag_mesh load(const char *obj, const char *mtl) {
    frag_mesh mesh;
    frag_make_folder(scratch_path("model"));
    save("model/my lib.mtl", mtl);
    CHECK_OK(frag_mesh_parse(&mesh, obj, strlen(obj), NULL, &test_error));
    CHECK_OK(
        frag_mesh_load_materials(&mesh, scratch_path("model/a.obj"), (frag_cpu){0}, &test_error));
    return mesh;
}

TEST(groups_are_runs_of_one_name_and_one_material) {
    frag_mesh mesh = load(SQUARE "f 1 2 3\no chair\ng left leg\nusemtl Material #25\nf 1 2 3 4\n"
                                 "usemtl WOOD # a comment\nf 2 3 4\ng unused\nmtllib MY LIB.MTL\n",
                          "newmtl wood\nnewmtl Material #2\nnewmtl Material #25\n");
    const frag_group *g = mesh.groups;
    CHECK(mesh.group_count == 3 && mesh.material_count == 3 && !mesh.notes);
    CHECK(strcmp(g[0].name, "") == 0 && !g[0].material && g[0].triangle_count == 1);
    CHECK(strcmp(g[1].name, "left leg") == 0 && g[1].material == mesh.materials + 2);
    CHECK(g[1].first_triangle == 1 && g[1].triangle_count == 2);
    CHECK(g[2].material == mesh.materials && g[2].first_vertex == 1 && g[2].vertex_count == 3);
    frag_mesh_free(&mesh);
}

TEST(each_edge_shows_once_and_no_diagonal_does) {
    frag_mesh mesh = load(SQUARE "v 1 0 1\nv 1 1 1\ns off\nf 1 2 3 4\nf 2 5 6 3\n", "");
    int edges = 0;
    for (int i = 0; i < 3 * mesh.triangle_count; i++)
        edges += !(mesh.hidden_sides[i / 3] >> i % 3 & 1);
    CHECK(mesh.vertex_count == 8 && edges == 7);
    frag_mesh_free(&mesh);
}

TEST(colors_and_opacity) {
    frag_mesh mesh =
        load("mtllib my lib.mtl\n" SQUARE "f 1 2 3\n",
             "\xef\xbb\xbfnewmtl a\r\n\tKd 0.5 0.25 1\r\nKS .5\r\nNs 96\r\nd 0.75\r\nTr 0.5\r\n"
             "newmtl b\nTr 0.25\nKs 1 1 1\nillum 1\nKd 0,5 0,5 0,5\nnewmtl c\nTr 1\n");
    const frag_material *m = mesh.materials;
    CHECK(m[0].diffuse.y == 0.25f && m[0].specular.z == 0.5f && m[0].shininess == 96);
    CHECK(m[0].opacity == 0.75f && m[1].opacity == 0.75f && m[2].opacity == 1);
    CHECK(m[1].specular.x == 0 && m[1].diffuse.x == 0.8f);
    CHECK(strstr(mesh.notes, "my lib.mtl:11: Kd is left out, as it needs decimal points"));
    frag_mesh_free(&mesh);
}

static frag_mesh load_with_map(const char *arguments) {
    char mtl[FRAG_MAX_PATH + 100];
    snprintf(mtl, sizeof mtl, "newmtl a\nKd 0 0 0\nmap_Kd %s\nmap_d %s\n", arguments, arguments);
    return load("mtllib my lib.mtl\nusemtl a\n" SQUARE "f 1 2 3\n", mtl);
}

TEST(a_map_is_found_however_it_is_written) {
    static const char *const spellings[] = {
        "Textures/old wood.ppm",
        ".\\textures\\\\OLD WOOD.PPM  ",
        "\"Textures/old wood.ppm\"",
        "C:\\Users\\someone\\Textures\\old wood.ppm",
        "../../elsewhere/old wood.ppm",
        "-bm 1 -s 2 3 -o 0.5 -clamp on -imfchan r Textures/old wood.ppm # oak"};
    frag_make_folder(scratch_path("model")), frag_make_folder(scratch_path("model/Textures"));
    save("model/Textures/old wood.ppm", PICTURE);
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        frag_mesh mesh = load_with_map(spellings[i]);
        const frag_map map = mesh.materials->diffuse_map;
        CHECK_THAT(map.texture && !mesh.notes, "%s", spellings[i]);
        CHECK(map.texture == mesh.materials->opacity_map.texture && mesh.materials->diffuse.x == 1);
        CHECK(i < 5 ? map.scale.y == 1 && !map.clamp
                    : map.scale.y == 3 && map.offset.x == 0.5f && map.clamp);
        frag_mesh_free(&mesh);
    }
}

TEST(what_is_missing_or_outside_the_folder_is_named) {
    save("outside.ppm", PICTURE);
    frag_make_folder(scratch_path("model"));
    save("model/broken.png", "not a picture");
    const char *const maps[] = {"../outside.ppm", scratch_path("outside.ppm"), "nowhere.png",
                                "broken.png"};
    for (int i = 0; i < 4; i++) {
        frag_mesh mesh = load_with_map(maps[i]);
        CHECK(!mesh.materials->diffuse_map.texture && mesh.notes &&
              strstr(mesh.notes, i < 2 ? "outside.ppm" : maps[i]));
        frag_mesh_free(&mesh);
    }
    frag_mesh mesh =
        load("mtllib gone.mtl my lib.mtl\nusemtl a\n" SQUARE "f 1 2 3\n", "newmtl a\n");
    CHECK(mesh.groups->material && strstr(mesh.notes, "library 'gone.mtl' is not in its folder"));
    frag_mesh_free(&mesh);
}
