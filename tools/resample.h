#ifndef TOOLS_RESAMPLE_H
#define TOOLS_RESAMPLE_H

#include "picture.h"

/* Sends an image to a sink as one frame, at the options' size and through their tone. */
frag_status resample(const frag_sink *sink, const frag_image *image, const picture_options *options,
                     frag_stop cancel, frag_error *error);

#endif
