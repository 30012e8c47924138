/* A project as written: its passes, their code and what each reads. JSON and separate files both
 * become this, and nothing later knows which it was. */
#ifndef FRAG_SHADERTOY_DESCRIPTION_H
#define FRAG_SHADERTOY_DESCRIPTION_H

#include "core/error.h"
#include "core/notes.h"

#include <softfrag/project.h>

enum { TOY_CHANNELS = FRAG_GLSL_CHANNELS, TOY_MAX_PASSES = FRAG_MAX_BUFFERS + 1 };

static inline const char *frag_channel_name(int channel) {
    static const char *const names[] = {"iChannel0", "iChannel1", "iChannel2", "iChannel3"};
    return names[channel];
}

#define TOY_MUSIC_EXTENSIONS "mp3|wav|flac|ogg|oga|opus|m4a|aac|aif|aiff"

typedef enum toy_origin {
    TOY_NOTHING,
    TOY_PASS,
    TOY_FILE,
    TOY_FACES, /* a cubemap in six files: name.ext, name_1.ext ... name_5.ext */
    TOY_VIDEO,
    TOY_KEYBOARD,
    TOY_AUDIO,
    TOY_OVERRIDE, /* the caller's texture for this channel */
} toy_origin;

typedef struct toy_input {
    toy_origin origin;
    frag_texture_kind kind;
    frag_sampler sampler;
    char *name;       /* a file's, or a pass's key */
    int pass;         /* the index of the pass with that key, set by frag_toy_link */
    bool replaceable; /* by the caller's texture for its channel */
} toy_input;

/* In the order that they run. */
typedef enum toy_role { TOY_BUFFER, TOY_CUBEMAP, TOY_IMAGE, TOY_SOUND } toy_role;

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
    char *folder;    /* that the project was read from, or NULL */
    bool from_files; /* its passes are files, and may #include others in that folder */
    toy_code common;
    toy_pass passes[TOY_MAX_PASSES];
    int pass_count;
    toy_pass sound; /* its code has no text if there is none */
    frag_notes notes;
} toy_description;

/* Each fills in a zeroed description and links it. The caller frees it, even after a failure. */
frag_status frag_toy_read_json(toy_description *description, const char *name, const char *text,
                               size_t size, const char *pick, frag_error *error);
frag_status frag_toy_read_files(toy_description *description, const char *path, frag_error *error);

void frag_toy_description_free(toy_description *description);

/* Whether a text is JSON rather than GLSL. */
bool frag_toy_is_json(const char *text);

/* Whether GLSL text has a #pragma iChannel line. */
bool frag_toy_has_wiring(const char *text);

/* For from_json.c and from_files.c. */
frag_status frag_toy_add_pass(toy_description *description, toy_role role, const char *key,
                              toy_pass **pass, frag_error *error);
int frag_toy_find_pass(const toy_description *description, const char *key); /* or -1 */

/* Sorts the passes into running order and resolves the inputs that name them. Passes of one role
 * are sorted by name if `by_name` is set, and otherwise keep their order. */
void frag_toy_link(toy_description *description, bool by_name);

/* Marks a channel's inputs as replaceable: its videos if it has any, or else its files, or else its
 * devices and empty inputs. For a texture that shows sound, music comes first. Unless `texture` is
 * NULL, it then replaces them. */
frag_status frag_toy_override(toy_description *description, int channel,
                              const frag_texture *texture, frag_error *error);

#endif
