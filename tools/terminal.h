/* A true-colour terminal as a screen: each character cell shows two pixels, one above the other. */
#ifndef TOOLS_TERMINAL_H
#define TOOLS_TERMINAL_H

#include <softfrag.h>

enum key { KEY_NONE = -1, KEY_CLOSED = 256, KEY_LEFT, KEY_RIGHT, KEY_RESUMED };

/* Takes over the terminal until terminal_leave. A crash restores it too, and so does Ctrl-Z. */
frag_status terminal_enter(frag_error *error);
void terminal_leave(void);

void terminal_size(int *columns, int *rows);

/* Waits up to `seconds` for a key. KEY_RESUMED means that the screen must be drawn anew. */
int terminal_key(double seconds);
bool terminal_has_input(void);

/* Draws the cells that differ from `shown`, or all if that is NULL. Both are opaque RGBA8. */
void terminal_draw(const frag_image *picture, const frag_image *shown);

/* Writes printable text from the start of a row, counted from 0: one line that is cut at the edge,
 * or as many as it takes. */
void terminal_line(int row, const char *text);
void terminal_text(int row, const char *text);

#endif
