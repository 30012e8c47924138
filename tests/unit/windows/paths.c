/* Drive letters, backslashes, write protection and the locale. */
#include "tests/unit/writing.h"

#include "core/path.h"
#include "core/util.h"
#include "system/text.h"
#include "system/windows/native.h"

#include <locale.h>

TEST(a_windows_path_has_a_root_and_a_base_name) {
    const char *cases[][3] = {
        {"C:\\a\\b.png", "C:\\", "b.png"},
        {"c:/a\\b/c", "c:/", "c"},
        {"C:b.png", "C:", "b.png"},
        {"\\a", "\\", "a"},
        {"a\\b:c", "", "b:c"},
        {"\\\\host\\share\\a\\b", "\\\\host\\share\\", "b"},
        {"\\\\?\\C:\\a", "\\\\?\\C:\\", "a"},
    };
    for (int i = 0; i < FRAG_COUNT(cases); i++) {
        CHECK_THAT(frag_root_length(cases[i][0]) == strlen(cases[i][1]), "%s", cases[i][0]);
        CHECK_THAT(strcmp(frag_base_name(cases[i][0]), cases[i][2]) == 0, "%s", cases[i][0]);
    }
}

TEST(a_file_is_the_same_in_either_case_and_with_either_slash) {
    char first[FRAG_MAX_PATH], second[FRAG_MAX_PATH];
    CHECK(frag_make_folder(scratch_path("Cased")));
    for (int exists = 0; exists < 2; exists++) {
        frag_file_identity(first, scratch_path("Cased/\xc3\xa9.rgb"));
        frag_file_identity(second, scratch_path("cased\\\xc3\x89.RGB"));
        CHECK_THAT(strcmp(first, second) == 0, "%s and %s", first, second);
        save_as(&tiny, "Cased\\\xc3\xa9.rgb", (frag_write_options){0});
    }
}

TEST(a_file_that_another_program_holds_is_kept_whole) {
    wide_path wide;
    CHECK(frag_make_folder(scratch_path("held")));
    CHECK_OK(frag_file_save(scratch_path("held/a.rgb"), "old", 3, &test_error));
    CHECK(frag_widen_path(&wide, scratch_path("held/a.rgb")));
    HANDLE viewer =
        CreateFileW(wide.text, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    CHECK_FAILS(frag_image_save(&tiny, scratch_path("held/a.rgb"), NULL, &test_error),
                FRAG_ERROR_SYSTEM, "cannot write");
    CHECK(CloseHandle(viewer) && count_files("held") == 1);
    CHECK_CONTENTS("held/a.rgb", "old");
}

TEST(a_named_pipe_and_nul_are_written_directly) {
    const char *name = "\\\\.\\pipe\\softfrag-test.rgb";
    HANDLE reader = CreateNamedPipeA(name, PIPE_ACCESS_INBOUND, 0, 1, 64, 64, 0, NULL);
    char got[16];
    DWORD size;
    CHECK_OK(frag_image_save(&tiny, name, NULL, &test_error));
    CHECK(ReadFile(reader, got, sizeof got, &size, NULL) && CloseHandle(reader));
    CHECK(size == 6 && memcmp(got, "\1\2\3\5\6\7", 6) == 0);
    CHECK_OK(frag_file_save("NUL", "x", 1, &test_error));
}

TEST(numbers_keep_their_point_in_a_host_with_a_decimal_comma) {
    char *end;
    CHECK(setlocale(LC_NUMERIC, "German") && *localeconv()->decimal_point == ',');
    bool read = frag_strtod("1.5,2", &end) == 1.5 && *end == ',' && frag_strtof("3,5", NULL) == 3;
    frag_decimal printed = frag_decimal_of(0.25, 6);
    setlocale(LC_NUMERIC, "C");
    CHECK(read && strcmp(printed.text, "0.25") == 0);
}
