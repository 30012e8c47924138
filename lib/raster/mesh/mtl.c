#include "raster/mesh/mtl.h"

#include "core/error.h"
#include "raster/mesh/scanner.h"

typedef struct reader {
    scanner text;
    frag_mesh *mesh;
    frag_mtl_entry *entry;
} reader;

/* The keyword's place in "first|second", in any letter case, or -1. */
static int find_keyword(span word, const char *keywords) {
    char lower[16];
    const size_t length = (size_t)(word.end - word.at);
    if (length == 0 || length > sizeof lower) return -1;
    for (size_t i = 0; i < length; i++) lower[i] = frag_lower(word.at[i]);
    return frag_find_word(keywords, lower, length);
}

static int take_one_of(scanner *s, const char *words) {
    const span word = find_word(s) ? word_here(s) : (span){s->at, s->at};
    const int found = find_keyword(word, words);
    if (found >= 0) s->at = word.end;
    return found;
}

/* Takes up to `most` finite numbers, and returns how many there were. */
static int take_floats(scanner *s, float *values, int most) {
    int count = 0;
    for (double x; count < most && find_word(s); values[count++] = (float)x) {
        const char *word = s->at;
        if (take_number(s, &x) && !isnan(x)) continue;
        s->at = word;
        break;
    }
    return count;
}

/* One number stands for all three. */
static bool read_color(reader *r, frag_vec3 *color) {
    float x[3];
    const int count = take_floats(&r->text, x, 3);
    if (count != 3 && (count != 1 || find_word(&r->text))) return false;
    *color = count == 3 ? (frag_vec3){x[0], x[1], x[2]} : (frag_vec3){x[0], x[0], x[0]};
    return true;
}

/* `d` wins over `Tr`. Some exporters write Tr as they would d, and nobody exports what is
 * invisible, so Tr 1 is opaque too. */
static bool read_opacity(reader *r, bool dissolve) {
    float x;
    take_one_of(&r->text, "-halo");
    if (!take_floats(&r->text, &x, 1)) return false;
    x = x < 0 ? 0 : x > 1 ? 1 : x;
    if (dissolve || !r->entry->has_dissolve)
        r->entry->material.opacity = dissolve || x == 1 ? x : 1 - x;
    r->entry->has_dissolve |= dissolve;
    return true;
}

static bool read_illumination(reader *r) {
    float model;
    if (!take_floats(&r->text, &model, 1)) return false;
    r->entry->is_matte = model < 2;
    return true;
}

/* An option takes up to three numbers, or else one word. Returns false at the file's name. */
static bool read_map_option(scanner *s, frag_map *map) {
    enum { SCALE, OFFSET, TURBULENCE, RANGE, CLAMP };
    const int option = take_one_of(
        s, "-s|-o|-t|-mm|-clamp|-blendu|-blendv|-cc|-bm|-boost|-texres|-imfchan|-type|-colorspace");
    float x[3] = {option == SCALE, option == SCALE};
    if (option < 0) return false;
    if (option <= RANGE)
        take_floats(s, x, option == RANGE ? 2 : 3);
    else if (option == CLAMP)
        map->clamp = take_one_of(s, "off|on") == 1;
    else if (find_word(s))
        s->at = word_here(s).end;
    if (option <= OFFSET) *(option == SCALE ? &map->scale : &map->offset) = (frag_vec2){x[0], x[1]};
    return true;
}

static void read_map(reader *r, int kind) {
    frag_map *map = frag_material_map(&r->entry->material, kind);
    *map = (frag_map){.scale = {1, 1}};
    while (read_map_option(&r->text, map)) continue;
    const span file = take_name(&r->text);
    /* Blender writes a lone dot for a map with no image. */
    const bool none = is_empty(file) || is_word(file, ".");
    r->entry->files[kind] = none ? NULL : frag_mesh_keep_text(r->mesh, file.at, file.end);
}

/* Returns false if a known keyword has the wrong arguments. */
static bool read_property(reader *r, span keyword) {
    enum { KA, KD, KS, KE, NS, D, TR, ILLUM };
    frag_material *m = &r->entry->material;
    const int map = find_keyword(keyword, "map_kd|map_ks|map_ke|map_d");
    if (map >= 0) read_map(r, map);
    switch (find_keyword(keyword, "ka|kd|ks|ke|ns|d|tr|illum")) {
    case KA: return read_color(r, &m->ambient);
    case KD: return r->entry->has_diffuse = read_color(r, &m->diffuse);
    case KS: return read_color(r, &m->specular);
    case KE: return read_color(r, &m->emission);
    case NS: return take_floats(&r->text, &m->shininess, 1);
    case D: return read_opacity(r, true);
    case TR: return read_opacity(r, false);
    case ILLUM: return read_illumination(r);
    default: return true;
    }
}

static void note_bad_property(const reader *r, span keyword) {
    const span word = word_here(&r->text);
    const char *need = frag_lower(*keyword.at) == 'k' ? "1 or 3 numbers" : "a number";
    if (memchr(word.at, ',', (size_t)(word.end - word.at)))
        need = "decimal points, and spaces between numbers";
    frag_note(&r->mesh->store->notes, "%s:%d: %.*s is left out, as it needs %s", r->entry->library,
              r->text.line, QUOTED(keyword), need);
}

static frag_status start_material(reader *r, frag_mtl_entries *entries, const char *path,
                                  frag_error *error) {
    if (entries->count == FRAG_MAX_MATERIALS)
        return frag_fail(error, FRAG_ERROR_LIMIT,
                         "%s:%d: a model's libraries may define at most %d materials", path,
                         r->text.line, FRAG_MAX_MATERIALS);
    const span name = take_name(&r->text);
    const frag_material material = {frag_mesh_keep_text(r->mesh, name.at, name.end),
                                    .diffuse = {0.8f, 0.8f, 0.8f}, .opacity = 1};
    if (!material.name || !frag_list_add(entries, (frag_mtl_entry){material, .library = path}))
        return frag_fail_memory(error);
    r->entry = &entries->items[entries->count - 1];
    return FRAG_OK;
}

static bool is_black(frag_vec3 color) { return color.x == 0 && color.y == 0 && color.z == 0; }

/* Where a map stands in for a colour, exporters leave the colour out or write it as black. */
static void finish_material(frag_mtl_entry *entry) {
    const frag_vec3 white = {1, 1, 1};
    frag_material *m = &entry->material;
    frag_vec3 *const colors[] = {&m->diffuse, &m->specular, &m->emission};
    if (entry->files[0] && !entry->has_diffuse) m->diffuse = white;
    for (int kind = 0; kind < FRAG_COUNT(colors); kind++)
        if (entry->files[kind] && is_black(*colors[kind])) *colors[kind] = white;
    if (entry->is_matte) m->specular = (frag_vec3){0};
}

frag_status frag_mtl_parse(frag_mtl_entries *entries, frag_mesh *mesh, const char *text,
                           size_t size, const char *path, frag_error *error) {
    const size_t first = entries->count;
    for (reader r = {{text, text + size, 1}, mesh, NULL}; r.text.at < r.text.end;
         next_line(&r.text)) {
        const span keyword = take_keyword(&r.text);
        if (find_keyword(keyword, "newmtl") == 0) {
            FRAG_TRY(start_material(&r, entries, path, error));
        } else if (r.entry && !read_property(&r, keyword)) {
            note_bad_property(&r, keyword);
        }
    }
    for (size_t i = first; i < entries->count; i++) finish_material(&entries->items[i]);
    return mesh->store->arena.failed ? frag_fail_memory(error) : FRAG_OK;
}
