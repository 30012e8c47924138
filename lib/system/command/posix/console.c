#include "system/posix/native.h"

#include "system/command/console.h"

#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>

static struct termios original;
static const char *on_entering, *on_leaving;
static volatile sig_atomic_t resumed;

bool is_console(FILE *stream) { return isatty(fileno(stream)); }

/* These two are safe in a signal handler. */
static void take_over(void) {
    struct termios raw = original;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    (void)!write(STDOUT_FILENO, on_entering, strlen(on_entering));
}

static void give_back(void) {
    (void)!write(STDOUT_FILENO, on_leaving, strlen(on_leaving));
    tcsetattr(STDIN_FILENO, TCSANOW, &original);
}

static void on_crash(int number) {
    give_back();
    raise(number);
}

static void on_suspend(int number) {
    (void)number;
    give_back();
    raise(SIGSTOP);
    take_over();
    resumed = true;
}

bool console_enter(const char *enter, const char *leave) {
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &original) != 0) return false;
    on_entering = enter;
    on_leaving = leave;
    const struct sigaction crash = {.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND};
    for (const int *n = (const int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, 0}; *n; n++)
        sigaction(*n, &crash, NULL);
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = on_suspend, .sa_flags = SA_RESTART}, NULL);
    take_over();
    return true;
}

void console_leave(void) {
    signal(SIGTSTP, SIG_DFL);
    give_back();
}

bool console_resumed(void) {
    bool was = resumed;
    if (was) resumed = false;
    return was;
}

void console_size(int *columns, int *rows) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    *columns = size.ws_col;
    *rows = size.ws_row;
}

bool console_has_input(double seconds) {
    return poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, (int)(seconds * 1000)) > 0;
}

int console_read(void) {
    unsigned char byte;
    return read(STDIN_FILENO, &byte, 1) == 1 ? byte : EOF;
}
