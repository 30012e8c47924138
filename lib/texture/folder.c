#include "texture/folder.h"

#include "core/error.h"
#include "core/listing.h"
#include "core/names.h"
#include "core/path.h"
#include "core/text.h"
#include "core/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const face_naming namings[] = {
    {{"px|posx|pos_x|positivex|positive_x|xpos|xp|+x",
      "nx|negx|neg_x|negativex|negative_x|xneg|xn|-x",
      "py|posy|pos_y|positivey|positive_y|ypos|yp|+y",
      "ny|negy|neg_y|negativey|negative_y|yneg|yn|-y",
      "pz|posz|pos_z|positivez|positive_z|zpos|zp|+z",
      "nz|negz|neg_z|negativez|negative_z|zneg|zn|-z"},
     .exact = true},
    {{"x+|x_pos|x_positive|plusx|plus_x", "x-|x_neg|x_negative|minusx|minus_x",
      "y+|y_pos|y_positive|plusy|plus_y", "y-|y_neg|y_negative|minusy|minus_y",
      "z+|z_pos|z_positive|plusz|plus_z", "z-|z_neg|z_negative|minusz|minus_z"},
     .exact = true},
    {{"right", "left", "top|up", "bottom|down", "front", "back"}, .exact = false},
    {{"east", "west", "up|top", "down|bottom", "north", "south"}, .exact = false},
    /* Quake's. Facing `ft`, it is `lf` that lies to the right. */
    {{"lf", "rt", "up", "dn", "ft", "bk"}, .top_turns = 1, .bottom_turns = 3},
};

/* Formats that the reader only names are here too, so that its advice reaches the user. */
static const char image_extensions[] =
    "png|jpg|jpeg|tga|hdr|pfm|ppm|pgm|pam|pnm|webp|exr|dds|ktx|ktx2|bmp|tif|tiff|gif";

static bool is_letter(char c) { return c >= 'a' && c <= 'z'; }
static bool is_letter_or_digit(char c) { return is_letter(c) || (c >= '0' && c <= '9'); }

/* A file's name in lower case, with an image's extension taken off. */
typedef struct stem {
    char text[256];
    bool is_image;
} stem;

static stem stem_of(const char *name) {
    stem made = {{0}, false};
    for (size_t i = 0; name[i] && i + 1 < sizeof made.text; i++) made.text[i] = frag_lower(name[i]);
    made.is_image = frag_has_extension(made.text, image_extensions);
    if (made.is_image) *strrchr(made.text, '.') = '\0';
    return made;
}

/* How surely a name means a face. "sky_top.png" outranks "desktop.png", and both outrank
 * "sky_top.png.meta". */
typedef struct match {
    int face, rank; /* rank 0 is no match */
    int start, end; /* of the word */
} match;

/* Within a name the last word counts, and all of it: "pos-x" is not "-x". */
static bool is_better(match found, match best) {
    if (found.end == best.end && found.start != best.start) return found.start < best.start;
    return found.rank > best.rank || (found.rank == best.rank && found.end > best.end);
}

static match match_word(const stem *name, frag_word w, int face, match best) {
    for (const char *at = name->text; *at; at++) {
        if (!frag_name_after(at, w, "") || is_letter(at[w.length])) continue;
        bool apart = at == name->text || !is_letter_or_digit(at[-1]) || !is_letter(*at);
        if (!apart && !name->is_image) continue;
        int start = (int)(at - name->text);
        match found = {face, 1 + apart + 2 * name->is_image, start, start + w.length};
        if (is_better(found, best)) best = found;
    }
    return best;
}

static match match_name(const face_naming *naming, const char *file) {
    stem name = stem_of(file);
    match best = {0};
    for (int face = 0; face < FACE_COUNT; face++)
        for (frag_word w = frag_first_word(naming->words[face]); w.text; w = frag_next_in_list(w))
            best = match_word(&name, w, face, best);
    return best;
}

/* What a folder holds under one naming. */
typedef struct survey {
    const face_naming *naming;
    const char *file[FACE_COUNT], *rival[FACE_COUNT];
    int rank[FACE_COUNT];
    int score;
} survey;

static survey survey_folder(const face_naming *naming, const frag_name_list *list) {
    survey found = {.naming = naming};
    for (int i = 0; i < list->count; i++) {
        const char *name = list->names[i];
        match m = match_name(naming, name);
        if (m.rank > found.rank[m.face]) {
            found.rank[m.face] = m.rank, found.file[m.face] = name, found.rival[m.face] = NULL;
        } else if (m.rank > 0 && m.rank == found.rank[m.face]) {
            found.rival[m.face] = name;
        }
    }
    for (int face = 0; face < FACE_COUNT; face++)
        found.score += found.file[face] ? 32 + found.rank[face] : 0;
    return found;
}

/* The spelling of face `wanted` that goes with the files found: "negy" beside "posx". */
static frag_word spelling_of(const survey *found, int wanted) {
    int face = 0;
    while (face < FACE_COUNT - 1 && !found->file[face]) face++;
    stem name = stem_of(found->file[face]);
    frag_word theirs = frag_first_word(found->naming->words[face]);
    frag_word ours = frag_first_word(found->naming->words[wanted]), usual = ours;
    for (; theirs.text && ours.text;
         theirs = frag_next_in_list(theirs), ours = frag_next_in_list(ours))
        if (match_word(&name, theirs, face, (match){0}).rank == found->rank[face]) return ours;
    return usual;
}

static frag_status check_survey(const survey *found, const char *folder, frag_error *error) {
    static const char *const axes[] = {"+X", "-X", "+Y", "-Y", "+Z", "-Z"};
    if (found->score == 0)
        return frag_fail(error, FRAG_ERROR_DATA,
                         "%s: no cubemap faces here; name six images px, nx, py, ny, pz and nz (or "
                         "right, left, top, bottom, front and back), or give one image's own path",
                         folder);
    char missing[160] = "";
    for (int face = 0, used = 0; face < FACE_COUNT; face++) {
        if (found->file[face]) continue;
        frag_word name = spelling_of(found, face);
        used += snprintf(missing + used, sizeof missing - (size_t)used, "%s%.*s (%s)",
                         used ? ", " : "", name.length, name.text, axes[face]);
    }
    if (missing[0])
        return frag_fail(error, FRAG_ERROR_DATA, "%s: missing face %s; a cubemap needs all six",
                         folder, missing);
    for (int face = 0; face < FACE_COUNT; face++)
        if (found->rival[face])
            return frag_fail(error, FRAG_ERROR_DATA,
                             "%s: %s and %s are both the %s face; move one out of the folder",
                             folder, found->file[face], found->rival[face], axes[face]);
    return FRAG_OK;
}

static frag_status choose_files(face_files *files, const char *folder, const frag_name_list *list,
                                frag_error *error) {
    survey best = {0};
    for (int i = 0; i < FRAG_COUNT(namings); i++) {
        survey found = survey_folder(&namings[i], list);
        if (found.score > best.score) best = found;
    }
    FRAG_TRY(check_survey(&best, folder, error));
    files->naming = best.naming;
    const char *slash = *frag_base_name(folder) ? "/" : "";
    for (int face = 0; face < FACE_COUNT; face++) {
        size_t size = strlen(folder) + strlen(best.file[face]) + 2;
        if (!(files->paths[face] = malloc(size))) return frag_fail_memory(error);
        snprintf(files->paths[face], size, "%s%s%s", folder, slash, best.file[face]);
    }
    return FRAG_OK;
}

frag_status frag_face_files_find(face_files *files, const char *folder, frag_error *error) {
    *files = (face_files){0};
    frag_name_list list;
    FRAG_TRY(frag_list_folder(&list, folder, error));
    frag_status status = choose_files(files, folder, &list, error);
    frag_name_list_free(&list);
    return status;
}

void frag_face_files_free(face_files *files) {
    for (int face = 0; face < FACE_COUNT; face++) free(files->paths[face]);
    *files = (face_files){0};
}
