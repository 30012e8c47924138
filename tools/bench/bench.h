/* The benchmark's frame. A suite is one file in this folder, which times softfrag and a peer on
 * the same work and prints a Markdown table:
 *
 *     BENCH_SUITE(blur) {
 *         bench_table table = {.title = "Blur at 1080p", .peer = "libblur"};
 *         bench_compare(&table, "small", (bench_side){theirs, &work}, (bench_side){ours, &work});
 *         bench_finish(&table);
 *     }
 */
#ifndef BENCH_H
#define BENCH_H

#include <softfrag/base.h>

typedef struct bench_suite {
    const char *name;
    void (*run)(void);
    struct bench_suite *next;
} bench_suite;

void bench_register(bench_suite *suite);

#define BENCH_SUITE(name)                                            \
    static void suite_##name(void);                                  \
    __attribute__((constructor)) static void register_##name(void) { \
        static bench_suite suite = {#name, suite_##name, NULL};      \
        bench_register(&suite);                                      \
    }                                                                \
    static void suite_##name(void)

/* Both sides get this many threads, unless a table says otherwise. */
enum { BENCH_THREADS = 2 };

/* A failure ends the run: BENCH_TRY(frag_image_create(&image, 8, 8, FRAG_RGBA8, &error)). */
#define BENCH_TRY(call)                                         \
    do {                                                        \
        frag_error error;                                       \
        if ((call) != FRAG_OK) bench_fail("%s", error.message); \
    } while (0)

__attribute__((format(printf, 1, 2), noreturn)) void bench_fail(const char *format, ...);

/* The value of an environment variable that the suite cannot do without, such as SHARED. */
const char *bench_setting(const char *name);

/* The size of the frames that are compared: 1920x1080, or the environment variable SIZE. */
frag_rect bench_frame(void);

/* Timing. */

/* One contender. `run` does the whole of the work once, and returns when it is done. */
typedef struct bench_side {
    void (*run)(void *user);
    void *user;
} bench_side;

enum { BENCH_MAX_SIDES = 8 };

/* Milliseconds on a monotonic clock. */
double bench_now(void);

/* The milliseconds for which this process's threads have run, added up. */
double bench_cpu_time(void);

/* The milliseconds of one run, for work that cannot be repeated. */
double bench_once(bench_side side);

/* The median milliseconds of each side, after a run to warm up. The sides take turns, so that a
 * change in the machine's speed hits all alike, and each waits for the others' threads to sleep. */
void bench_time(const bench_side *sides, int count, double *medians);

/* The value that `share` (0..1) of the values lie below. It sorts them. */
double bench_quantile(double *values, int count, double share);

/* Tables. */

typedef struct bench_table {
    const char *title;
    const char *peer;  /* heads the peer's column */
    const char *extra; /* optional: heads more columns, as in "libpng, kB | softfrag, kB" */
    int rows;
    double log_ratios;
} bench_table;

/* False if the environment variable ONLY is set, and is no part of "title: name". */
bool bench_wanted(const bench_table *table, const char *name);

/* Prints a row, with `extra` in the extra columns if the table has them. */
void bench_row(bench_table *table, const char *name, double peer_ms, double our_ms,
               const char *extra);

/* Times two sides and prints their row, if it is wanted. */
void bench_compare(bench_table *table, const char *name, bench_side peer, bench_side ours);

/* Prints the geometric mean of the ratios. */
void bench_finish(const bench_table *table);

#endif
