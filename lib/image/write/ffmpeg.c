#define _GNU_SOURCE /* for pipe2 */
#include "image/write/ffmpeg.h"

#include "core/error.h"
#include "core/spawn.h"
#include "core/util.h"
#include "core/wait.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

frag_status frag_ffmpeg_start(frag_ffmpeg *run, char *const words[], const frag_output *output,
                              frag_error *error) {
    int ends[2];
    run->output = output;
    run->log = tmpfile();
    if (!run->log || pipe2(ends, O_CLOEXEC) != 0)
        return frag_fail_errno(error, "%s: cannot start ffmpeg", output->name);
    fcntl(fileno(run->log), F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    run->input =
        (frag_output){.open = true, .file = ends[1], .pipe = true, .cancel = output->cancel};

    const int files[] = {ends[0], output->file, fileno(run->log)};
    run->process = frag_spawn(words, files, FRAG_COUNT(files));
    int cause = errno;
    close(ends[0]);
    if (run->process > 0) return FRAG_OK;
    if (cause == ENOENT)
        return frag_fail(
            error, FRAG_ERROR_UNSUPPORTED,
            "%s: video needs ffmpeg, which is not on PATH. Install it (apt install ffmpeg, "
            "brew install ffmpeg), or write a .png, which can hold an animation",
            output->name);
    errno = cause;
    return frag_fail_errno(error, "%s: cannot start ffmpeg", output->name);
}

/* The status is lost to a host program that ignores SIGCHLD, or reaps every child itself. */
enum { STATUS_LOST = -1 };

/* Ends ffmpeg's input, and returns its wait status. */
static int await(frag_ffmpeg *run) {
    frag_output_discard(&run->input);
    int status = STATUS_LOST;
    while (waitpid(run->process, &status, WNOHANG) == 0)
        if (!frag_wait_briefly(run->output->cancel)) kill(run->process, SIGKILL);
    run->process = 0;
    return status;
}

static bool mentions(FILE *log, const char *words) {
    rewind(log);
    for (char line[1024]; fgets(line, sizeof line, log);)
        if (strstr(line, words)) return true;
    return false;
}

/* Some versions end with status 0 when they cannot write the end of a file, as on a full disk. They
 * do log it. */
static bool succeeded(const frag_ffmpeg *run, int status) {
    bool ended_well = status == STATUS_LOST ? mentions(run->log, "progress=end") : status == 0;
    return ended_well && !mentions(run->log, "Error");
}

/* Such a line is key=value. */
static bool is_progress(const char *line) { return line[strcspn(line, "= ")] == '='; }

enum { LINE_SIZE = 240, FIRST_LINES = 2 };

/* The cause of a failure comes first, and ffmpeg 7 follows it with a line from each of its threads.
 * So this keeps the first lines and the last, and returns whether there are any. */
static bool quote_log(FILE *log, char text[(FIRST_LINES + 1) * LINE_SIZE]) {
    char *end = text, line[LINE_SIZE];
    int count = 0;
    rewind(log);
    while (fgets(line, sizeof line, log)) {
        line[strcspn(line, "\r\n")] = '\0';
        if (!*line || is_progress(line)) continue;
        int length = sprintf(end, "%s%s", count ? "\n" : "", line);
        if (++count <= FIRST_LINES) end += length;
    }
    return count > 0;
}

static frag_status explain(const frag_ffmpeg *run, int status, frag_error *error) {
    const char *name = run->output->name;
    char said[(FIRST_LINES + 1) * LINE_SIZE];
    if (frag_is_stopped(run->output->cancel))
        return frag_fail(error, FRAG_ERROR_CANCELLED, "%s: cancelled", name);
    if (status != STATUS_LOST && WIFSIGNALED(status))
        return frag_fail(error, FRAG_ERROR_SYSTEM, "%s: ffmpeg was ended by signal %d", name,
                         WTERMSIG(status));
    if (quote_log(run->log, said))
        return frag_fail(error, FRAG_ERROR_SYSTEM, "%s: ffmpeg failed: %s", name, said);
    if (status == STATUS_LOST)
        return frag_fail(error, FRAG_ERROR_SYSTEM, "%s: ffmpeg stopped early", name);
    return frag_fail(error, FRAG_ERROR_SYSTEM, "%s: ffmpeg stopped early, with status %d", name,
                     WEXITSTATUS(status));
}

frag_status frag_ffmpeg_feed(frag_ffmpeg *run, const void *data, size_t size, frag_error *error) {
    if (frag_output_write(&run->input, data, size, NULL) == FRAG_OK) return FRAG_OK;
    return explain(run, await(run), error);
}

frag_status frag_ffmpeg_finish(frag_ffmpeg *run, frag_error *error) {
    int status = await(run);
    bool whole = succeeded(run, status) && !frag_is_stopped(run->output->cancel);
    return whole ? FRAG_OK : explain(run, status, error);
}

void frag_ffmpeg_release(frag_ffmpeg *run) {
    if (run->process > 0) {
        kill(run->process, SIGKILL);
        await(run);
    }
    frag_output_discard(&run->input);
    if (run->log) fclose(run->log);
}
