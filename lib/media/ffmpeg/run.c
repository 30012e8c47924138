#include "media/ffmpeg/run.h"

#include "core/util.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

void frag_ffmpeg_begin(frag_ffmpeg *run, const char *name, frag_stop stop, bool verbose) {
    *run = (frag_ffmpeg){.name = name, .stop = stop, .verbose = verbose};
    frag_ffmpeg_add(run, "ffmpeg -nostdin -hide_banner -nostats -progress pipe:2 -loglevel %s",
                    verbose ? "level+info" : "error");
}

static bool is_too_long(const frag_ffmpeg *run) {
    return run->used > sizeof run->text || run->count >= FRAG_COUNT(run->words) - 1;
}

/* Takes the text that has just been printed, as one word or as several. */
static void take_words(frag_ffmpeg *run, int length, const char *separators) {
    char *word = run->text + run->used;
    run->used += (size_t)length + 1;
    while (!is_too_long(run) && *(word += strspn(word, separators))) {
        run->words[run->count++] = word;
        word += strcspn(word, separators);
        if (*word) *word++ = '\0';
    }
}

void frag_ffmpeg_add(frag_ffmpeg *run, const char *format, ...) {
    if (is_too_long(run)) return;
    va_list values;
    va_start(values, format);
    int length = vsnprintf(run->text + run->used, sizeof run->text - run->used, format, values);
    va_end(values);
    take_words(run, length, " ");
}

void frag_ffmpeg_add_path(frag_ffmpeg *run, const char *path) {
    if (is_too_long(run)) return;
    take_words(run, snprintf(run->text + run->used, sizeof run->text - run->used, "file:%s", path),
               "");
}

void frag_ffmpeg_add_input(frag_ffmpeg *run, const char *path, const char *demuxers) {
    if (!strchr(demuxers, ',')) frag_ffmpeg_add(run, "-f %s", demuxers);
    frag_ffmpeg_add(run, "-protocol_whitelist file -format_whitelist %s -i", demuxers);
    frag_ffmpeg_add_path(run, path);
}

frag_status frag_ffmpeg_start(frag_ffmpeg *run, const frag_handle *output, frag_error *error) {
    errno = E2BIG;
    if (!is_too_long(run) && frag_process_start(&run->process, run->words, output)) {
        run->out = (frag_istream){run->process.output, run->name, .stop = run->stop};
        run->process.output = (frag_handle){0};
        return FRAG_OK;
    }
    if (errno != ENOENT) return frag_fail_errno(error, "%s: cannot start ffmpeg", run->name);
    return frag_fail(
        error, FRAG_ERROR_UNSUPPORTED,
        "%s: this format needs ffmpeg, which is not on PATH. Install it (apt install "
        "ffmpeg, brew install ffmpeg), or use PNG, which can hold an animation, or WAV",
        run->name);
}

bool frag_ffmpeg_read_line(frag_ffmpeg *run, char line[FRAG_LOG_LINE]) {
    int length = 0, byte;
    while ((byte = frag_istream_byte(&run->out)) >= 0 && byte != '\n')
        if (length < FRAG_LOG_LINE - 1) line[length++] = (char)byte;
    line[length] = '\0';
    return byte >= 0;
}

const char *frag_ffmpeg_find(const frag_ffmpeg *run, const char *words, char line[FRAG_LOG_LINE]) {
    const char *found = NULL;
    rewind(run->process.log);
    while (!found && fgets(line, FRAG_LOG_LINE, run->process.log)) found = strstr(line, words);
    return found;
}

/* Some versions end with status 0 when they cannot write the end of a file, as on a full disk, but
 * they log it. Other errors in the log do not count, as decoders recover from them. */
static bool succeeded(const frag_ffmpeg *run, frag_exit end) {
    char line[FRAG_LOG_LINE];
    if (!end.lost && end.status != 0) return false;
    if (end.lost && !frag_ffmpeg_find(run, "progress=end", line)) return false;
    return run->verbose || !(frag_ffmpeg_find(run, "Error writing trailer", line) ||
                             frag_ffmpeg_find(run, "Error closing file", line));
}

/* The log also has progress reports, whose lines are key=value. */
static bool is_error_line(const frag_ffmpeg *run, const char *line) {
    if (run->verbose) return strstr(line, "[error] ") || strstr(line, "[fatal] ");
    return *line && line[strcspn(line, "= ")] != '=';
}

enum { LINE_SIZE = 240, FIRST_LINES = 2 };

/* The cause of a failure comes first, and ffmpeg 7 follows it with a line from each of its threads.
 * So this keeps the first lines and the last, and returns whether there are any. */
static bool quote_log(const frag_ffmpeg *run, char text[(FIRST_LINES + 1) * LINE_SIZE]) {
    char *end = text, line[LINE_SIZE];
    int count = 0;
    rewind(run->process.log);
    while (fgets(line, sizeof line, run->process.log)) {
        line[strcspn(line, "\r\n")] = '\0';
        if (!is_error_line(run, line)) continue;
        int length = sprintf(end, "%s%s", count ? "\n" : "", line);
        if (++count <= FIRST_LINES) end += length;
    }
    return count > 0;
}

static frag_status explain(const frag_ffmpeg *run, frag_exit end, frag_error *error) {
    const char *name = run->name;
    char quoted[(FIRST_LINES + 1) * LINE_SIZE];
    if (frag_is_stopped(run->stop))
        return frag_fail(error, FRAG_ERROR_CANCELLED, "%s: cancelled", name);
    if (end.signal)
        return frag_fail(error, FRAG_ERROR_SYSTEM, "%s: ffmpeg was ended by signal %d", name,
                         end.signal);
    if (quote_log(run, quoted))
        return frag_fail(error, FRAG_ERROR_SYSTEM, "%s: ffmpeg failed: %s", name, quoted);
    if (end.lost) return frag_fail(error, FRAG_ERROR_SYSTEM, "%s: ffmpeg stopped early", name);
    return frag_fail(error, FRAG_ERROR_SYSTEM, "%s: ffmpeg stopped early, with status %d", name,
                     end.status);
}

frag_status frag_ffmpeg_feed(frag_ffmpeg *run, const frag_piece pieces[], int count,
                             frag_error *error) {
    if (frag_handle_write(&run->process.input, pieces, count, run->stop)) return FRAG_OK;
    if (errno != EPIPE && errno != ECANCELED)
        return frag_fail_errno(error, "%s: cannot write to ffmpeg", run->name);
    return explain(run, frag_process_wait(&run->process, run->stop), error);
}

/* Closing its output ends an ffmpeg that has more to say than was read. */
frag_status frag_ffmpeg_finish(frag_ffmpeg *run, frag_error *error) {
    FRAG_TRY(frag_istream_check(&run->out, error));
    frag_handle_close(&run->out.handle);
    frag_exit end = frag_process_wait(&run->process, run->stop);
    bool whole = succeeded(run, end) && !frag_is_stopped(run->stop);
    return whole ? FRAG_OK : explain(run, end, error);
}

void frag_ffmpeg_release(frag_ffmpeg *run) {
    frag_process_release(&run->process);
    frag_istream_close(&run->out);
}
