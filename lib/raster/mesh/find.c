#include "raster/mesh/find.h"

#include "core/path.h"
#include "core/text.h"

#include <stdio.h>
#include <string.h>

enum { DEEPEST = 16 }; /* only this many components at the end of a path are used */

static bool append(char path[FRAG_MAX_PATH], size_t length, const char *name) {
    const size_t room = FRAG_MAX_PATH - length;
    return (size_t)snprintf(path + length, room, "/%s", name) < room;
}

typedef struct folded_search {
    const char *name;
    char found[FRAG_MAX_PATH];
} folded_search;

/* Of several matches the first in strcmp's order wins, whatever order the system lists them in. */
static bool keep_match(void *context, const char *entry) {
    folded_search *s = context;
    if (frag_same_letters(entry, s->name) && (!*s->found || strcmp(entry, s->found) < 0))
        snprintf(s->found, sizeof s->found, "%s", entry);
    return true;
}

/* Moves to the entry of this name, or else to one that has it in another letter case. */
static bool descend(char path[FRAG_MAX_PATH], const char *name, const char *root) {
    const size_t length = strlen(path);
    if (!frag_path_is_under(path, root) && strcmp(path, root) != 0) return false;
    if (append(path, length, name) && frag_exists(path)) return true;
    path[length] = '\0';
    folded_search search = {.name = name};
    return frag_visit_folder(path, keep_match, &search) && *search.found &&
           append(path, length, search.found);
}

static bool follow(char path[FRAG_MAX_PATH], const char *start, const char *const *names, int count,
                   const char *root) {
    snprintf(path, FRAG_MAX_PATH, "%s", start);
    for (int i = 0; i < count; i++)
        if (!descend(path, names[i], root)) return false;
    return frag_is_regular_file(path) && frag_path_is_under(path, root);
}

/* Cuts the text up at slashes and backslashes. The last name ends up last in `names`. */
static int split(char *text, const char *names[DEEPEST]) {
    int count = 0;
    for (char *at = text + strlen(text); at > text && count < DEEPEST;) {
        if (*--at == '/' || *at == '\\') *at = '\0';
        if (*at && (at == text || at[-1] == '/' || at[-1] == '\\')) names[DEEPEST - ++count] = at;
    }
    return count;
}

/* Exporters often write a path of their own machine, of which only the end still holds. So ever
 * shorter ends are tried, and last of all the usual folder for maps. */
bool frag_find_model_file(char found[FRAG_MAX_PATH], const char *name, const char *referrer,
                          const char *root) {
    char text[FRAG_MAX_PATH], beside[FRAG_MAX_PATH];
    const char *names[DEEPEST];
    if ((size_t)snprintf(text, sizeof text, "%s", name) >= sizeof text) return false;
    snprintf(beside, sizeof beside, "%s", referrer);
    frag_path_cut_to_folder(beside);
    const int count = split(text, names);
    for (int left = count; left > 0; left--)
        if (follow(found, beside, names + DEEPEST - left, left, root) ||
            (strcmp(beside, root) != 0 && follow(found, root, names + DEEPEST - left, left, root)))
            return true;
    return count > 0 &&
           follow(found, root, (const char *[]){"textures", names[DEEPEST - 1]}, 2, root);
}
