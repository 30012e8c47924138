/* Other programs, through tests/unit/child. */
#include "check.h"

#include "core/path.h"
#include "core/util.h"
#include "system/process.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

static const frag_stop never;

static char *child_path(void) {
    static char path[FRAG_MAX_PATH];
    snprintf(path, sizeof path, "%s", test_program);
    CHECK(frag_path_beside(path, "./child"));
    return path;
}

static frag_process start(const char *task, const char *word) {
    frag_process child;
    CHECK_THAT(frag_process_start(&child,
                                  (char *[]){child_path(), (char *)task, (char *)word, NULL}, NULL),
               "%s: %s", child_path(), strerror(errno));
    return child;
}

static size_t read_all(const frag_process *child, char *data, size_t room) {
    size_t size = 0;
    for (ptrdiff_t got;
         (got = frag_handle_read(&child->output, data + size, room - size, never));) {
        CHECK(got > 0);
        size += (size_t)got;
    }
    return size;
}

TEST(any_words_reach_a_child_as_they_are) {
    static const char *const parts[] = {
        "\\", "\\", "\"", " ", "\t", "\n", "a",  "'",        "%PATH%",          "$x",
        "^",  "&",  "|",  "*", "?",  ">",  "-y", "\xc3\xa9", "\xf0\x9f\x8c\x99"};
    enum { WORDS = 200, LONGEST = 8 };
    static char expected[WORDS * LONGEST * 7], got[sizeof expected];
    char *words[WORDS + 3] = {child_path(), (char *)"words"}, *end = expected;
    for (int i = 0; i < WORDS; i++, *end++ = '\0') {
        words[2 + i] = end;
        for (int left = random_int(0, LONGEST); left > 0; left--)
            end += sprintf(end, "%s", parts[random_int(0, FRAG_COUNT(parts) - 1)]);
    }
    frag_process child;
    CHECK(frag_process_start(&child, words, NULL));
    size_t size = read_all(&child, got, sizeof got);
    CHECK(size == (size_t)(end - expected) && memcmp(got, expected, size) == 0);
    CHECK(frag_process_wait(&child, never).status == 0);
    frag_process_release(&child);
}

/* The first would never see the end of its input if a later one had inherited the pipe. */
TEST(several_children_each_have_binary_pipes_of_their_own) {
    frag_process children[3];
    char sent[2000], got[sizeof sent + 1];
    for (int i = 0; i < FRAG_COUNT(children); i++) children[i] = start("copy", NULL);
    for (frag_process *child = children; child < children + FRAG_COUNT(children); child++) {
        frag_piece pieces[20];
        for (size_t i = 0; i < sizeof sent; i++) sent[i] = (char)random_bits();
        for (int i = 0; i < 20; i++) pieces[i] = (frag_piece){sent + i * 100, i % 2 ? 0 : 200};
        CHECK(frag_handle_write(&child->input, pieces, FRAG_COUNT(pieces), never));
        CHECK(frag_process_wait(child, never).status == 0);
        CHECK(read_all(child, got, sizeof got) == sizeof sent && !memcmp(got, sent, sizeof sent));
        frag_process_release(child);
    }
}

TEST(a_failed_child_leaves_its_status_its_words_and_a_broken_pipe) {
    static char flood[2 * FRAG_PIPE_SIZE];
    char said[16] = "";
    frag_process child = start("fail", "no encoder");
    CHECK(!frag_handle_write(&child.input, &(frag_piece){flood, sizeof flood}, 1, never));
    CHECK(errno == EPIPE);
    frag_exit end = frag_process_wait(&child, never);
    rewind(child.log);
    CHECK(end.status == 3 && !end.signal && !end.lost);
    CHECK(fgets(said, sizeof said, child.log) && strcmp(said, "no encoder") == 0);
    frag_process_release(&child);

    CHECK(!frag_process_start(&child, (char *[]){(char *)"softfrag-absent", NULL}, NULL));
    CHECK(errno == ENOENT);
    frag_process_release(&child);
}

/* Says yes to every second question, from whichever thread. */
static bool on_second_asking(void *asked) { return ++*(atomic_int *)asked % 2 == 0; }

TEST(every_wait_for_a_child_can_be_stopped) {
    static char flood[2 * FRAG_PIPE_SIZE];
    static atomic_int asked;
    const frag_stop soon = {on_second_asking, &asked};
    frag_process child = start("hang", NULL);
    CHECK(frag_handle_read(&child.output, flood, 1, soon) < 0 && errno == ECANCELED);
    CHECK(!frag_handle_write(&child.input, &(frag_piece){flood, sizeof flood}, 1, soon));
    CHECK(errno == ECANCELED && frag_process_wait(&child, soon).status != 0);
    frag_process_release(&child);
}
