#include "hosts/faces.h"

#include "core/error.h"
#include "core/threads.h"

#include <softfrag/reader.h>

typedef struct face_load {
    const host_path *paths;
    frag_image faces[HOST_FACES];
} face_load;

static frag_status load_face(void *context, int face, int worker, frag_error *error) {
    (void)worker;
    face_load *load = context;
    return frag_image_load(&load->faces[face], load->paths[face].text, error);
}

frag_status frag_load_faces(frag_texture *cube, const host_path paths[HOST_FACES], frag_cpu cpu,
                            frag_error *error) {
    face_load load = {.paths = paths};
    frag_status status = frag_parallel_for(HOST_FACES, cpu.threads, load_face, &load, error);
    if (status == FRAG_OK) {
        status =
            frag_texture_from_images(cube, FRAG_TEXTURE_CUBE, load.faces, HOST_FACES, cpu, error);
        if (status != FRAG_OK) frag_error_prefix(error, "the faces of %.300s", paths->text);
    }
    for (int face = 0; face < HOST_FACES; face++) frag_image_free(&load.faces[face]);
    return status;
}
