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
} pictures;

/* A walk over one picture. It keeps the bytes in the inflow, or else passes them. */
typedef struct walk {
    frag_inflow *in;
    bool keeps;
    size_t size; /* so far */
} walk;

static frag_cursor look(const walk *w, size_t size) {
    const size_t kept = w->keeps ? w->size : 0;
    frag_cursor ahead = frag_inflow_peek(w->in, kept + size);
    if (!frag_cursor_take(&ahead, kept)) ahead.at = ahead.end;
    return ahead;
}

static bool pass(walk *w, size_t size) {
    if (size > FRAG_MAX_IMAGE_FILE - w->size) return false;
    frag_cursor passed = w->keeps ? look(w, size) : (frag_cursor){0};
    w->size += size;
    return w->keeps ? frag_cursor_left(&passed) == size : frag_inflow_skip(w->in, size);
}

static bool pass_png(walk *w) {
    for (bool last = !pass(w, strlen(FRAG_PNG_SIGNATURE)); !last;) {
        frag_cursor chunk = look(w, 8);
        if (frag_cursor_left(&chunk) < 8) return false;
        last = memcmp(chunk.at + 4, "IEND", 4) == 0;
        if (!pass(w, 12 + (size_t)frag_load_be32(chunk.at))) return false;
    }
    return true;
}

/* Segments give their lengths, but a scan runs up to the next marker. */
static bool pass_jpeg(walk *w) {
    for (frag_cursor next; next = look(w, 2), frag_cursor_left(&next) == 2;) {
        const int marker = next.at[0] == 0xff ? next.at[1] : 0;
        if (marker == 0xd9) return pass(w, 2);
        size_t size = 1;
        if (marker >= 0xc0 && marker != 0xff && (marker < 0xd0 || marker > 0xd8)) {
            next = look(w, 4);
            size = frag_cursor_left(&next) < 4 ? 4 : 2 + (size_t)frag_load_be16(next.at + 2);
        } else if (!marker) { /* what has arrived, without waiting for more */
            next = look(w, w->in->end - w->in->at - (w->keeps ? w->size : 0));
            const uint8_t *found = memchr(next.at + 1, 0xff, frag_cursor_left(&next) - 1);
            size = (size_t)((found ? found : next.end) - next.at);
        }
        if (!pass(w, size)) return false;
    }
    return false;
}

/* False if it is cut, or if only decoding shows where it ends. */
static bool pass_picture(walk *w) {
    const frag_cursor start = look(w, HEADER_SIZE);
    frag_decoder *decoder = frag_find_decoder(start);
    if (decoder == frag_png_decode) return pass_png(w);
    if (decoder == frag_jpeg_decode) return pass_jpeg(w);
    const size_t size = decoder == frag_pnm_decode   ? frag_pnm_size(start)
                        : decoder == frag_pfm_decode ? frag_pfm_size(start)
                                                     : 0;
    return size > 0 && pass(w, size);
}

/* What follows a picture is ignored unless it starts another. Anything might be a TGA file. */
bool frag_find_next_picture(frag_inflow *in) {
    frag_cursor next = frag_inflow_peek(in, HEADER_SIZE), blanks = next;
    frag_skip_blanks(&blanks);
    if (frag_find_decoder(next) != frag_hdr_decode) {
        frag_inflow_skip(in, (uint64_t)(blanks.at - next.at));
        next = blanks;
    }
    frag_decoder *decoder = frag_find_decoder(next);
    return decoder && decoder != frag_tga_decode;
}

/* A phone's photograph may have smaller ones after it, so a file of JPEGs is a still. */
bool frag_has_several_pictures(frag_inflow *in) {
    return frag_find_decoder(frag_inflow_peek(in, HEADER_SIZE)) != frag_jpeg_decode &&
           pass_picture(&(walk){.in = in}) && frag_find_next_picture(in);
}

/* Without a size, the picture is all that is left. A start that is no picture is refused first. */
static frag_status take_picture(frag_inflow *in, frag_cursor *bytes, frag_error *error) {
    walk w = {in, .keeps = true};
    if (!pass_picture(&w)) {
        *bytes = frag_inflow_peek(in, FRAG_SCREENED_SIZE);
        if (frag_cursor_left(bytes) == FRAG_SCREENED_SIZE)
            FRAG_TRY(frag_image_screen(in->name,
                                       (frag_bytes){(char *)bytes->at, FRAG_SCREENED_SIZE}, error));
        w.size = FRAG_MAX_IMAGE_FILE;
    }
    *bytes = frag_inflow_peek(in, w.size);
    return frag_inflow_check(in, error);
}

static frag_status read_frame(frag_source *source, frag_source_frame *frame, frag_error *error) {
    pictures *stream = (pictures *)source;
    frag_inflow *in = &source->in;
    frame->start = frame->end = (double)stream->next;
    if (stream->next > 0 && !frag_find_next_picture(in)) return frag_inflow_check(in, error);
    frag_cursor bytes;
    FRAG_TRY(take_picture(in, &bytes, error));
    const size_t size = frag_cursor_left(&bytes);
    frag_reading reading = frag_reading_into(frame);
    frag_status status = frag_read_memory(&reading, bytes.at, size, error);
    if (status != FRAG_OK && stream->next > 0)
        frag_error_prefix(error, "frame %lld", (long long)stream->next);
    if (status != FRAG_OK) return frag_error_prefix(error, "%s", in->name), status;
    if (stream->next == 0 && !in->seekable)
        FRAG_TRY(frag_note_read(in->name, (frag_bytes){(char *)bytes.at, size}, error));
    frag_inflow_skip(in, reading.end ? (uint64_t)(reading.end - bytes.at) : size);
    frame->end = (double)++stream->next;
    return FRAG_OK;
}

static frag_status seek(frag_source *source, double place, frag_error *error) {
    pictures *stream = (pictures *)source;
    frag_inflow *in = &source->in;
    frag_inflow_seek(in, 0);
    for (stream->next = 0; (double)stream->next + 1 <= place; stream->next++) {
        if (!frag_find_next_picture(in)) return frag_inflow_check(in, error);
        if (!pass_picture(&(walk){.in = in})) return frag_inflow_fail_cut(in, error);
    }
    return FRAG_OK;
}

frag_status frag_pictures_open(frag_source **source, frag_inflow *in, frag_error *error) {
    pictures *stream = frag_source_create(source, sizeof *stream, in);
    if (!stream) return frag_fail_memory(error);
    frag_source *made = &stream->source;
    made->read = read_frame;
    if (!made->in.seekable) return FRAG_OK;
    made->seek = seek;
    made->reach = 64;
    made->length = 1;
    if (frag_has_several_pictures(&made->in)) {
        FRAG_TRY(seek(made, FRAG_MAX_FRAMES, error));
        made->length = (double)stream->next;
    }
    made->info.still = made->length == 1;
    return frag_inflow_check(&made->in, error);
}
