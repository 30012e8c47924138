/* bench [SUITE...] runs the named suites, or all of them. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static bench_suite *suites; /* sorted by name */

void bench_register(bench_suite *suite) {
    bench_suite **place = &suites;
    while (*place && strcmp((*place)->name, suite->name) < 0) place = &(*place)->next;
    suite->next = *place;
    *place = suite;
}

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(2);
}

const char *bench_setting(const char *name) {
    const char *value = getenv(name);
    if (!value || !*value) bench_fail("set %s, or pick other suites with SUITES", name);
    return value;
}

frag_rect bench_frame(void) {
    const char *text = getenv("SIZE");
    if (!text) return (frag_rect){0, 0, 1920, 1080};
    char *end;
    const long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1) bench_fail("SIZE must be like 1920x1080, not %s", text);
    return (frag_rect){0, 0, (int)width, (int)height};
}

static const bench_suite *find_suite(const char *name) {
    for (const bench_suite *suite = suites; suite; suite = suite->next)
        if (strcmp(suite->name, name) == 0) return suite;
    fputs("The suites are:", stderr);
    for (const bench_suite *suite = suites; suite; suite = suite->next)
        fprintf(stderr, " %s", suite->name);
    fputs("\n", stderr);
    bench_fail("no suite is called %s", name);
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 1; i < argc; i++) find_suite(argv[i]); /* a typo shows before the long wait */
    printf("# softfrag %s, %s, %dx%d\n", frag_version(), frag_isa_name(FRAG_ISA_BEST),
           bench_frame().width, bench_frame().height);
    for (int i = 1; i < argc; i++) find_suite(argv[i])->run();
    if (argc == 1)
        for (const bench_suite *suite = suites; suite; suite = suite->next) suite->run();
    return 0;
}
