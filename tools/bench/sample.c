#include "sample.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

int sample_each(const char *variable,
                void (*visit)(const char *folder, const char *name, void *user), void *user) {
    const char *list = getenv(variable);
    char *folders = strdup(list ? list : ""), *rest = NULL;
    if (!folders) bench_fail("out of memory");
    int count = 0;
    for (char *folder = strtok_r(folders, " \n", &rest); folder && count < SAMPLE_LIMIT;
         folder = strtok_r(NULL, " \n", &rest), count++) {
        const char *slash = strrchr(folder, '/');
        visit(folder, slash ? slash + 1 : folder, user);
    }
    free(folders);
    if (!count) printf("\n%s is not measured: see tests/corpus/corpus.mk.\n", variable);
    return count;
}

void sample_print_head(const char *title) {
    printf("\n| %s | Cases | Geometric mean | Least | Median | 90%% | Most | Below 1 |\n", title);
    puts("|---|--:|--:|--:|--:|--:|--:|--:|");
}

void sample_print_spread(const char *name, double *values, int count) {
    if (!count) return;
    double logs = 0;
    int below_one = 0;
    for (int i = 0; i < count; i++) {
        logs += log(values[i]);
        below_one += values[i] < 1;
    }
    printf("| %s | %d | %.2f |", name, count, exp(logs / count));
    const double shares[] = {0, 0.5, 0.9, 1};
    for (int i = 0; i < 4; i++) printf(" %.2f |", bench_quantile(values, count, shares[i]));
    printf(" %d |\n", below_one);
}
