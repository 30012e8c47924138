#include "check.h"

#include "core/error.h"
#include "core/file.h"
#include "core/path.h"
#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>

TEST(messages_cannot_drive_a_terminal) {
    frag_error_set(&test_error, "%s", "a\033[2J \xc2\x9b \xff caf\xc3\xa9");
    frag_error_prefix(&test_error, "file %d", 1);
    CHECK(strcmp(test_error.message, "file 1: a?[2J ?? ? caf\xc3\xa9") == 0);
}

TEST(the_nearest_name_is_suggested) {
    frag_suggestion typo = {.word = "starfeild"}, stranger = {.word = "xyzzy"};
    const char *names[] = {"hash", "starfield", "skybox"};
    for (int i = 0; i < 3; i++) frag_suggest(&typo, names[i]), frag_suggest(&stranger, names[i]);
    CHECK(typo.nearest == names[1]);
    CHECK(stranger.nearest == NULL);

    frag_suggestion swapped = {.word = "hsah"}, unrelated = {.word = "Material"};
    frag_suggest(&swapped, "hash"), frag_suggest(&unrelated, "notEqual");
    CHECK(swapped.nearest && !unrelated.nearest);
}

TEST(files_are_read_whole_up_to_a_limit) {
    const char *path = scratch_path("text");
    FILE *file = fopen(path, "wb");
    CHECK(file && fputs("hello", file) >= 0 && fclose(file) == 0);
    frag_bytes bytes;
    CHECK_OK(frag_file_read(path, 5, &bytes, &test_error));
    CHECK(bytes.size == 5 && strcmp(bytes.data, "hello") == 0);
    free(bytes.data);
    CHECK_FAILS(frag_file_read(path, 4, &bytes, &test_error), FRAG_ERROR_LIMIT, path);
    CHECK_FAILS(frag_file_read(scratch_path("none"), 4, &bytes, &test_error), FRAG_ERROR_SYSTEM,
                "No such file");
}

static bool always(void *user) { return (void)user, true; }

TEST(a_watch_may_have_only_a_stop) {
    frag_bytes bytes;
    CHECK_OK(frag_file_save(scratch_path("watched"), "x", 1, &test_error));
    frag_watch_reads(&(frag_read_watch){.stop = {always, NULL}});
    const frag_status status = frag_file_read(scratch_path("watched"), 1, &bytes, &test_error);
    frag_watch_reads(NULL);
    CHECK(status == FRAG_ERROR_CANCELLED);
}

static void check_text(const char *bytes, size_t size, const char *expected) {
    const char *path = scratch_path("text");
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    frag_bytes text;
    CHECK_OK(frag_text_read(path, 100, &text, &test_error));
    CHECK(text.size == strlen(expected) && strcmp(text.data, expected) == 0);
    free(text.data);
}

TEST(text_comes_as_utf8_with_no_mark) {
    const char *sample = "z\xc3\xa9\xe6\xb5\x8b\xf0\x9f\x8c\x99";
    check_text("", 0, "");
    check_text(sample, strlen(sample), sample);
    check_text("\xef\xbb\xbfz\r\n", 6, "z\r\n");
    check_text("\xff\xfez\0\xe9\0\x4b\x6d\x3c\xd8\x19\xdf", 12, sample);
    check_text("\xfe\xff\0z\0\xe9\x6d\x4b\xd8\x3c\xdf\x19", 12, sample);
    check_text("\xff\xfez", 3, "z");
    check_text("\xff\xfe", 2, "");
}

TEST(half_a_utf16_character_is_refused) {
    frag_bytes text;
    CHECK_OK(frag_file_save(scratch_path("half"), "\xff\xfe\x3c\xd8z", 6, &test_error));
    CHECK_FAILS(frag_text_read(scratch_path("half"), 100, &text, &test_error), FRAG_ERROR_DATA,
                "half: its UTF-16 is damaged");
}

TEST(an_extension_counts_whole_and_in_either_case) {
    CHECK(frag_has_extension("a.b/sky.BIN", "obj|bin") && frag_has_extension(".obj", "obj|bin"));
    CHECK(!frag_has_extension("sky.bi", "obj|bin") && !frag_has_extension("sky.bins", "obj|bin"));
    CHECK(!frag_has_extension("a.bin/sky", "bin") && !frag_has_extension("bin", "bin"));
}
