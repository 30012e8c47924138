/* The Wavefront OBJ reader. It reads v, vt, vn, f and s, and passes over every other statement. */
#include "raster/mesh/model.h"

#include "core/error.h"
#include "core/text.h"
#include "core/threads.h"
#include "core/util.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A corner takes two bytes or more, so a draw can take whatever a file of this size holds. */
#define MAX_BYTES (2 * (size_t)FRAG_MAX_TRIANGLES)

typedef struct span {
    const char *at, *end;
} span;

typedef struct reader {
    const char *start, *at, *end;
    int line;
    int smoothing_group;
    frag_model model;
    frag_mesh *mesh;
} reader;

static const char *const part_names[] = {"vertex", "texture coordinate", "normal"};

#define fail_at(r, line, error, format, ...) \
    frag_fail(error, FRAG_ERROR_DATA, "%s:%d: " format, (r)->model.name, line, __VA_ARGS__)
/* The arguments for "%.*s". */
#define QUOTED(w) frag_int_min((int)((w).end - (w).at), 40), (w).at

static bool ends_line(char c) { return c == '\n' || c == '\r'; }
static bool is_blank(char c) { return (unsigned char)c <= ' ' && !ends_line(c); }
static bool is_empty(span w) { return w.at == w.end; }
static bool at_digit(const span *w) { return w->at < w->end && *w->at >= '0' && *w->at <= '9'; }

static bool take(span *w, char c) {
    if (is_empty(*w) || *w->at != c) return false;
    w->at++;
    return true;
}

static inline bool is_word(span w, const char *text) {
    return (size_t)(w.end - w.at) == strlen(text) && memcmp(w.at, text, strlen(text)) == 0;
}

static void next_line(reader *r) {
    while (r->at < r->end && !ends_line(*r->at)) r->at++;
    if (r->end - r->at >= 2 && r->at[0] == '\r' && r->at[1] == '\n') r->at++;
    if (r->at < r->end) r->at++;
    r->line++;
}

/* A backslash at the end of a line joins the next line to it. */
static bool at_continuation(span w) {
    for (w.at++; !is_empty(w) && is_blank(*w.at);) w.at++;
    return is_empty(w) || ends_line(*w.at);
}

static inline bool at_word_end(span w) {
    return is_empty(w) || (unsigned char)*w.at <= ' ' || *w.at == '#' ||
           (*w.at == '\\' && at_continuation(w));
}

static span rest_of(const reader *r) { return (span){r->at, r->end}; }

/* Moves to the statement's next word, if there is one. */
static inline bool find_word(reader *r) {
    for (;; next_line(r)) {
        span w = rest_of(r);
        while (!is_empty(w) && is_blank(*w.at)) w.at++;
        r->at = w.at;
        if (!at_word_end(w)) return true;
        if (is_empty(w) || *w.at != '\\') return false;
    }
}

static span word_here(const reader *r) {
    span w = rest_of(r);
    while (!at_word_end(w)) w.at++;
    return (span){r->at, w.at};
}

static inline bool take_minus(span *w) { return !take(w, '+') && take(w, '-'); }

/* Stops counting at a billion, which is more than any file has of anything. */
static inline bool take_integer(span *w, int *value) {
    bool negative = take_minus(w), any = at_digit(w);
    int size = 0;
    for (; at_digit(w); w->at++) size = size < 100000000 ? size * 10 + (*w->at - '0') : 1000000000;
    *value = negative ? -size : size;
    return any;
}

static double times_power_of_ten(double x, int exponent) {
    static const double small[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    int left = frag_int_min(abs(exponent), 255);
    double power = small[left % 10];
    for (; left >= 10; left -= 10) power *= 1e10;
    return exponent < 0 ? x / power : x * power;
}

/* Appends to `value`, and returns how many digits had no room. Those cannot show in a float. */
static inline int take_digits(span *w, int64_t *value) {
    for (; at_digit(w) && *value < 100000000000000000; w->at++)
        *value = *value * 10 + (*w->at - '0');
    const char *full = w->at;
    while (at_digit(w)) w->at++;
    return (int)(w->at - full);
}

static bool take_prefix(span *w, const char *prefix) {
    span rest = *w;
    for (; *prefix; prefix++)
        if (is_empty(rest) || frag_lower(*rest.at++) != *prefix) return false;
    *w = rest;
    return true;
}

/* NaN and infinity, as C libraries print them: nan, -nan(ind), Infinity, or Microsoft's 1.#QNAN. */
static bool take_non_finite(reader *r, double *value) {
    static const char *const spellings[] = {"nan", "inf", "1.#qnan", "1.#snan", "1.#ind", "1.#inf"};
    span w = rest_of(r);
    take_minus(&w);
    for (int i = 0; i < FRAG_COUNT(spellings); i++) {
        if (!take_prefix(&w, spellings[i])) continue;
        r->at = w.at;
        r->at = word_here(r).end;
        *value = (double)NAN;
        return true;
    }
    return false;
}

/* Numbers are most of the file. This is several times as fast as strtod, and needs neither the C
 * locale nor a terminator. It takes a whole word, or nothing. What fits no float becomes NaN. */
static inline bool take_number(reader *r, double *value) {
    span w = rest_of(r);
    const bool negative = take_minus(&w);
    bool any = at_digit(&w);
    int64_t digits = 0;
    int scale = take_digits(&w, &digits), exponent = 0;
    if (take(&w, '.')) {
        const char *fraction = w.at;
        any |= at_digit(&w);
        scale += take_digits(&w, &digits);
        scale -= (int)(w.at - fraction);
    }
    if ((take(&w, 'e') || take(&w, 'E')) && !take_integer(&w, &exponent)) return false;
    double size = times_power_of_ten((double)digits, scale + exponent);
    if ((!any || (!is_empty(w) && *w.at == '#')) && take_non_finite(r, value)) return true;
    if (!any || !at_word_end(w)) return false;
    *value = size > (double)FLT_MAX ? (double)NAN : negative ? -size : size;
    r->at = w.at;
    return true;
}

static frag_status bad_number(const reader *r, const char *word, frag_error *error) {
    span w = {word, word_here(r).end};
    bool comma = memchr(w.at, ',', (size_t)(w.end - w.at));
    return fail_at(r, r->line, error, "'%.*s' is not a finite number%s", QUOTED(w),
                   comma ? "; OBJ has decimal points, and spaces between numbers" : "");
}

static frag_vec3 vec3_of(const double x[3]) {
    return (frag_vec3){(float)x[0], (float)x[1], (float)x[2]};
}

/* Scanners write a colour after a position. Earlier positions without one have NaN. */
static bool add_color(frag_model *model, frag_vec3 color) {
    while (model->colors.count + 1 < model->parts[FRAG_POSITION].count)
        if (!frag_list_add(&model->colors, (frag_vec3){NAN, NAN, NAN})) return false;
    return frag_list_add(&model->colors, color);
}

static frag_status read_part(reader *r, int part, frag_error *error) {
    double x[7] = {0};
    int count = 0, needed = part == FRAG_TEXCOORD ? 1 : 3;
    for (; count < FRAG_COUNT(x) && find_word(r); count++) {
        const char *word = r->at;
        bool is_position = part == FRAG_POSITION && count < 3;
        if (!take_number(r, &x[count]) || (is_position && isnan(x[count])))
            return bad_number(r, word, error);
        if (is_position) x[count] -= r->mesh->origin[count];
    }
    if (count < needed)
        return fail_at(r, r->line, error, "a %s needs %s, and this one has %d", part_names[part],
                       needed == 1 ? "a number" : "3 numbers", count);
    /* Exporters print NaN for the normal of a face with no area. Zeros stand for a missing one. */
    bool missing = isnan(x[0] + x[1]) || (part == FRAG_NORMAL && isnan(x[2]));
    bool colored = part == FRAG_POSITION && count >= 6;
    if (!frag_list_add(&r->model.parts[part], missing ? (frag_vec3){0} : vec3_of(x)) ||
        (colored && !add_color(&r->model, vec3_of(x + 3))))
        return frag_fail_memory(error);
    return FRAG_OK;
}

/* Reads v, v/vt, v//vn or v/vt/vn. A negative index counts back from the latest of its kind. */
static frag_status read_corner(reader *r, frag_corner *corner, frag_error *error) {
    *corner = (frag_corner){{FRAG_ABSENT, FRAG_ABSENT, FRAG_ABSENT}};
    span w = rest_of(r);
    bool valid = true;
    for (int part = 0; part < FRAG_CORNER_PARTS && (part == 0 || take(&w, '/')); part++) {
        if (part > 0 && (at_word_end(w) || *w.at == '/')) continue;
        int index, so_far = (int)r->model.parts[part].count;
        valid = take_integer(&w, &index);
        if (!valid) break;
        if (index != 0 && -index <= so_far)
            corner->index[part] = index > 0 ? index - 1 : so_far + index;
        else if (part == FRAG_POSITION)
            return fail_at(r, r->line, error,
                           "there is no vertex %d: indices count from 1, or back from -1, and %d "
                           "came before this line",
                           index, so_far);
    }
    if (valid && at_word_end(w)) {
        r->at = w.at;
        return FRAG_OK;
    }
    w = word_here(r);
    return fail_at(r, r->line, error, "'%.*s' is not a corner such as 7, 7/2, 7//3 or 7/2/3",
                   QUOTED(w));
}

static frag_status read_face(reader *r, frag_error *error) {
    frag_face face = {.line = r->line, .smoothing_group = r->smoothing_group};
    for (; find_word(r); face.corners++) {
        frag_corner corner;
        FRAG_TRY(read_corner(r, &corner, error));
        if (!frag_list_add(&r->model.corners, corner)) return frag_fail_memory(error);
    }
    if (face.corners < 3)
        return fail_at(r, face.line, error, "a face needs 3 corners or more, and this one has %d",
                       face.corners);
    return frag_list_add(&r->model.faces, face) ? FRAG_OK : frag_fail_memory(error);
}

/* Some exporters write "on" for group 1. */
static int read_smoothing_group(reader *r) {
    span w = find_word(r) ? word_here(r) : (span){0};
    int group;
    if (take_prefix(&w, "off")) return FRAG_FLAT;
    if (take_prefix(&w, "on")) return 1;
    return take_integer(&w, &group) && group >= 0 ? group : FRAG_UNGROUPED;
}

static frag_status read_statement(reader *r, frag_error *error) {
    /* Files that were joined together have a byte order mark in the middle too. */
    if (r->end - r->at >= 3 && memcmp(r->at, "\xef\xbb\xbf", 3) == 0) r->at += 3;
    if (!find_word(r)) return FRAG_OK;
    const span keyword = word_here(r);
    r->at = keyword.end;
    if (is_word(keyword, "f")) return read_face(r, error);
    if (is_word(keyword, "v")) return read_part(r, FRAG_POSITION, error);
    if (is_word(keyword, "vt")) return read_part(r, FRAG_TEXCOORD, error);
    if (is_word(keyword, "vn")) return read_part(r, FRAG_NORMAL, error);
    if (is_word(keyword, "s")) r->smoothing_group = read_smoothing_group(r);
    return FRAG_OK;
}

/* This waits for the end of the file, as a face may come before its vertices. A corner can do
 * without a texture coordinate or a normal that is not there, but not without its position. */
static frag_status resolve_indices(reader *r, frag_error *error) {
    const frag_model *model = &r->model;
    frag_corner *corner = model->corners.items;
    for (size_t face = 0; face < model->faces.count; face++)
        for (int i = 0; i < model->faces.items[face].corners; i++, corner++)
            for (int part = 0; part < FRAG_CORNER_PARTS; part++) {
                if (corner->index[part] < (int)model->parts[part].count) continue;
                if (part == FRAG_POSITION)
                    return fail_at(r, model->faces.items[face].line, error,
                                   "there is no vertex %d: the file has %zu",
                                   corner->index[part] + 1, model->parts[part].count);
                corner->index[part] = FRAG_ABSENT;
            }
    return FRAG_OK;
}

static void clear_model(frag_model *model) {
    for (int part = 0; part < FRAG_CORNER_PARTS; part++) free(model->parts[part].items);
    free(model->colors.items);
    free(model->corners.items);
    free(model->faces.items);
    *model = (frag_model){.name = model->name};
}

static frag_status read_model(reader *r, frag_error *error) {
    clear_model(&r->model);
    r->smoothing_group = FRAG_UNGROUPED;
    for (r->at = r->start, r->line = 1; r->at < r->end; next_line(r))
        FRAG_TRY(read_statement(r, error));
    if (r->model.faces.count == 0)
        return frag_fail(error, FRAG_ERROR_DATA,
                         "%s: no faces ('f' lines); a mesh must be Wavefront OBJ with polygons",
                         r->model.name);
    return resolve_indices(r, error);
}

static frag_status read_mesh(void *context, int index, int worker, frag_error *error) {
    (void)index, (void)worker;
    reader *r = context;
    if (r->start < r->end &&
        memchr(r->start, 0, (size_t)frag_int_min((int)(r->end - r->start), 16)))
        return frag_fail(error, FRAG_ERROR_DATA,
                         "%s: holds zero bytes; a mesh must be Wavefront OBJ, saved as UTF-8",
                         r->model.name);
    FRAG_TRY(read_model(r, error));
    /* Reading the rare far model twice spares every other from keeping its positions as doubles. */
    if (frag_model_needs_origin(&r->model, r->mesh->origin)) FRAG_TRY(read_model(r, error));
    frag_model_normalize_colors(&r->model);
    FRAG_TRY(frag_model_complete_normals(&r->model, error));
    return frag_model_build(&r->model, r->mesh, error);
}

frag_status frag_mesh_parse(frag_mesh *mesh, const char *text, size_t size, const char *name,
                            frag_error *error) {
    *mesh = (frag_mesh){0};
    if (!name) name = "mesh";
    if (size > MAX_BYTES)
        return frag_fail(error, FRAG_ERROR_LIMIT, "%s: larger than the limit of %zu MB", name,
                         MAX_BYTES >> 20);
    reader r = {text, .end = size ? text + size : text, .model.name = name, .mesh = mesh};
    /* As a task, so that the caller's rounding mode cannot change the numbers. */
    frag_status status = frag_parallel_for(1, 1, read_mesh, &r, error);
    clear_model(&r.model);
    if (status != FRAG_OK) frag_mesh_free(mesh);
    return status;
}

frag_status frag_mesh_load(frag_mesh *mesh, const char *path, frag_error *error) {
    *mesh = (frag_mesh){0};
    frag_bytes text;
    FRAG_TRY(frag_text_read(path, MAX_BYTES, &text, error));
    frag_status status = frag_mesh_parse(mesh, text.data, text.size, path, error);
    free(text.data);
    return status;
}
