/* One pixel's steps as they happen. They are stored in preorder in one array of words. What is not
 * wanted is cut out as the shader runs, so a loop of a million iterations takes no more room than
 * one of four. */
#ifndef FRAG_GLSL_INSPECT_RECORD_H
#define FRAG_GLSL_INSPECT_RECORD_H

#include "glsl/inspect/inspect.h"

enum {
    RECORD_MAX_WORDS = 1 << 20,
    RECORD_MAX_DEPTH = 1024,
    RECORD_MAX_VALUES = (SITE_MAX_OPERANDS + 1) * FRAG_MAX_SHOWN
};

/* The words of its site follow it. */
typedef struct record {
    int site;
    int size;      /* in words, with all that it holds */
    int number;    /* of an iteration; a loop's count of them */
    int iteration; /* it is one of the loop `site` */
    int pinned;    /* it holds the first occurrence of a hazard, so is never cut out */
} record;

enum { RECORD_WORDS = sizeof(record) / sizeof(uint32_t) };

/* A call, a loop or an iteration that has not ended. */
typedef struct open_record {
    int at;
    bool wanted; /* it matches the options, or holds something that does */
    /* A loop's wanted iterations: how many there have been, and those after the first few that are
     * still in the list, with where they start. */
    int listed, tail_count, tail_at;
    bool folded;
} open_record;

/* Where a value that is not finite was first seen. */
typedef struct origin {
    const inspect_twin *twin; /* NULL if none has been */
    int site;
    uint32_t words[RECORD_MAX_VALUES];
} origin;

/* The notes of a twin, for each site. */
typedef struct site_notes {
    bool wanted, met;
} site_notes;

typedef struct recorder {
    int iterations;  /* to keep at each end of a loop */
    uint32_t *words; /* RECORD_MAX_WORDS of them */
    int size;
    bool full;
    origin nan, infinity;

    const inspect_twin *twin;
    open_record open[RECORD_MAX_DEPTH];
    int depth;
    uint32_t values[RECORD_MAX_VALUES]; /* of the site that is being probed */
    int value_count;
} recorder;

static inline record *record_at(const recorder *r, int at) { return (record *)(r->words + at); }

/* Takes the next word that the twin's probes give. */
void frag_record_word(recorder *r, int site, uint32_t word);

/* Closes what is still open when the shader ends. */
void frag_record_end(recorder *r);

#endif
