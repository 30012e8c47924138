/* What coalesce.c and spans.c share. */
#ifndef FRAG_GLSL_COALESCE_H
#define FRAG_GLSL_COALESCE_H

#include "glsl/passes/linearize.h"

/* A register is live between these two positions. It is `written` at the first, or a label is. */
typedef struct span {
    int start, end;
    bool written;
    struct span *next; /* in order of their starts */
} span;

/* A register, and those that have been merged into it. */
typedef struct web {
    bool moved;      /* it is one side of a move, so it may be merged */
    int merged_into; /* or 0 */
    int span_count;
    span *spans;

    /* While the spans are found. */
    int live_until; /* one past the end of the span that is open, or 0 */
    int place;      /* in the list of live registers */
    int read_at, needed_at;
} web;

typedef struct label_facts {
    int position;
    int *live, count;
} label_facts;

typedef struct coalescer {
    glsl_context *context;
    lir_register *registers;
    lir_instruction *code;
    web *webs; /* by register */
    label_facts *labels;
} coalescer;

/* Finds the spans of the registers that are `moved`, in `count` instructions. */
void frag_find_spans(const coalescer *c, int count);

#endif
