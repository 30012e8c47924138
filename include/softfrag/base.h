/* What the rest of the interface shares: version, errors, small value types and the processor. */
#ifndef SOFTFRAG_BASE_H
#define SOFTFRAG_BASE_H

#include <softfrag/platform.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FRAG_VERSION "0.2.0"

/* The linked library's FRAG_VERSION. */
FRAG_API const char *frag_version(void);

/* free(), for memory that the library hands over. On Windows a program may have a heap of its own,
 * as one built with MSVC does, and must use this. */
FRAG_API void frag_free(void *memory);

typedef enum frag_status {
    FRAG_OK,
    FRAG_ERROR_ARGUMENT,    /* the caller asked for something that makes no sense */
    FRAG_ERROR_DATA,        /* a file or a shader's source is damaged or wrong */
    FRAG_ERROR_UNSUPPORTED, /* valid, but not something this build or machine can do */
    FRAG_ERROR_LIMIT,       /* past a limit that the manual states */
    FRAG_ERROR_MEMORY,
    FRAG_ERROR_SYSTEM, /* a file, a pipe or another program failed */
    FRAG_ERROR_TIMEOUT,
    FRAG_ERROR_CANCELLED,
} frag_status;

/* What would cure an error, for a program that wants to point to its own options or menus. */
typedef enum frag_hint {
    FRAG_HINT_NONE,
    FRAG_HINT_EFFECTS,        /* see the list of effects */
    FRAG_HINT_PARAMS,         /* see the parameters of the shader that is the subject */
    FRAG_HINT_AUTOMATIC,      /* the subject is a uniform that follows the frame */
    FRAG_HINT_VERTEX_SHADER,  /* give one */
    FRAG_HINT_POSITION,       /* rename the attribute that is the subject */
    FRAG_HINT_INCLUDE_FOLDER, /* give one */
    FRAG_HINT_MEDIA,          /* give a folder of media, or allow stand-ins */
    FRAG_HINT_STILL,          /* give the channel a still */
    FRAG_HINT_CHANNEL_KIND,   /* say that a channel is not 2D */
    FRAG_HINT_CHANNEL_TWICE,  /* give the subject an image by its name or by its channel */
    FRAG_HINT_AS_IMAGE,       /* give the file to a shader as an image */
    FRAG_HINT_AS_MESH,        /* give the file to a shader as a mesh */
} frag_hint;

/* Every function that can fail takes one of these last, or NULL, and fills it only on failure. The
 * texts are safe to print to a terminal. To a binding it is 1024 bytes that start with the message,
 * in every release. */
typedef struct frag_error {
    char message[888]; /* names the file, the cause and the cure */
    frag_hint hint;
    int channel; /* these two are what the hint is about */
    char subject[128];
} frag_error;

typedef struct frag_vec2 {
    float x, y;
} frag_vec2;

typedef struct frag_vec3 {
    float x, y, z;
} frag_vec3;

typedef struct frag_vec4 {
    float x, y, z, w;
} frag_vec4;

/* Part of a picture, from its top left corner. */
typedef struct frag_rect {
    int x, y, width, height;
} frag_rect;

typedef enum frag_isa {
    FRAG_ISA_BEST, /* the fastest that this machine runs */
    FRAG_ISA_PORTABLE,
    FRAG_ISA_AVX2,
    FRAG_ISA_AVX512,
    FRAG_ISA_NEON,
    FRAG_ISA_COUNT,
} frag_isa;

/* How to use the processor. It changes the speed and never the result; zero picks the fastest. */
typedef struct frag_cpu {
    int threads;
    frag_isa isa;
} frag_cpu;

#define FRAG_MAX_THREADS 1024

/* What 0 threads stands for: OMP_NUM_THREADS, or else one for each core that the process may use.
 */
FRAG_API int frag_default_threads(void);

FRAG_API bool frag_isa_supported(frag_isa isa);

/* "portable", "avx2", "avx512" or "neon"; for FRAG_ISA_BEST, the one that it stands for here. */
FRAG_API const char *frag_isa_name(frag_isa isa);

#endif
