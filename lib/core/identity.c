/* Telling whether two paths lead to one file. */
#include "core/path.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Appends one name to a canonical path. If the result exists the system resolves it, and otherwise
 * "." and ".." are resolved as text. */
static void append_name(char canonical[FRAG_MAX_PATH], const char *name) {
    char longer[2 * FRAG_MAX_PATH], real[FRAG_MAX_PATH];
    snprintf(longer, sizeof longer, "%s%s%s", canonical, *frag_base_name(canonical) ? "/" : "",
             name);
    bool exists = frag_real_path(real, longer);
    if (!exists && strcmp(name, "..") == 0)
        frag_path_cut_to_folder(canonical);
    else if (exists || strcmp(name, ".") != 0)
        snprintf(canonical, FRAG_MAX_PATH, "%.*s", FRAG_MAX_PATH - 1, exists ? real : longer);
}

/* As frag_real_path, but the file and its folders need not exist. */
static void canonicalize(char canonical[FRAG_MAX_PATH], const char *path) {
    char names[FRAG_MAX_PATH], *rest;
    snprintf(names, sizeof names, "%s", path);
    frag_follow_links(names);
    size_t root = frag_root_length(names);
    snprintf(canonical, FRAG_MAX_PATH, "%.*s", (int)root, names);
    append_name(canonical, ".");
    for (char *name = strtok_r(names + root, FRAG_SEPARATORS, &rest); name;
         name = strtok_r(NULL, FRAG_SEPARATORS, &rest))
        append_name(canonical, name);
}

/* A file's device and inode, or else its canonical path. On Windows, some network drives give every
 * file the inode 0. */
void frag_file_identity(char identity[FRAG_MAX_PATH], const char *path) {
    snprintf(identity, FRAG_MAX_PATH, "%s", path);
    frag_path_info info = frag_stat(path);
    if (info.kind ? info.inode == 0 : errno == ENOENT) {
        canonicalize(identity, path);
        info = frag_stat(identity);
    }
    if (info.inode)
        snprintf(identity, FRAG_MAX_PATH, "%ju:%ju", (uintmax_t)info.device, (uintmax_t)info.inode);
    else
        frag_fold_case(identity);
}
