/* The names in a folder. */
#ifndef FRAG_CORE_LISTING_H
#define FRAG_CORE_LISTING_H

#include <softfrag/base.h>

typedef struct frag_name_list {
    char **names;
    int count;
} frag_name_list;

/* Those that do not start with a dot, in strcmp's order, which is the same on every system. */
frag_status frag_list_folder(frag_name_list *list, const char *folder, frag_error *error);
void frag_name_list_free(frag_name_list *list);

#endif
