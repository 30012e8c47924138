/* Frames of one size with little or nothing between them: YUV4MPEG2 (Y4M), and bare RGB or RGBA. */
#include "media/clip/source.h"

#include "image/read/decoder.h"

#include <math.h>
#include <stdlib.h>

#define Y4M_SIGNATURE "YUV4MPEG2 "
#define Y4M_MARKER "FRAME"

typedef struct raw_frames {
    frag_source source;
    bool marked;            /* a line comes before each frame */
    uint64_t first, stride; /* in a file: where the first frame is, and how far on the next */
    int64_t next;
} raw_frames;

/* False if the line is too long, or has no end. */
static bool read_line(frag_istream *in, char *line, int size) {
    int length = 0, byte;
    while ((byte = frag_istream_byte(in)) > 0 && byte != '\n' && length < size - 1)
        line[length++] = (char)byte;
    line[length] = '\0';
    return byte == '\n';
}

static frag_status read_marker(raw_frames *raw, frag_error *error) {
    frag_istream *in = &raw->source.in;
    char line[256];
    const bool whole = read_line(in, line, sizeof line);
    if (!whole && frag_istream_at_end(in)) return frag_istream_fail_cut(in, error);
    if (whole && strncmp(line, Y4M_MARKER, strlen(Y4M_MARKER)) == 0) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_DATA, "%s is damaged: frame %lld does not start with FRAME",
                     in->name, (long long)raw->next);
}

static frag_status read_frame(frag_source *source, frag_source_frame *frame, frag_error *error) {
    raw_frames *raw = (raw_frames *)source;
    frag_istream *in = &source->in;
    frame->start = frame->end = (double)raw->next;
    if (frag_istream_at_end(in)) return frag_istream_check(in, error);
    if (raw->marked) FRAG_TRY(read_marker(raw, error));
    FRAG_TRY(frag_source_frame_reserve(source, frame, error));
    const size_t size = frag_planes_size(&source->planes);
    if (frag_istream_read(in, frame->planes, size) < size) return frag_istream_fail_cut(in, error);
    frame->end = (double)++raw->next;
    return FRAG_OK;
}

static frag_status seek(frag_source *source, double position, frag_error *error) {
    raw_frames *raw = (raw_frames *)source;
    raw->next = (int64_t)position;
    if (frag_istream_seek(&source->in, raw->first + (uint64_t)raw->next * raw->stride))
        return FRAG_OK;
    return frag_istream_fail_cut(&source->in, error);
}

/* A file's frames are all taken to have a marker as long as the first one's. */
static frag_status finish_opening(raw_frames *raw, frag_error *error) {
    frag_source *source = &raw->source;
    frag_istream *in = &source->in;
    const frag_planes *planes = &source->planes;
    frag_status status = frag_claimed_size_check(planes->width, planes->height, error);
    if (status != FRAG_OK) return frag_error_prefix(error, "%s", in->name), status;
    source->read = read_frame;
    if (!in->seekable) return FRAG_OK;
    raw->first = in->position;
    if (raw->marked) FRAG_TRY(read_marker(raw, error));
    raw->stride = in->position - raw->first + frag_planes_size(planes);
    const uint64_t size = in->size - raw->first, count = size / raw->stride;
    if (size % raw->stride && raw->marked) return frag_istream_fail_cut(in, error);
    if (size % raw->stride || count == 0)
        return frag_fail(error, FRAG_ERROR_DATA,
                         "%s is cut short, or its frames are not %dx%d pixels of %s", in->name,
                         planes->width, planes->height, planes->alpha ? "RGBA" : "RGB");
    source->seek = seek;
    source->length = (double)count;
    source->seek_cost = 0;
    return FRAG_OK;
}

frag_status frag_raw_open(frag_source **source, frag_istream *in, const frag_clip_options *options,
                          frag_error *error) {
    raw_frames *raw = frag_source_create(source, sizeof *raw, in);
    if (!raw) return frag_fail_memory(error);
    raw->source.planes =
        (frag_planes){options->width, options->height, 8, options->alpha, .packed = true};
    return finish_opening(raw, error);
}

bool frag_starts_y4m(frag_istream *in) {
    frag_cursor start = frag_istream_peek(in, strlen(Y4M_SIGNATURE));
    return FRAG_CURSOR_MATCH(&start, Y4M_SIGNATURE);
}

/* Such as 420jpeg, 420mpeg2, 422, 444alpha or 420p10. */
static bool parse_colors(frag_planes *planes, const char *name) {
    char ffmpegs[32];
    const char *rest = strlen(name) < 3 ? "" : name + 3;
    const bool deep = rest[0] == 'p' && rest[1] >= '1' && rest[1] <= '9';
    snprintf(ffmpegs, sizeof ffmpegs, "yuv%s%.3sp%.2s%s", strcmp(rest, "alpha") == 0 ? "a" : "",
             name, deep ? rest + 1 : "", deep ? "le" : "");
    planes->centered = strcmp(name, "420jpeg") == 0;
    return frag_planes_parse(planes, ffmpegs);
}

static bool parse_field(frag_source *source, const char *field) {
    frag_planes *planes = &source->planes;
    char *end;
    const double number = fmin((double)strtoll(field + 1, &end, 10), INT32_MAX);
    const double below = *end == ':' ? (double)strtoll(end + 1, NULL, 10) : 0;
    if (*field == 'W') planes->width = (int)fmax(number, 0);
    if (*field == 'H') planes->height = (int)fmax(number, 0);
    if (*field == 'F' && number > 0 && below > 0) source->info.fps = number / below;
    if (strcmp(field, "XCOLORRANGE=FULL") == 0) planes->full_range = true;
    return *field != 'C' || parse_colors(planes, field + 1);
}

frag_status frag_y4m_open(frag_source **source, frag_istream *in, frag_error *error) {
    raw_frames *raw = frag_source_create(source, sizeof *raw, in);
    if (!raw) return frag_fail_memory(error);
    frag_source *made = &raw->source;
    frag_planes *planes = &made->planes;
    char header[1024];
    if (!read_line(&made->in, header, sizeof header))
        return frag_istream_fail_cut(&made->in, error);
    parse_colors(planes, "420jpeg");
    for (char *field = header, *next; *field; field = next + strspn(next, " ")) {
        next = field + strcspn(field, " ");
        if (*next) *next++ = '\0';
        if (!parse_field(made, field))
            return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                             "%s: its colours are %.20s; give Y4M as 4:2:0, 4:2:2 or 4:4:4",
                             made->name, field + 1);
    }
    planes->matrix = frag_usual_matrix(planes->width, planes->height);
    raw->marked = true;
    return finish_opening(raw, error);
}
