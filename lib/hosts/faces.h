/* A cubemap whose faces are six files that a shader names. */
#ifndef FRAG_HOSTS_FACES_H
#define FRAG_HOSTS_FACES_H

#include "hosts/paths.h"

#include <softfrag/texture.h>

enum { HOST_FACES = 6 };

/* The order is +X -X +Y -Y +Z -Z. */
frag_status frag_load_faces(frag_texture *cube, const host_path paths[HOST_FACES], frag_cpu cpu,
                            frag_error *error);

#endif
