/* A set of files. Two paths are one member if they lead to one file, whether through links, dots or
 * another letter case. A file that does not exist yet is known by where it would be. */
#ifndef TOOLS_FILE_SET_H
#define TOOLS_FILE_SET_H

#include <softfrag.h>

typedef struct known_file {
    const char *identity;
    frag_color_tag color; /* the set frees it */
    struct known_file *next;
} known_file;

/* All zeros is the empty set. */
typedef struct file_set {
    known_file *first;
    void *tree; /* for tsearch */
} file_set;

/* The member that the path leads to, or NULL. */
known_file *file_set_find(const file_set *set, const char *path);

/* Adds a file that is not yet a member. NULL if memory runs out. */
known_file *file_set_add(file_set *set, const char *path);

void file_set_free(file_set *set);

bool is_same_file(const char *a, const char *b);

#endif
