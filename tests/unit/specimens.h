/* Random image files that use all that their formats allow, each with the picture that it holds.
 * They test the readers, are checked against other libraries, and seed the fuzzers. */
#ifndef TESTS_SPECIMENS_H
#define TESTS_SPECIMENS_H

#include "check.h"

#include <softfrag/image.h>

typedef struct buffer {
    uint8_t *data;
    size_t size, capacity;
    int bits; /* used of the last byte, or 0 for all */
} buffer;

void put_byte(buffer *out, int byte);
void put_bytes(buffer *out, const void *bytes, size_t size);
void put_be(buffer *out, uint32_t value, int size);
void put_le(buffer *out, uint32_t value, int size);
FRAG_PRINTF(2) void put_text(buffer *out, const char *format, ...);

typedef struct specimen {
    buffer file;
    frag_image picture;
    int tolerance; /* in levels */
} specimen;

/* Each side has 1 to `largest` pixels. */
typedef specimen specimen_maker(int largest);
specimen_maker png_specimen, jpeg_specimen, hdr_specimen, pfm_specimen, pnm_specimen, tga_specimen;

/* `orientation` is Exif's, from 1 to 8. */
specimen oriented_jpeg_specimen(int largest, int orientation);

void specimen_free(specimen *made);

void check_picture(const frag_image *got, const frag_image *expected, int tolerance);

typedef struct specimen_format {
    const char *name;
    specimen_maker *make;
} specimen_format;

enum { SPECIMEN_FORMATS = 6 };
extern const specimen_format specimen_formats[SPECIMEN_FORMATS];

/* For the makers. */

static inline bool chance(int one_in) { return random_int(1, one_in) == 1; }

specimen blank_specimen(int largest, frag_format format, bool opaque);
void *pixel_at(const frag_image *image, int x, int y);

/* Sets an integer pixel from 1 to 4 samples, each of 0 to `maximum`. */
void set_pixel(const frag_image *image, int x, int y, const int *samples, int channels,
               int maximum);

/* A complete prefix code, with short codes and very long ones. */
typedef struct prefix_code {
    int lengths[288], codes[288];
} prefix_code;

prefix_code random_code(int symbols, int longest);
void assign_codes(prefix_code *code, int symbols); /* from the lengths, shortest first */

/* A JPEG scan's data, with its escapes. */
typedef struct jpeg_coded {
    buffer *out;
    int byte, bits;
} jpeg_coded;

void put_jpeg_bits(jpeg_coded *coded, int value, int count);

void put_png_chunk(buffer *out, const char *type, const void *data, size_t size);

/* A copy of a PNG file, with one more chunk after its header. */
buffer with_png_chunk(const buffer *file, const char *type, const void *data, size_t size);
void put_zlib(buffer *out, const buffer *plain);

/* Inflates the first `size` bytes of a stream, and fails the test if wrong bytes are accepted. */
frag_status unpack_zlib(const buffer *packed, size_t size, const buffer *plain, int record_size);

#endif
