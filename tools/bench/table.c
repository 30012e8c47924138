#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

bool bench_wanted(const bench_table *table, const char *name) {
    const char *only = getenv("ONLY");
    char full_name[512];
    snprintf(full_name, sizeof full_name, "%s: %s", table->title, name);
    return !only || strstr(full_name, only);
}

/* Ends a line with `cell` once for each extra column. */
static void fill_extra(const bench_table *table, const char *cell) {
    for (const char *column = table->extra; column; column = strchr(column + 1, '|'))
        fputs(cell, stdout);
    puts("");
}

static void print_extra(const bench_table *table, const char *cells) {
    if (table->extra && cells)
        printf(" %s |\n", cells);
    else
        fill_extra(table, " |");
}

static void print_head(const bench_table *table) {
    printf("\n## %s\n\n| | %s, ms | softfrag, ms | Ratio |", table->title, table->peer);
    print_extra(table, table->extra);
    printf("|---|--:|--:|--:|");
    fill_extra(table, "--:|");
}

/* Enough for three significant digits. */
static int decimals(double value) { return (value < 100) + (value < 10) + (value < 1); }

void bench_row(bench_table *table, const char *name, double peer_ms, double our_ms,
               const char *extra) {
    if (table->rows++ == 0) print_head(table);
    double ratio = peer_ms / our_ms;
    table->log_ratios += log(ratio);
    printf("| %s | %.*f | %.*f | %.*fx |", name, decimals(peer_ms), peer_ms, decimals(our_ms),
           our_ms, decimals(ratio), ratio);
    print_extra(table, extra);
}

void bench_compare(bench_table *table, const char *name, bench_side peer, bench_side ours) {
    if (!bench_wanted(table, name)) return;
    double ms[2];
    bench_time((bench_side[]){peer, ours}, 2, ms);
    bench_row(table, name, ms[0], ms[1], NULL);
}

void bench_finish(const bench_table *table) {
    if (table->rows < 2) return;
    double mean = exp(table->log_ratios / table->rows);
    printf("| Geometric mean | | | **%.*fx** |", decimals(mean), mean);
    print_extra(table, NULL);
}
