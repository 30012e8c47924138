#include "shadertoy/paths.h"

#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *frag_toy_folder_of(const char *file) {
    size_t length = (size_t)(frag_base_name(file) - file);
    return length ? frag_strndup(file, length) : strdup("./");
}

bool frag_toy_find(toy_path *path, const char *folder, const char *name, const char *root) {
    const char *slash = *frag_base_name(folder) ? "/" : "";
    while (*name == '/' || strncmp(name, "./", 2) == 0) name++;
    if (strcmp(folder, "./") == 0) folder = "";
    int length = snprintf(path->text, sizeof path->text, "%s%s%s", folder, slash, name);
    return length < FRAG_MAX_PATH && (!root || frag_path_is_under(path->text, root)) &&
           (frag_is_regular_file(path->text) || frag_is_folder(path->text));
}
