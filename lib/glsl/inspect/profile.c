/* Counts what a frame costs. One twin is the optimised shader, and counts the lanes that run each
 * block. Its loops may have been unrolled or dropped, so a second counts those of the text. */
#include "glsl/inspect/inspect.h"

#include "core/util.h"

#include <stdlib.h>
#include <string.h>

/* The notes of a batch or a twin, for each site. */
typedef struct tally {
    int64_t lanes;      /* that ran the block, or entered the loop */
    int64_t iterations; /* of all those lanes */
    int current, most;  /* lanes go round a loop together, so one count serves them all */
} tally;

typedef struct batch_notes {
    uint64_t costs[FRAG_BATCH_SIZE];
    tally tallies[];
} batch_notes;

typedef struct profiler {
    inspect_query query; /* first, as a twin points to it */
    frag_rect area;
    uint64_t *costs; /* for each pixel there; NULL until one has any */
    const frag_profile *answer;
} profiler;

static void set_up(glsl_context *context, inspect_twin *twin) {
    twin->notes = GLSL_NEW(context, tally, twin->site_count);
}

static int count_lanes(const inspect_batch *batch, const uint32_t *mask) {
    uint32_t count = 0;
    for (int i = 0; i < FRAG_BATCH_SIZE; i++) count -= batch->real[i] & mask[i];
    return (int)count;
}

static void probe_block(probed_run *run, int site, const uint32_t *words, const uint32_t *mask) {
    const inspect_batch *batch = (const inspect_batch *)run;
    batch_notes *notes = batch->notes;
    const uint32_t cost = (uint32_t)batch->twin->sites[site].cost;
    uint32_t lanes[FRAG_BATCH_SIZE]; /* a copy, which the compiler knows to be apart from `costs` */
    (void)words;
    memcpy(lanes, mask ? mask : batch->real, sizeof lanes);
    notes->tallies[site].lanes += count_lanes(batch, lanes);
    for (int i = 0; i < FRAG_BATCH_SIZE; i++) notes->costs[i] += lanes[i] & cost;
}

static void probe_loop(probed_run *run, int site, const uint32_t *words, const uint32_t *mask) {
    const inspect_batch *batch = (const inspect_batch *)run;
    tally *loop = &((batch_notes *)batch->notes)->tallies[site];
    const int lanes = words[0] == PASSAGE_END ? 0 : count_lanes(batch, mask ? mask : batch->real);
    if (!lanes) return;
    if (words[0] == PASSAGE_START) {
        loop->lanes += lanes, loop->current = 0;
    } else {
        loop->iterations += lanes;
        loop->most = frag_int_max(loop->most, ++loop->current);
    }
}

/* A pass that is drawn at several sizes, as in a pyramid, shows its largest. */
static frag_status add_costs(profiler *p, const inspect_batch *batch, frag_error *error) {
    const inspect_query *q = &p->query;
    const frag_rect area = frag_query_area(q, batch->tile->frame);
    if (!q->pass && memcmp(&area, &q->job.region, sizeof area) != 0) return FRAG_OK;
    if (!p->costs || area.width > p->area.width) {
        free(p->costs);
        p->area = area;
        if (!(p->costs = calloc((size_t)area.width * (size_t)area.height, sizeof *p->costs)))
            return frag_fail_memory(error);
    }
    for (int i = 0; i < FRAG_BATCH_SIZE && memcmp(&area, &p->area, sizeof area) == 0; i++)
        if (batch->real[i])
            p->costs[frag_batch_index(batch, area, i)] += ((batch_notes *)batch->notes)->costs[i];
    return FRAG_OK;
}

static frag_status gather(const inspect_batch *batch, frag_error *error) {
    profiler *p = (profiler *)batch->twin->query;
    const tally *from = ((const batch_notes *)batch->notes)->tallies;
    tally *to = batch->twin->notes;
    for (int i = 0; i < batch->twin->site_count; i++) {
        to[i].lanes += from[i].lanes, to[i].iterations += from[i].iterations;
        to[i].most = frag_int_max(to[i].most, from[i].most);
    }
    const bool has_pixels = batch->twin->probing == PROBE_BLOCKS && !batch->vertices;
    return has_pixels ? add_costs(p, batch, error) : FRAG_OK;
}

static frag_status observe(inspect_batch *batch, frag_error *error) {
    const size_t size = sizeof(batch_notes) + (size_t)batch->twin->site_count * sizeof(tally);
    batch->probed.probe = batch->twin->probing == PROBE_BLOCKS ? probe_block : probe_loop;
    return frag_batch_collect(batch, size, gather, error);
}

/* ---- The answer. Costs stay integers until the end, so sums are exact in any order. ---- */

/* A line's cost, or a loop's counts. */
typedef struct entry {
    frag_line line;
    int column; /* tells the loops of one line apart */
    int64_t amount, entries;
    int most;
} entry;

typedef GLSL_LIST(entry) entries;

static int by_place(const void *first, const void *second) {
    const entry *a = first, *b = second;
    const int order = frag_line_compare(&a->line, &b->line);
    return order ? order : a->column - b->column;
}

static int by_amount(const void *first, const void *second) {
    const entry *a = first, *b = second;
    return a->amount != b->amount ? (a->amount < b->amount ? 1 : -1) : by_place(a, b);
}

static void merge_and_rank(entries *list) {
    if (!list->count) return;
    qsort(list->items, (size_t)list->count, sizeof(entry), by_place);
    entry *last = list->items;
    for (const entry *e = last + 1; e < list->items + list->count; e++) {
        if (by_place(last, e) != 0) {
            *++last = *e;
            continue;
        }
        last->amount += e->amount, last->entries += e->entries;
        last->most = frag_int_max(last->most, e->most);
    }
    list->count = (int)(last + 1 - list->items);
    qsort(list->items, (size_t)list->count, sizeof(entry), by_amount);
}

static entries list_entries(line_index *lines, const inspect_query *q, ir_probing probing) {
    entries list = {0};
    for (int k = 0; k < q->twins.count; k++) {
        const inspect_twin *twin = q->twins.items[k];
        for (int i = 0; i < twin->site_count && twin->probing == probing; i++) {
            const ir_site *site = &twin->sites[i];
            const tally *t = (const tally *)twin->notes + i;
            if (t->lanes && site->kind == SITE_LOOP)
                GLSL_PUSH(lines->context, list,
                          (entry){frag_show_line(lines, site->at), site->at.column, t->iterations,
                                  t->lanes, t->most});
            for (int c = 0; c < site->charges.count && t->lanes; c++)
                GLSL_PUSH(lines->context, list,
                          (entry){frag_show_line(lines, *site->charges.items[c].at),
                                  .amount = t->lanes * site->charges.items[c].cost});
        }
    }
    merge_and_rank(&list);
    return list;
}

static void report_pixels(glsl_context *context, profiler *p, frag_profile *profile) {
    if (!p->costs) p->area = p->query.job.region;
    const size_t count = (size_t)p->area.width * (size_t)p->area.height;
    float *pixels = calloc(count, sizeof *pixels);
    if (!pixels) frag_glsl_fail(context, FRAG_ERROR_MEMORY, (glsl_place){0}, "out of memory");
    frag_glsl_adopt(context, pixels, 0); /* a frame's size is not the compiler's to limit */
    for (size_t i = 0; i < count && p->costs; i++) {
        pixels[i] = (float)p->costs[i] / SITE_COST_UNIT;
        if (pixels[i] > profile->most) profile->most = pixels[i];
    }
    profile->pixels = pixels, profile->width = p->area.width, profile->height = p->area.height;
}

static void report(glsl_context *context, void *argument) {
    profiler *p = argument;
    line_index index = {.context = context};
    const entries costs = list_entries(&index, &p->query, PROBE_BLOCKS);
    const entries counts = list_entries(&index, &p->query, PROBE_LOOPS);
    frag_line_cost *lines = GLSL_NEW(context, frag_line_cost, costs.count);
    frag_loop_count *loops = GLSL_NEW(context, frag_loop_count, counts.count);
    frag_profile *profile = GLSL_NEW(context, frag_profile, 1);
    *profile = (frag_profile){lines, costs.count, loops, .loop_count = counts.count};
    for (int i = 0; i < costs.count; i++) {
        lines[i] =
            (frag_line_cost){costs.items[i].line, (double)costs.items[i].amount / SITE_COST_UNIT};
        profile->cost += lines[i].cost;
    }
    for (int i = 0; i < counts.count; i++) {
        const entry *e = &counts.items[i];
        loops[i] = (frag_loop_count){e->line, e->entries, e->amount, e->most};
    }
    report_pixels(context, p, profile);
    p->answer = profile;
}

frag_status frag_profile_frame(const frag_profile **profile, frag_inspector *inspector,
                               const frag_job *job, const char *pass, frag_error *error) {
    profiler p = {
        .query = {inspector, {PROBE_BLOCKS, PROBE_LOOPS}, 2, pass, set_up, .observe = observe}};
    const frag_status status = frag_query_frame(&p.query, job, report, error);
    *profile = p.answer;
    free(p.costs);
    return status;
}
