/* A project as written: its passes, their code and what each reads. JSON and separate files both
 * become this, and nothing later knows which it was. */
#ifndef FRAG_SHADERTOY_DESCRIPTION_H
#define FRAG_SHADERTOY_DESCRIPTION_H

#include "core/error.h"

#include <softfrag/project.h>

enum { TOY_CHANNELS = FRAG_GLSL_CHANNELS, TOY_MAX_PASSES = FRAG_MAX_BUFFERS + 1 };

typedef enum toy_origin {
    TOY_NOTHING,
    TOY_PASS,
    TOY_FILE,
    TOY_FACES, /* a cubemap in six files: name.ext, name_1.ext ... name_5.ext */
    TOY_VIDEO,
    TOY_KEYBOARD,
    TOY_AUDIO,
    TOY_GIVEN, /* the caller's texture for this channel */
} toy_origin;

typedef struct toy_input {
    toy_origin origin;
    frag_texture_kind kind;
    frag_sampler sampler;
    char *name; /* a file's, or a pass's key */
    int pass;   /* the one with that key, once linked */
} toy_input;

/* In the order that they run. */
typedef enum toy_role { TOY_BUFFER, TOY_CUBEMAP, TOY_IMAGE } toy_role;

typedef struct toy_code {
    char *name; /* for messages */
    char *text;
    size_t size;
} toy_code;

typedef struct toy_pass {
    toy_role role;
    char *key;
    toy_code code; /* a buffer with no text is never drawn, and stays zero */
    bool includes_common;
    toy_input inputs[TOY_CHANNELS];
} toy_pass;

typedef struct toy_description {
    char *title;
    char *folder;    /* where it lies, or NULL */
    bool from_files; /* its passes are files, and may #include others in that folder */
    toy_code common;
    toy_pass passes[TOY_MAX_PASSES];
    int pass_count;
    frag_error notes;
} toy_description;

/* Each fills in a zeroed description, and links it. Free the description also if they fail. */
frag_status frag_toy_read_json(toy_description *description, const char *name, const char *text,
                               size_t size, const char *pick, frag_error *error);
frag_status frag_toy_read_files(toy_description *description, const char *path, frag_error *error);

void frag_toy_description_free(toy_description *description);

/* Whether a text is JSON rather than GLSL. */
bool frag_toy_is_json(const char *text);

/* Whether GLSL text has a line that wires a channel. */
bool frag_toy_has_wiring(const char *text);

/* For the readers. */
frag_status frag_toy_add_pass(toy_description *description, toy_role role, const char *key,
                              toy_pass **pass, frag_error *error);
int frag_toy_find_pass(const toy_description *description, const char *key); /* or -1 */

/* Puts the passes in running order, by role and then by name or else as they were added, and points
 * the inputs at them. */
void frag_toy_link(toy_description *description, bool by_name);

/* Puts the caller's texture in place of the inputs that it stands for. */
frag_status frag_toy_give(toy_description *description, int channel, const frag_texture *texture,
                          frag_error *error);

FRAG_PRINTF(2) void frag_toy_note(toy_description *description, const char *format, ...);

#endif
