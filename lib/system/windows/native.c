#include "system/windows/native.h"

#include <wchar.h>

static int errno_of(DWORD cause) {
    switch (cause) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_BAD_PATHNAME: return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_ACCESS_DENIED: return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE: return EBUSY;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_FILE_TOO_LARGE: return EFBIG;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return ENOMEM;
    case ERROR_BROKEN_PIPE:
    case ERROR_PIPE_NOT_CONNECTED:
    case ERROR_NO_DATA: return EPIPE;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_DIR_NOT_EMPTY: return ENOTEMPTY;
    case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
    case ERROR_BAD_EXE_FORMAT: return ENOEXEC;
    case ERROR_INVALID_HANDLE: return EBADF;
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_PARAMETER: return EINVAL;
    case ERROR_OPERATION_ABORTED: return ECANCELED;
    default: return EIO;
    }
}

bool frag_succeeded(BOOL done) {
    if (!done) errno = errno_of(GetLastError());
    return done;
}

bool frag_widen(wchar_t *to, size_t capacity, const char *from) {
    return frag_succeeded(
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, from, -1, to, (int)capacity));
}

bool frag_narrow(char *to, size_t capacity, const wchar_t *from) {
    return frag_succeeded(WideCharToMultiByte(CP_UTF8, 0, from, -1, to, (int)capacity, NULL, NULL));
}

/* The prefix \\?\ lifts the limit on length. It also stops Windows from resolving slashes and dots,
 * so that is done first. A device such as NUL comes back as \\.\NUL, and needs none. */
bool frag_widen_path(wide_path *wide, const char *path) {
    wchar_t given[FRAG_MAX_PATH], *full = wide->text + 8;
    if (!frag_widen(given, FRAG_MAX_PATH, path)) return false;
    DWORD length = *given ? GetFullPathNameW(given, FRAG_MAX_PATH, full, NULL) : 0;
    if (length == 0 || length >= FRAG_MAX_PATH) {
        errno = length ? ENAMETOOLONG : ENOENT;
        return false;
    }
    const wchar_t *prefix = L"";
    bool has_prefix = wcsncmp(full, L"\\\\?\\", 4) == 0 || wcsncmp(full, L"\\\\.\\", 4) == 0;
    if (!has_prefix && length >= MAX_PATH - 12) { /* a folder must leave room for an 8.3 name */
        bool on_network = full[0] == L'\\';
        prefix = on_network ? L"\\\\?\\UNC" : L"\\\\?\\";
        full += on_network;
    }
    wmemmove(wide->text + wcslen(prefix), full, wcslen(full) + 1);
    wmemcpy(wide->text, prefix, wcslen(prefix));
    return true;
}
