#include "system/windows/native.h"

#include <aclapi.h>
#include <fcntl.h>
#include <io.h>

static uint64_t joined(DWORD high, DWORD low) { return (uint64_t)high << 32 | low; }

frag_path_info frag_handle_info(const frag_handle *handle) {
    BY_HANDLE_FILE_INFORMATION file;
    DWORD type = GetFileType(native_of(handle));
    if (type != FILE_TYPE_DISK || !GetFileInformationByHandle(native_of(handle), &file))
        return (frag_path_info){.kind = type == FILE_TYPE_PIPE ? FRAG_PATH_PIPE : FRAG_PATH_DEVICE};
    return (frag_path_info){
        .kind =
            file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FRAG_PATH_FOLDER : FRAG_PATH_FILE,
        .size = joined(file.nFileSizeHigh, file.nFileSizeLow),
        .modified = joined(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime),
        .device = file.dwVolumeSerialNumber,
        .inode = joined(file.nFileIndexHigh, file.nFileIndexLow),
    };
}

bool frag_handle_adopt(frag_handle *handle, HANDLE native) {
    *handle = (frag_handle){.open = frag_succeeded(native != INVALID_HANDLE_VALUE),
                            .native = (intptr_t)native};
    handle->pipe = handle->open && GetFileType(native) == FILE_TYPE_PIPE;
    return handle->open;
}

bool frag_handle_open_as(frag_handle *handle, const char *path, DWORD access, DWORD flags) {
    wide_path wide;
    *handle = (frag_handle){0};
    if (!frag_widen_path(&wide, path)) return false;
    HANDLE native = CreateFileW(wide.text, access, SHARE_ALL, NULL, OPEN_EXISTING, flags, NULL);
    if (frag_handle_adopt(handle, native)) return true;
    DWORD attributes = errno == EACCES && !flags ? GetFileAttributesW(wide.text) : 0;
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY)
        errno = EISDIR;
    return false;
}

bool frag_handle_open(frag_handle *handle, const char *path, bool stoppable) {
    (void)stoppable; /* opening a pipe never waits */
    return frag_handle_open_as(handle, path, GENERIC_READ, 0);
}

bool frag_handle_create(frag_handle *handle, const char *path, const char *model) {
    wide_path wide;
    SECURITY_ATTRIBUTES access = {.nLength = sizeof access};
    *handle = (frag_handle){0};
    if (model && frag_widen_path(&wide, model))
        GetNamedSecurityInfoW(wide.text, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL,
                              NULL, NULL, &access.lpSecurityDescriptor);
    if (frag_widen_path(&wide, path))
        frag_handle_adopt(handle, CreateFileW(wide.text, GENERIC_WRITE, SHARE_ALL, &access,
                                              CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL));
    LocalFree(access.lpSecurityDescriptor);
    return handle->open;
}

bool frag_handle_connect(frag_handle *handle, const char *path, frag_stop stop) {
    (void)stop; /* a named pipe exists only while its reader does */
    return frag_handle_open_as(handle, path, GENERIC_WRITE, 0);
}

static bool copy_standard(frag_handle *handle, DWORD which) {
    HANDLE self = GetCurrentProcess(), copy;
    bool copied =
        DuplicateHandle(self, GetStdHandle(which), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return frag_handle_adopt(handle, copied ? copy : INVALID_HANDLE_VALUE);
}

bool frag_handle_standard_input(frag_handle *handle) {
    return copy_standard(handle, STD_INPUT_HANDLE);
}

bool frag_handle_standard_output(frag_handle *handle) {
    return copy_standard(handle, STD_OUTPUT_HANDLE);
}

bool frag_is_standard_output(const frag_path_info *info) {
    frag_path_info standard =
        frag_handle_info(&(frag_handle){.native = (intptr_t)GetStdHandle(STD_OUTPUT_HANDLE)});
    return standard.inode && standard.device == info->device && standard.inode == info->inode;
}

/* A pipe that another program made cannot be polled for room. So a transfer blocks, while a timer
 * on another thread cancels it if it is told to stop. */
typedef struct watchdog {
    HANDLE file;
    frag_stop stop;
    TP_TIMER *timer;
} watchdog;

static void CALLBACK check_stop(TP_CALLBACK_INSTANCE *instance, void *context, TP_TIMER *timer) {
    (void)instance, (void)timer;
    const watchdog *dog = context;
    if (frag_is_stopped(dog->stop)) CancelIoEx(dog->file, NULL);
}

static void start_watching(watchdog *dog, const frag_handle *handle, frag_stop stop) {
    enum { TICKS_PER_MS = 10000 };
    *dog = (watchdog){.file = native_of(handle), .stop = stop};
    if (handle->pipe && stop.requested) dog->timer = CreateThreadpoolTimer(check_stop, dog, NULL);
    FILETIME from_now = {(DWORD)(-FRAG_STOP_POLL_MS * TICKS_PER_MS),
                         MAXDWORD}; /* a negative time */
    if (dog->timer) SetThreadpoolTimer(dog->timer, &from_now, FRAG_STOP_POLL_MS, 0);
}

static void stop_watching(const watchdog *dog) {
    if (!dog->timer) return;
    SetThreadpoolTimer(dog->timer, NULL, 0, 0);
    WaitForThreadpoolTimerCallbacks(dog->timer, TRUE);
    CloseThreadpoolTimer(dog->timer);
}

/* Network drives refuse much larger transfers. */
static DWORD transfer_size(size_t size) { return size < 16 << 20 ? (DWORD)size : 16 << 20; }

ptrdiff_t frag_handle_read(const frag_handle *handle, void *data, size_t size, frag_stop stop) {
    errno = ECANCELED;
    if (frag_is_stopped(stop)) return -1;
    watchdog dog;
    DWORD got = 0;
    bool read;
    start_watching(&dog, handle, stop);
    do /* an empty write to a pipe arrives as an empty read, and the end as EPIPE */
        read = frag_succeeded(ReadFile(native_of(handle), data, transfer_size(size), &got, NULL));
    while (read && handle->pipe && size > 0 && got == 0 &&
           PeekNamedPipe(native_of(handle), NULL, 0, NULL, NULL, NULL));
    stop_watching(&dog);
    return read ? (ptrdiff_t)got : errno == EPIPE ? 0 : -1;
}

static bool write_piece(HANDLE file, frag_piece piece) {
    DWORD wrote;
    for (size_t done = 0; done < piece.size; done += wrote)
        if (!frag_succeeded(WriteFile(file, (const char *)piece.data + done,
                                      transfer_size(piece.size - done), &wrote, NULL)))
            return false;
    return true;
}

bool frag_handle_write(const frag_handle *handle, const frag_piece pieces[], int count,
                       frag_stop stop) {
    watchdog dog;
    int written = 0;
    start_watching(&dog, handle, stop);
    while (written < count && write_piece(native_of(handle), pieces[written])) written++;
    stop_watching(&dog);
    return written == count;
}

bool frag_handle_seek(const frag_handle *handle, uint64_t offset) {
    LARGE_INTEGER place = {.QuadPart = (LONGLONG)offset};
    return frag_succeeded(SetFilePointerEx(native_of(handle), place, NULL, FILE_BEGIN));
}

bool frag_handle_close(frag_handle *handle) {
    bool was_open = handle->open;
    handle->open = false;
    return !was_open || frag_succeeded(CloseHandle(native_of(handle)));
}

static FILE *stream_of(frag_handle *handle, const char *mode) {
    int descriptor = _open_osfhandle(handle->native, _O_BINARY | _O_NOINHERIT);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, mode);
    if (descriptor < 0) frag_handle_close(handle);
    if (descriptor >= 0 && !stream) _close(descriptor);
    return stream;
}

FILE *frag_fopen(const char *path) {
    frag_handle handle;
    return frag_handle_open(&handle, path, false) ? stream_of(&handle, "rb") : NULL;
}

/* The C library's own puts its files in the drive's root, where users may not write. */
FILE *frag_tmpfile(void) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    if (!frag_succeeded(GetTempPathW(MAX_PATH + 1, folder) &&
                        GetTempFileNameW(folder, L"sof", 0, path)))
        return NULL;
    frag_handle handle;
    HANDLE native = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, NULL, CREATE_ALWAYS,
                                FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    if (frag_handle_adopt(&handle, native)) return stream_of(&handle, "w+b");
    DeleteFileW(path);
    return NULL;
}
