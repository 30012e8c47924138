/* The Wavefront OBJ reader. It reads v, vt, vn, f, s, g, o, usemtl and mtllib, and in a file with
 * no faces l. It passes over every other statement. */
#include "raster/mesh/model.h"

#include "core/error.h"
#include "core/threads.h"
#include "raster/mesh/scanner.h"
#include "raster/mesh/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A corner takes two bytes or more, so a draw can take whatever a file of this size holds. */
#define MAX_BYTES (2 * (size_t)FRAG_MAX_TRIANGLES)

typedef struct reader {
    const char *start;
    scanner text;
    int smoothing_group;
    bool met_polyline;
    frag_obj model;
    frag_mesh *mesh;
} reader;

static const char *const part_names[] = {"vertex", "texture coordinate", "normal"};

#define fail_at(r, line, error, format, ...) \
    frag_fail(error, FRAG_ERROR_DATA, "%s:%d: " format, (r)->model.name, line, __VA_ARGS__)

static frag_status bad_number(const reader *r, const char *word, frag_error *error) {
    span w = {word, word_here(&r->text).end};
    bool comma = memchr(w.at, ',', (size_t)(w.end - w.at));
    return fail_at(r, r->text.line, error, "'%.*s' is not a finite number%s", QUOTED(w),
                   comma ? "; OBJ has decimal points, and spaces between numbers" : "");
}

static frag_vec3 vec3_of(const double x[3]) {
    return (frag_vec3){(float)x[0], (float)x[1], (float)x[2]};
}

/* Scanners write a colour after a position. Earlier positions without one have NaN. */
static bool add_color(frag_obj *model, frag_vec3 color) {
    while (model->colors.count + 1 < model->parts[FRAG_POSITION].count)
        if (!frag_list_add(&model->colors, (frag_vec3){NAN, NAN, NAN})) return false;
    return frag_list_add(&model->colors, color);
}

static frag_status read_part(reader *r, int part, frag_error *error) {
    double x[7] = {0};
    int count = 0, needed = part == FRAG_TEXCOORD ? 1 : 3;
    for (; count < FRAG_COUNT(x) && find_word(&r->text); count++) {
        const char *word = r->text.at;
        bool is_position = part == FRAG_POSITION && count < 3;
        if (!take_number(&r->text, &x[count]) || (is_position && isnan(x[count])))
            return bad_number(r, word, error);
        if (is_position) x[count] -= r->mesh->origin[count];
    }
    if (count < needed)
        return fail_at(r, r->text.line, error, "a %s needs %s, and this one has %d",
                       part_names[part], needed == 1 ? "a number" : "3 numbers", count);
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
    span w = rest_of(&r->text);
    bool valid = true;
    for (int part = 0; part < FRAG_CORNER_PARTS && (part == 0 || take(&w, '/')); part++) {
        if (part > 0 && (at_word_end(w) || *w.at == '/')) continue;
        int index, so_far = (int)r->model.parts[part].count;
        valid = take_integer(&w, &index);
        if (!valid) break;
        if (index != 0 && -index <= so_far)
            corner->index[part] = index > 0 ? index - 1 : so_far + index;
        else if (part == FRAG_POSITION)
            return fail_at(r, r->text.line, error,
                           "there is no vertex %d: indices count from 1, or back from -1, and %d "
                           "came before this line",
                           index, so_far);
    }
    if (valid && at_word_end(w)) {
        r->text.at = w.at;
        return FRAG_OK;
    }
    w = word_here(&r->text);
    return fail_at(r, r->text.line, error, "'%.*s' is not a corner such as 7, 7/2, 7//3 or 7/2/3",
                   QUOTED(w));
}

static frag_status read_face(reader *r, frag_error *error) {
    frag_face face = {.line = r->text.line, .smoothing_group = r->smoothing_group};
    for (; find_word(&r->text); face.corners++) {
        frag_corner corner;
        FRAG_TRY(read_corner(r, &corner, error));
        if (!frag_list_add(&r->model.corners, corner)) return frag_fail_memory(error);
    }
    if (face.corners < 3 && !r->model.faceless)
        return fail_at(r, face.line, error, "a face needs 3 corners or more, and this one has %d",
                       face.corners);
    return frag_list_add(&r->model.faces, face) ? FRAG_OK : frag_fail_memory(error);
}

static frag_status read_polyline(reader *r, frag_error *error) {
    r->met_polyline = true;
    return r->model.faceless ? read_face(r, error) : FRAG_OK;
}

/* Some exporters write "on" for group 1. */
static int read_smoothing_group(reader *r) {
    span w = find_word(&r->text) ? word_here(&r->text) : (span){0};
    int group;
    if (take_prefix(&w, "off")) return FRAG_FLAT;
    if (take_prefix(&w, "on")) return 1;
    return take_integer(&w, &group) && group >= 0 ? group : FRAG_UNGROUPED;
}

static const char *keep_name(reader *r) {
    const span name = take_name(&r->text);
    return frag_mesh_keep_text(r->mesh, name.at, name.end);
}

/* The faces that follow get another name, or another material. */
static frag_status start_run(reader *r, bool material, frag_error *error) {
    frag_obj *model = &r->model;
    frag_face_run run = model->runs.items[model->runs.count - 1];
    if (run.first_face == model->faces.count) model->runs.count--;
    run.first_face = model->faces.count;
    const char *name = *(material ? &run.material : &run.name) = keep_name(r);
    return name && frag_list_add(&model->runs, run) ? FRAG_OK : frag_fail_memory(error);
}

static frag_status read_library(reader *r, frag_error *error) {
    const char *name = keep_name(r);
    return name && frag_list_add(&r->mesh->store->libraries, name) ? FRAG_OK
                                                                   : frag_fail_memory(error);
}

static frag_status read_statement(reader *r, frag_error *error) {
    const span keyword = take_keyword(&r->text);
    if (is_word(keyword, "f")) return read_face(r, error);
    if (is_word(keyword, "v")) return read_part(r, FRAG_POSITION, error);
    if (is_word(keyword, "vt")) return read_part(r, FRAG_TEXCOORD, error);
    if (is_word(keyword, "vn")) return read_part(r, FRAG_NORMAL, error);
    if (is_word(keyword, "l")) return read_polyline(r, error);
    if (is_word(keyword, "g") || is_word(keyword, "o")) return start_run(r, false, error);
    if (is_word(keyword, "usemtl")) return start_run(r, true, error);
    if (is_word(keyword, "mtllib")) return read_library(r, error);
    if (is_word(keyword, "s")) r->smoothing_group = read_smoothing_group(r);
    return FRAG_OK;
}

/* This waits for the end of the file, as a face may come before its vertices. A corner can do
 * without a texture coordinate or a normal that is not there, but not without its position. */
static frag_status resolve_indices(reader *r, frag_error *error) {
    const frag_obj *model = &r->model;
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

static void clear_model(frag_obj *model) {
    for (int part = 0; part < FRAG_CORNER_PARTS; part++) free(model->parts[part].items);
    free(model->colors.items);
    free(model->corners.items);
    free(model->faces.items);
    free(model->runs.items);
    *model = (frag_obj){.name = model->name, .faceless = model->faceless};
}

static frag_status read_model(reader *r, frag_error *error) {
    clear_model(&r->model);
    r->smoothing_group = FRAG_UNGROUPED;
    r->mesh->store->libraries.count = 0;
    if (!frag_list_add(&r->model.runs, (frag_face_run){"", "", 0})) return frag_fail_memory(error);
    for (r->text.at = r->start, r->text.line = 1; r->text.at < r->text.end; next_line(&r->text))
        FRAG_TRY(read_statement(r, error));
    if (r->model.faces.count == 0 && r->model.parts[FRAG_POSITION].count == 0)
        return frag_fail(error, FRAG_ERROR_DATA,
                         "%s: no vertices ('v' lines); a mesh must be Wavefront OBJ",
                         r->model.name);
    return resolve_indices(r, error);
}

static frag_status read_mesh(void *context, int index, int worker, frag_error *error) {
    (void)index, (void)worker;
    reader *r = context;
    if (r->start < r->text.end &&
        memchr(r->start, 0, (size_t)frag_int_min((int)(r->text.end - r->start), 16)))
        return frag_fail(error, FRAG_ERROR_DATA,
                         "%s: holds zero bytes; a mesh must be Wavefront OBJ, saved as UTF-8",
                         r->model.name);
    FRAG_TRY(read_model(r, error));
    r->model.faceless = r->model.faces.count == 0;
    if (r->model.faceless && r->met_polyline) FRAG_TRY(read_model(r, error));
    /* A model far from the origin is rare. Reading it again is cheaper than keeping the positions
     * of every model as doubles. */
    if (frag_obj_needs_origin(&r->model, r->mesh->origin)) FRAG_TRY(read_model(r, error));
    frag_obj_normalize_colors(&r->model);
    FRAG_TRY(frag_obj_complete_normals(&r->model, error));
    return frag_obj_build(&r->model, r->mesh, error);
}

frag_status frag_mesh_parse(frag_mesh *mesh, const char *text, size_t size, const char *name,
                            frag_error *error) {
    *mesh = (frag_mesh){0};
    if (!name) name = "mesh";
    if (size > MAX_BYTES)
        return frag_fail(error, FRAG_ERROR_LIMIT, "%s: larger than the limit of %zu MB", name,
                         MAX_BYTES >> 20);
    if (!(mesh->store = calloc(1, sizeof *mesh->store))) return frag_fail_memory(error);
    reader r = {text, .text.end = size ? text + size : text, .model.name = name, .mesh = mesh};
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
