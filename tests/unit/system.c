/* What every system must do alike: paths, numbers and threads. */
#include "writing.h"

#include "core/listing.h"
#include "core/path.h"
#include "core/pool.h"
#include "core/util.h"
#include "system/clock.h"
#include "system/handle.h"
#include "system/text.h"

#include <errno.h>
#include <stdatomic.h>

static bool is_same_file(const char *a, const char *b) {
    char first[FRAG_MAX_PATH], second[FRAG_MAX_PATH];
    frag_file_identity(first, scratch_path(a));
    frag_file_identity(second, scratch_path(b));
    return strcmp(first, second) == 0;
}

#define FOLDER "\xe6\xb5\x8b \xd0\xb6 &'%"
#define MOON "\xf0\x9f\x8c\x99.rgb"

TEST(a_file_with_any_characters_is_written_listed_and_replaced) {
    CHECK(frag_make_folder(scratch_path(FOLDER)));
    CHECK(!frag_make_folder(scratch_path(FOLDER)) && errno == EEXIST);
    CHECK_OK(frag_file_save(scratch_path(FOLDER "/" MOON), "old\n\32", 5, &test_error));
    CHECK_CONTENTS(FOLDER "/" MOON, "old\n\32");
    save_as(&tiny, FOLDER "/" MOON, (frag_write_options){0});
    CHECK_CONTENTS(FOLDER "/" MOON, "\1\2\3\5\6\7");
    CHECK(frag_stat(scratch_path(FOLDER "/" MOON)).size == 6 && count_files(FOLDER) == 1);

    frag_name_list list;
    save_as(&tiny, FOLDER "/a.rgb", (frag_write_options){0});
    save_as(&tiny, FOLDER "/B.rgb", (frag_write_options){0});
    CHECK_OK(frag_list_folder(&list, scratch_path(FOLDER), &test_error));
    CHECK(list.count == 3 && !strcmp(list.names[0], "B.rgb") && !strcmp(list.names[2], MOON));
    frag_name_list_free(&list);
}

TEST(a_path_may_be_longer_than_260_characters) {
    char name[700] = "deep";
    for (size_t length = strlen(name); length < 500;) {
        CHECK(frag_make_folder(scratch_path(name)));
        length += (size_t)sprintf(name + length, "/%060zu", length);
    }
    CHECK_OK(frag_file_save(scratch_path(name), "far", 3, &test_error));
    CHECK_CONTENTS(name, "far");
    CHECK_OK(frag_file_save(scratch_path(name), "farther", 7, &test_error));
    CHECK(frag_stat(scratch_path(name)).size == 7);
}

TEST(a_file_is_known_by_any_path_even_before_it_exists) {
    CHECK(frag_make_folder(scratch_path("known")) && frag_make_folder(scratch_path("known2")));
    for (int exists = 0; exists < 2; exists++) {
        CHECK(is_same_file("known/a.rgb", "known2/../known/./a.rgb"));
        CHECK(is_same_file("known/a.rgb", "known/absent/../a.rgb"));
        CHECK(!is_same_file("known/a.rgb", "known2/a.rgb"));
        save_as(&tiny, "known/a.rgb", (frag_write_options){0});
        save_as(&tiny, "known2/a.rgb", (frag_write_options){0});
    }
    CHECK(frag_path_is_under(scratch_path("known2/../known/a.rgb"), scratch_path("known")));
    CHECK(!frag_path_is_under(scratch_path("known2/a.rgb"), scratch_path("known")));
}

TEST(a_path_is_cut_to_its_folder) {
    const char *cases[][2] = {{"a/b/c", "a/b"}, {"/b", "/"}, {"b", "."}, {"../b", ".."}};
    for (int i = 0; i < FRAG_COUNT(cases); i++) {
        char path[FRAG_MAX_PATH];
        snprintf(path, sizeof path, "%s", cases[i][0]);
        frag_path_cut_to_folder(path);
        CHECK_THAT(strcmp(path, cases[i][1]) == 0, "%s gave %s", cases[i][0], path);
    }
}

TEST(numbers_are_printed_and_read_back_exactly) {
    CHECK(strcmp(frag_decimal_of(1.5e-7, 6).text, "1.5e-07") == 0);
    /* Just over halfway between two floats, but exactly halfway as a double. */
    CHECK(frag_strtof("1.00000005960464477539062501", NULL) == 1 + 0x1p-23f);
    for (int i = 0; i < 5000; i++) {
        union {
            uint64_t bits;
            double wide;
            float narrow;
        } x = {(uint64_t)random_bits() << 32 | random_bits()};
        if (x.wide != x.wide || x.narrow != x.narrow) continue;
        CHECK(frag_strtod(frag_decimal_of(x.wide, 17).text, NULL) == x.wide);
        CHECK(frag_strtof(frag_decimal_of((double)x.narrow, 9).text, NULL) == x.narrow);
    }
}

static void wait_for_three_others(void *arrived, int number) {
    (void)number;
    for (++*(atomic_int *)arrived; *(atomic_int *)arrived < 4;) frag_sleep(1);
}

/* This returns only if they do. */
TEST(workers_run_beside_their_caller) {
    atomic_int arrived = 0;
    frag_worker *workers = frag_pool_acquire(3);
    CHECK(workers);
    frag_pool_run(workers, 3, wait_for_three_others, &arrived);
    frag_pool_release(workers);
    CHECK(arrived == 4);
}
