#include <stdlib.h>
#include <time.h>

#include "bench.h"

enum {
    MIN_ROUNDS = 3,
    MAX_ROUNDS = 7,
    MAX_BURST = 15,  /* runs of one side in a round */
    BURST_MS = 15,   /* a burst ends once it has taken this long */
    BUDGET_MS = 400, /* no more rounds than the least start after this */
};

typedef struct samples {
    double ms[MAX_ROUNDS * MAX_BURST];
    int count;
} samples;

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double bench_now(void) { return read_clock(CLOCK_MONOTONIC); }
double bench_cpu_time(void) { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

/* Idle threads may spin for a while, and would take a core from the next side. The kernel
 * books another thread's time at its tick, so each nap is longer than that. */
static void let_threads_sleep(void) {
    const struct timespec nap = {.tv_nsec = 5000000};
    for (int naps = 0; naps < 50; naps++) {
        double before = bench_cpu_time();
        nanosleep(&nap, NULL);
        if (bench_cpu_time() - before < 0.5) return;
    }
}

double bench_once(bench_side side) {
    let_threads_sleep();
    double start = bench_now();
    side.run(side.user);
    return bench_now() - start;
}

static void run_burst(bench_side side, samples *taken) {
    let_threads_sleep();
    double start = bench_now(), now = start;
    for (int run = 0; run < MAX_BURST && now - start < BURST_MS; run++) {
        double before = now;
        side.run(side.user);
        now = bench_now();
        taken->ms[taken->count++] = now - before;
    }
}

void bench_time(const bench_side *sides, int count, double *medians) {
    if (count > BENCH_MAX_SIDES) bench_fail("at most %d sides can take turns", BENCH_MAX_SIDES);
    samples taken[BENCH_MAX_SIDES] = {0};
    for (int i = 0; i < count; i++) sides[i].run(sides[i].user);
    double deadline = bench_now() + BUDGET_MS;
    for (int round = 0; round < (bench_now() < deadline ? MAX_ROUNDS : MIN_ROUNDS); round++)
        for (int i = 0; i < count; i++) run_burst(sides[i], &taken[i]);
    for (int i = 0; i < count; i++) medians[i] = bench_quantile(taken[i].ms, taken[i].count, 0.5);
}

static int by_value(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_quantile(double *values, int count, double share) {
    qsort(values, (size_t)count, sizeof *values, by_value);
    return values[(int)(share * (count - 1) + 0.5)];
}
