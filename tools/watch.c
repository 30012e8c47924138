#include "watch.h"

#include "system/path.h"

#include <stdio.h>
#include <string.h>

static uint64_t file_stamp(const char *path) {
    const frag_path_info info = path ? frag_stat(path) : (frag_path_info){0};
    /* Editors that save by renaming change the inode. */
    return info.kind == FRAG_PATH_FILE ? info.modified * 31 + info.size * 8191 + info.inode : 0;
}

static bool is_source(const char *name) {
    return name[0] != '.' && frag_has_extension(name, "glsl|frag|vert|fs|vs|fsh|vsh|h|inc|glslinc");
}

/* A look at the sources that lie `depth` folders down. */
typedef struct walk {
    const char *folder;
    int depth;
    int budget; /* of entries, for a shader that lies in a huge tree */
    uint64_t stamp;
} walk;

static bool visit(void *context, const char *name) {
    walk *w = context;
    const char *folder = w->folder;
    char path[FRAG_MAX_PATH];
    if (--w->budget < 0) return false;
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) return true;
    if (w->depth == 0 && is_source(name)) w->stamp += file_stamp(path);
    if (w->depth > 0 && !strchr(name, '.')) {
        w->folder = path, w->depth--;
        frag_visit_folder(path, visit, w);
        w->folder = folder, w->depth++;
    }
    return true;
}

static uint64_t tree_stamp(const char *path) {
    enum { MOST_ENTRIES = 4096, DEEPEST = 3 };
    walk w = {path, .budget = MOST_ENTRIES};
    for (; w.depth <= DEEPEST; w.depth++) frag_visit_folder(path, visit, &w);
    return w.stamp;
}

uint64_t sources_stamp(const request *asked) {
    char path[FRAG_MAX_PATH];
    snprintf(path, sizeof path, "%s", asked->shader);
    char *pick = strrchr(path, '#'); /* as in all.json#ID */
    if (pick && !frag_exists(path)) *pick = '\0';
    if (frag_source_kind_of(path) == FRAG_SOURCE_EFFECT || !frag_exists(path)) return 0;
    uint64_t stamp = file_stamp(path) + file_stamp(asked->opening.glsl.vertex.name) +
                     file_stamp(asked->opening.mesh_file);
    if (!frag_is_folder(path)) frag_path_cut_to_folder(path);
    stamp += tree_stamp(path);
    for (int i = 0; i < asked->include_folders.count; i++)
        stamp += tree_stamp(asked->include_folders.items[i]);
    return stamp ? stamp : 1;
}
