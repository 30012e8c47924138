#include "terminal.h"

#include "system/command/console.h"

#include <stdio.h>
#include <string.h>

#define CSI "\033["
#define ENTER CSI "?1049h" CSI "?25l" CSI "?7l" /* the other screen, no cursor, no wrapping */
#define LEAVE CSI "0m" CSI "?7h" CSI "?25h" CSI "?1049l"
#define UPPER_HALF_BLOCK "\xe2\x96\x80"

frag_status terminal_enter(frag_error *error) {
    if (!console_enter(ENTER, LEAVE))
        return frag_fail(
            error, FRAG_ERROR_ARGUMENT,
            "view needs a terminal (over ssh, use ssh -t); `softfrag render` writes files");
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    return FRAG_OK;
}

void terminal_leave(void) {
    fflush(stdout);
    clearerr(stdout);
    console_leave();
}

void terminal_size(int *columns, int *rows) {
    console_size(columns, rows);
    if (!*columns) *columns = 80;
    if (!*rows) *rows = 24;
}

bool terminal_has_input(void) { return console_has_input(0); }

static int byte_within(double seconds) {
    if (!console_has_input(seconds)) return KEY_NONE;
    int byte = console_read();
    return byte == EOF ? KEY_CLOSED : byte;
}

int terminal_key(double seconds) {
    fflush(stdout);
    if (console_resumed()) return KEY_RESUMED;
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
