/* Writing to pipes, through links, and under limits. */
#include "tests/unit/writing.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Saves with `file` as standard output. */
static frag_status save_to(int file, const frag_image *image, frag_write_options options) {
    fflush(stdout);
    int usual = dup(STDOUT_FILENO);
    CHECK(dup2(file, STDOUT_FILENO) >= 0 && close(file) == 0);
    frag_status status = frag_image_save(image, "-", &options, &test_error);
    CHECK(dup2(usual, STDOUT_FILENO) >= 0 && close(usual) == 0);
    return status;
}

TEST(pfm_is_bottom_up_on_standard_output_too) {
    frag_image image = random_light(333, 130);
    CHECK_OK(save_to(creat(scratch_path("piped.pfm"), 0600), &image,
                     (frag_write_options){.format = FRAG_FILE_PFM}));
    check_close(&image, "piped.pfm", 0);
    frag_image_free(&image);
}

TEST(a_closed_pipe_is_an_error_and_not_a_signal) {
    int ends[2];
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0);
    CHECK_FAILS(save_to(ends[1], &tiny, (frag_write_options){0}), FRAG_ERROR_SYSTEM,
                "standard output: Broken pipe");
}

TEST(a_failed_write_leaves_the_old_file_alone) {
    CHECK(mkdir(scratch_path("kept"), 0700) == 0);
    save_as(&tiny, "kept/a.rgb", (frag_write_options){0});
    frag_writer_abandon(open_and_feed("kept/a.rgb", (frag_write_options){.frames = 2}, 2));

    struct rlimit usual;
    CHECK(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, usual.rlim_max}) == 0);
    frag_status status =
        frag_image_save(&tiny, scratch_path("kept/a.rgb"),
                        &(frag_write_options){.format = FRAG_FILE_PNG}, &test_error);
    CHECK(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    CHECK(status == FRAG_ERROR_SYSTEM && strstr(test_error.message, "kept/a.rgb"));
    CHECK(count_files("kept") == 1);
    CHECK_CONTENTS("kept/a.rgb", "\1\2\3\5\6\7");
}

TEST(links_are_followed_and_modes_and_owners_are_kept) {
    struct stat info;
    CHECK(symlink("target", scratch_path("link.rgb")) == 0);
    save_as(&tiny, "link.rgb", (frag_write_options){0});
    CHECK(chmod(scratch_path("target"), 0640) == 0);
    uid_t owner = chown(scratch_path("target"), 1, 1) == 0 ? 1 : geteuid(); /* only root can */
    save_as(&tiny, "link.rgb", (frag_write_options){.format = FRAG_FILE_RGBA});
    CHECK(lstat(scratch_path("link.rgb"), &info) == 0 && S_ISLNK(info.st_mode));
    CHECK(stat(scratch_path("target"), &info) == 0 && (info.st_mode & 0777) == 0640);
    CHECK(info.st_uid == owner);
    CHECK_CONTENTS("target", "\1\2\3\4\5\6\7\10");
}

TEST(a_named_pipe_is_written_directly) {
    char got[16];
    CHECK(mkfifo(scratch_path("pipe.rgb"), 0600) == 0);
    int reader = open(scratch_path("pipe.rgb"), O_RDONLY | O_NONBLOCK);
    save_as(&tiny, "pipe.rgb", (frag_write_options){0});
    CHECK(read(reader, got, sizeof got) == 6 && memcmp(got, "\1\2\3\5\6\7", 6) == 0);
    close(reader);
}

static bool on_third_asking(void *asked) { return ++*(int *)asked >= 3; }

TEST(a_wait_for_a_stalled_reader_can_be_cancelled) {
    int asked = 0;
    frag_image large;
    frag_write_options options = {.cancel = {on_third_asking, &asked}};
    CHECK_OK(frag_image_create(&large, 1024, 1024, FRAG_RGBA8, &test_error));
    CHECK(mkfifo(scratch_path("stalled.rgb"), 0600) == 0);
    int reader = open(scratch_path("stalled.rgb"), O_RDONLY | O_NONBLOCK);
    CHECK_FAILS(frag_image_save(&large, scratch_path("stalled.rgb"), &options, &test_error),
                FRAG_ERROR_CANCELLED, "cancelled");
    close(reader);
    frag_image_free(&large);
}

static bool note_output_mode(void *mode) {
    *(int *)mode = fcntl(STDOUT_FILENO, F_GETFL);
    return true;
}

/* Other processes that write to it would fail with EAGAIN. */
TEST(a_stalled_standard_output_keeps_its_mode_and_can_be_cancelled) {
    int ends[2], mode = O_NONBLOCK;
    frag_image large;
    CHECK(pipe(ends) == 0);
    CHECK_OK(frag_image_create(&large, 1024, 1024, FRAG_RGBA8, &test_error));
    frag_write_options options = {FRAG_FILE_RGB, .cancel = {note_output_mode, &mode}};
    CHECK_FAILS(save_to(ends[1], &large, options), FRAG_ERROR_CANCELLED, "cancelled");
    CHECK(!(mode & O_NONBLOCK));
    close(ends[0]);
    frag_image_free(&large);
}

TEST(a_wait_for_a_named_pipe_to_get_a_reader_can_be_cancelled) {
    frag_write_options options = {.cancel = {on_third_asking, &(int){0}}};
    CHECK(mkfifo(scratch_path("unread.rgb"), 0600) == 0);
    CHECK_FAILS(frag_image_save(&tiny, scratch_path("unread.rgb"), &options, &test_error),
                FRAG_ERROR_CANCELLED, "cancelled");
}

/* Saves bin/a.gif with these shell commands standing in for ffmpeg. $out is the file to write. */
static frag_status save_through(const char *commands, frag_write_options options) {
    char usual[8192];
    snprintf(usual, sizeof usual, "%s", getenv("PATH") ? getenv("PATH") : "");
    mkdir(scratch_path("bin"), 0700);
    int file = creat(scratch_path("bin/ffmpeg"), 0700);
    dprintf(file, "#!/bin/sh\nPATH='%s'\nfor out; do :; done\nout=${out#file:}\n%s\n", usual,
            commands);
    CHECK(close(file) == 0);
    setenv("PATH", scratch_path("bin"), 1);
    frag_status status = frag_image_save(&tiny, scratch_path("bin/a.gif"), &options, &test_error);
    setenv("PATH", usual, 1);
    return status;
}

TEST(a_wait_for_ffmpeg_can_be_cancelled_without_a_signal) {
    frag_write_options options = {.cancel = {on_third_asking, &(int){0}}};
    CHECK_FAILS(save_through("exec sleep 20", options), FRAG_ERROR_CANCELLED, "cancelled");
    CHECK(count_files("bin") == 1);
}

TEST(a_host_that_ignores_sigchld_still_learns_whether_ffmpeg_finished) {
    const frag_write_options usual = {0};
    signal(SIGCHLD, SIG_IGN);
    frag_status whole = save_through("cat >\"$out\"; echo progress=end >&2", usual);
    frag_status killed = save_through("cat >/dev/null; echo part >\"$out\"; kill -9 $$", usual);
    signal(SIGCHLD, SIG_DFL);
    CHECK(whole == FRAG_OK && killed == FRAG_ERROR_SYSTEM);
    CHECK_CONTENTS("bin/a.gif", "\1\2\3\4\5\6\7\10");
    CHECK(remove(scratch_path("bin/a.gif")) == 0);
}

TEST(a_loop_of_links_is_refused) {
    CHECK(symlink("loop.png", scratch_path("loop.png")) == 0);
    CHECK_FAILS(frag_image_save(&tiny, scratch_path("loop.png"), NULL, &test_error),
                FRAG_ERROR_SYSTEM, "loop.png");
}
