#include "core/path.h"

#include "core/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *frag_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool frag_has_extension(const char *path, const char *extensions) {
    const char *dot = strrchr(path, '.');
    char lower[16];
    size_t length = dot ? strlen(dot + 1) : 0;
    if (length == 0 || length > sizeof lower) return false;
    for (size_t i = 0; i < length; i++) lower[i] = frag_lower(dot[i + 1]);
    return frag_find_word(extensions, lower, length) >= 0;
}

static mode_t mode_of(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 ? info.st_mode : 0;
}

bool frag_is_folder(const char *path) { return S_ISDIR(mode_of(path)); }
bool frag_is_regular_file(const char *path) { return S_ISREG(mode_of(path)); }

bool frag_path_beside(char path[FRAG_MAX_PATH], const char *name) {
    size_t at = name[0] == '/' ? 0 : (size_t)(frag_base_name(path) - path), size = strlen(name) + 1;
    if (at + size > FRAG_MAX_PATH) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + at, name, size);
    return true;
}

bool frag_follow_links(char path[FRAG_MAX_PATH]) {
    char link[FRAG_MAX_PATH];
    for (ssize_t size; (size = readlink(path, link, sizeof link - 1)) > 0;) {
        link[size] = '\0';
        if (!frag_path_beside(path, link)) return false;
    }
    return true;
}
