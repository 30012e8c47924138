/* Any text is refused with a message, or gives a mesh that is whole. */
#include <softfrag/scene.h>

#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_whole(const frag_mesh *mesh) {
    for (int i = 0; i < 3 * mesh->triangle_count; i++)
        if (mesh->indices[i] >= (uint32_t)mesh->vertex_count) return false;
    for (int i = 0; i < mesh->vertex_count; i++) {
        frag_vec3 p = mesh->positions[i], n = mesh->normals[i];
        if (!isfinite(p.x) || !isfinite(p.y) || !isfinite(p.z) || !isfinite(mesh->texcoords[i].x) ||
            !(fabsf(n.x * n.x + n.y * n.y + n.z * n.z - 1) < 1e-5f))
            return false;
    }
    int grouped = 0;
    for (int i = 0; i < mesh->group_count; i++) {
        const frag_group *g = &mesh->groups[i];
        if (g->first_triangle != grouped || g->first_vertex + g->vertex_count > mesh->vertex_count)
            return false;
        grouped += g->triangle_count;
    }
    return mesh->vertex_count > 0 && grouped == mesh->triangle_count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    frag_mesh mesh;
    frag_error error = {0};
    frag_status status = frag_mesh_parse(&mesh, (const char *)data, size, "fuzz.obj", &error);
    if (status == FRAG_OK ? !is_whole(&mesh) : !error.message[0]) abort();
    frag_mesh_free(&mesh);
    return 0;
}
