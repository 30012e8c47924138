/* WebP and OpenEXR pictures. ffmpeg is fed the bytes, so it opens no file, and gives the picture in
 * its decoder's own layout, as converting floats would clip them. */
#include "image/read/decoder.h"

#include "media/ffmpeg/probe.h"

#include <math.h>
#include <stdlib.h>

static float widen_half(int bits) {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? ldexpf((float)(1024 + fraction), exponent - 25)
                                      : ldexpf((float)fraction, -24);
    return bits >> 15 ? -size : size;
}

/* What a picture of floats has: planes of green, blue, red and perhaps alpha, or one of grey. */
typedef struct float_layout {
    int planes, bytes;
} float_layout;

static float float_at(const uint8_t *frame, float_layout layout, size_t index) {
    float value;
    if (layout.bytes == 2) return widen_half(frag_load_le16(frame + 2 * index));
    memcpy(&value, frame + 4 * index, sizeof value);
    return value;
}

/* The file's colours have been multiplied by alpha. */
static void join_floats(const frag_image *image, const uint8_t *frame, float_layout layout) {
    const size_t count = (size_t)image->width * (size_t)image->height;
    for (size_t i = 0; i < count; i++) {
        float c[4] = {0, 0, 0, 1};
        for (int plane = 0; plane < (layout.planes > 3 ? 4 : 3); plane++)
            c[plane] = float_at(frame, layout, (layout.planes > 1 ? (size_t)plane * count : 0) + i);
        const float alpha = c[3] > 0 ? c[3] : 1;
        ((frag_vec4 *)image->pixels)[i] =
            (frag_vec4){c[2] / alpha, c[0] / alpha, c[1] / alpha, c[3]};
    }
}

static frag_status fail_layout(const frag_probe *seen, frag_error *error) {
    return frag_fail(error, FRAG_ERROR_UNSUPPORTED,
                     "ffmpeg gives its pixels as '%s', which softfrag does not read", seen->format);
}

static frag_status unpack_exr(frag_image *image, const frag_probe *seen, frag_cursor frame,
                              frag_error *error) {
    const char *format = seen->format;
    const float_layout layout = {strncmp(format, "gray", 4) == 0 ? 1
                                 : strstr(format, "gbrap")       ? 4
                                                                 : 3,
                                 strstr(format, "f16le")   ? 2
                                 : strstr(format, "f32le") ? 4
                                                           : 0};
    const frag_planes *size = &seen->planes;
    if (frag_cursor_left(&frame) !=
        (size_t)size->width * (size_t)size->height * (size_t)(layout.planes * layout.bytes))
        return fail_layout(seen, error);
    FRAG_TRY(frag_image_create(image, size->width, size->height, FRAG_RGBA32F, error));
    image->opaque = layout.planes < 4;
    image->linear = true;
    join_floats(image, frame.at, layout);
    return FRAG_OK;
}

/* A lossy picture is YUV as in JPEG, but of limited range. A lossless one is ARGB. */
static frag_status unpack_webp(frag_image *image, const frag_probe *seen, frag_cursor frame,
                               frag_isa isa, frag_error *error) {
    frag_planes planes = seen->planes;
    if (planes.packed) planes.depth = 8, planes.alpha = true;
    planes.centered = true;
    planes.matrix = FRAG_BT601;
    if (frag_cursor_left(&frame) != frag_planes_size(&planes) || planes.depth != 8)
        return fail_layout(seen, error);
    FRAG_TRY(frag_image_create(image, planes.width, planes.height, FRAG_RGBA8, error));
    frag_planes_to_rows(isa, &planes, frame.at, image, 0, planes.height);
    uint32_t *pixel = image->pixels, all = UINT32_MAX;
    for (size_t left = (size_t)planes.width * (size_t)planes.height; left--; all &= *pixel++)
        if (planes.packed) *pixel = *pixel >> 8 | *pixel << 24;
    image->opaque = all >> 24 == 255;
    return FRAG_OK;
}

/* It reads all of its input before it writes, so neither pipe can fill up. */
static frag_status decode(frag_image *image, frag_ffmpeg *run, frag_cursor in, bool exr,
                          frag_isa isa, frag_error *error) {
    frag_ffmpeg_add(run, "-xerror -f %s -frame_size %zu -max_pixels %d -protocol_whitelist pipe",
                    exr ? "exr_pipe" : "webp_pipe", frag_cursor_left(&in), FRAG_MAX_PIXELS);
    frag_ffmpeg_add(run, "-i pipe:0 -frames:v 1 -vf showinfo=checksum=0 -f rawvideo pipe:1");
    FRAG_TRY(frag_ffmpeg_start(run, NULL, error));
    FRAG_TRY(frag_ffmpeg_feed(run, &(frag_piece){in.at, frag_cursor_left(&in)}, 1, error));
    frag_handle_close(&run->process.input);
    const frag_cursor frame = frag_istream_peek(&run->out, (size_t)FRAG_MAX_PIXELS * 16);
    FRAG_TRY(frag_ffmpeg_finish(run, error));
    frag_probe seen;
    if (!frag_probe_picture(&seen, run) || frame.at == frame.end)
        return frag_fail_damaged(error, "ffmpeg finds no picture in it");
    return exr ? unpack_exr(image, &seen, frame, error)
               : unpack_webp(image, &seen, frame, isa, error);
}

static frag_status decode_through_ffmpeg(frag_canvas *canvas, frag_cursor in, bool exr,
                                         frag_error *error) {
    if (canvas->reading->screens) return FRAG_ERROR_CANCELLED;
    frag_ffmpeg run;
    frag_image image = {0};
    frag_ffmpeg_begin(&run, exr ? "OpenEXR" : "WebP", frag_watch_stop(), true);
    frag_status status = decode(&image, &run, in, exr, canvas->isa, error);
    frag_ffmpeg_release(&run);
    if (status == FRAG_OK) status = frag_canvas_copy(canvas, &image, (frag_orientation){0}, error);
    frag_image_free(&image);
    return status;
}

static bool skip_text(frag_cursor *in) {
    const uint8_t *end = memchr(in->at, 0, frag_cursor_left(in));
    return end && frag_cursor_take(in, (size_t)(end + 1 - in->at));
}

/* Attributes are a name, a type, a size and a value. An empty name ends them. */
static bool skip_exr_header(frag_cursor *in) {
    while (!FRAG_CURSOR_MATCH(in, "\0")) {
        const bool named = skip_text(in), typed = named && skip_text(in);
        const uint8_t *size = typed ? frag_cursor_take(in, 4) : NULL;
        if (!size || !frag_cursor_take(in, frag_load_le32(size))) return false;
    }
    return true;
}

/* ffmpeg leaves black what a cut file lacks. So this follows the table of chunks, which ends where
 * the first of them starts. */
static bool is_whole_exr(frag_cursor file) {
    enum { TILED = 2, MULTIPART = 16 };
    frag_cursor in = file;
    if (!frag_cursor_take(&in, 8)) return false;
    const int flags = file.at[5];
    const size_t size_at = flags & MULTIPART ? 8 : flags & TILED ? 16 : 4;
    do {
        if (!skip_exr_header(&in)) return false;
    } while (flags & MULTIPART && !FRAG_CURSOR_MATCH(&in, "\0"));
    if (frag_cursor_left(&in) < 8) return false;
    for (const uint8_t *entry; (entry = frag_cursor_take(&in, 8));) {
        frag_cursor chunk = file;
        if (!frag_cursor_take(&chunk, (size_t)frag_load_le64(entry)) || chunk.at < in.at)
            return false;
        if (chunk.at < in.end) in.end = chunk.at;
        const uint8_t *start = frag_cursor_take(&chunk, size_at + 4);
        if (!start || !frag_cursor_take(&chunk, frag_load_le32(start + size_at))) return false;
    }
    return true;
}

frag_status frag_exr_decode(frag_canvas *canvas, frag_cursor in, frag_error *error) {
    return is_whole_exr(in) ? decode_through_ffmpeg(canvas, in, true, error) : frag_fail_cut(error);
}

frag_status frag_webp_decode(frag_canvas *canvas, frag_cursor in, frag_error *error) {
    enum { FLAGS_AT = 20, ANIMATED = 2 };
    const size_t size = frag_cursor_left(&in);
    if (size <= FLAGS_AT || frag_load_le32(in.at + 4) > size - 8) return frag_fail_cut(error);
    if (memcmp(in.at + 12, "VP8X", 4) == 0 && in.at[FLAGS_AT] & ANIMATED)
        return frag_fail_foreign(error, "animated WebP", "magick FILE out.gif");
    in.end = in.at + 8 + frag_load_le32(in.at + 4);
    return decode_through_ffmpeg(canvas, in, false, error);
}
