/* Telling whether two paths lead to one file. */
#include "core/path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Takes one step along a path. realpath takes it where the step leads to something that exists. */
static void step(char place[FRAG_MAX_PATH], const char *name) {
    char longer[2 * FRAG_MAX_PATH];
    snprintf(longer, sizeof longer, "%s/%s", place, name);
    char *real = realpath(longer, NULL), *last_slash = strrchr(place, '/');
    if (!real && last_slash && strcmp(name, "..") == 0)
        *last_slash = '\0';
    else if (real || strcmp(name, ".") != 0)
        snprintf(place, FRAG_MAX_PATH, "%.*s", FRAG_MAX_PATH - 1, real ? real : longer);
    free(real);
}

/* Where a missing file would be, once it and its folders were made. */
static void find_place(char place[FRAG_MAX_PATH], const char *path) {
    char names[FRAG_MAX_PATH], *rest;
    snprintf(names, sizeof names, "%s", path);
    frag_follow_links(names);
    snprintf(place, FRAG_MAX_PATH, "%s", names[0] == '/' ? "" : ".");
    step(place, ".");
    for (char *name = strtok_r(names, "/", &rest); name; name = strtok_r(NULL, "/", &rest))
        step(place, name);
}

/* A file's device and inode, or else its place. */
void frag_file_identity(char identity[FRAG_MAX_PATH], const char *path) {
    struct stat info;
    snprintf(identity, FRAG_MAX_PATH, "%s", path);
    if (stat(path, &info) != 0) {
        if (errno == ENOENT) find_place(identity, path);
        if (stat(identity, &info) != 0) return;
    }
    snprintf(identity, FRAG_MAX_PATH, "%ju:%ju", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino);
}
