/* What the library's own parts need of an image, beyond the public interface. */
#ifndef FRAG_CORE_IMAGE_H
#define FRAG_CORE_IMAGE_H

#include <softfrag/image.h>

/* Refuses an image that a caller filled in wrongly. */
frag_status frag_image_check(const frag_image *image, frag_error *error);

/* The same, but it also takes an image of depths. */
frag_status frag_image_check_layout(const frag_image *image, frag_error *error);

/* The stride in bytes, also for a packed image whose `stride` is 0. */
ptrdiff_t frag_image_stride(const frag_image *image);

/* calloc, on huge pages if the block is large. Release it with free. */
void *frag_zeroed(size_t size);

#endif
