/* The PNG decoder's parts: read_chunks.c reads the chunks, read_rows.c turns their data into
 * pixels, unfilter.c undoes each row's prediction, and animation.c composes an APNG's frames. */
#ifndef FRAG_IMAGE_PNG_READ_H
#define FRAG_IMAGE_PNG_READ_H

#include "image/png/chunk.h"
#include "image/png/format.h"
#include "image/read/decoder.h"

typedef struct frag_png_header {
    int width, height;
    int depth, channels; /* bits a sample, and samples a pixel */
    bool indexed, interlaced;
    int colors;
    uint8_t palette[256][4];
    bool transparent; /* by the palette's alpha, or where a pixel equals `key` */
    uint16_t key[3];
} frag_png_header;

enum { FRAG_PNG_NUMBER_SIZE = 4 }; /* of the sequence number that starts an fcTL or fdAT chunk */

/* The contents of one picture's data chunks, which have been checked. */
typedef struct frag_png_data {
    bool numbered; /* they are an animation's fdAT chunks, not IDAT */
    size_t size;
    frag_cursor current; /* what is left of one chunk */
    frag_cursor chunks;  /* and those after it, of any type */
} frag_png_data;

typedef struct frag_png_file {
    frag_png_header header;
    frag_png_data data; /* of the still picture; its chunks are all but IHDR and IEND */
    frag_orientation orientation;
    bool ended; /* IEND has been read */
} frag_png_file;

/* Reads from the signature to the end of IEND. */
frag_status frag_png_read_chunks(frag_png_file *file, frag_cursor *in, frag_isa isa,
                                 frag_error *error);

/* The same for a file that comes in parts of whole chunks: the first part, which must hold the
 * still picture, and then each of the others. `data.chunks` are those of the latest part. */
frag_status frag_png_read_first_part(frag_png_file *file, frag_cursor *in, frag_isa isa,
                                     frag_error *error);
frag_status frag_png_read_part(frag_png_file *file, frag_cursor *in, frag_isa isa,
                               frag_error *error);

/* Refuses a chunk whose CRC is wrong. */
frag_status frag_png_check_chunk(const frag_chunk *chunk, frag_isa isa, frag_error *error);

/* Refuses a picture that `size` bytes of compressed data could not fill. */
frag_status frag_png_check_data_size(const frag_png_header *header, size_t size, frag_error *error);

/* The size, format and flags of the picture, with no pixels. */
frag_image frag_png_shape(const frag_png_header *header);

/* Copies the next of the data, and returns how much: less than `size` only at its end. */
size_t frag_png_supply(frag_png_data *data, uint8_t *to, size_t size);

frag_status frag_png_read_rows(frag_canvas *canvas, const frag_png_header *header,
                               frag_png_data data, frag_error *error);

/* The same, into a new image that the caller frees. */
frag_status frag_png_read_image(frag_image *image, const frag_png_header *header,
                                frag_png_data data, frag_isa isa, frag_error *error);

enum { FRAG_UNFILTER_MARGIN = 16 }; /* zeros before each row, and room after it */

/* Undoes the filter of the row at `filtered`, into rows[1], from the one above in rows[0]. If
 * `available` is 2 or more, it may also undo the next into rows[2]. `step` is the bytes in a pixel,
 * rounded up. Returns how many it has done, or 0 if there is no such filter. */
int frag_png_unfilter(uint8_t *const rows[3], const uint8_t *filtered, size_t available,
                      size_t size, size_t step);

#endif
