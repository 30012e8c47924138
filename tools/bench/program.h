/* Running the softfrag command, which the environment variable SOFTFRAG names. */
#ifndef BENCH_PROGRAM_H
#define BENCH_PROGRAM_H

#include "bench.h"

typedef struct command_line {
    char text[1024]; /* the words, one after another */
    char *words[48];
    int count;
    long peak_kb; /* of the last run; it starts from what this process holds */
} command_line;

/* Splits the text at its spaces. words[0] is the program. */
FRAG_PRINTF(2) void command_line_set(command_line *line, const char *format, ...);

/* From the start of the process to its end. */
bench_side command_line_side(command_line *line);

#endif
