/* Telling whether two paths lead to one file. */
#include "core/path.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Takes one step along a path. The system takes it where the step leads to something that exists.
 */
static void step(char place[FRAG_MAX_PATH], const char *name) {
    char longer[2 * FRAG_MAX_PATH], real[FRAG_MAX_PATH];
    snprintf(longer, sizeof longer, "%s%s%s", place, *frag_base_name(place) ? "/" : "", name);
    bool exists = frag_real_path(real, longer);
    if (!exists && strcmp(name, "..") == 0)
        frag_path_cut_to_folder(place);
    else if (exists || strcmp(name, ".") != 0)
        snprintf(place, FRAG_MAX_PATH, "%.*s", FRAG_MAX_PATH - 1, exists ? real : longer);
}

/* Where a missing file would be, once it and its folders were made. */
static void find_place(char place[FRAG_MAX_PATH], const char *path) {
    char names[FRAG_MAX_PATH], *rest;
    snprintf(names, sizeof names, "%s", path);
    frag_follow_links(names);
    size_t root = frag_root_length(names);
    snprintf(place, FRAG_MAX_PATH, "%.*s", (int)root, names);
    step(place, ".");
    for (char *name = strtok_r(names + root, FRAG_SEPARATORS, &rest); name;
         name = strtok_r(NULL, FRAG_SEPARATORS, &rest))
        step(place, name);
}

/* A file's device and inode, or else its place. */
void frag_file_identity(char identity[FRAG_MAX_PATH], const char *path) {
    snprintf(identity, FRAG_MAX_PATH, "%s", path);
    frag_path_info info = frag_stat(path);
    if (!info.kind && errno == ENOENT) {
        find_place(identity, path);
        info = frag_stat(identity);
    }
    if (info.kind)
        snprintf(identity, FRAG_MAX_PATH, "%ju:%ju", (uintmax_t)info.device, (uintmax_t)info.inode);
    else
        frag_fold_case(identity);
}
