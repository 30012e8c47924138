/* The softfrag command: one file a subcommand, and what they share. */
#ifndef TOOLS_COMMAND_H
#define TOOLS_COMMAND_H

#include <softfrag.h>

#include <getopt.h>

enum exit_status { EXIT_SAME = 0, EXIT_DIFFERENT = 1, EXIT_ERROR = 2 };

typedef struct command {
    const char *name, *summary;
    const char *help;
    int (*run)(int argc, char **argv); /* argv[0] is the name; main answers --help */
} command;

extern const command list_command, render_command, compare_command, convert_command, port_command,
    test_command, view_command;

/* Prints the message to standard error if `status` is a failure, and returns the exit status. */
int report(frag_status status, const frag_error *error);

/* Takes one option. `name` is as typed, for messages; `value` is NULL for a switch. */
typedef frag_status option_handler(void *context, int id, const char *name, const char *value,
                                   frag_error *error);

typedef struct syntax {
    const char *letters; /* as for getopt */
    const struct option *options;
    option_handler *handle;
    int least, most;      /* operands */
    const char *operands; /* what is missing if there are too few, as "two images" */
} syntax;

/* Parses a command line, and leaves its operands in `operands`, which has room for the most. */
frag_status parse_arguments(int argc, char **argv, const syntax *rules, void *context,
                            const char **operands, frag_error *error);

/* The values of options. `name` is the option's. */
frag_status parse_number(const char *name, const char *text, double low, double high, double *value,
                         frag_error *error);
frag_status parse_int(const char *name, const char *text, int low, int high, int *value,
                      frag_error *error);
frag_status parse_size(const char *text, int *width, int *height, frag_error *error);
frag_status parse_region(const char *text, frag_rect *region, frag_error *error);
frag_status parse_isa(const char *text, frag_isa *isa, frag_error *error);
/* `choices` is "first|second"; the result counts from 0. */
frag_status parse_choice(const char *name, const char *text, const char *choices, int *choice,
                         frag_error *error);
bool is_among(const char *word, const char *choices);

/* Refuses an output that is the same file as an input. Either may be NULL. */
frag_status keep_input(const char *input, const char *output, frag_error *error);

/* Refuses "-" where standard output is a terminal. */
frag_status keep_terminal(const char *output, frag_error *error);

/* Makes Ctrl-C and its kin set a flag, so that the run can clean up. main then dies of the signal.
 */
frag_stop catch_interrupts(void);
int caught_interrupt(void); /* the signal, or 0 */

#endif
