#include "system/windows/native.h"

#include <wchar.h>
#include <winioctl.h>

static bool is_separator(char c) { return c == '/' || c == '\\'; }

size_t frag_root_length(const char *path) {
    if (is_separator(path[0]) && is_separator(path[1])) { /* \\server\share\ or \\?\C:\ */
        size_t length = 2;
        for (int names = 0; path[length] && names < 2;) names += is_separator(path[length++]);
        return length;
    }
    char letter = (char)(path[0] | 0x20);
    size_t drive = letter >= 'a' && letter <= 'z' && path[1] == ':' ? 2 : 0;
    return drive + is_separator(path[drive]);
}

/* Opening a named pipe, even for its attributes, would connect to it. */
static bool names_a_pipe(const char *path) {
    wide_path wide;
    return is_separator(path[0]) && frag_widen_path(&wide, path) &&
           _wcsnicmp(wide.text, L"\\\\.\\pipe\\", 9) == 0;
}

/* The flag lets a folder be opened too. */
static bool open_attributes(frag_handle *handle, const char *path, DWORD flags) {
    return frag_handle_open_as(handle, path, FILE_READ_ATTRIBUTES,
                               FILE_FLAG_BACKUP_SEMANTICS | flags);
}

frag_path_info frag_stat(const char *path) {
    if (names_a_pipe(path)) return (frag_path_info){.kind = FRAG_PATH_PIPE};
    frag_handle handle;
    if (!open_attributes(&handle, path, 0)) return (frag_path_info){0};
    frag_path_info info = frag_handle_info(&handle);
    frag_handle_close(&handle);
    return info;
}

bool frag_is_writable(const char *path) {
    frag_handle handle;
    return frag_handle_open_as(&handle, path, FILE_WRITE_DATA, 0) && frag_handle_close(&handle);
}

/* Takes \\?\ off, and turns backslashes into slashes. */
static bool narrow_path(char path[FRAG_MAX_PATH], wchar_t *wide) {
    for (wchar_t *slash = wide; (slash = wcschr(slash, L'\\'));) *slash = L'/';
    if (wcsncmp(wide, L"//?/UNC/", 8) == 0)
        *(wide += 6) = L'/';
    else if (wcsncmp(wide, L"//?/", 4) == 0)
        wide += 4;
    return frag_narrow(path, FRAG_MAX_PATH, wide);
}

/* RAM disks and drives in user space, such as rclone's, often cannot give a file's final name. */
bool frag_real_path(char real[FRAG_MAX_PATH], const char *path) {
    frag_handle handle;
    wide_path wide;
    errno = ENOENT;
    if (names_a_pipe(path) || !open_attributes(&handle, path, 0)) return false;
    DWORD length = GetFinalPathNameByHandleW(native_of(&handle), wide.text, FRAG_MAX_PATH, 0);
    const DWORD cause = length ? ERROR_SUCCESS : GetLastError();
    bool unsupported = cause == ERROR_INVALID_FUNCTION || cause == ERROR_UNRECOGNIZED_VOLUME;
    frag_handle_close(&handle);
    errno = length ? ENAMETOOLONG : EINVAL;
    bool named = unsupported ? frag_widen_path(&wide, path) : length > 0 && length < FRAG_MAX_PATH;
    return named && narrow_path(real, wide.text);
}

void frag_fold_case(char path[FRAG_MAX_PATH]) {
    wchar_t wide[FRAG_MAX_PATH];
    char folded[FRAG_MAX_PATH];
    if (frag_widen(wide, FRAG_MAX_PATH, path) &&
        LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, wide, -1, wide, FRAG_MAX_PATH, NULL,
                      NULL, 0) &&
        frag_narrow(folded, sizeof folded, wide))
        memcpy(path, folded, strlen(folded) + 1);
}

/* REPARSE_DATA_BUFFER for a symbolic link, which only the driver kit declares. */
typedef struct link_data {
    ULONG tag;
    USHORT size, reserved, name_at, name_size, shown_at, shown_size;
    ULONG flags;
    wchar_t names[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)];
} link_data;

bool frag_read_link(char target[FRAG_MAX_PATH], const char *path) {
    frag_handle handle;
    link_data link;
    if (names_a_pipe(path) || !open_attributes(&handle, path, FILE_FLAG_OPEN_REPARSE_POINT))
        return false;
    bool read = DeviceIoControl(native_of(&handle), FSCTL_GET_REPARSE_POINT, NULL, 0, &link,
                                MAXIMUM_REPARSE_DATA_BUFFER_SIZE, &(DWORD){0}, NULL);
    frag_handle_close(&handle);
    if (!read || link.tag != IO_REPARSE_TAG_SYMLINK) return false;
    wchar_t *name = link.names + link.name_at / sizeof *name;
    name[link.name_size / sizeof *name] = L'\0';
    if (wcsncmp(name, L"\\??\\", 4) == 0) name[1] = L'\\';
    return narrow_path(target, name);
}

/* A virus scanner or an indexer opens each new file for a moment, and that blocks a rename. */
bool frag_rename(const char *from, const char *to) {
    wide_path old_name, new_name;
    if (!frag_widen_path(&old_name, from) || !frag_widen_path(&new_name, to)) return false;
    for (DWORD milliseconds = 1;; milliseconds *= 2) {
        if (frag_succeeded(MoveFileExW(old_name.text, new_name.text, MOVEFILE_REPLACE_EXISTING)))
            return true;
        if ((errno != EACCES && errno != EBUSY) || milliseconds > 500) return false;
        Sleep(milliseconds);
    }
}

static bool apply(BOOL(WINAPI *action)(const wchar_t *), const char *path) {
    wide_path wide;
    return frag_widen_path(&wide, path) && frag_succeeded(action(wide.text));
}

static BOOL WINAPI create_directory(const wchar_t *path) { return CreateDirectoryW(path, NULL); }

bool frag_remove_file(const char *path) { return apply(DeleteFileW, path); }
bool frag_make_folder(const char *path) { return apply(create_directory, path); }
bool frag_remove_folder(const char *path) { return apply(RemoveDirectoryW, path); }
bool frag_enter_folder(const char *path) { return apply(SetCurrentDirectoryW, path); }

/* Each user has a temporary folder of their own. */
bool frag_make_temporary_folder(char path[FRAG_MAX_PATH]) {
    wchar_t parent[MAX_PATH + 1];
    *path = '\0';
    if (!frag_succeeded(GetTempPathW(MAX_PATH + 1, parent) != 0) || !narrow_path(path, parent))
        return false;
    size_t length = strlen(path);
    for (unsigned attempt = 0;; attempt++) {
        snprintf(path + length, FRAG_MAX_PATH - length, "softfrag-%lu-%u", GetCurrentProcessId(),
                 attempt);
        if (frag_make_folder(path)) return true;
        if (errno != EEXIST) return false;
    }
}

bool frag_visit_folder(const char *path, frag_name_visitor *visit, void *context) {
    char name[FRAG_MAX_PATH + 2];
    wide_path pattern;
    WIN32_FIND_DATAW entry;
    snprintf(name, sizeof name, "%s%s*", path, *frag_base_name(path) ? "/" : "");
    if (!frag_widen_path(&pattern, *path ? name : "")) return false;
    HANDLE search = FindFirstFileW(pattern.text, &entry);
    if (search == INVALID_HANDLE_VALUE) /* only a drive's root can be wholly empty */
        return GetLastError() == ERROR_FILE_NOT_FOUND || frag_succeeded(false);
    do {
        if (!frag_narrow(name, sizeof name, entry.cFileName)) continue;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !visit(context, name)) break;
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}
