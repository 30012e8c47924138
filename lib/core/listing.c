#include "core/listing.h"

#include "core/error.h"
#include "system/path.h"

#include <stdlib.h>
#include <string.h>

typedef struct listing {
    frag_name_list *list;
    int capacity;
    bool out_of_memory;
} listing;

static bool append(listing *so_far, const char *name) {
    frag_name_list *list = so_far->list;
    if (list->count == so_far->capacity) {
        so_far->capacity = 2 * so_far->capacity + 16;
        char **grown = realloc(list->names, (size_t)so_far->capacity * sizeof *grown);
        if (!grown) return false;
        list->names = grown;
    }
    return (list->names[list->count++] = strdup(name)) != NULL;
}

static bool add_visible(void *context, const char *name) {
    listing *so_far = context;
    so_far->out_of_memory = name[0] != '.' && !append(so_far, name);
    return !so_far->out_of_memory;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

frag_status frag_list_folder(frag_name_list *list, const char *folder, frag_error *error) {
    *list = (frag_name_list){0};
    listing so_far = {.list = list};
    if (!frag_visit_folder(folder, add_visible, &so_far))
        return frag_fail_errno(error, "cannot read %s", folder);
    if (so_far.out_of_memory) {
        frag_name_list_free(list);
        return frag_fail_memory(error);
    }
    if (list->count) qsort(list->names, (size_t)list->count, sizeof *list->names, by_name);
    return FRAG_OK;
}

void frag_name_list_free(frag_name_list *list) {
    for (int i = 0; i < list->count; i++) free(list->names[i]);
    free(list->names);
    *list = (frag_name_list){0};
}
