/* Linked into a copy of the command with --wrap, so that all its GLSL goes through frag_glsl_port
 * and a C compiler. PORT_CC is that compiler with its options, to which the files are added. */
#include "core/error.h"

#include <softfrag/glsl.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

frag_status __wrap_frag_glsl_compile(const frag_shader **shader, const frag_glsl *glsl,
                                     frag_error *error);
void __wrap_frag_glsl_free(const frag_shader *shader);

static bool write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    if (!file) return false;
    const bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

static const frag_shader *build_and_load(const char *text) {
    char folder[] = "/tmp/softfrag-port-XXXXXX", source[64], library[64], command[256];
    if (!mkdtemp(folder)) return NULL;
    snprintf(source, sizeof source, "%s/ported.c", folder);
    snprintf(library, sizeof library, "%s/ported.so", folder);
    snprintf(command, sizeof command, "${PORT_CC:?} -fPIC -shared %s -o %s", source, library);
    void *loaded =
        write_text(source, text) && system(command) == 0 ? dlopen(library, RTLD_NOW) : NULL;
    unlink(source), unlink(library), rmdir(folder);
    return loaded ? dlsym(loaded, "ported") : NULL;
}

frag_status __wrap_frag_glsl_compile(const frag_shader **shader, const frag_glsl *glsl,
                                     frag_error *error) {
    char *text;
    *shader = NULL;
    FRAG_TRY(frag_glsl_port(&text, glsl, "ported", error));
    *shader = build_and_load(text);
    free(text);
    return *shader ? FRAG_OK : frag_fail(error, FRAG_ERROR_DATA, "the ported C did not build");
}

/* The library stays loaded until the command ends. */
void __wrap_frag_glsl_free(const frag_shader *shader) { (void)shader; }
