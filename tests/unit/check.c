#include "check.h"

#include "system/handle.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

frag_error test_error;
const char *test_program;

static test_case *first_test, **last_test = &first_test;
static jmp_buf on_failure;
static uint64_t random_state;
static char scratch_folder[FRAG_MAX_PATH];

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
    static char paths[16][2 * FRAG_MAX_PATH];
    static unsigned next;
    char *path = paths[next++ % 16];
    snprintf(path, sizeof paths[0], "%s/%s", scratch_folder, name);
    return path;
}

FILE *open_printout(void) {
    FILE *stream = frag_tmpfile();
    CHECK(stream);
    return stream;
}

char *close_printout(FILE *stream) {
    CHECK(fseek(stream, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(stream);
    rewind(stream);
    char *text = calloc(size + 1, 1);
    if (text) size -= fread(text, 1, size, stream);
    fclose(stream);
    if (size > 0) free(text);
    CHECK(text && size == 0);
    return text;
}

static bool remove_tree(void *folder, const char *name) {
    char path[FRAG_MAX_PATH];
    snprintf(path, sizeof path, "%s/%s", (const char *)folder, name);
    if (frag_remove_file(path)) return true;
    frag_visit_folder(path, remove_tree, path);
    frag_remove_folder(path);
    return true;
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
    setvbuf(stdout, NULL, _IONBF, 0);
    test_program = argv[0];
    if (!frag_make_temporary_folder(scratch_folder)) {
        perror(scratch_folder);
        return 2;
    }

    int passed = 0, failed = 0;
    for (const test_case *test = first_test; test; test = test->next)
        if (selected(test, argv + 1)) *(passes(test) ? &passed : &failed) += 1;
    frag_visit_folder(scratch_folder, remove_tree, scratch_folder);
    frag_remove_folder(scratch_folder);
    printf("unit: %d passed, %d failed\n", passed, failed);
    return failed || !passed;
}
