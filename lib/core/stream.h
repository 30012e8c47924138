/* The band pipeline: threads fill and encode bands in any order, and the sink gets them in order.
 * No thread waits for another until a window of bands is in flight, so frames overlap and a thread
 * that loses its core stalls nobody at once. */
#ifndef FRAG_CORE_STREAM_H
#define FRAG_CORE_STREAM_H

#include <softfrag/sink.h>

typedef struct frag_stream frag_stream;

/* Fills band->image, or points it at pixels that outlive the run. */
typedef frag_status frag_band_source(void *context, frag_band *band, frag_error *error);

/* `shape` gives the frames' size and flags, and `top` the height of their upper edge in the
 * shader's coordinates. `cpu` is resolved. */
frag_status frag_stream_open(frag_stream **stream, const frag_sink *sink, const frag_image *shape,
                             int top, frag_cpu cpu, frag_error *error);
void frag_stream_close(frag_stream *stream);

int frag_stream_bands_per_frame(const frag_stream *stream);

/* Sends the next `frames` frames, in one parallel loop. */
frag_status frag_stream_run(frag_stream *stream, int frames, frag_band_source *source,
                            void *context, frag_error *error);

/* Sends an image as the next frame. */
frag_status frag_stream_image(frag_stream *stream, const frag_image *image, frag_error *error);

#endif
