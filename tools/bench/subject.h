/* A shader with its settings, which a suite opens in the library or hands to the command. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include <softfrag/program.h>

#include "program.h"

typedef struct subject {
    const char *name, *source;
    const char *options[4]; /* as for frag_program_open_with, and ending with NULL */
} subject;

frag_program *subject_open(const subject *shader, frag_isa isa);

/* Renders it to /dev/null on the benchmark's threads, with more arguments. */
FRAG_PRINTF(3)
bench_side subject_command(command_line *line, const subject *shader, const char *format, ...);

#endif
