/* What the library's own parts need of the readers, beyond the public interface. */
#ifndef FRAG_IMAGE_READER_H
#define FRAG_IMAGE_READER_H

#include <softfrag/reader.h>

/* The options and result of reading one file. All zeros is what frag_image_load does. */
typedef struct frag_reading {
    frag_image image; /* the result; zeroed after a failure */
    frag_isa isa;     /* never changes the result */
    /* Optional: lends memory in place of a new image. It is called at most once, with all of
     * `image` set but `pixels` and `stride`, which it sets. Reading can still fail after that. */
    frag_status (*provide)(void *context, frag_image *image, frag_error *error);
    /* Optional: says that `count` rows from `first` are final and will not be touched again, so the
     * lender may take their memory back. A row is named at most once, and perhaps never. */
    void (*finished)(void *context, int first, int count);
    void *context;

    /* Where the picture ends in the file, in the formats whose pictures may follow one another. */
    const uint8_t *end;
    bool find_end_only; /* stop with FRAG_ERROR_CANCELLED if `end` is known before the pixels are
                           read */
    bool screens;       /* the bytes are only a start, so stop in that way rather than run ffmpeg */
} frag_reading;

frag_status frag_read_file(frag_reading *reading, const char *path, frag_error *error);
frag_status frag_read_memory(frag_reading *reading, const void *data, size_t size,
                             frag_error *error);

#endif
