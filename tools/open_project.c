#include "subject.h"

#include "core/error.h"

#include <string.h>

frag_status open_project(subject *opened, const request *asked, frag_error *error) {
    (void)opened;
    return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                     "%s: this build cannot render Shadertoy projects", asked->shader);
}

bool is_project(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, ".json") == 0;
}
