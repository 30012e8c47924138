#include "terminal.h"

#include "command.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define CSI "\033["
#define ENTER CSI "?1049h" CSI "?25l" CSI "?7l" /* the other screen, no cursor, no wrapping */
#define LEAVE CSI "0m" CSI "?7h" CSI "?25h" CSI "?1049l"
#define UPPER_HALF_BLOCK "\xe2\x96\x80"

static struct termios original;
static volatile sig_atomic_t resumed;

/* These two are safe in a signal handler. */
static void take_over(void) {
    struct termios raw = original;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    (void)!write(STDOUT_FILENO, ENTER, sizeof ENTER - 1);
}

static void give_back(void) {
    (void)!write(STDOUT_FILENO, LEAVE, sizeof LEAVE - 1);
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

frag_status terminal_enter(frag_error *error) {
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &original) != 0)
        return frag_fail(
            error, FRAG_ERROR_ARGUMENT,
            "view needs a terminal (over ssh, use ssh -t); `softfrag render` writes files");
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (int i = 0; i < COUNT(crashes); i++)
        sigaction(crashes[i],
                  &(struct sigaction){.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND}, NULL);
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = on_suspend, .sa_flags = SA_RESTART}, NULL);
    take_over();
    return FRAG_OK;
}

void terminal_leave(void) {
    fflush(stdout);
    clearerr(stdout);
    signal(SIGTSTP, SIG_DFL);
    give_back();
}

void terminal_size(int *columns, int *rows) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    *columns = size.ws_col ? size.ws_col : 80;
    *rows = size.ws_row ? size.ws_row : 24;
}

static bool input_within(double seconds) {
    return poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, (int)(seconds * 1000)) > 0;
}

bool terminal_has_input(void) { return input_within(0); }

static int byte_within(double seconds) {
    unsigned char byte;
    if (!input_within(seconds)) return KEY_NONE;
    return read(STDIN_FILENO, &byte, 1) == 1 ? byte : KEY_CLOSED;
}

int terminal_key(double seconds) {
    fflush(stdout);
    if (resumed) {
        resumed = false;
        return KEY_RESUMED;
    }
    int key = byte_within(seconds > 0 ? seconds : 0);
    if (key != '\033') return key;

    /* Escape by itself, or the start of a sequence that ends in a letter. */
    const double gap = 0.05;
    if (byte_within(gap) == KEY_NONE) return key;
    do key = byte_within(gap);
    while (key >= ' ' && key < '@');
    return key == 'C' ? KEY_RIGHT : key == 'D' ? KEY_LEFT : KEY_NONE;
}

static uint32_t color_at(const frag_image *image, int x, int y) {
    const uint8_t *pixel = (const uint8_t *)frag_image_row(image, y) + 4 * x;
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

static void set_color(int layer, uint32_t color, uint32_t *current) {
    if (color != *current)
        printf(CSI "%d;2;%u;%u;%um", layer, color >> 16, color >> 8 & 255, color & 255);
    *current = color;
}

/* Only what changed is sent, which is what makes a slow connection usable. */
void terminal_draw(const frag_image *picture, const frag_image *shown) {
    enum { FOREGROUND = 38, BACKGROUND = 48 };
    uint32_t foreground = UINT32_MAX, background = UINT32_MAX;
    for (int y = 0; y + 1 < picture->height; y += 2) {
        for (int x = 0, cursor = -1; x < picture->width; x++) {
            uint32_t upper = color_at(picture, x, y), lower = color_at(picture, x, y + 1);
            if (shown && upper == color_at(shown, x, y) && lower == color_at(shown, x, y + 1))
                continue;
            if (x != cursor) printf(CSI "%d;%dH", y / 2 + 1, x + 1);
            set_color(BACKGROUND, lower, &background);
            if (upper != lower) set_color(FOREGROUND, upper, &foreground);
            fputs(upper == lower ? " " : UPPER_HALF_BLOCK, stdout);
            cursor = x + 1;
        }
    }
}

void terminal_line(int row, const char *text) {
    printf(CSI "0m" CSI "%d;1H" CSI "K%s", row + 1, text);
    fflush(stdout);
}

void terminal_text(int row, const char *text) {
    printf(CSI "0m" CSI "%d;1H" CSI "?7h", row + 1);
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        printf(CSI "K%.*s" CSI "K\r\n", (int)length, text);
    }
    fputs(CSI "?7l", stdout);
}
