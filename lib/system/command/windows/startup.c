#include "system/windows/native.h"

#include "system/command/startup.h"
#include "system/command/windows/modes.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdatomic.h>
#include <wchar.h>

static atomic_bool trapping;
static atomic_int caught;

/* This runs on a thread of its own. When the window is closed, returning ends the process. */
static BOOL WINAPI note_interrupt(DWORD event) {
    if (!trapping) {
        restore_console_modes();
        return FALSE;
    }
    caught = SIGINT;
    if (event == CTRL_CLOSE_EVENT) Sleep(INFINITE);
    return TRUE;
}

/* What the C library calls before wmain. CommandLineToArgvW would load the shell's libraries, which
 * takes longer than most renders. */
int __wgetmainargs(int *argc, wchar_t ***argv, wchar_t ***environment, int expand, int *new_mode);

/* main's own arguments have lost every character that the user's code page lacks. */
static bool read_arguments(int *argc, char ***argv) {
    wchar_t **words, **environment;
    if (__wgetmainargs(argc, &words, &environment, 0, &(int){0}) != 0) return false;
    if (!(*argv = calloc((size_t)*argc + 1, sizeof **argv))) return false;
    for (int i = 0; i < *argc; i++) {
        size_t size = 3 * wcslen(words[i]) + 1;
        if (!((*argv)[i] = malloc(size)) || !frag_narrow((*argv)[i], size, words[i])) return false;
    }
    return true;
}

void start_command(int *argc, char ***argv) {
    if (!read_arguments(argc, argv)) {
        perror("softfrag");
        exit(2);
    }
    for (int descriptor = 0; descriptor < 3; descriptor++) _setmode(descriptor, _O_BINARY);
    set_console_modes();
    atexit(restore_console_modes);
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

void trap_interrupts(void) { trapping = true; }

int caught_interrupt(void) { return caught; }

void end_command(void) {
    if (caught) exit((int)STATUS_CONTROL_C_EXIT);
}
