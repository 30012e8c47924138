/* The linker sends tests/unit/write_png.c's calls of frag_image_decode here. */
#include "tests/peer/decoders.h"

#include "core/error.h"

frag_status __wrap_frag_image_decode(frag_image *image, const void *data, size_t size,
                                     frag_error *error);

frag_status __wrap_frag_image_decode(frag_image *image, const void *data, size_t size,
                                     frag_error *error) {
    return libpng_decode(image, data, size)
               ? FRAG_OK
               : frag_fail(error, FRAG_ERROR_DATA, "libpng refuses it");
}
