/* Compiled shaders, a file each: the module, then its whole key, then a hash of both. The key is
 * compared in full, so no shader can pose as another; the hash finds damage, which would crash the
 * loader. A file appears by rename and never changes, so no process needs a lock. */
#include "glsl/runtime/runtime.h"

#include "core/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define ENTRY_PREFIX "shader-"
#define WORKSHOP_PREFIX "softfrag-"

enum { ABANDONED_SECONDS = 3600 };

/* FNV-1a, which may be continued. */
static const uint64_t empty_hash = 0xcbf29ce484222325U;
static uint64_t hash_more(uint64_t hash, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3U;
    return hash;
}

static glsl_path usual_folder(void) {
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (caches && *caches == '/') return frag_glsl_join(caches, "softfrag");
    return home && *home == '/' ? frag_glsl_join(home, ".cache/softfrag") : (glsl_path){""};
}

/* What is in the cache gets run, so nobody else may be able to write there. */
static bool is_private(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && info.st_uid == geteuid() &&
           !(info.st_mode & (S_IWGRP | S_IWOTH));
}

void frag_glsl_cache_open(glsl_cache *cache, const char *folder, const char *key, size_t key_size) {
    *cache = (glsl_cache){.key = key, .key_size = key_size};
    glsl_path wanted = usual_folder(), real;
    if (folder) snprintf(wanted.text, sizeof wanted.text, "%s", folder);
    if (!*wanted.text) return;
    frag_glsl_make_parents(frag_glsl_join(wanted.text, ""));
    if (!realpath(wanted.text, real.text) || !is_private(real.text)) return;

    char name[32];
    snprintf(name, sizeof name, ENTRY_PREFIX "%016" PRIx64 ".so",
             hash_more(empty_hash, key, key_size));
    cache->folder = real;
    cache->entry = frag_glsl_join(real.text, name);
}

static bool is_sealed(const glsl_cache *cache, frag_bytes file) {
    uint64_t hash;
    if (file.size < cache->key_size + sizeof hash) return false;
    size_t hashed = file.size - sizeof hash;
    memcpy(&hash, file.data + hashed, sizeof hash);
    return memcmp(file.data + hashed - cache->key_size, cache->key, cache->key_size) == 0 &&
           hash == hash_more(empty_hash, file.data, hashed);
}

bool frag_glsl_cache_has(const glsl_cache *cache) {
    frag_bytes file;
    if (!is_private(cache->entry.text) ||
        frag_file_read(cache->entry.text, GLSL_CACHE_BYTES, &file, NULL) != FRAG_OK)
        return false;
    bool sealed = is_sealed(cache, file);
    free(file.data);
    utimensat(AT_FDCWD, cache->entry.text, NULL, 0);
    return sealed;
}

frag_status frag_glsl_cache_workshop(const glsl_cache *cache, glsl_path *folder,
                                     frag_error *error) {
    *folder = frag_glsl_join(cache->folder.text, WORKSHOP_PREFIX "XXXXXX");
    if (*cache->folder.text && mkdtemp(folder->text)) return FRAG_OK;
    const char *temporary = getenv("TMPDIR");
    if (!temporary || *temporary != '/') temporary = "/tmp";
    *folder = frag_glsl_join(temporary, WORKSHOP_PREFIX "XXXXXX");
    if (mkdtemp(folder->text)) return FRAG_OK;
    return frag_fail_errno(error, "no folder to compile in (set XDG_CACHE_HOME or TMPDIR): %s",
                           temporary);
}

static bool seal(const glsl_cache *cache, const char *module) {
    frag_bytes file;
    if (frag_file_read(module, GLSL_CACHE_BYTES, &file, NULL) != FRAG_OK) return false;
    uint64_t hash = hash_more(empty_hash, file.data, file.size);
    hash = hash_more(hash, cache->key, cache->key_size);
    free(file.data);
    return frag_glsl_append(module, cache->key, cache->key_size, NULL) == FRAG_OK &&
           frag_glsl_append(module, &hash, sizeof hash, NULL) == FRAG_OK &&
           chmod(module, 0700) == 0;
}

typedef struct entry {
    char name[32];
    double used;
    off_t size;
} entry;

static int newest_first(const void *a, const void *b) {
    const entry *first = a, *second = b;
    return (first->used < second->used) - (first->used > second->used);
}

/* Lists up to `room` entries, and on the way removes the workshops of runs that were killed. */
static size_t list_entries(const char *folder, DIR *listing, entry *entries, size_t room) {
    size_t count = 0;
    struct stat info;
    for (const struct dirent *item; count < room && (item = readdir(listing));) {
        size_t length = strlen(item->d_name);
        if (length >= sizeof entries->name ||
            fstatat(dirfd(listing), item->d_name, &info, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (strstr(item->d_name, WORKSHOP_PREFIX) == item->d_name &&
            length == strlen(WORKSHOP_PREFIX "XXXXXX") && (info.st_mode & 0777) == 0700 &&
            time(NULL) - info.st_mtime > ABANDONED_SECONDS)
            frag_glsl_remove_tree(frag_glsl_join(folder, item->d_name).text);
        if (strstr(item->d_name, ENTRY_PREFIX) != item->d_name ||
            strcmp(item->d_name + length - 3, ".so") != 0)
            continue;
        entries[count] =
            (entry){.used = (double)info.st_mtime + 1e-9 * (double)info.st_mtim.tv_nsec,
                    .size = info.st_size};
        memcpy(entries[count++].name, item->d_name, length);
    }
    return count;
}

static void prune(const char *folder) {
    enum { ROOM = 2 * GLSL_CACHE_ENTRIES };
    DIR *listing = opendir(folder);
    entry *entries = malloc(ROOM * sizeof *entries);
    size_t count = listing && entries ? list_entries(folder, listing, entries, ROOM) : 0;
    if (count) qsort(entries, count, sizeof *entries, newest_first);
    off_t total = 0;
    for (size_t i = 0; i < count; i++)
        if ((total += entries[i].size) > GLSL_CACHE_BYTES || i >= GLSL_CACHE_ENTRIES)
            unlinkat(dirfd(listing), entries[i].name, 0);
    free(entries);
    if (listing) closedir(listing);
}

void frag_glsl_cache_store(const glsl_cache *cache, const char *module) {
    if (*cache->entry.text && seal(cache, module) && rename(module, cache->entry.text) == 0)
        prune(cache->folder.text);
}
