/* GLSL shaders: compiling one to render with, or porting it to C.
 *
 *     const frag_shader *shader;
 *     frag_glsl_compile(&shader, &(frag_glsl){.source.name = "waves.glsl"}, &error);
 *
 * The shader's uniforms become its parameters. Any number of threads and processes may call these
 * functions at once; none keeps a pointer to its arguments. */
#ifndef SOFTFRAG_GLSL_H
#define SOFTFRAG_GLSL_H

#include <softfrag/descriptor.h>
#include <softfrag/texture.h>

typedef struct frag_glsl_source {
    const char *name; /* for messages; with no `text`, the file to read */
    const char *text;
    size_t size; /* 0 if the text ends with a zero byte */
} frag_glsl_source;

#define FRAG_GLSL_CHANNELS 4

/* What to compile, and how. All but `source` may be left zero. */
typedef struct frag_glsl {
    frag_glsl_source source; /* the fragment shader, with mainImage() or main() */
    frag_glsl_source common; /* read before it, as Shadertoy's Common tab is */
    frag_glsl_source vertex; /* a vertex shader, which makes the pair one for triangles */

    /* Lists that end with NULL. #include reads only under `folders`, and under the folder of each
     * source that is given as a file. */
    const char *const *defines; /* "NAME" or "NAME=TEXT" */
    const char *const *folders;

    frag_texture_kind channels[FRAG_GLSL_CHANNELS]; /* what iChannel0 to 3 are declared as */
    bool cubemap;                                   /* the entry is mainCubemap() */
    bool precise;                                   /* take the hashes' sine, and fuse nothing */
    bool alpha;                                     /* keep the alpha that mainImage() gives */
    double timeout;                                 /* in seconds, for compiling or porting */
    frag_stop cancel;

    /* These three are for frag_glsl_compile. */
    frag_isa isa;                     /* the only one that the shader will run on */
    bool interpret;                   /* make no machine code: slower, with the same pixels */
    struct frag_inspector *inspector; /* see <softfrag/inspect.h> */

    /* What a host adds, for compiling and for porting. A prelude is GLSL, with no directives, that
     * the shader can use. A uniform or an input that the shader declares is the prelude's variable
     * of that name and type, if there is one. The shader's other names hide the prelude's. */
    const char *prelude, *vertex_prelude;
    const char *epilogue; /* read after the fragment shader, as part of it */
    bool include_once;    /* as if every file said #pragma once */
    bool opaque;          /* alpha is 1 */
} frag_glsl;

/* Gives a C file that defines `const frag_shader <symbol>` for every instruction set.
 * The caller releases `*text` with frag_free. */
FRAG_API frag_status frag_glsl_port(char **text, const frag_glsl *glsl, const char *symbol,
                                    frag_error *error);

/* The same, and a header that declares the shader and `<symbol>_params`: its parameter struct, with
 * a member for each uniform. The caller releases both with frag_free. */
FRAG_API frag_status frag_glsl_port_with_header(char **text, char **header, const frag_glsl *glsl,
                                                const char *symbol, frag_error *error);

/* Every such header starts with this. */
#define FRAG_PORTED_BANNER "/* Ported from GLSL by softfrag"

/* Compiles the shader to machine code, in memory. On a processor with neither AVX2 nor NEON, or a
 * system that refuses executable memory, it is interpreted. On failure `*shader` is NULL. */
FRAG_API frag_status frag_glsl_compile(const frag_shader **shader, const frag_glsl *glsl,
                                       frag_error *error);

/* Whether frag_glsl_compile makes machine code for `isa` in this process, or has to interpret. */
FRAG_API bool frag_glsl_has_machine_code(frag_isa isa);

/* Frees a shader that frag_glsl_compile gave, once nothing renders with it. NULL is harmless. */
FRAG_API void frag_glsl_free(const frag_shader *shader);

/* The role that a uniform's name suggests. Unless `channel` is NULL, it gets a channel's number. */
FRAG_API frag_role frag_uniform_role(const char *name, int *channel);

#endif
