/* Image files end to end, as programs send them down a pipe. Each is measured before it is decoded,
 * so that only one is in memory. */
#include "media/clip/source.h"

#include "image/png/format.h"
#include "image/read/decoder.h"
#include "image/read/words.h"

#include <softfrag/render.h>

/* Enough for a header with comments. */
enum { HEADER_SIZE = 512 };

typedef struct pictures {
    frag_source source;
    int64_t next;
    size_t window; /* enough for any picture so far whose size was not known */
} pictures;

/* Measures one picture. With `keeps` its bytes stay in the input stream, and otherwise they are
 * consumed. */
typedef struct walk {
    frag_istream *in;
    bool keeps;
    bool screens; /* gives up on a large picture whose start is unsupported or past a limit */
    size_t size;  /* so far */
} walk;

static frag_cursor peek(const walk *w, size_t size) {
    const size_t kept = w->keeps ? w->size : 0;
    frag_cursor ahead = frag_istream_peek(w->in, kept + size);
    if (!frag_cursor_take(&ahead, kept)) ahead.at = ahead.end;
    return ahead;
}

static bool passes_screen(frag_istream *in) {
    const frag_cursor start = frag_istream_peek(in, FRAG_SCREENED_SIZE);
    const frag_bytes bytes = {(char *)start.at, frag_cursor_left(&start)};
    return frag_image_screen(in->name, bytes, NULL) == FRAG_OK;
}

static bool advance(walk *w, size_t size) {
    if (size > FRAG_MAX_IMAGE_FILE - w->size) return false;
    if (w->screens && w->size + size > FRAG_SCREENED_SIZE) {
        w->screens = false;
        if (!passes_screen(w->in)) return false;
    }
    frag_cursor passed = w->keeps ? peek(w, size) : (frag_cursor){0};
    w->size += size;
    return w->keeps ? frag_cursor_left(&passed) == size : frag_istream_skip(w->in, size);
}

/* No type starts with a zero, and an unfinished download may have gigabytes of them. */
static bool skip_png(walk *w) {
    for (bool last = !advance(w, strlen(FRAG_PNG_SIGNATURE)); !last;) {
        frag_cursor chunk = peek(w, 8);
        if (frag_cursor_left(&chunk) < 8 || chunk.at[4] == 0) return false;
        last = memcmp(chunk.at + 4, "IEND", 4) == 0;
        if (!advance(w, 12 + (size_t)frag_load_be32(chunk.at))) return false;
    }
    return true;
}

/* Segments give their lengths, but a scan runs up to the next marker. */
static bool skip_jpeg(walk *w) {
    for (frag_cursor next; next = peek(w, 2), frag_cursor_left(&next) == 2;) {
        const int marker = next.at[0] == 0xff ? next.at[1] : 0;
        if (marker == 0xd9) return advance(w, 2);
        size_t size = 1;
        if (marker >= 0xc0 && marker != 0xff && (marker < 0xd0 || marker > 0xd8)) {
            next = peek(w, 4);
            size = frag_cursor_left(&next) < 4 ? 4 : 2 + (size_t)frag_load_be16(next.at + 2);
        } else if (!marker) { /* what has arrived, without waiting for more */
            next = peek(w, w->in->end - w->in->at - (w->keeps ? w->size : 0));
            const uint8_t *found = memchr(next.at + 1, 0xff, frag_cursor_left(&next) - 1);
            size = (size_t)((found ? found : next.end) - next.at);
        }
        if (!advance(w, size)) return false;
    }
    return false;
}

/* False if it is cut, or if only decoding shows where it ends. */
static bool skip_picture(walk *w) {
    const frag_cursor start = peek(w, HEADER_SIZE);
    frag_decoder *decoder = frag_find_decoder(start);
    if (decoder == frag_png_decode) return skip_png(w);
    if (decoder == frag_jpeg_decode) return skip_jpeg(w);
    const size_t size = decoder == frag_pnm_decode   ? frag_pnm_size(start)
                        : decoder == frag_pfm_decode ? frag_pfm_size(start)
                                                     : 0;
    return size > 0 && advance(w, size);
}

/* What follows a picture is ignored unless it starts another. Anything might be a TGA file. */
bool frag_find_next_picture(frag_istream *in) {
    frag_cursor next = frag_istream_peek(in, HEADER_SIZE), blanks = next;
    frag_skip_blanks(&blanks);
    if (frag_find_decoder(next) != frag_hdr_decode) {
        frag_istream_skip(in, (uint64_t)(blanks.at - next.at));
        next = blanks;
    }
    frag_decoder *decoder = frag_find_decoder(next);
    return decoder && decoder != frag_tga_decode;
}

/* A phone's photograph may have smaller ones after it, so a file of JPEGs is a still. */
bool frag_has_several_pictures(frag_istream *in) {
    return frag_find_decoder(frag_istream_peek(in, HEADER_SIZE)) != frag_jpeg_decode &&
           skip_picture(&(walk){.in = in}) && frag_find_next_picture(in);
}

/* Decodes the picture that starts the next `size` bytes, and gives its length. That is all of them
 * if the decoder does not say. */
static frag_status decode(frag_istream *in, size_t size, frag_source_frame *frame, size_t *length,
                          frag_error *error) {
    const frag_cursor bytes = frag_istream_peek(in, size);
    frag_reading reading = frag_reading_into(frame);
    FRAG_TRY(frag_read_memory(&reading, bytes.at, frag_cursor_left(&bytes), error));
    *length = (size_t)((reading.end ? reading.end : bytes.end) - bytes.at);
    return FRAG_OK;
}

/* Only decoding shows where an HDR or a plain Netpbm picture ends. So the decoder gets a window of
 * the input, which doubles until the picture ends inside it. */
static frag_status decode_unsized(pictures *stream, frag_source_frame *frame, size_t *length,
                                  frag_error *error) {
    frag_istream *in = &stream->source.in;
    for (;; stream->window *= 2) {
        const frag_cursor bytes = frag_istream_peek(in, stream->window);
        const size_t size = frag_cursor_left(&bytes);
        const bool is_all = size < stream->window || size > FRAG_MAX_IMAGE_FILE / 2;
        const frag_status status = decode(in, size, frame, length, error);
        if (status == FRAG_OK && *length < size) return FRAG_OK;
        if (is_all || (status != FRAG_OK && status != FRAG_ERROR_DATA)) return status;
        if (!passes_screen(in)) return status;
    }
}

/* Gives the picture's length in bytes, and leaves them in the input stream. */
static frag_status decode_next(pictures *stream, frag_source_frame *frame, size_t *length,
                               frag_error *error) {
    frag_istream *in = &stream->source.in;
    walk w = {in, .keeps = true, .screens = stream->next == 0};
    if (!skip_picture(&w)) {
        if (w.size == 0) return decode_unsized(stream, frame, length, error);
        w.size += FRAG_SCREENED_SIZE; /* the decoder says what stopped the walk */
    }
    return decode(in, w.size, frame, length, error);
}

static frag_status read_frame(frag_source *source, frag_source_frame *frame, frag_error *error) {
    pictures *stream = (pictures *)source;
    frag_istream *in = &source->in;
    frame->start = frame->end = (double)stream->next;
    if (stream->next > 0 && !frag_find_next_picture(in)) return frag_istream_check(in, error);
    size_t length;
    const frag_status status = decode_next(stream, frame, &length, error);
    FRAG_TRY(frag_istream_check(in, error));
    if (status != FRAG_OK && stream->next > 0)
        frag_error_prefix(error, "frame %lld", (long long)stream->next);
    if (status != FRAG_OK) return frag_error_prefix(error, "%s", in->name), status;
    if (stream->next == 0 && !in->seekable) {
        const frag_bytes first = {(char *)frag_istream_peek(in, length).at, length};
        FRAG_TRY(frag_note_read(in->name, first, error));
    }
    frag_istream_skip(in, length);
    frame->end = (double)++stream->next;
    return FRAG_OK;
}

static frag_status seek(frag_source *source, double position, frag_error *error) {
    pictures *stream = (pictures *)source;
    frag_istream *in = &source->in;
    frag_istream_seek(in, 0);
    for (stream->next = 0; (double)stream->next + 1 <= position; stream->next++) {
        if (!frag_find_next_picture(in)) return frag_istream_check(in, error);
        if (!skip_picture(&(walk){.in = in})) return frag_istream_fail_cut(in, error);
    }
    return FRAG_OK;
}

frag_status frag_pictures_open(frag_source **source, frag_istream *in, frag_error *error) {
    pictures *stream = frag_source_create(source, sizeof *stream, in);
    if (!stream) return frag_fail_memory(error);
    frag_source *made = &stream->source;
    made->read = read_frame;
    stream->window = FRAG_SCREENED_SIZE;
    if (!made->in.seekable) return FRAG_OK;
    made->seek = seek;
    made->seek_cost = 64;
    made->length = 1;
    if (frag_has_several_pictures(&made->in)) {
        FRAG_TRY(seek(made, FRAG_MAX_FRAMES, error));
        made->length = (double)stream->next;
    }
    made->info.still = made->length == 1;
    return frag_istream_check(&made->in, error);
}
