/* Finding the files that a shader names, and no others. */
#ifndef FRAG_HOSTS_PATHS_H
#define FRAG_HOSTS_PATHS_H

#include "core/path.h"

typedef struct host_path {
    char text[FRAG_MAX_PATH];
} host_path;

/* The folder that a file lies in. The caller frees it. */
char *frag_folder_of(const char *file);

/* Whether `name` in `folder` is a regular file or a folder that, with links and ".." resolved,
 * still lies under `root`. NULL allows any place. */
bool frag_find_under(host_path *path, const char *folder, const char *name, const char *root);

/* Looks in the media folder and then in the shader's own, of which either may be NULL. */
bool frag_find_media(host_path *path, const char *const folders[2], const char *name);

#endif
