/* Finding the files that a project names, and no others. */
#ifndef FRAG_SHADERTOY_PATHS_H
#define FRAG_SHADERTOY_PATHS_H

#include "core/path.h"

typedef struct toy_path {
    char text[FRAG_MAX_PATH];
} toy_path;

/* The folder that a file lies in. The caller frees it. */
char *frag_toy_folder_of(const char *file);

/* Whether `name` in `folder` is a regular file or a folder that, with links and ".." resolved,
 * still lies under `root`. NULL allows any place. */
bool frag_toy_find(toy_path *path, const char *folder, const char *name, const char *root);

#endif
