/* Probes let lib/glsl/inspect watch a shader run. An IR_PROBE hands the interpreter's caller one
 * word from each lane, with the number of a site, which says what the word means. A site with
 * several words is probed once for each, in order. Probes change no pixel. */
#ifndef FRAG_GLSL_PROBES_H
#define FRAG_GLSL_PROBES_H

#include "glsl/ir/ir.h"

#include <softfrag/inspect.h>

#include <string.h>

typedef enum ir_probing {
    PROBE_STEPS,   /* all kinds of site but blocks */
    PROBE_HAZARDS, /* those alone, with no values */
    PROBE_LOOPS,
    PROBE_BLOCKS, /* of the optimised shader, which is lowered as it is without probes */
} ir_probing;

typedef enum ir_site_kind {
    SITE_ASSIGN, /* the offset of the part of `variable` that is written, and then its value */
    SITE_CALL,   /* an ir_passage */
    SITE_LOOP,   /* likewise; a `return` or a `discard` skips its end */
    SITE_RETURN, /* the value */
    SITE_IF,     /* likewise */
    SITE_HAZARD, /* the operands, and then the result */
    SITE_DISCARD,
    SITE_BLOCK,
} ir_site_kind;

typedef enum ir_passage { PASSAGE_START, PASSAGE_ITERATION, PASSAGE_END } ir_passage;

enum {
    SITE_MAX_OPERANDS = 6,
    SITE_COST_UNIT = 4 /* the cost of one varying instruction; a uniform one serves four vectors */
};

typedef struct ir_charge {
    const glsl_place *at;
    int cost;
} ir_charge;

typedef struct ir_site {
    ir_site_kind kind;
    glsl_place at;
    bool vertex;
    int words;
    const char *name;                 /* of the variable, the function or the hazard */
    const glsl_type *variable, *type; /* `type` is the value's or the result's, or NULL */

    frag_hazard hazard;
    const char *form; /* the operation, with $ for each operand */
    const glsl_type *operands[SITE_MAX_OPERANDS];
    int operand_count;

    GLSL_LIST(ir_charge) charges; /* of a block, for each lane that runs it */
    int cost;                     /* their sum */
} ir_site;

typedef struct ir_probes {
    ir_probing probing;
    GLSL_LIST(ir_site) sites;
    GLSL_LIST(const glsl_place *) outer; /* while lowering: the module's `at` on each level */
} ir_probes;

static inline int ir_shown_words(const glsl_type *type) {
    return !type ? 0 : type->size < FRAG_MAX_SHOWN ? type->size : FRAG_MAX_SHOWN;
}

/* Inlining and unrolling make many sites of one hazard on one line. */
static inline bool ir_is_same_hazard(const ir_site *a, const ir_site *b) {
    return a->kind == b->kind && a->at.source == b->at.source && a->at.line == b->at.line &&
           a->vertex == b->vertex && strcmp(a->name, b->name) == 0;
}

static inline bool ir_is_probing(const ir_module *module, ir_probing probing) {
    return module->probes && module->probes->probing == probing;
}

static inline bool ir_seeks_hazards(const ir_module *module) {
    return ir_is_probing(module, PROBE_STEPS) || ir_is_probing(module, PROBE_HAZARDS);
}

/* Gives the site's number. */
static inline int ir_add_site(const ir_module *module, ir_site site) {
    GLSL_PUSH(module->context, module->probes->sites, site);
    return module->probes->sites.count - 1;
}

#endif
