/* The front end: from text to a checked program, in two steps. */
#ifndef FRAG_GLSL_PARSE_H
#define FRAG_GLSL_PARSE_H

#include "glsl/front/token.h"

#include <softfrag/glsl.h>

typedef struct glsl_input {
    const glsl_source *pieces; /* read as one text, in order; they must outlive the context */
    int piece_count;
    bool has_epilogue;   /* the last piece follows the shader's own text */
    const char *prelude; /* or NULL */
    bool include_once;   /* as if every file said #pragma once */
    glsl_stage stage;
    bool cubemap;                       /* the entry is mainCubemap */
    glsl_shape channels[GLSL_CHANNELS]; /* of iChannel0 to 3 */
    const char *const *defines;         /* "NAME" or "NAME=TEXT"; ends with NULL, or is NULL */
    const char *const *folders;         /* all that #include may read under; likewise */
} glsl_input;

/* The piece that gives the shader its name. */
static inline const glsl_source *glsl_main_piece(const glsl_input *input) {
    return &input->pieces[input->piece_count - 1 - input->has_epilogue];
}

/* Reads a file into the context. `at` is what asked for it, if anything. */
glsl_source frag_glsl_read(glsl_context *context, glsl_place at, const char *path);

typedef GLSL_LIST(const char *) glsl_strings;

/* The text of a caller's source. The folder of a file is added to those for #include. */
glsl_source frag_glsl_load(glsl_context *context, const frag_glsl_source *source,
                           glsl_strings *folders);

typedef struct glsl_preprocessed {
    glsl_words words;
    glsl_tokens tokens;            /* the last is GLSL_END */
    int version;                   /* or 0 */
    const char *missing_extension; /* the first that is enabled but not supported, or NULL */
} glsl_preprocessed;

/* A shader that states one of these versions is held to its rules. */
static inline bool glsl_is_strict(int version) { return version == 100 || version == 300; }

/* The function that the preprocessor adds at the end if mainImage is a macro. */
#define GLSL_MACRO_CALLER "main_image_"

glsl_preprocessed *frag_glsl_preprocess(glsl_context *context, const glsl_input *input);
glsl_program *frag_glsl_parse(glsl_preprocessed *text, const glsl_input *input);

/* Refuses a fragment shader that is valid, but whose colour would reach no picture. */
void frag_glsl_check_color(glsl_context *context, const glsl_program *fragment);

#endif
