#include "subject.h"

#include "core/error.h"

#include <string.h>

frag_status open_scene(subject *opened, const request *asked, frag_error *error) {
    (void)opened;
    return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                     "%s: this build cannot render meshes and vertex shaders", asked->shader);
}
