/* Finding the files that a project names, and no others. */
#ifndef FRAG_SHADERTOY_PATHS_H
#define FRAG_SHADERTOY_PATHS_H

#include <limits.h>
#include <stdbool.h>

typedef struct toy_path {
    char text[PATH_MAX];
} toy_path;

const char *frag_toy_base_name(const char *path);
bool frag_toy_has_extension(const char *path, const char *extension);
bool frag_toy_is_folder(const char *path);
bool frag_toy_is_regular(const char *path);

/* The folder that a file lies in. The caller frees it. */
char *frag_toy_folder_of(const char *file);

/* Whether `name` in `folder` is a regular file or a folder that, with links and ".." resolved,
 * still lies under `root`. */
bool frag_toy_find(toy_path *path, const char *folder, const char *name, const char *root);

#endif
