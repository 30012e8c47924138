#include "glsl/inspect/record.h"

#include <math.h>
#include <string.h>

static site_notes *notes_of(const recorder *r, int site) {
    return (site_notes *)r->twin->notes + site;
}

static open_record *innermost(recorder *r) { return &r->open[r->depth - 1]; }

static bool append(recorder *r, record header, int word_count) {
    header.size = RECORD_WORDS + word_count;
    r->full |= r->size + header.size > RECORD_MAX_WORDS || r->depth == RECORD_MAX_DEPTH;
    if (r->full) return false;
    *record_at(r, r->size) = header;
    memcpy(r->words + r->size + RECORD_WORDS, r->values, (size_t)word_count * sizeof *r->values);
    r->size += header.size;
    return true;
}

static void begin(recorder *r, record header, bool wanted) {
    const int at = r->size;
    if (append(r, header, 0)) r->open[r->depth++] = (open_record){at, .wanted = wanted};
}

/* Cuts out the iterations between the first and the last few, except those that are pinned. */
static void fold(recorder *r, open_record *loop) {
    int from = loop->tail_at;
    for (; loop->tail_count > r->iterations; loop->tail_count--) {
        const record iteration = *record_at(r, from);
        if (iteration.pinned) {
            memmove(r->words + loop->tail_at, r->words + from, 4 * (size_t)iteration.size);
            loop->tail_at += iteration.size;
        }
        from += iteration.size;
    }
    memmove(r->words + loop->tail_at, r->words + from, 4 * (size_t)(r->size - from));
    r->size -= from - loop->tail_at;
    loop->folded = true;
}

/* Folding waits until as many can go as stay, so each iteration is moved about once. */
static void list_iteration(recorder *r, open_record *loop, int at) {
    if (++loop->listed <= r->iterations) return;
    if (!loop->tail_count++) loop->tail_at = at;
    if (loop->tail_count > 2 * r->iterations) fold(r, loop);
}

/* A loop is shown whole if only one iteration would be left out. */
static void close_innermost(recorder *r) {
    open_record *ending = &r->open[--r->depth];
    record *header = record_at(r, ending->at);
    if (ending->tail_count > r->iterations + !ending->folded) fold(r, ending);
    header->size = r->size - ending->at;
    if (!ending->wanted) r->size = ending->at;
    if (!ending->wanted || !r->depth) return;
    innermost(r)->wanted = true;
    if (header->iteration) list_iteration(r, innermost(r), ending->at);
}

/* A `return` leaves loops open. */
static void close_within(recorder *r, int site) {
    for (;; close_innermost(r)) {
        const record *header = record_at(r, innermost(r)->at);
        if (header->site == site && !header->iteration) return;
    }
}

static void follow_passage(recorder *r, int site, ir_passage passage) {
    if (passage == PASSAGE_START) {
        begin(r, (record){.site = site}, notes_of(r, site)->wanted);
        return;
    }
    close_within(r, site);
    if (passage == PASSAGE_END)
        close_innermost(r);
    else
        begin(r, (record){site, .number = ++record_at(r, innermost(r)->at)->number, .iteration = 1},
              false);
}

static void pin(recorder *r) {
    for (int i = 0; i < r->depth; i++) record_at(r, r->open[i].at)->pinned = true;
}

static void note_origin(recorder *r, origin *first, int site) {
    if (first->twin) return;
    first->twin = r->twin, first->site = site;
    memcpy(first->words, r->values, sizeof first->words);
    pin(r);
}

/* An assignment is an origin only if no operation made its value, as with a varying. */
static void find_origins(recorder *r, int number) {
    const ir_site *site = &r->twin->sites[number];
    const int count = ir_shown_words(site->type);
    for (int i = 0; i < count; i++) {
        const glsl_value x = {.u = r->values[site->words - count + i]};
        if (!isfinite(x.f) && glsl_base_at(site->type, i) == GLSL_FLOAT)
            note_origin(r, isnan(x.f) ? &r->nan : &r->infinity, number);
    }
}

static void note_hazard(recorder *r, const ir_site *hazard) {
    for (int i = 0; i < r->twin->site_count; i++)
        notes_of(r, i)->met |= ir_is_same_hazard(hazard, &r->twin->sites[i]);
    pin(r);
}

static void add_step(recorder *r, int number) {
    const ir_site *site = &r->twin->sites[number];
    const site_notes *notes = notes_of(r, number);
    if (site->kind == SITE_HAZARD || site->kind == SITE_ASSIGN) find_origins(r, number);
    if (!notes->wanted || !append(r, (record){.site = number}, site->words)) return;
    if (r->depth) innermost(r)->wanted = true;
    if (site->kind == SITE_HAZARD && !notes->met) note_hazard(r, site);
}

void frag_record_word(recorder *r, int site, uint32_t word) {
    const ir_site *probed = &r->twin->sites[site];
    if (r->full) return;
    if (probed->kind == SITE_CALL || probed->kind == SITE_LOOP) {
        follow_passage(r, site, (ir_passage)word);
        return;
    }
    r->values[r->value_count++] = word;
    if (r->value_count < probed->words) return;
    r->value_count = 0;
    add_step(r, site);
}

void frag_record_end(recorder *r) {
    while (r->depth) close_innermost(r);
}
