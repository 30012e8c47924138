/* One run decodes the first picture into a showinfo filter, and lists the packets. Their times give
 * the exact length, which a file's header does not. */
#include "media/ffmpeg/probe.h"

#include "core/text.h"
#include "core/util.h"
#include "image/read/decoder.h"

#include <math.h>
#include <stdlib.h>

/* Of a larger file, only the packets of the last seconds are listed. */
enum { SMALL_FILE = 32 << 20, LAST_SECONDS = 5 };

enum { PICTURE, SOUND };

typedef struct packets {
    int stream; /* its number in the list, or -1 */
    double tick;
    double first, last, end;
    int64_t count;
    bool untimed; /* some have only the time at which to decode them */
    bool damaged;
} packets;

/* The text that follows `key` in a line, or "". */
static const char *after(const char *line, const char *key) {
    const char *found = line ? strstr(line, key) : NULL;
    return found ? found + strlen(key) : "";
}

static double ratio_at(const char *text) {
    char *end;
    const double above = (double)strtoll(text, &end, 10);
    const double below = *end == '/' ? (double)strtoll(end + 1, NULL, 10) : 0;
    return below > 0 ? above / below : 0;
}

static void copy_word(char word[32], const char *text) {
    snprintf(word, 32, "%.*s", (int)strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_-"), text);
}

/* A line is: stream, decoding time, time, duration, size, checksum, and perhaps flags. */
static void count_packet(packets *list, const char *line) {
    enum { CORRUPT = 2, DISCARDED = 4 };
    long long field[4];
    char *end = (char *)line;
    for (int i = 0; i < 4; i++) field[i] = strtoll(end + (*end == ','), &end, 10);
    const long flags = strtol(after(line, "F="), NULL, 16);
    if (field[0] != list->stream || flags & DISCARDED) return;
    list->untimed |= field[2] == INT64_MIN;
    list->damaged = flags & CORRUPT;
    const double time = (double)field[field[2] == INT64_MIN ? 1 : 2] * list->tick;
    if (list->count++ == 0) list->first = list->last = list->end = time;
    list->first = fmin(list->first, time);
    list->last = fmax(list->last, time);
    list->end = fmax(list->end, time + (double)field[3] * list->tick);
}

static void read_packets(frag_probe *probe, frag_ffmpeg *run, packets lists[2]) {
    packets *list = lists;
    double tick = 0;
    for (char line[FRAG_LOG_LINE]; frag_ffmpeg_read_line(run, line);) {
        const char *value = after(line, ": ");
        if (strncmp(line, "#tb ", 4) == 0) tick = ratio_at(value);
        if (strncmp(line, "#media_type ", 12) == 0) {
            list = &lists[strncmp(value, "audio", 5) == 0];
            *list = (packets){(int)strtol(line + 12, NULL, 10), .tick = tick};
        }
        if (list == &lists[SOUND] && strncmp(line, "#codec_id ", 10) == 0)
            copy_word(probe->sound_codec, value);
        if (strncmp(line, "#channel_layout", 15) == 0)
            probe->mono |= strncmp(value, "mono", 4) == 0 || strncmp(value, "1 channel", 9) == 0;
        for (int i = 0; i < 2 && line[0] >= '0' && line[0] <= '9'; i++)
            count_packet(&lists[i], line);
    }
}

static void read_colors(frag_planes *planes, const char *line) {
    char matrix[32], transfer[32];
    copy_word(matrix, after(line, "color_space:"));
    copy_word(transfer, after(line, "color_trc:"));
    planes->full_range |= strncmp(after(line, "color_range:"), "pc", 2) == 0;
    planes->matrix = frag_usual_matrix(planes->width, planes->height);
    if (strcmp(matrix, "bt470bg") == 0 || strcmp(matrix, "smpte170m") == 0)
        planes->matrix = FRAG_BT601;
    if (strcmp(matrix, "bt709") == 0) planes->matrix = FRAG_BT709;
    if (strncmp(matrix, "bt2020", 6) == 0) planes->matrix = FRAG_BT2020;
    if (strcmp(transfer, "arib-std-b67") == 0) planes->transfer = FRAG_HLG;
    if (strcmp(transfer, "smpte2084") == 0) planes->transfer = FRAG_PQ;
}

static int side_at(const char *text, char **end) {
    const long side = strtol(text, end, 10);
    return side > 0 && side < INT32_MAX / 8 ? (int)side : 0;
}

bool frag_probe_picture(frag_probe *probe, const frag_ffmpeg *run) {
    char line[FRAG_LOG_LINE], *end;
    const char *frame = frag_ffmpeg_find(run, "[info] n:   0 pts:", line);
    if (!frame) return false;
    frag_planes *planes = &probe->planes;
    *planes = (frag_planes){.width = side_at(after(frame, " s:"), &end)};
    planes->height = side_at(end + (*end == 'x'), &end);
    copy_word(probe->format, after(frame, " fmt:"));
    planes->packed = !frag_planes_parse(planes, probe->format);
    read_colors(planes, frag_ffmpeg_find(run, "[info] color_range:", line));
    return true;
}

/* ffmpeg turns what is not planar YUV into RGBA. */
static void choose_format(frag_probe *probe) {
    frag_planes *planes = &probe->planes;
    if (!planes->packed && !*probe->decoder) return;
    if (planes->packed) {
        const char *order = probe->format + frag_int_max((int)strlen(probe->format) - 2, 0);
        planes->depth = strcmp(order, "le") == 0 || strcmp(order, "be") == 0 ? 16 : 8;
    }
    planes->alpha = true;
    snprintf(probe->format, sizeof probe->format, "%s", frag_planes_name_of(planes).text);
}

/* ffmpeg's guess is a rate on which every picture falls. Where pictures come unevenly, that can be
 * far higher than they ever do. */
static double usual_rate(double guess, const packets *list) {
    static const double standard[] = {10, 15, 24, 25, 30, 50, 60, 120, 240};
    const double span = list->last - list->first;
    const double mean = span > 0 ? (double)(list->count - 1) / span : 25;
    if (guess > 0 && (guess < 61 || guess < 1.5 * mean)) return guess;
    for (int i = 0; i < FRAG_COUNT(standard); i++)
        if (standard[i] >= 0.98 * mean) return standard[i];
    return mean;
}

static frag_status read_picture(frag_probe *probe, const frag_ffmpeg *run, const packets *list,
                                frag_error *error) {
    char line[FRAG_LOG_LINE];
    frag_planes *planes = &probe->planes;
    if (!frag_probe_picture(probe, run) || list->count == 0)
        return frag_fail(error, FRAG_ERROR_DATA, "%s: ffmpeg can decode none of its pictures",
                         probe->name);
    const char *config = frag_ffmpeg_find(run, "[info] config in time_base:", line);
    const double tick = ratio_at(after(config, "time_base:"));
    probe->fps = usual_rate(ratio_at(after(config, "frame_rate:")), list);
    const char *frame = frag_ffmpeg_find(run, "[info] n:   0 pts:", line);
    probe->origin = (double)strtoll(after(frame, "pts:"), NULL, 10) * tick;
    const double aspect = ratio_at(after(frame, " sar:"));
    if (aspect > 1.01 && aspect < 8) planes->width = 2 * (int)round(planes->width * aspect / 2);
    if (aspect < 0.99 && aspect > 0.125)
        planes->height = 2 * (int)round(planes->height / aspect / 2);

    const double end = list->end > list->last ? list->end : list->last + 1 / probe->fps;
    probe->duration = end - (list->untimed ? probe->start : probe->origin);
    probe->last_picture = probe->duration - (end - list->last);
    probe->still = list->count == 1 && list->first <= probe->origin;
    /* ffmpeg's own decoders for WebM drop its alpha. */
    if (frag_ffmpeg_find(run, " alpha_mode      : 1", line) ||
        frag_ffmpeg_find(run, " ALPHA_MODE      : 1", line)) {
        if (frag_ffmpeg_find(run, ": Video: vp8", line)) probe->decoder = "-c:v libvpx";
        if (frag_ffmpeg_find(run, ": Video: vp9", line)) probe->decoder = "-c:v libvpx-vp9";
    }
    choose_format(probe);
    frag_status status = frag_claimed_size_check(planes->width, planes->height, error);
    if (status != FRAG_OK) frag_error_prefix(error, "%s", probe->name);
    return status;
}

/* HH:MM:SS.ss, or 0 for "N/A". */
static double clock_time_at(const char *text) {
    char *end;
    double seconds = frag_strtod(text, &end);
    while (*end == ':') seconds = 60 * seconds + frag_strtod(end + 1, &end);
    return seconds;
}

static frag_status interpret(frag_probe *probe, frag_ffmpeg *run, frag_istream *in,
                             const packets lists[2], frag_error *error) {
    char line[FRAG_LOG_LINE];
    const frag_status status = frag_ffmpeg_finish(run, error);
    if (status == FRAG_ERROR_CANCELLED) return status;
    if (lists[PICTURE].damaged || frag_ffmpeg_find(run, "] File ended prematurely", line) ||
        frag_ffmpeg_find(run, "] filesize and duration do not match", line))
        return frag_istream_fail_cut(in, error);
    FRAG_TRY(status);
    if (lists[PICTURE].stream < 0 && lists[SOUND].stream < 0)
        return frag_fail(error, FRAG_ERROR_SYSTEM,
                         "%s: ffmpeg found nothing in it; check that the one on PATH works",
                         probe->name);
    const char *header = frag_ffmpeg_find(run, "[info]   Duration: ", line);
    probe->origin = probe->start = frag_strtod(after(header, "start: "), NULL);
    /* The margin is for a codec's padding, which only one of the two may count. */
    if (probe->container->declares_length &&
        lists[SOUND].end + 0.25 < clock_time_at(after(header, "Duration: ")))
        return frag_istream_fail_cut(in, error);
    probe->has_picture = lists[PICTURE].stream >= 0;
    if (probe->has_picture) FRAG_TRY(read_picture(probe, run, &lists[PICTURE], error));
    probe->sound_duration = lists[SOUND].count ? lists[SOUND].end - probe->origin : probe->duration;
    return FRAG_OK;
}

/* The file is opened twice, or ffmpeg would decode all that it lists. `*missed` says that the last
 * seconds had no picture, as when the sound is longer. */
static frag_status probe_once(frag_probe *probe, frag_istream *in, bool whole, bool *missed,
                              frag_error *error) {
    frag_ffmpeg run;
    frag_ffmpeg_begin(&run, probe->name, in->stop, true);
    frag_ffmpeg_add(&run, "-copyts -threads 1");
    frag_ffmpeg_add_input(&run, probe->path, probe->container->demuxers);
    if (!whole) frag_ffmpeg_add(&run, "-sseof -%d", LAST_SECONDS);
    frag_ffmpeg_add_input(&run, probe->path, probe->container->demuxers);
    frag_ffmpeg_add(&run, "-map 0:V:0? -map 0:a:0? -frames:v 1 -vf showinfo=checksum=0 -c:a copy");
    frag_ffmpeg_add(&run, "-f null - -map 1:V:0? -map 1:a:0? -c copy -copyinkf -f framecrc pipe:1");
    packets lists[2] = {{.stream = -1}, {.stream = -1}};
    frag_status status = frag_ffmpeg_start(&run, NULL, error);
    if (status == FRAG_OK) read_packets(probe, &run, lists);
    *missed = !whole && lists[PICTURE].stream >= 0 && lists[PICTURE].count < 2;
    if (status == FRAG_OK && !*missed) status = interpret(probe, &run, in, lists, error);
    frag_ffmpeg_release(&run);
    return status;
}

frag_status frag_probe_file(frag_probe *probe, frag_istream *in, const frag_container *container,
                            frag_error *error) {
    *probe = (frag_probe){.container = container, .decoder = ""};
    snprintf(probe->name, sizeof probe->name, "%s", in->name);
    if (!frag_real_path(probe->path, in->name))
        return frag_fail_errno(error, "cannot read %s", in->name);
    if (container->is_whole && !container->is_whole(in)) return frag_istream_fail_cut(in, error);
    FRAG_TRY(frag_istream_check(in, error));
    bool missed;
    FRAG_TRY(probe_once(probe, in, in->size < SMALL_FILE, &missed, error));
    return missed ? probe_once(probe, in, true, &missed, error) : FRAG_OK;
}
