#include "hosts/paths.h"

#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *frag_folder_of(const char *file) {
    size_t length = (size_t)(frag_base_name(file) - file);
    return length ? frag_strndup(file, length) : strdup("./");
}

bool frag_find_under(host_path *path, const char *folder, const char *name, const char *root) {
    const char *slash = *frag_base_name(folder) ? "/" : "";
    while (*name == '/' || strncmp(name, "./", 2) == 0) name++;
    /* A bare "-" would be standard input. */
    if (strcmp(folder, "./") == 0 && strcmp(name, "-") != 0) folder = "";
    int length = snprintf(path->text, sizeof path->text, "%s%s%s", folder, slash, name);
    return length < FRAG_MAX_PATH && (!root || frag_path_is_under(path->text, root)) &&
           (frag_is_regular_file(path->text) || frag_is_folder(path->text));
}

/* A mirror of Shadertoy has the whole path, and a flat folder only the file's name. */
bool frag_find_media(host_path *path, const char *const folders[2], const char *name) {
    const char *names[] = {name, frag_base_name(name)};
    for (int folder = 0; folder < 2; folder++)
        for (int i = 0; i < 2 && folders[folder]; i++)
            for (int root = 0; root < 2; root++)
                if (folders[root] &&
                    frag_find_under(path, folders[folder], names[i], folders[root]))
                    return true;
    return false;
}
