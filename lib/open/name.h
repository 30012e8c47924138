/* What FILE[:OPTION...] says. */
#ifndef FRAG_OPEN_NAME_H
#define FRAG_OPEN_NAME_H

#include <softfrag/clip.h>
#include <softfrag/files.h>

typedef struct frag_input_name {
    char path[FRAG_MAX_PATH];
    frag_sampler sampler;
    frag_texture_kind kind;
    frag_clip_options clip;
    bool as_sound;       /* the sampler is to show the file's sound */
    bool only_if_moving; /* it has an option that a still has no use for */
} frag_input_name;

/* `kind` and `sampler` hold unless the text says otherwise. */
frag_status frag_input_name_parse(frag_input_name *name, const char *text, frag_texture_kind kind,
                                  frag_sampler sampler, frag_error *error);

/* Shadertoy's own format for 3D textures. */
static inline bool frag_is_volume_file(const char *path) { return frag_has_extension(path, "bin"); }

#endif
