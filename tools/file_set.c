#include "file_set.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

bool is_same_file(const char *a, const char *b) {
    char first[FRAG_MAX_PATH], second[FRAG_MAX_PATH];
    frag_file_identity(first, a);
    frag_file_identity(second, b);
    return strcmp(first, second) == 0;
}

static int by_identity(const void *a, const void *b) {
    return strcmp(((const known_file *)a)->identity, ((const known_file *)b)->identity);
}

known_file *file_set_find(const file_set *set, const char *path) {
    char identity[FRAG_MAX_PATH];
    frag_file_identity(identity, path);
    known_file **found = tfind(&(known_file){.identity = identity}, &set->tree, by_identity);
    return found ? *found : NULL;
}

known_file *file_set_add(file_set *set, const char *path) {
    char identity[FRAG_MAX_PATH];
    frag_file_identity(identity, path);
    size_t size = strlen(identity) + 1;
    known_file *file = malloc(sizeof *file + size);
    if (!file) return NULL;
    *file = (known_file){memcpy(file + 1, identity, size), .next = set->first};
    set->first = file;
    return tsearch(file, &set->tree, by_identity) ? file : NULL;
}

void file_set_free(file_set *set) {
    for (known_file *file; (file = set->first); free(file)) {
        set->first = file->next;
        tdelete(file, &set->tree, by_identity);
        frag_color_tag_free(&file->color);
    }
}
