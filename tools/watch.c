#include "watch.h"

#include <dirent.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static uint64_t file_stamp(const char *path) {
    struct stat info;
    if (!path || stat(path, &info) != 0 || !S_ISREG(info.st_mode)) return 0;
    /* Editors that save by renaming change the inode. */
    return ((uint64_t)info.st_mtim.tv_sec * 1000000007U + (uint64_t)info.st_mtim.tv_nsec) * 31 +
           (uint64_t)info.st_size * 8191 + info.st_ino;
}

static bool is_source(const char *name) {
    return name[0] != '.' && frag_has_extension(name, "glsl|frag|vert|fs|vs|fsh|vsh|h|inc|glslinc");
}

/* `budget` bounds the entries looked at, for a shader that lies in a huge tree. */
static uint64_t folder_stamp(const char *path, int depth, int *budget) {
    uint64_t stamp = 0;
    DIR *folder = opendir(path);
    if (!folder) return 0;
    for (const struct dirent *entry; *budget > 0 && (entry = readdir(folder)); --*budget) {
        char inner[FRAG_MAX_PATH];
        if (snprintf(inner, sizeof inner, "%s/%s", path, entry->d_name) >= (int)sizeof inner)
            continue;
        if (depth == 0 && is_source(entry->d_name))
            stamp += file_stamp(inner);
        else if (depth > 0 && !strchr(entry->d_name, '.'))
            stamp += folder_stamp(inner, depth - 1, budget);
    }
    closedir(folder);
    return stamp;
}

static uint64_t tree_stamp(const char *path) {
    enum { MOST_ENTRIES = 4096, DEEPEST = 3 };
    uint64_t stamp = 0;
    for (int depth = 0, budget = MOST_ENTRIES; depth <= DEEPEST; depth++)
        stamp += folder_stamp(path, depth, &budget);
    return stamp;
}

uint64_t sources_stamp(const request *asked) {
    struct stat info;
    char path[FRAG_MAX_PATH];
    snprintf(path, sizeof path, "%s", asked->shader);
    char *pick = strrchr(path, '#'); /* as in all.json#ID */
    if (pick && stat(path, &info) != 0) *pick = '\0';
    if (frag_source_kind_of(path) == FRAG_SOURCE_EFFECT || stat(path, &info) != 0) return 0;
    uint64_t stamp = file_stamp(path) + file_stamp(asked->opening.glsl.vertex.name) +
                     file_stamp(asked->opening.mesh_file);
    stamp += tree_stamp(S_ISDIR(info.st_mode) ? path : dirname(path));
    for (int i = 0; i < asked->include_folders.count; i++)
        stamp += tree_stamp(asked->include_folders.items[i]);
    return stamp ? stamp : 1;
}
