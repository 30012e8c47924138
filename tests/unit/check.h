/* The unit test harness. `build/tests/unit [WORD...]` runs the tests whose file or name holds a
 * word. A failed check ends its test. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <softfrag/base.h>

#include <stdio.h>
#include <string.h>

typedef struct test_case {
    const char *file, *name;
    void (*run)(void);
    struct test_case *next;
} test_case;

void test_register(test_case *test);
_Noreturn FRAG_PRINTF(3) void test_fail(const char *file, int line, const char *format, ...);

#define TEST(name)                                                   \
    static void test_##name(void);                                   \
    __attribute__((constructor)) static void register_##name(void) { \
        static test_case test = {__FILE__, #name, test_##name, 0};   \
        test_register(&test);                                        \
    }                                                                \
    static void test_##name(void)

#define CHECK_THAT(condition, ...) \
    ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK(condition) CHECK_THAT(condition, "%s", #condition)

/* Pass &test_error to the call under test. */
extern frag_error test_error;
#define CHECK_OK(call) CHECK_THAT((call) == FRAG_OK, "%s: %s", #call, test_error.message)
#define CHECK_FAILS(call, status, words)                                                      \
    CHECK_THAT(                                                                               \
        (test_error.message[0] = 0, (call) == (status)) && strstr(test_error.message, words), \
        "%s: expected %s with \"%s\", got \"%s\"", #call, #status, words, test_error.message)

/* A generator for property tests, seeded anew for each test from its name and TEST_SEED. */
uint32_t random_bits(void);
int random_int(int low, int high); /* both ends included */
float random_float(float low, float high);

/* A path in a folder that is removed when the run ends. Valid for the next 15 calls. */
const char *scratch_path(const char *name);

/* A stream to print into, and then all that it got, which closes it. The caller frees the text. */
FILE *open_printout(void);
char *close_printout(FILE *stream);

/* Of the program that is running. */
extern const char *test_program;

#endif
