/* The terminal as a device, which takes UTF-8 and ANSI escape sequences. */
#ifndef FRAG_SYSTEM_COMMAND_CONSOLE_H
#define FRAG_SYSTEM_COMMAND_CONSOLE_H

#include <stdbool.h>
#include <stdio.h>

bool is_console(FILE *stream);

/* Has keys arrive at once and unechoed, and writes `enter`. `leave` is written by console_leave, on
 * a crash and on Ctrl-Z. Fails unless standard input and output are a terminal. */
bool console_enter(const char *enter, const char *leave);
void console_leave(void);

/* Whether the command has been suspended and continued since the last call. */
bool console_resumed(void);

/* Each is 0 if it is not known. */
void console_size(int *columns, int *rows);

/* Waits until console_read would not, and returns false if `seconds` pass first. */
bool console_has_input(double seconds);

/* The next byte, or EOF. Arrow keys come as escape sequences. */
int console_read(void);

#endif
