#include "picture.h"

#include "command.h"
#include "core/error.h"
#include "outputs.h"
#include "resample.h"

#include <softfrag/shader.h>

tone tone_for(const frag_image *image, float exposure) {
    float gain = frag_exp2(exposure);
    for (int y = 0; image->linear && y < image->height; y++) {
        const float *row = frag_image_row(image, y);
        for (int i = 0; i < 4 * image->width; i++)
            if (i % 4 != 3 && row[i] * gain > 1.01f) return TONE_FILMIC; /* RGBE rounds a little */
    }
    return TONE_SRGB;
}

static frag_status open_for(const frag_image *image, const char *path, frag_write_options *to,
                            const frag_sink **sink, frag_error *error) {
    if (to->width == 0) to->width = image->width, to->height = image->height;
    to->opaque = image->opaque;
    to->literal_path = true;
    return open_output(path, *to, sink, error);
}

frag_status write_picture(const frag_image *image, const char *path, picture_options options,
                          frag_error *error) {
    const frag_sink *sink;
    FRAG_TRY(open_for(image, path, &options.writing, &sink, error));
    return resample(sink, image, &options, run_stop(), error);
}

frag_status write_frames(frag_frames *frames, const char *path, picture_options options,
                         frag_error *error) {
    const frag_sink *sink;
    options.writing.frames = frames->count;
    if (options.writing.fps == 0 && frames->count > 1) options.writing.fps = frames->fps;
    FRAG_TRY(open_for(&frames->image, path, &options.writing, &sink, error));
    for (int i = 0; i < frames->count; i++) {
        if (caught_interrupt()) return frag_fail(error, FRAG_ERROR_CANCELLED, "cancelled");
        if (i > 0) FRAG_TRY(frag_frames_next(frames, error));
        FRAG_TRY(resample(sink, &frames->image, &options, run_stop(), error));
    }
    return FRAG_OK;
}

frag_status save_picture(const frag_image *image, const char *path, frag_cpu cpu,
                         frag_error *error) {
    return close_outputs(write_picture(image, path, (picture_options){.writing.cpu = cpu}, error),
                         error);
}
