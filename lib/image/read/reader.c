/* Tells a file's format by its content, and hands it to that format's decoder. */
#include "image/reader.h"

#include "core/cpu.h"
#include "core/file.h"
#include "core/util.h"
#include "image/read/decoder.h"
#include "image/read/words.h"

#include <stdlib.h>

typedef struct signature {
    const char *bytes;
    size_t size, offset;
} signature;

#define AT(offset, literal) \
    { literal, sizeof(literal) - 1, offset }

static const struct {
    signature signature;
    const char *next; /* the bytes that may follow it, or NULL for any */
    frag_decoder *decode;
} known[] = {
    {AT(1, "PNG"), NULL, frag_png_decode}, /* the decoder explains damage to the bytes around it */
    {AT(0, "\xff\xd8"), NULL, frag_jpeg_decode},
    {AT(0, "#?"), NULL, frag_hdr_decode},
    {AT(0, "P"), "Ff", frag_pfm_decode},
    {AT(0, "P"), "1234567", frag_pnm_decode},
    {AT(0, "\xff\xfeP\0"), "123", frag_utf16_pnm_decode},
    {AT(0, "\xfe\xff\0P\0"), "123", frag_utf16_pnm_decode},
    {AT(8, "WEBP"), NULL, frag_webp_decode},
    {AT(0, "v/1\x01"), NULL, frag_exr_decode},
};

static const struct {
    signature signature;
    const char *name, *command;
} foreign[] = {
    {AT(0, "DDS "), "DDS", "magick FILE out.png"},
    {AT(0, "\xabKTX 11"), "KTX", "ktx2ktx2 -o out.ktx2 FILE && ktx extract --all out.ktx2 out"},
    {AT(0, "\xabKTX 20"), "KTX 2", "ktx extract --all FILE out"},
    {AT(0, "GIF8"), "GIF", FRAG_CONVERT_TO_PNG},
    {AT(0, "BM"), "BMP", FRAG_CONVERT_TO_PNG},
    {AT(0, "II*\0"), "TIFF", FRAG_CONVERT_TO_PNG},
    {AT(0, "MM\0*"), "TIFF", FRAG_CONVERT_TO_PNG},
    {AT(0, "II+\0"), "BigTIFF", FRAG_CONVERT_TO_PNG},
    {AT(4, "ftypavi"), "AVIF", "avifdec FILE out.png"},
    {AT(4, "ftyphei"), "HEIC", "heif-convert FILE out.png"},
    {AT(4, "ftypmif1"), "HEIF", "heif-convert FILE out.png"},
    {AT(4, "ftyp"), "MP4 or QuickTime video", FRAG_CONVERT_TO_PNG},
    {AT(0, "\x1a\x45\xdf\xa3"), "WebM or Matroska video", FRAG_CONVERT_TO_PNG},
    {AT(0, "\xff\x0a"), "JPEG XL", "djxl FILE out.png"},
    {AT(4, "JXL "), "JPEG XL", "djxl FILE out.png"},
    {AT(4, "jP  "), "JPEG 2000", FRAG_CONVERT_TO_PNG},
    {AT(0, "8BPS"), "Photoshop files", "magick 'FILE[0]' out.png"},
    {AT(0, "gimp xcf"), "GIMP files", "magick FILE -flatten out.png"},
    {AT(0, "\0\0\1\0"), "Windows icons", FRAG_CONVERT_TO_PNG},
    {AT(0, "qoif"), "QOI", FRAG_CONVERT_TO_PNG},
    {AT(0, "%PDF"), "PDF", "pdftoppm -png FILE out"},
    {AT(0, "<svg"), "SVG", "rsvg-convert FILE -o out.png"},
    {AT(0, "PK\x03\x04"), "ZIP archives", "unzip FILE"},
    {AT(0, "\x1f\x8b"), "gzip files", "gunzip FILE"},
};

/* What a failed download or checkout leaves under an image's name. */
static const struct {
    signature signature;
    const char *message;
} not_images[] = {
    {AT(0, "version https://git-lfs"), "a Git LFS pointer, not an image; run `git lfs pull`"},
    {AT(0, "<"), "a web page or XML, not an image; download the image itself, or if it is SVG, "
                 "convert it with `rsvg-convert FILE -o out.png`"},
    {AT(0, "\xff\xfe"), "UTF-16 text, not an image; PowerShell's > does that to a program's "
                        "output, so write the file directly"},
};

static bool has(frag_cursor in, signature mark) {
    return frag_cursor_take(&in, mark.offset) && frag_cursor_match(&in, mark.bytes, mark.size);
}

static bool has_one_of(frag_cursor in, size_t offset, const char *bytes) {
    return frag_cursor_left(&in) > offset && in.at[offset] && strchr(bytes, in.at[offset]);
}

static frag_status refuse(frag_cursor in, frag_error *error) {
    for (int i = 0; i < FRAG_COUNT(foreign); i++)
        if (has(in, foreign[i].signature))
            return frag_fail_foreign(error, foreign[i].name, foreign[i].command);
    for (int i = 0; i < FRAG_COUNT(not_images); i++)
        if (has(in, not_images[i].signature))
            return frag_fail(error, FRAG_ERROR_DATA, "this is %s", not_images[i].message);
    if (has(in, (signature)AT(12, "IHDR")))
        return frag_fail_damaged(error, "its PNG signature is wrong");
    return frag_fail(error, FRAG_ERROR_DATA,
                     "not an image that softfrag reads: give PNG, JPEG, Radiance HDR, PFM, TGA, "
                     "PPM, PGM, PBM, PAM, WebP or OpenEXR");
}

/* An editor may put a byte order mark and blank lines before a plain Netpbm file. */
static void skip_preamble(frag_cursor *in) {
    (void)FRAG_CURSOR_MATCH(in, "\xef\xbb\xbf");
    frag_cursor text = *in;
    frag_skip_blanks(&text);
    bool plain = has_one_of(text, 0, "P") && has_one_of(text, 1, "123");
    if (plain && !frag_looks_like_tga(*in)) *in = text;
}

frag_decoder *frag_find_decoder(frag_cursor in) {
    for (int i = 0; i < FRAG_COUNT(known); i++)
        if (has(in, known[i].signature) &&
            (!known[i].next || has_one_of(in, known[i].signature.size, known[i].next)))
            return known[i].decode;
    return frag_looks_like_tga(in) ? frag_tga_decode : NULL;
}

frag_status frag_decode_picture(frag_canvas canvas, const uint8_t *data, size_t size,
                                frag_error *error) {
    if (!data || size == 0) return frag_fail(error, FRAG_ERROR_DATA, "the file is empty");
    frag_reading *reading = canvas.reading;
    canvas.isa = reading->isa == FRAG_ISA_BEST ? frag_isa_best() : reading->isa;
    frag_cursor in = {data, data + size};
    skip_preamble(&in);
    frag_decoder *decoder = frag_find_decoder(in);
    frag_status status = decoder ? decoder(&canvas, in, error) : refuse(in, error);
    frag_image_free(&canvas.band);
    if (status == FRAG_OK) return FRAG_OK;
    if (reading->provide) reading->image.pixels = NULL;
    frag_image_free(&reading->image);
    return status;
}

frag_status frag_read_memory(frag_reading *reading, const void *data, size_t size,
                             frag_error *error) {
    return frag_decode_picture((frag_canvas){.reading = reading}, data, size, error);
}

static frag_status stop_at_pixels(void *context, frag_image *image, frag_error *error) {
    (void)context, (void)image, (void)error;
    return FRAG_ERROR_CANCELLED;
}

/* Saves reading gigabytes of a video, or of a picture past the limits. The start of a good file
 * looks truncated, so only failures that the rest could not cure count. */
frag_status frag_image_screen(const char *path, frag_bytes start, frag_error *error) {
    frag_cursor in = {(uint8_t *)start.data, (uint8_t *)start.data + start.size};
    skip_preamble(&in);
    frag_error cause;
    frag_status status =
        frag_read_memory(&(frag_reading){.provide = stop_at_pixels, .screens = true}, start.data,
                         start.size, &cause);
    if (frag_find_decoder(in) && status != FRAG_ERROR_LIMIT && status != FRAG_ERROR_UNSUPPORTED)
        return FRAG_OK;
    return frag_fail(error, status, "%s: %s", path, cause.message);
}

frag_status frag_read_image_bytes(const char *path, frag_bytes *file, frag_error *error) {
    if (!path) return frag_fail(error, FRAG_ERROR_ARGUMENT, "no image file was named");
    return frag_file_read_screened(path, FRAG_MAX_IMAGE_FILE, frag_image_screen, file, error);
}

frag_status frag_read_file(frag_reading *reading, const char *path, frag_error *error) {
    frag_bytes file;
    FRAG_TRY(frag_read_image_bytes(path, &file, error));
    uint8_t *data = (uint8_t *)file.data;
    frag_status status =
        frag_decode_picture((frag_canvas){reading, .file = data}, data, file.size, error);
    free(file.data);
    if (status != FRAG_OK) frag_error_prefix(error, "%s", path);
    return status;
}

frag_status frag_image_decode(frag_image *image, const void *data, size_t size, frag_error *error) {
    frag_reading reading = {0};
    frag_status status = frag_read_memory(&reading, data, size, error);
    *image = reading.image;
    return status;
}

frag_status frag_image_load(frag_image *image, const char *path, frag_error *error) {
    frag_reading reading = {0};
    frag_status status = frag_read_file(&reading, path, error);
    *image = reading.image;
    return status;
}
