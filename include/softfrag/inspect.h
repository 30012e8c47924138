/* Looking inside GLSL: what one pixel did, where a frame meets undefined behaviour, and what each
 * line costs.
 *
 *     frag_inspector_create(&options.glsl.inspector, &error);
 *     frag_program_open(&program, "waves.glsl", &options, &error);
 *     frag_job job = frag_program_job(program);
 *     job.width = 1280, job.height = 720;
 *     frag_inspect_pixel(&trace, options.glsl.inspector, &job,
 *                        &(frag_trace_options){.x = 640, .y = 360}, &error);
 *
 * Each query renders the job's first frame with the usual code. Beside that, the interpreter
 * runs a copy of the shader with probes in it, on the same inputs.
 *
 * An inspector serves one program, or the shaders of one job, and either may be freed first.
 * Nothing else may render them during a query. An answer is the inspector's, and lasts until the
 * next query. Its texts are printable UTF-8. */
#ifndef SOFTFRAG_INSPECT_H
#define SOFTFRAG_INSPECT_H

#include <softfrag/render.h>

/* It knows every shader that is compiled with it as frag_glsl's `inspector`. */
typedef struct frag_inspector frag_inspector;

FRAG_API frag_status frag_inspector_create(frag_inspector **inspector, frag_error *error);

/* NULL is harmless. */
FRAG_API void frag_inspector_free(frag_inspector *inspector);

/* The passes' names in turn from 0, in alphabetical order, then NULL. A pass is called after its
 * target or its tab, and one that has neither is "image". Where a query takes such a name, case,
 * spaces and underscores do not count. */
FRAG_API const char *frag_inspector_pass(const frag_inspector *inspector, int index);

/* A line of the user's. What a host's own GLSL does is attributed to the line that called it. */
typedef struct frag_line {
    const char *file;
    int number;       /* from 1 */
    const char *text; /* without its indentation, and cut if it is long */
} frag_line;

/* What GLSL leaves undefined, so that GPUs differ. The first two stand for any operation that makes
 * such a value from operands that are not, unless one of the others says why. */
typedef enum frag_hazard {
    FRAG_HAZARD_NAN,
    FRAG_HAZARD_INFINITY,
    FRAG_HAZARD_DIVISION,  /* by zero, also in mod() and % */
    FRAG_HAZARD_POW,       /* of a negative, or of zero to a power that is not positive */
    FRAG_HAZARD_DOMAIN,    /* of sqrt, inversesqrt, log, log2, asin, acos, atan, acosh or atanh */
    FRAG_HAZARD_NORMALIZE, /* of a zero vector */
    FRAG_HAZARD_EDGES,     /* of smoothstep or clamp, in the wrong order */
    FRAG_HAZARD_INDEX,
    FRAG_HAZARD_TEXEL,      /* texelFetch outside the texture */
    FRAG_HAZARD_CONVERSION, /* of a float that the integer cannot hold */
    FRAG_HAZARD_REMAINDER,  /* % with a negative operand */
    FRAG_HAZARD_SHIFT,
    FRAG_HAZARD_UNSET, /* arithmetic on a variable that has no value yet */
} frag_hazard;

/* One word, such as "division". */
FRAG_API const char *frag_hazard_name(frag_hazard hazard);

/* ---- One pixel ---- */

#define FRAG_MAX_SHOWN 64 /* scalars of one value */

typedef struct frag_value {
    const char *type;      /* as GLSL spells it; NULL if there is no value */
    const char *text;      /* such as "(0.5, nan)", with the digits that tell each float exactly */
    const double *numbers; /* its first scalars, laid flat, a matrix by columns; true is 1 */
    int count;
} frag_value;

typedef enum frag_step_kind {
    FRAG_STEP_ASSIGN,    /* `name` gets `value`; so do inputs and parameters */
    FRAG_STEP_CALL,      /* of the function `name` */
    FRAG_STEP_RETURN,    /* `value`, from the function `name` */
    FRAG_STEP_IF,        /* `value` is the condition of an if, or what a switch goes by */
    FRAG_STEP_LOOP,      /* which ran `number` iterations */
    FRAG_STEP_ITERATION, /* `number`, from 1 */
    FRAG_STEP_HAZARD,    /* `name` says what; `operation` on `operands` gave `value` */
    FRAG_STEP_DISCARD,
} frag_step_kind;

typedef struct frag_trace_step {
    frag_step_kind kind;
    int depth; /* what a call, a loop or an iteration holds follows it, one deeper */
    frag_line line;
    const char *name; /* of a part of a variable too, as in "hits[2].normal" */
    frag_value value;
    int number;
    frag_hazard hazard;
    const char *operation; /* with the operands written in, as in "pow(-0.5, 2.2)" */
    const frag_value *operands;
    int operand_count;
} frag_trace_step;

/* One run of the shader. A pixel has one for each sample, moment, face of a cube and triangle. */
typedef struct frag_invocation {
    const frag_trace_step *steps;
    int step_count;
    frag_vec2 sample; /* where in the pixel, from its lower left */
    frag_value
        result; /* the colour or a vertex's position; none if it was discarded or never ended */
} frag_invocation;

typedef struct frag_trace_options {
    int x, y;         /* from the top left of the pass's picture */
    const char *pass; /* by default the one that draws the picture */
    bool of_vertex;   /* follow the vertex shader instead, where gl_VertexID is `vertex` */
    int vertex;

    /* Lists that end with NULL. If either has items, only the steps that match one are kept, with
     * the calls and loops round them. A line is "N" or "FILE:N"; a name is a variable's or a
     * function's. */
    const char *const *lines, *const *names;
    /* How many to keep at each end of a long loop; 0 means 1. One in which a hazard is first met is
     * kept too. */
    int iterations;
} frag_trace_options;

typedef struct frag_trace {
    const char *pass, *file;            /* the stage's main file */
    const frag_invocation *invocations; /* in the order that they ran */
    int invocation_count;
    const frag_trace_step *first_nan, *first_infinity; /* or NULL; the lists do not narrow these */
    const char *endless; /* NULL, or the message for a loop that never ended */
    /* NULL, or a sampler that reads as black here, as no result depends on it and so nothing has
     * loaded its texture. */
    const char *unloaded;

    /* If the pass draws the picture: the pixel as frag_render_frames gives it, in two formats. */
    bool has_color;
    frag_value color;
    uint8_t rgba8[4];
} frag_trace;

FRAG_API frag_status frag_inspect_pixel(const frag_trace **trace, frag_inspector *inspector,
                                        const frag_job *job, const frag_trace_options *options,
                                        frag_error *error);

/* ---- A whole frame ----
 *
 * These two look at one pass, or with NULL at all that the frame runs. The job's region holds for
 * each pass that has the frame's size. The answers are the same on every machine. */

typedef struct frag_finding {
    const char *pass;
    frag_line line;
    frag_hazard hazard;
    const char *what; /* such as "pow of a negative" */
    int64_t count;    /* of the pixels that met it */
    int x, y;         /* the first of them, from the top left */
    bool of_vertex;   /* `count` is of vertices instead, and `x` is the first one's gl_VertexID */
} frag_finding;

typedef struct frag_findings {
    const frag_finding *items; /* by pass, file and line */
    int count;
} frag_findings;

FRAG_API frag_status frag_inspect_frame(const frag_findings **findings, frag_inspector *inspector,
                                        const frag_job *job, const char *pass, frag_error *error);

/* A cost is about how many instructions the compiled shader spends. So work that is done once a
 * frame, or that no result depends on, has none. */
typedef struct frag_line_cost {
    frag_line line;
    double cost; /* of its own operations, without the functions that it calls */
} frag_line_cost;

typedef struct frag_loop_count {
    frag_line line;
    int64_t entries, iterations; /* in all pixels together */
    int most;                    /* iterations after one entry */
} frag_loop_count;

typedef struct frag_profile {
    const frag_line_cost *lines; /* the costliest first */
    int line_count;
    const frag_loop_count *loops; /* those with the most iterations first */
    int loop_count;
    double cost; /* of all the lines */

    /* Each pixel's cost, from the top row. A pass of another size is left out, unless it is the one
     * that was asked for. */
    const float *pixels;
    int width, height;
    float most; /* in one pixel */
} frag_profile;

FRAG_API frag_status frag_profile_frame(const frag_profile **profile, frag_inspector *inspector,
                                        const frag_job *job, const char *pass, frag_error *error);

/* Paints the pixels' costs, with a scale below them. frag_image_free releases the image. */
FRAG_API frag_status frag_profile_paint(frag_image *image, const frag_profile *profile,
                                        frag_error *error);

#endif
