/* Finding a cubemap's six faces among the files of a folder. */
#ifndef FRAG_TEXTURE_FOLDER_H
#define FRAG_TEXTURE_FOLDER_H

#include "texture/cube.h"

typedef struct face_naming {
    /* For each face, its spellings, separated by spaces. A _ also stands for a hyphen, a dot or a
     * space in a file's name. */
    const char *words[FACE_COUNT];
    bool exact;                  /* the names alone settle how the faces are arranged */
    int top_turns, bottom_turns; /* as the tools that use these names mostly have it */
} face_naming;

typedef struct face_files {
    char *paths[FACE_COUNT];
    const face_naming *naming;
} face_files;

/* Whether or not this succeeds, release the result with frag_face_files_free. */
frag_status frag_face_files_find(face_files *files, const char *folder, frag_error *error);
void frag_face_files_free(face_files *files);

#endif
