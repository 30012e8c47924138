/* Runs any host's passes on llvmpipe, from a script that tests/corpus/script.py writes. It knows no
 * host, and shares nothing with the library's pass graph. Each line is one of:
 *
 *     image NAME WIDTH HEIGHT FORMAT FILTER WRAP FILE   FILE is RGBA8 in OpenGL's order, or - for 0
 *     program NAME VERTEX FRAGMENT...                   the first pair of files that links
 *     use PROGRAM
 *     set UNIFORM NUMBER...
 *     bind SAMPLER IMAGE
 *     clear IMAGE RED GREEN BLUE ALPHA
 *     draw IMAGE [blend|quad]                           covers it, with one triangle by default
 *     swap IMAGE IMAGE
 *     show IMAGE                                        ends a frame
 *
 * FORMAT is rgb8, rgba8, srgb8 or rgba32f, and a HEIGHT of 0 makes a 1D texture. A uniform or a
 * sampler that the program lacks is passed over. Files are named from the script's folder. */
#ifndef PEER_LLVMPIPE_SCRIPT_H
#define PEER_LLVMPIPE_SCRIPT_H

#include <stdio.h>

#include "llvmpipe.h"

enum { SCRIPT_NAME = 64, SCRIPT_OBJECTS = 128 };

/* An image, a program, or the texture unit of every sampler of that name. */
typedef struct script_object {
    char name[SCRIPT_NAME];
    llvmpipe_target target;
    GLuint program;
} script_object;

typedef struct script_table {
    script_object items[SCRIPT_OBJECTS];
    int count;
} script_table;

typedef struct llvmpipe_script {
    const char *folder;
    FILE *file;
    script_table images, programs, units;
    GLuint program;
    int frames; /* how many have been shown */
} llvmpipe_script;

/* Opens `folder`/script.txt. What it makes in OpenGL lasts until llvmpipe_close. */
frag_status llvmpipe_script_open(llvmpipe_script *script, const char *folder, frag_error *error);
void llvmpipe_script_close(llvmpipe_script *script);

/* Runs to the end of the next frame, and waits for it. Its image is then the current target.
 * `frames` stays as it is if there are no more. */
frag_status llvmpipe_script_frame(llvmpipe_script *script, frag_error *error);

#endif
