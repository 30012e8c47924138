/* Files and folders by name. Paths are UTF-8 on every system, and a failure sets errno. */
#ifndef FRAG_SYSTEM_PATH_H
#define FRAG_SYSTEM_PATH_H

#include <softfrag/files.h>

/* A slash separates names everywhere, so paths may always be joined with one. */
#ifdef _WIN32
#define FRAG_SEPARATORS "/\\"
#else
#define FRAG_SEPARATORS "/"
#endif

/* The length of the "/", "C:" or "C:\" at the start. It is 0 for a path that depends on the current
 * folder alone. */
size_t frag_root_length(const char *path);

typedef enum frag_path_kind {
    FRAG_PATH_MISSING,
    FRAG_PATH_FILE,
    FRAG_PATH_FOLDER,
    FRAG_PATH_PIPE,
    FRAG_PATH_DEVICE,
} frag_path_kind;

typedef struct frag_path_info {
    frag_path_kind kind;
    uint64_t size;
    uint64_t modified;      /* in the system's finest unit */
    uint64_t device, inode; /* they identify the file, unless the inode is 0 */
} frag_path_info;

/* Follows links. For FRAG_PATH_MISSING, the rest is 0 and errno says why. */
frag_path_info frag_stat(const char *path);

static inline bool frag_exists(const char *path) {
    return frag_stat(path).kind != FRAG_PATH_MISSING;
}

bool frag_is_writable(const char *path);

/* The absolute path of something that exists, with links and dots resolved, and only slashes. */
bool frag_real_path(char real[FRAG_MAX_PATH], const char *path);

/* Makes two paths equal that differ only in case, where the system usually ignores it. */
void frag_fold_case(char path[FRAG_MAX_PATH]);

/* Where a symbolic link points, whether or not anything is there. False for all else. */
bool frag_read_link(char target[FRAG_MAX_PATH], const char *path);

/* Replaces `to`, if it exists, in one step. */
bool frag_rename(const char *from, const char *to);
bool frag_remove_file(const char *path);

bool frag_make_folder(const char *path);
bool frag_remove_folder(const char *path);
bool frag_enter_folder(const char *path);

/* Makes a new folder for this user alone, where the system keeps temporary files. After a failure
 * `path` holds the name that was tried. */
bool frag_make_temporary_folder(char path[FRAG_MAX_PATH]);

/* Calls `visit` for each name but "." and "..", in no set order, until it returns false. Fails only
 * if the folder cannot be opened. */
typedef bool frag_name_visitor(void *context, const char *name);
bool frag_visit_folder(const char *path, frag_name_visitor *visit, void *context);

#endif
