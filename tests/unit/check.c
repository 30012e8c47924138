#include "check.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

frag_error test_error;

static test_case *first_test, **last_test = &first_test;
static jmp_buf on_failure;
static uint64_t random_state;
static char scratch_folder[256];

void test_register(test_case *test) {
    *last_test = test;
    last_test = &test->next;
}

void test_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("%s:%d: ", file, line);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    longjmp(on_failure, 1);
}

/* SplitMix64. */
uint32_t random_bits(void) {
    uint64_t z = random_state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return (uint32_t)((z ^ (z >> 31)) >> 32);
}

int random_int(int low, int high) {
    return (int)(low + (int64_t)(random_bits() % (uint64_t)((int64_t)high - low + 1)));
}

float random_float(float low, float high) {
    return low + (high - low) * ((float)(random_bits() >> 8) * 0x1p-24f);
}

const char *scratch_path(const char *name) {
    static char paths[16][512];
    static unsigned next;
    char *path = paths[next++ % 16];
    snprintf(path, sizeof paths[0], "%s/%s", scratch_folder, name);
    return path;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static bool selected(const test_case *test, char **words) {
    for (char **word = words; *word; word++)
        if (strstr(test->file, *word) || strstr(test->name, *word)) return true;
    return !*words;
}

static bool passes(const test_case *test) {
    const char *seed = getenv("TEST_SEED");
    random_state = seed ? strtoull(seed, NULL, 10) : 0;
    for (const char *c = test->name; *c; c++) random_state = random_state * 31 + (uint8_t)*c;
    if (setjmp(on_failure)) {
        printf("FAILED %s\n", test->name);
        return false;
    }
    test->run();
    return true;
}

int main(int argc, char **argv) {
    (void)argc;
    setvbuf(stdout, NULL, _IOLBF, 0);
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch_folder, sizeof scratch_folder, "%s/softfrag-test-XXXXXX",
             temporary ? temporary : "/tmp");
    if (!mkdtemp(scratch_folder)) {
        perror(scratch_folder);
        return 2;
    }

    int passed = 0, failed = 0;
    for (const test_case *test = first_test; test; test = test->next)
        if (selected(test, argv + 1)) *(passes(test) ? &passed : &failed) += 1;
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    printf("unit: %d passed, %d failed\n", passed, failed);
    return failed || !passed;
}
