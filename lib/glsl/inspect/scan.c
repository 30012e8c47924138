/* Looks over a frame for hazards. A map with a bit for each pixel counts one that meets a hazard
 * only once, however many samples, triangles or iterations do. */
#include "glsl/inspect/inspect.h"

#include <stdlib.h>
#include <string.h>

enum { MASK_WORDS = FRAG_BATCH_SIZE / 64 };

typedef uint64_t lane_bits[MASK_WORDS];

/* One hazard on one line of a pass. */
typedef struct finding {
    struct finding *older;
    const inspect_pass *pass;
    const ir_site *site;
    frag_rect area;
    int64_t count;
    size_t first; /* a pixel's index, or a vertex's number */
    uint8_t map[];
} finding;

typedef struct scanner {
    inspect_query query; /* first, as a twin points to it */
    finding *newest;
    const frag_findings *answer;
} scanner;

const char *frag_hazard_name(frag_hazard hazard) {
    static const char *const names[] = {"nan",       "infinity", "division", "pow",   "domain",
                                        "normalize", "edges",    "index",    "texel", "conversion",
                                        "remainder", "shift",    "unset"};
    return (unsigned)hazard <= FRAG_HAZARD_UNSET ? names[hazard] : "unknown";
}

static void set_up(glsl_context *context, inspect_twin *twin) {
    twin->notes = GLSL_NEW(context, finding *, twin->site_count);
}

static void probe(probed_run *run, int site, const uint32_t *words, const uint32_t *mask) {
    const inspect_batch *batch = (const inspect_batch *)run;
    uint64_t *met = ((lane_bits *)batch->notes)[site];
    (void)words;
    for (int i = 0; i < FRAG_BATCH_SIZE; i++)
        met[i / 64] |= (uint64_t)(batch->real[i] & (mask ? mask[i] : 1) & 1) << i % 64;
}

static finding *finding_for(scanner *s, const inspect_batch *batch, int number, frag_rect area) {
    finding **known = (finding **)batch->twin->notes + number, *f;
    const ir_site *site = &batch->twin->sites[number];
    if (*known && !memcmp(&(*known)->area, &area, sizeof area)) return *known;
    for (f = s->newest; f; f = f->older)
        if (f->pass == batch->twin->pass && ir_is_same_hazard(f->site, site) &&
            !memcmp(&f->area, &area, sizeof area))
            return *known = f;
    const size_t bytes = site->vertex ? 0 : (size_t)area.width * (size_t)area.height / 8 + 1;
    if (!(f = calloc(1, sizeof *f + bytes))) return NULL;
    *f = (finding){s->newest, batch->twin->pass, site, area, .first = SIZE_MAX};
    return *known = s->newest = f;
}

static void add_lane(finding *f, const inspect_batch *batch, int lane) {
    const size_t at = batch->vertices ? (uint32_t)batch->rows[FRAG_ROW_VERTEX_ID][lane]
                                      : frag_batch_index(batch, f->area, lane);
    if (at < f->first) f->first = at;
    f->count += batch->vertices || !(f->map[at / 8] >> at % 8 & 1);
    if (!batch->vertices) f->map[at / 8] |= (uint8_t)(1 << at % 8);
}

static frag_status gather(const inspect_batch *batch, frag_error *error) {
    scanner *s = (scanner *)batch->twin->query;
    const frag_rect area = frag_query_area(&s->query, batch->tile->frame);
    for (int site = 0; site < batch->twin->site_count; site++)
        for (int word = 0; word < MASK_WORDS; word++) {
            uint64_t met = ((const lane_bits *)batch->notes)[site][word];
            finding *f = met ? finding_for(s, batch, site, area) : NULL;
            if (met && !f) return frag_fail_memory(error);
            for (; met; met &= met - 1) add_lane(f, batch, 64 * word + __builtin_ctzll(met));
        }
    return FRAG_OK;
}

static frag_status observe(inspect_batch *batch, frag_error *error) {
    batch->probed.probe = probe;
    return frag_batch_collect(batch, (size_t)batch->twin->site_count * sizeof(lane_bits), gather,
                              error);
}

static int compare_findings(const void *first, const void *second) {
    const frag_finding *a = first, *b = second;
    int order = strcmp(a->pass, b->pass);
    if (!order) order = frag_line_compare(&a->line, &b->line);
    if (!order) order = strcmp(a->what, b->what);
    if (!order) order = a->of_vertex - b->of_vertex;
    if (!order) order = (a->count < b->count) - (a->count > b->count);
    return order ? order : a->y != b->y ? a->y - b->y : a->x - b->x;
}

static frag_finding report_finding(line_index *lines, const finding *f) {
    const ir_site *site = f->site;
    frag_finding reported = {frag_glsl_printable(lines->context, f->pass->name),
                             frag_show_line(lines, site->at),
                             site->hazard,
                             site->name,
                             f->count,
                             (int)f->first,
                             .of_vertex = site->vertex};
    if (site->vertex) return reported;
    reported.x = f->area.x + (int)(f->first % (size_t)f->area.width);
    reported.y = f->area.y + (int)(f->first / (size_t)f->area.width);
    return reported;
}

static void report(glsl_context *context, void *argument) {
    scanner *s = argument;
    line_index lines = {.context = context};
    GLSL_LIST(frag_finding) list = {0};
    for (const finding *f = s->newest; f; f = f->older)
        GLSL_PUSH(context, list, report_finding(&lines, f));
    if (list.count) qsort(list.items, (size_t)list.count, sizeof *list.items, compare_findings);
    frag_findings *findings = GLSL_NEW(context, frag_findings, 1);
    *findings = (frag_findings){list.items, list.count};
    s->answer = findings;
}

frag_status frag_inspect_frame(const frag_findings **findings, frag_inspector *inspector,
                               const frag_job *job, const char *pass, frag_error *error) {
    scanner s = {.query = {inspector, {PROBE_HAZARDS}, 1, pass, set_up, .observe = observe}};
    frag_status status = frag_query_frame(&s.query, job, report, error);
    *findings = s.answer;
    while (s.newest) {
        finding *older = s.newest->older;
        free(s.newest);
        s.newest = older;
    }
    return status;
}
