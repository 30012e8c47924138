#include "shadertoy/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *frag_toy_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool frag_toy_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static mode_t mode_of(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 ? info.st_mode : 0;
}

bool frag_toy_is_folder(const char *path) { return S_ISDIR(mode_of(path)); }
bool frag_toy_is_regular(const char *path) { return S_ISREG(mode_of(path)); }

char *frag_toy_folder_of(const char *file) {
    size_t length = (size_t)(frag_toy_base_name(file) - file);
    return length ? strndup(file, length) : strdup("./");
}

static bool lies_under(const char *path, const char *root) {
    toy_path inner, outer;
    if (!realpath(path, inner.text) || !realpath(root, outer.text)) return false;
    size_t length = strlen(outer.text);
    return strncmp(inner.text, outer.text, length) == 0 &&
           (length == 1 || inner.text[length] == '/');
}

bool frag_toy_find(toy_path *path, const char *folder, const char *name, const char *root) {
    const char *slash = *frag_toy_base_name(folder) ? "/" : "";
    while (*name == '/' || strncmp(name, "./", 2) == 0) name++;
    if (strcmp(folder, "./") == 0) folder = "";
    int length = snprintf(path->text, sizeof path->text, "%s%s%s", folder, slash, name);
    return length < PATH_MAX && lies_under(path->text, root) &&
           (frag_toy_is_regular(path->text) || frag_toy_is_folder(path->text));
}
