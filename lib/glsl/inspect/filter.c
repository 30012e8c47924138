/* Which sites a trace's lines and names ask for. */
#include "glsl/inspect/trace.h"

#include <softfrag/text.h>

#include <stdlib.h>
#include <string.h>

/* A file is matched by any ending of its path that starts at a folder's name. */
static bool is_on_line(const ir_site *site, const char *line, const char *usual_file) {
    const char *colon = strrchr(line, ':'), *file = site->at.source->name;
    char *end;
    if (strtol(colon ? colon + 1 : line, &end, 10) != site->at.line || *end) return false;
    if (!colon) return strcmp(file, usual_file) == 0;
    const size_t length = (size_t)(colon - line), whole = strlen(file);
    return length <= whole && strncmp(file + whole - length, line, length) == 0 &&
           (length == whole || strchr("/\\", file[whole - length - 1]));
}

static bool has_name(const ir_site *site) { return site->name && site->kind != SITE_HAZARD; }

static bool matches(const tracer *t, const inspect_twin *twin, const ir_site *site,
                    const char *word, bool is_line) {
    if (site->vertex != t->options.of_vertex) return false;
    return is_line ? is_on_line(site, word, main_file(t, twin->pass))
                   : has_name(site) && strcmp(site->name, word) == 0;
}

static void mark_matches(const tracer *t, inspect_twin *twin, const char *const *list,
                         bool of_lines) {
    site_notes *notes = twin->notes;
    for (; list && *list; list++)
        for (int i = 0; i < twin->site_count; i++)
            notes[i].wanted |= matches(t, twin, &twin->sites[i], *list, of_lines);
}

void frag_trace_filter(glsl_context *context, inspect_twin *twin) {
    const tracer *t = (const tracer *)twin->query;
    const frag_trace_options *o = &t->options;
    site_notes *notes = twin->notes = GLSL_NEW(context, site_notes, twin->site_count);
    for (int i = 0; i < twin->site_count; i++)
        notes[i].wanted = !(o->lines && *o->lines) && !(o->names && *o->names);
    mark_matches(t, twin, o->lines, true);
    mark_matches(t, twin, o->names, false);
}

/* A word that can match nothing is a mistake, and would give an empty trace. */
static frag_status check_word(const tracer *t, const char *word, bool is_line, frag_error *error) {
    frag_suggestion guess = {.word = word};
    const inspect_twin *twin = NULL;
    for (int k = 0; k < t->query.twins.count; k++) {
        twin = t->query.twins.items[k];
        for (const ir_site *site = twin->sites; site < twin->sites + twin->site_count; site++) {
            if (matches(t, twin, site, word, is_line)) return FRAG_OK;
            if (!is_line && has_name(site) && site->vertex == t->options.of_vertex)
                frag_suggest(&guess, site->name);
        }
    }
    const char *file = twin ? main_file(t, twin->pass) : "the shader";
    if (is_line)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: no step is on line %s; a line is N, or FILE:N in another file", file,
                         word);
    if (guess.nearest)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: no variable or function that runs is called '%s'; did you mean %s?",
                         file, word, guess.nearest);
    return frag_fail(error, FRAG_ERROR_ARGUMENT,
                     "%s: no variable or function that runs is called '%s'", file, word);
}

frag_status frag_trace_check_lists(const tracer *t, frag_error *error) {
    for (const char *const *line = t->options.lines; line && *line; line++)
        FRAG_TRY(check_word(t, *line, true, error));
    for (const char *const *name = t->options.names; name && *name; name++)
        FRAG_TRY(check_word(t, *name, false, error));
    return FRAG_OK;
}
