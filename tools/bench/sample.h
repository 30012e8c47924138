/* A random sample of real shaders, which tests/corpus lays out in a folder for each. */
#ifndef BENCH_SAMPLE_H
#define BENCH_SAMPLE_H

enum { SAMPLE_LIMIT = 4096 };

/* Calls `visit` for each folder that the environment variable lists, and returns how many there
 * are. If there are none, it prints how to get some. */
int sample_each(const char *variable,
                void (*visit)(const char *folder, const char *name, void *user), void *user);

/* Prints a table of how each of several measures is spread over the sample. */
void sample_print_head(const char *title);
void sample_print_spread(const char *name, double *values, int count);

#endif
