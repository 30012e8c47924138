/* Warnings for the user, from loading a model or a project. */
#ifndef FRAG_CORE_NOTES_H
#define FRAG_CORE_NOTES_H

#include <softfrag/base.h>

/* Start with zeros, and free `text`. */
typedef struct frag_notes {
    char *text; /* printable lines that each end with a newline; NULL if there are none */
    int count;
    bool failed; /* memory ran out, so a line is missing */
} frag_notes;

/* Adds a line, unless the notes have it already or would fill a screen. */
FRAG_PRINTF(2) void frag_note(frag_notes *notes, const char *format, ...);

#endif
