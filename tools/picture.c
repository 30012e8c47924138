#include "picture.h"

#include "command.h"
#include "outputs.h"

static frag_status open_for(const frag_image *image, const char *path, frag_write_options *to,
                            const frag_sink **sink, frag_error *error) {
    if (to->width == 0) to->width = image->width, to->height = image->height;
    to->opaque = image->opaque;
    to->literal_path = true;
    return open_output(path, *to, sink, error);
}

static frag_status resample(const frag_sink *sink, const frag_image *image,
                            const picture_options *options, frag_error *error) {
    const frag_write_options *to = &options->writing;
    frag_convert_options how = {options->tone, options->exposure, to->cpu, run_stop()};
    return frag_sink_convert(sink, to->width, to->height, image, &how, error);
}

frag_status write_picture(const frag_image *image, const char *path, picture_options options,
                          frag_error *error) {
    const frag_sink *sink;
    FRAG_TRY(open_for(image, path, &options.writing, &sink, error));
    return resample(sink, image, &options, error);
}

frag_status write_frames(frag_frames *frames, const char *path, picture_options options,
                         frag_error *error) {
    const frag_sink *sink;
    options.writing.frames = frames->count;
    if (options.writing.fps == 0 && frames->count > 1) options.writing.fps = frames->fps;
    FRAG_TRY(open_for(&frames->image, path, &options.writing, &sink, error));
    for (int i = 0; i < frames->count; i++) {
        FRAG_TRY(check_stop(error));
        if (i > 0) FRAG_TRY(frag_frames_next(frames, error));
        FRAG_TRY(resample(sink, &frames->image, &options, error));
    }
    return FRAG_OK;
}

frag_status save_picture(const frag_image *image, const char *path, frag_cpu cpu,
                         frag_error *error) {
    return close_outputs(write_picture(image, path, (picture_options){.writing.cpu = cpu}, error),
                         error);
}
