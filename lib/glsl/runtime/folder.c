#include "glsl/runtime/runtime.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

glsl_path frag_glsl_join(const char *folder, const char *name) {
    glsl_path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= (int)sizeof path.text)
        path.text[0] = 0;
    return path;
}

void frag_glsl_make_parents(glsl_path path) {
    for (char *slash = path.text; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path.text, 0700);
    }
}

frag_status frag_glsl_append(const char *path, const void *data, size_t size, frag_error *error) {
    FILE *file = fopen(path, "abe");
    if (!file) return frag_fail_errno(error, "cannot write %s", path);
    bool written = fwrite(data, 1, size, file) == size;
    if (fclose(file) != 0 || !written) return frag_fail_errno(error, "cannot write %s", path);
    return FRAG_OK;
}

static int remove_one(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    (void)remove(path);
    return 0;
}

void frag_glsl_remove_tree(const char *path) { nftw(path, remove_one, 4, FTW_DEPTH | FTW_PHYS); }
