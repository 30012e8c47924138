#include "subject.h"

#include "core/error.h"

#include <string.h>

frag_status open_glsl(subject *opened, const request *asked, frag_error *error) {
    (void)opened;
    return frag_fail(error, FRAG_ERROR_UNSUPPORTED, "%s: this build cannot render GLSL files",
                     asked->shader);
}
