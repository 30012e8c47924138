/* What the Windows files share. */
#ifndef FRAG_SYSTEM_WINDOWS_NATIVE_H
#define FRAG_SYSTEM_WINDOWS_NATIVE_H

#include "system/handle.h"

#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0a00 /* Windows 10 */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* As on POSIX, an open file keeps nobody from reading, writing or renaming it. */
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* Returns `done`. If that is false, it sets errno from GetLastError. */
bool frag_succeeded(BOOL done);

/* Both count in units of `to`, and set errno on failure. */
bool frag_widen(wchar_t *to, size_t capacity, const char *from);
bool frag_narrow(char *to, size_t capacity, const wchar_t *from);

typedef struct wide_path {
    wchar_t text[FRAG_MAX_PATH + 8];
} wide_path;

/* An absolute path that is not held to MAX_PATH. */
bool frag_widen_path(wide_path *wide, const char *path);

/* Takes over a handle, and fails for INVALID_HANDLE_VALUE. */
bool frag_handle_adopt(frag_handle *handle, HANDLE native);

/* CreateFileW, for something that exists. */
bool frag_handle_open_as(frag_handle *handle, const char *path, DWORD access, DWORD flags);

static inline HANDLE native_of(const frag_handle *handle) { return (HANDLE)handle->native; }

#endif
