#include "image/write/ffmpeg.h"

#include "core/error.h"

#include <errno.h>
#include <string.h>

frag_status frag_ffmpeg_start(frag_ffmpeg *run, char *const words[], const frag_output *output,
                              frag_error *error) {
    run->output = output;
    if (frag_process_start(&run->process, words, &output->file)) return FRAG_OK;
    if (errno == ENOENT)
        return frag_fail(
            error, FRAG_ERROR_UNSUPPORTED,
            "%s: video needs ffmpeg, which is not on PATH. Install it (apt install ffmpeg, "
            "brew install ffmpeg), or write a .png, which can hold an animation",
            output->name);
    return frag_fail_errno(error, "%s: cannot start ffmpeg", output->name);
}

static bool mentions(FILE *log, const char *words) {
    rewind(log);
    for (char line[1024]; fgets(line, sizeof line, log);)
        if (strstr(line, words)) return true;
    return false;
}

/* Some versions end with status 0 when they cannot write the end of a file, as on a full disk. They
 * do log it. */
static bool succeeded(const frag_ffmpeg *run, frag_exit end) {
    bool ended_well = end.lost ? mentions(run->process.log, "progress=end") : end.status == 0;
    return ended_well && !mentions(run->process.log, "Error");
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

static frag_status explain(const frag_ffmpeg *run, frag_exit end, frag_error *error) {
    const char *name = run->output->name;
    char said[(FIRST_LINES + 1) * LINE_SIZE];
    if (frag_is_stopped(run->output->cancel))
        return frag_fail(error, FRAG_ERROR_CANCELLED, "%s: cancelled", name);
    if (end.signal)
        return frag_fail(error, FRAG_ERROR_SYSTEM, "%s: ffmpeg was ended by signal %d", name,
                         end.signal);
    if (quote_log(run->process.log, said))
        return frag_fail(error, FRAG_ERROR_SYSTEM, "%s: ffmpeg failed: %s", name, said);
    if (end.lost) return frag_fail(error, FRAG_ERROR_SYSTEM, "%s: ffmpeg stopped early", name);
    return frag_fail(error, FRAG_ERROR_SYSTEM, "%s: ffmpeg stopped early, with status %d", name,
                     end.status);
}

frag_status frag_ffmpeg_feed(frag_ffmpeg *run, const void *data, size_t size, frag_error *error) {
    if (frag_handle_write(&run->process.input, &(frag_piece){data, size}, 1, run->output->cancel))
        return FRAG_OK;
    return explain(run, frag_process_wait(&run->process, run->output->cancel), error);
}

frag_status frag_ffmpeg_finish(frag_ffmpeg *run, frag_error *error) {
    frag_exit end = frag_process_wait(&run->process, run->output->cancel);
    bool whole = succeeded(run, end) && !frag_is_stopped(run->output->cancel);
    return whole ? FRAG_OK : explain(run, end, error);
}

void frag_ffmpeg_release(frag_ffmpeg *run) { frag_process_release(&run->process); }
