/* The shader descriptor, which is all that the engine knows of a shader. <softfrag/lanes.h> and the
 * GLSL compiler fill one in for you; only pointers and scalars cross it. */
#ifndef SOFTFRAG_DESCRIPTOR_H
#define SOFTFRAG_DESCRIPTOR_H

#include <softfrag/image.h>

/* The engine refuses a descriptor of any other version. */
#define FRAG_SHADER_VERSION 2

typedef enum frag_param_type {
    FRAG_PARAM_FLOAT,
    FRAG_PARAM_INT,
    FRAG_PARAM_UINT,
    FRAG_PARAM_BOOL,
    FRAG_PARAM_CHOICE,  /* an enum */
    FRAG_PARAM_TEXTURE, /* these four are a const frag_texture *, NULL by default */
    FRAG_PARAM_CUBEMAP,
    FRAG_PARAM_VOLUME,
    FRAG_PARAM_TEXTURE_ARRAY,
    FRAG_PARAM_MESH, /* a const frag_mesh *, NULL by default */
} frag_param_type;

/* What a parameter stands for. In GLSL it follows from the name. */
typedef enum frag_role {
    FRAG_ROLE_NONE,
    FRAG_ROLE_CHANNEL, /* a sampler with a number, such as iChannel2 */
    FRAG_ROLE_WIRED,   /* a sampler that reads one of the shader's own inputs until it is set */
    FRAG_ROLE_MOUSE,
    FRAG_ROLE_DATE,
    FRAG_ROLE_CAMERA,    /* a matrix or a position that a mesh's camera supplies until it is set */
    FRAG_ROLE_ATTRIBUTE, /* the value, at every vertex, of an attribute that the mesh lacks */
    FRAG_ROLE_SCENE,     /* a setting of that camera, or of the draw */
    FRAG_ROLE_PROGRESS,  /* of a transition: it runs from 0 to 1 until it is set */
    /* Samplers for sound. ISF's two have `max` texels in a row, unless that is 0. The other three
     * are Bonzomatic's. */
    FRAG_ROLE_WAVEFORM,
    FRAG_ROLE_SPECTRUM,
    FRAG_ROLE_FFT,
    FRAG_ROLE_FFT_SMOOTHED,
    FRAG_ROLE_FFT_INTEGRATED,
    /* A uniform with one of these follows the frame. It is a parameter only if it has another type
     * than the usual one, or an initializer. */
    FRAG_ROLE_RESOLUTION,
    FRAG_ROLE_TIME,
    FRAG_ROLE_TIME_DELTA,
    FRAG_ROLE_FRAME_RATE,
    FRAG_ROLE_FRAME,
    FRAG_ROLE_MODEL, /* a mesh that is read with its materials */
} frag_role;

/* One member of a shader's parameter struct. Defaults, checks, parsing and help come from it. */
typedef struct frag_param {
    const char *name, *help;
    frag_param_type type;
    int count; /* of components, in all columns and elements */
    size_t offset;
    double min, max;       /* both 0: any finite value */
    const double *initial; /* `count` values, or NULL for zeros */
    const char *choices;   /* the enum's names in order, as "grey|pair" */
    int columns;           /* of a matrix, which is stored a column at a time; otherwise 0 */
    int length;            /* of an array; otherwise 0 */
    frag_role role;
    int channel; /* with FRAG_ROLE_CHANNEL */
    bool unused; /* the shader never reads it */
    bool member; /* of a uniform block, so `ubo.view` gets what a uniform called `view` would */
} frag_param;

typedef struct frag_frame {
    int width, height; /* of the whole frame, whatever the region */
    float time;
    int index;
    double fps;
    bool linear; /* the target stores linear light */
} frag_frame;

/* Asked from any thread, often: true ends the run. A NULL function never does. */
typedef struct frag_stop {
    bool (*requested)(void *user);
    void *user;
} frag_stop;

/* What `prepare` is given, once for each frame. */
typedef struct frag_setup {
    const struct frag_job *job;
    const frag_frame *frame;
    const void *params; /* with the keyframes applied */
    void *state;        /* to fill: state_size bytes of zeros, aligned to 64 */
    frag_cpu cpu;       /* with no zeros; `prepare` runs alone, and may pass it to the library */
    frag_stop stop;
    /* The engine prepares many frames ahead. Set this if the state is large, or holds only until
     * the next `prepare`: the frame is then finished and released first. */
    bool exclusive;
} frag_setup;

/* Pixels x0 <= x < x1, y0 <= y < y1, as shaders count them: from the frame's lower left. */
typedef struct frag_box {
    int x0, y0, x1, y1;
} frag_box;

/* `plan` does what is the same across a cell. It gets the part of a tile that is still to do, and
 * may move x1 and y1 to where its findings stop holding; the rest comes back to it later. */
typedef struct frag_patch {
    frag_box box;
    bool flat;   /* every pixel has one colour: the engine shades one and copies it */
    void *notes; /* to fill for `shade`: FRAG_NOTES_SIZE bytes, aligned to 64 */
} frag_patch;

#define FRAG_NOTES_SIZE 2048

struct frag_quads;
typedef frag_status frag_quads_entry(const struct frag_quads *quads, frag_error *error);

/* A rectangle to shade, and where it goes. */
typedef struct frag_tile {
    const frag_frame *frame;
    const void *params, *state;
    const void *notes; /* of the patch that this is, if the shader plans */
    frag_box box;
    frag_vec2 sample; /* where in a pixel to shade: (0.5, 0.5) unless supersampling */
    void *pixels;     /* at (x0, y0) */
    ptrdiff_t stride; /* bytes from a row to the one above */
    frag_format format;
    frag_isa isa;
    frag_stop stop;
    /* The engine's own loop over the tile, for a `shade` that would rather be given quads. */
    frag_status (*by_quads)(const struct frag_tile *tile, frag_quads_entry *entry, unsigned flags,
                            frag_error *error);
} frag_tile;

enum frag_shader_flags {
    FRAG_SHADER_OPAQUE = 1,   /* alpha is 1, whatever the shader returns */
    FRAG_SHADER_QUADS = 2,    /* lanes hold 2x2 quads, for derivatives; otherwise a row */
    FRAG_SHADER_DISCARDS = 4, /* it may leave pixels as they were */
    FRAG_SHADER_STEPPED = 8,  /* a frame builds on those before it, so going back is slow */
    FRAG_SHADER_OWN_NANS =
        16, /* its NaNs are the same everywhere, so `by_quads` keeps their bits */
    /* Its colours are display values, which a job with a linear target converts. That covers every
     * pixel, so it does not go with FRAG_SHADER_DISCARDS. */
    FRAG_SHADER_SRGB = 32,
    FRAG_SHADER_NO_HELPERS = 64,  /* it takes no derivatives, so `by_quads` needs no helper lanes */
    FRAG_SHADER_SETS_DEPTH = 128, /* in a scene, it gives its fragments a depth of its own */
    FRAG_SHADER_SCENE = 256,      /* it rasterises, so it takes a job's `attachments` */
    FRAG_SHADER_PURE = 512, /* its pixels follow from its state and its textures' texels alone */
    /* It gets moving textures as they are, to hand on to shaders that it runs at other times. */
    FRAG_SHADER_FORWARDS = 1024,
};

/* In a scene a shader may give colours besides the first. This is the flag for location 1, 2 or 3.
 */
#define FRAG_MAX_OUTPUTS 4
#define FRAG_SHADER_OUTPUT(location) (1U << 16 << (location))

typedef struct frag_shader {
    int version;
    const char *name, *summary;
    unsigned flags;
    const frag_param *params;
    int param_count;
    size_t params_size, state_size;
    void *data; /* the shader's own, which `prepare` reaches through its job */

    /* Optional. `release` follows each `prepare` that succeeds. */
    frag_status (*prepare)(frag_setup *setup, frag_error *error);
    void (*release)(void *state);

    /* Indexed by frag_isa, and called from many threads. Only one `shade` is required: the engine
     * takes the best that is there. `error` is never NULL. */
    frag_status (*shade[FRAG_ISA_COUNT])(const frag_tile *tile, frag_error *error);
    frag_status (*shade_quads[FRAG_ISA_COUNT])(const struct frag_quads *quads, frag_error *error);
    void (*plan[FRAG_ISA_COUNT])(const frag_tile *tile, frag_patch *patch);
    bool (*canary[FRAG_ISA_COUNT])(void); /* false if the compiler changed the arithmetic */

    const struct frag_vertex_stage *vertex; /* optional: a ported GLSL pair brings its own */
} frag_shader;

#endif
