/* The inspector's internals. A query is one call of the public interface. It compiles a twin of
 * each pass that it is about: the same tree, with probes. Then it renders the frame, and each batch
 * that a pass shades is shown to it too.
 *
 *     passes.c     the list of passes, and their names
 *     query.c   choosing passes, compiling their twins, and rendering
 *     intercept.c  the entries that stand in front of a pass's own
 *     trace.c      follows one pixel: filter.c picks its steps, record.c keeps them as they happen,
 *                  and steps.c makes the answer
 *     show.c       lines and values as text
 *     scan.c       the hazards of a frame
 *     profile.c    its costs, which heat.c paints
 */
#ifndef FRAG_GLSL_INSPECT_H
#define FRAG_GLSL_INSPECT_H

#include "glsl/inspect/pass.h"
#include "glsl/interpreter/bytecode.h"
#include "glsl/ir/probes.h"
#include "system/threads.h"

typedef struct inspect_query inspect_query;

typedef struct inspect_twin {
    inspect_query *query;
    inspect_pass *pass;
    ir_probing probing;
    const lir_program *program;
    bytecode per_frame, per_pixel;
    const ir_site *sites;
    int site_count;
    void *notes; /* the query's own */
    _Atomic bool has_run;
} inspect_twin;

enum { INSPECT_TWINS = 2 }; /* of one pass at once */

struct inspect_pass {
    frag_inspector *inspector; /* NULL unless it is attached */
    inspect_pass *older;
    char name[64];
    bool named, picture;
    glsl_request request;
    const char *files[2]; /* by glsl_stage */
    frag_isa isa;
    frag_shader plain; /* the descriptor before it was intercepted */
    frag_status (*plain_place)(const frag_vertices *vertices, frag_error *error);
    inspect_twin *twins[INSPECT_TWINS]; /* by the query's `probings`, while it is watched */
    _Atomic bool has_run;
};

struct frag_inspector {
    frag_mutex lock; /* a project compiles its passes at once, and threads shade at once */
    inspect_pass *newest;
    uint64_t renders;   /* that queries have made */
    glsl_memory memory; /* the last query's twins and answer */
};

enum { INSPECT_ROWS = FRAG_ROW_VARYINGS + FRAG_MAX_VARYINGS };

/* A copy of the inputs of a batch that a pass has shaded or placed. */
typedef struct inspect_batch {
    probed_run probed; /* first, as a probe is given this */
    inspect_twin *twin;
    const frag_tile *tile;
    bool vertices;
    bool failed; /* with a loop that never ends, so the engine may try its quads again */
    uint32_t real[FRAG_BATCH_SIZE]; /* a mask of the lanes that are neither helpers nor padding */
    int row_count;
    void *notes; /* the query's own */
    _Alignas(64) int32_t rows[INSPECT_ROWS][FRAG_BATCH_STRIDE];
    _Alignas(64) float outputs[INSPECT_ROWS][FRAG_BATCH_STRIDE];
} inspect_batch;

struct inspect_query {
    frag_inspector *inspector;
    ir_probing probings[INSPECT_TWINS];
    int probing_count;
    const char *pass; /* NULL for all */
    /* Fills in a twin's notes. */
    void (*set_up)(glsl_context *context, inspect_twin *twin);
    /* Called from many threads. */
    frag_status (*observe)(inspect_batch *batch, frag_error *error);

    /* The rest is filled in by query.c. */
    frag_job job;
    int frame; /* its index */
    GLSL_LIST(inspect_twin *) twins;
};

/* passes.c */

/* The pass that draws the picture, or NULL if there is no pass. */
const inspect_pass *frag_inspect_picture(const frag_inspector *inspector);
bool frag_inspect_is_called(const inspect_pass *pass, const char *name);

/* query.c */

/* Ends the last query, and checks this one's job and pass. */
frag_status frag_query_begin(inspect_query *q, const frag_job *job, frag_error *error);
frag_status frag_query_compile(inspect_query *q, frag_error *error);

/* Renders the job, and lets the query observe. */
frag_status frag_query_render(inspect_query *q, const frag_sink *sink, frag_error *error);

/* As frag_glsl_run, but the memory lasts until the next query. */
frag_status frag_query_run(inspect_query *q, void (*work)(glsl_context *, void *),
                           frag_error *error);

/* Begins, compiles, renders with no output, and then runs `report` to make the answer. */
frag_status frag_query_frame(inspect_query *q, const frag_job *job,
                             void (*report)(glsl_context *, void *), frag_error *error);

/* The pixels of a pass that count, from its top left. */
frag_rect frag_query_area(const inspect_query *q, const frag_frame *frame);

/* intercept.c */

void frag_inspect_intercept(inspect_pass *pass, frag_shader *shader);

/* Runs the twin on the batch. Gives FRAG_ERROR_LIMIT if a loop does not end. */
frag_status frag_batch_run(inspect_batch *batch, frag_error *error);

/* The same for a query about many pixels. Those outside its area stop being `real`, the probes
 * write to zeroed `notes`, and `gather` reads those under the inspector's lock. */
typedef frag_status inspect_gather(const inspect_batch *batch, frag_error *error);
frag_status frag_batch_collect(inspect_batch *batch, size_t notes_size, inspect_gather *gather,
                               frag_error *error);

/* Where a lane's pixel is in the query's area, counting along the rows from the top left. */
size_t frag_batch_index(const inspect_batch *batch, frag_rect area, int lane);

/* show.c: all that these give is in the context's memory. */

typedef struct line_index {
    glsl_context *context;
    GLSL_LIST(struct indexed_source) sources;
} line_index;

frag_line frag_show_line(line_index *index, glsl_place at);
int frag_line_compare(const frag_line *a, const frag_line *b);

frag_value frag_show_value(glsl_context *context, const glsl_type *type, const uint32_t *words);

/* The name of the part of an assignment's variable that starts at a scalar. */
const char *frag_show_target(glsl_context *context, const ir_site *site, int offset);

#endif
