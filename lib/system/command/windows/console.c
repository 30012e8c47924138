#include "system/windows/native.h"

#include "system/clock.h"
#include "system/command/console.h"
#include "system/command/windows/modes.h"
#include "system/threads.h"

#include <io.h>

static struct {
    HANDLE screen; /* standard output or error, whichever is the console; else NULL */
    DWORD screen_mode, keyboard_mode;
    UINT code_page;
    const char *on_leaving; /* set between console_enter and console_leave */
} saved;

static HANDLE handle_of(FILE *stream) { return (HANDLE)_get_osfhandle(_fileno(stream)); }

/* _isatty is also true of NUL. */
bool is_console(FILE *stream) { return GetConsoleMode(handle_of(stream), &(DWORD){0}); }

void set_console_modes(void) {
    HANDLE screen = handle_of(is_console(stdout) ? stdout : stderr);
    if (!GetConsoleMode(screen, &saved.screen_mode)) return;
    saved.screen = screen;
    saved.code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleMode(screen, saved.screen_mode | ENABLE_PROCESSED_OUTPUT |
                               ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void restore_console_modes(void) {
    if (!saved.screen) return;
    console_leave();
    SetConsoleOutputCP(saved.code_page);
    SetConsoleMode(saved.screen, saved.screen_mode);
}

static LONG WINAPI on_crash(EXCEPTION_POINTERS *exception) {
    (void)exception;
    restore_console_modes();
    return EXCEPTION_CONTINUE_SEARCH;
}

static void put(const char *text) {
    WriteFile(saved.screen, text, (DWORD)strlen(text), &(DWORD){0}, NULL);
}

bool console_enter(const char *enter, const char *leave) {
    if (!is_console(stdout) || !GetConsoleMode(handle_of(stdin), &saved.keyboard_mode))
        return false;
    SetConsoleMode(handle_of(stdin), ENABLE_PROCESSED_INPUT); /* Ctrl-C still interrupts */
    SetUnhandledExceptionFilter(on_crash);
    saved.on_leaving = leave;
    put(enter);
    return true;
}

void console_leave(void) {
    if (!saved.on_leaving) return;
    put(saved.on_leaving);
    saved.on_leaving = NULL;
    SetConsoleMode(handle_of(stdin), saved.keyboard_mode);
}

bool console_resumed(void) { return false; }

void console_size(int *columns, int *rows) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    bool known = GetConsoleScreenBufferInfo(saved.screen, &screen);
    *columns = known ? screen.srWindow.Right - screen.srWindow.Left + 1 : 0;
    *rows = known ? screen.srWindow.Bottom - screen.srWindow.Top + 1 : 0;
}

/* Keys come as events, among those of the mouse and the window. Any thread may look for one. */
static struct {
    frag_mutex lock;
    char bytes[4]; /* of the last key, that have not been read */
    bool closed;
} keyboard = {.lock = FRAG_MUTEX_INIT};

static void take_key(const KEY_EVENT_RECORD *key) {
    if (key->wVirtualKeyCode == VK_LEFT || key->wVirtualKeyCode == VK_RIGHT)
        memcpy(keyboard.bytes, key->wVirtualKeyCode == VK_LEFT ? "\033[D" : "\033[C", 4);
    else if (key->uChar.UnicodeChar < 0x80)
        memcpy(keyboard.bytes, (char[]){(char)key->uChar.UnicodeChar, '\0'}, 2);
}

static bool has_key(void) {
    frag_mutex_lock(&keyboard.lock);
    while (!keyboard.bytes[0] && !keyboard.closed) {
        INPUT_RECORD event;
        DWORD count = 0;
        keyboard.closed = !GetNumberOfConsoleInputEvents(handle_of(stdin), &count);
        if (count == 0 || !ReadConsoleInputW(handle_of(stdin), &event, 1, &count)) break;
        if (event.EventType == KEY_EVENT && event.Event.KeyEvent.bKeyDown)
            take_key(&event.Event.KeyEvent);
    }
    bool found = keyboard.bytes[0] || keyboard.closed;
    frag_mutex_unlock(&keyboard.lock);
    return found;
}

bool console_has_input(double seconds) {
    for (const double end = frag_seconds() + seconds; !has_key();) {
        double left = end - frag_seconds();
        if (left <= 0) return false;
        WaitForSingleObject(handle_of(stdin), (DWORD)(left * 1000) + 1);
    }
    return true;
}

int console_read(void) {
    frag_mutex_lock(&keyboard.lock);
    int byte = (unsigned char)keyboard.bytes[0];
    memmove(keyboard.bytes, keyboard.bytes + 1, sizeof keyboard.bytes - 1);
    frag_mutex_unlock(&keyboard.lock);
    return byte ? byte : EOF;
}
