/* A pass graph: shaders that draw into named targets and read each other's, as one shader.
 *
 *     frag_graph *graph;
 *     frag_graph_create(&graph, &(frag_graph_options){
 *         .targets = &(frag_target){"stars"}, .target_count = 1,
 *         .passes = (frag_pass[]){{&frag_starfield, "stars"},
 *                                 {blur, .inputs = &(frag_pass_input){"image", "stars"}, 1}},
 *         .pass_count = 2}, &error);
 *     frag_render(&(frag_job){frag_graph_shader(graph)}, &image, &error);
 *
 * In each frame the passes run in order, and the last one gives the picture. A pass runs only if
 * the picture depends on it.
 *
 * A graph keeps its targets between renders. A later frame steps on from the last one rendered,
 * with the new job's parameters. It starts again from frame 0 for an earlier frame, another size or
 * frame rate, or the same frame with other parameters or another `msaa`. So one render at a time
 * may use a graph that has targets. */
#ifndef SOFTFRAG_GRAPH_H
#define SOFTFRAG_GRAPH_H

#include <softfrag/descriptor.h>
#include <softfrag/texture.h>

#define FRAG_MAX_PASSES 256 /* and as many targets */

typedef struct frag_graph frag_graph;

/* The frame that is about to be drawn, with the graph's shader and its parameters at that time. */
typedef struct frag_graph_state {
    const frag_frame *frame;
    const frag_shader *shader;
    const void *params;
} frag_graph_state;

/* What a target holds before a frame draws into it. That is what earlier passes read, and what a
 * discarded pixel keeps unless its pass has `clear`. */
typedef enum frag_persistence {
    FRAG_TRANSIENT,  /* its clear colour */
    FRAG_PERSISTENT, /* what was last drawn */
    /* The same, but two textures take turns: a discarded pixel has its value from two draws ago. */
    FRAG_DOUBLE_BUFFERED,
} frag_persistence;

/* Zero is the default of every field but the name. */
typedef struct frag_target {
    const char *name;
    frag_format format; /* any but FRAG_BGRA8; FRAG_DEPTH32F starts as 1, whatever `clear` is */
    frag_persistence persistence;
    frag_vec4 clear;   /* it starts as this, and again when its size changes */
    int width, height; /* by default the frame's */
    /* Optional. May change that size for each frame. A side under 1 counts as 1. */
    void (*resize)(const frag_graph_state *step, void *user, int *width, int *height);
    void *user;
    /* Six square faces of 16-bit floats, which start at zero. `width` must be a multiple of 16, and
     * the format, clear colour, height and `resize` are ignored. */
    bool cube;
} frag_target;

/* The value of one of a pass's parameters. A sampler with neither target nor texture is black. */
typedef struct frag_pass_input {
    const char *name;
    const char *target;
    const frag_texture *texture; /* must outlive the graph */
    frag_sampler sampler;        /* in place of the texture's own */
    bool constant;               /* the texture never changes, so the pass may be skipped */
    bool optional; /* it stays a parameter of the graph, and reads this input until it is set */

    /* One of the graph's `params`. While that is set, its texture is read instead, and its sampler
     * too unless that is all zeros. */
    const char *replaced_by;

    double value; /* for a parameter that holds numbers */
} frag_pass_input;

typedef struct frag_pass {
    const frag_shader *shader; /* any shader; it must outlive the graph */
    const char *target;        /* NULL only in the last pass, which needs none */
    const frag_pass_input *inputs;
    int input_count;
    bool load_color, load_depth; /* a scene draws over what `target` and `depth` hold */
    bool clear; /* a discarded pixel gets the target's clear colour, whatever the target held */

    /* In place of `shader`: a program, which keeps its own values and keyframes. */
    const struct frag_program *program;
    const char *face; /* for a cube target: the parameter that gets each face's number, 0 to 5 */
    bool (*runs)(const frag_graph_state *step,
                 void *user); /* optional: false leaves it out of a frame */
    void *user;

    /* For a scene, as in frag_attachments: more targets of the size of `target`, which its inputs
     * may not read. If `target` holds depths, only those are drawn. */
    const char *depth, *outputs[FRAG_MAX_OUTPUTS - 1];
} frag_pass;

/* The graph copies all this, but not what it points to outside this header's structs.
 *
 * If the last pass has a target, that has the frame's size and is the picture. The passes'
 * parameters that no input names become the graph's, merged by name. */
typedef struct frag_graph_options {
    const frag_target *targets;
    int target_count;
    const frag_pass *passes;
    int pass_count;
    /* Optional. These come first in the graph's table, and give the passes' parameters of the same
     * names their help, range, default and role. Their offsets are ignored. */
    const frag_param *params;
    int param_count;
    const char *name, *summary;
} frag_graph_options;

/* On failure `*graph` is NULL. */
FRAG_API frag_status frag_graph_create(frag_graph **graph, const frag_graph_options *options,
                                       frag_error *error);

/* It lasts as long as the graph. */
FRAG_API const frag_shader *frag_graph_shader(const frag_graph *graph);

/* Makes the next render start again from frame 0. Call it to render a frame again after changing a
 * texture's texels, which the graph cannot see. */
FRAG_API void frag_graph_rewind(frag_graph *graph);

/* NULL is harmless. */
FRAG_API void frag_graph_free(frag_graph *graph);

#endif
