/* The softfrag command: one file a subcommand, and what they share. */
#ifndef TOOLS_COMMAND_H
#define TOOLS_COMMAND_H

#include "options.h"
#include "system/clock.h"
#include "system/command/startup.h"

#include <stdio.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum exit_status { EXIT_SAME = 0, EXIT_DIFFERENT = 1, EXIT_ERROR = 2 };

typedef struct command {
    const char *name, *summary;
    const char *help;
    int (*run)(int argc, char **argv); /* argv[0] is the name; main answers --help */
} command;

extern const command list_command, render_command, compare_command, convert_command, port_command,
    test_command, view_command, inspect_command, profile_command;

/* Prints the message to standard error if `status` is a failure, and returns the exit status. */
int report(frag_status status, const frag_error *error);

/* Prints a line, with '?' for any character that could drive a terminal. */
FRAG_PRINTF(2) void print_line(FILE *to, const char *format, ...);

/* Asks for the run to end once an interrupt has been caught, or the time limit has passed. */
frag_stop run_stop(void);

/* Fails if run_stop would ask for that. */
frag_status check_stop(frag_error *error);

/* In seconds from now, or 0 for none. */
void set_time_limit(double seconds);

/* Lifts the limit. Returns the run's status, which becomes a timeout if the limit cancelled it. */
frag_status end_time_limit(frag_status status, const char *name, frag_error *error);

/* Calls trap_interrupts, and returns run_stop(). */
frag_stop catch_interrupts(void);

#endif
