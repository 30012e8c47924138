#include "core/path.h"

#include "core/text.h"

#include <errno.h>
#include <string.h>

const char *frag_base_name(const char *path) {
    const char *name = path + frag_root_length(path);
    for (const char *slash; (slash = strpbrk(name, FRAG_SEPARATORS));) name = slash + 1;
    return name;
}

void frag_path_cut_to_folder(char path[FRAG_MAX_PATH]) {
    size_t length = (size_t)(frag_base_name(path) - path);
    if (length == 0)
        memcpy(path, ".", 2);
    else
        path[length - (length > frag_root_length(path))] = '\0';
}

bool frag_has_extension(const char *path, const char *extensions) {
    const char *dot = strrchr(path, '.');
    char lower[16];
    size_t length = dot ? strlen(dot + 1) : 0;
    if (length == 0 || length > sizeof lower) return false;
    for (size_t i = 0; i < length; i++) lower[i] = frag_lower(dot[i + 1]);
    return frag_find_word(extensions, lower, length) >= 0;
}

bool frag_is_folder(const char *path) { return frag_stat(path).kind == FRAG_PATH_FOLDER; }
bool frag_is_regular_file(const char *path) { return frag_stat(path).kind == FRAG_PATH_FILE; }

bool frag_path_is_under(const char *path, const char *folder) {
    char inner[FRAG_MAX_PATH], outer[FRAG_MAX_PATH];
    if (!frag_real_path(inner, path) || !frag_real_path(outer, folder)) return false;
    size_t length = strlen(outer);
    return strncmp(inner, outer, length) == 0 && (outer[length - 1] == '/' || inner[length] == '/');
}

bool frag_path_beside(char path[FRAG_MAX_PATH], const char *name) {
    size_t at = frag_root_length(name) ? 0 : (size_t)(frag_base_name(path) - path);
    size_t size = strlen(name) + 1;
    if (at + size > FRAG_MAX_PATH) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + at, name, size);
    return true;
}

bool frag_follow_links(char path[FRAG_MAX_PATH]) {
    char link[FRAG_MAX_PATH];
    while (frag_read_link(link, path))
        if (!frag_path_beside(path, link)) return false;
    return true;
}
