/* Other libraries' decoders behind frag_image_decode's shape, for checks and benchmarks. Each
 * returns false if the library refuses the file. Release the image with frag_image_free. */
#ifndef TESTS_PEER_DECODERS_H
#define TESTS_PEER_DECODERS_H

#include <softfrag/image.h>

typedef bool peer_decoder(frag_image *image, const void *data, size_t size);

/* libjpeg-turbo's picture is not turned by its EXIF orientation. */
peer_decoder libpng_decode, libjpeg_decode;

#endif
