#include "system/posix/native.h"

#include <dirent.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

size_t frag_root_length(const char *path) { return path[0] == '/'; }

frag_path_info frag_info_from_stat(const struct stat *info) {
    return (frag_path_info){
        .kind = S_ISREG(info->st_mode)                               ? FRAG_PATH_FILE
                : S_ISDIR(info->st_mode)                             ? FRAG_PATH_FOLDER
                : S_ISFIFO(info->st_mode) || S_ISSOCK(info->st_mode) ? FRAG_PATH_PIPE
                                                                     : FRAG_PATH_DEVICE,
        .size = (uint64_t)info->st_size,
        .modified = (uint64_t)info->st_mtim.tv_sec * 1000000000 + (uint64_t)info->st_mtim.tv_nsec,
        .device = (uint64_t)info->st_dev,
        .inode = info->st_ino,
    };
}

frag_path_info frag_stat(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 ? frag_info_from_stat(&info) : (frag_path_info){0};
}

bool frag_is_writable(const char *path) { return access(path, W_OK) == 0; }

bool frag_real_path(char real[FRAG_MAX_PATH], const char *path) {
    return realpath(path, real) != NULL;
}

void frag_fold_case(char path[FRAG_MAX_PATH]) {
#ifdef __APPLE__
    for (char *c = path; *c; c++)
        if (*c >= 'a' && *c <= 'z') *c = (char)(*c - 'a' + 'A');
#else
    (void)path;
#endif
}

bool frag_read_link(char target[FRAG_MAX_PATH], const char *path) {
    ssize_t size = readlink(path, target, FRAG_MAX_PATH - 1);
    if (size > 0) target[size] = '\0';
    return size > 0;
}

bool frag_rename(const char *from, const char *to) { return rename(from, to) == 0; }
bool frag_remove_file(const char *path) { return unlink(path) == 0; }

bool frag_make_folder(const char *path) { return mkdir(path, 0777) == 0; }
bool frag_remove_folder(const char *path) { return rmdir(path) == 0; }
bool frag_enter_folder(const char *path) { return chdir(path) == 0; }

bool frag_make_temporary_folder(char path[FRAG_MAX_PATH]) {
    const char *parent = getenv("TMPDIR");
    snprintf(path, FRAG_MAX_PATH, "%s/softfrag-XXXXXX", parent && *parent ? parent : "/tmp");
    return mkdtemp(path) != NULL;
}

bool frag_visit_folder(const char *path, frag_name_visitor *visit, void *context) {
    DIR *folder = opendir(path);
    if (!folder) return false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !visit(context, name)) break;
    }
    closedir(folder);
    return true;
}
