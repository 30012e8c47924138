/* Checks the options, and opens and commits files as frames pass through to a codec. */
#include "image/write/encoder.h"

#include "core/cpu.h"
#include "core/error.h"
#include "core/image.h"
#include "core/util.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct frag_writer {
    frag_encoder encoder;
    const frag_codec *codec;
    bool numbered; /* each frame has a file of its own */
    int next_row;
    bool failed;
    char pattern[];
};

#define MIN_FPS 0.001
#define MAX_FPS 10000.0

static frag_status check_numbers(const frag_write_options *options, frag_error *error) {
    FRAG_TRY(frag_size_check(options->width, options->height, error));
    if (options->depth != 8 && options->depth != 16)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "a depth of %d bits: give 8 or 16",
                         options->depth);
    if ((unsigned)options->compression > FRAG_COMPRESSION_BEST)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "unknown compression: give fast or best");
    if (options->quality < 0 || options->quality > 100)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "a quality of %d: give 1 to 100",
                         options->quality);
    if (options->sound && !(fabs(options->sound_start) <= 1e9))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "the sound must start within 1e9 seconds of 0");
    if (options->frames < 1 || options->first_frame > INT_MAX - (options->frames - 1))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%d frames from number %d: give at least one, and end by number %d",
                         options->frames, options->first_frame, INT_MAX);
    return FRAG_OK;
}

static frag_status check_movie(const frag_write_options *options, const char *path, bool numbered,
                               frag_error *error) {
    if (numbered)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: %s holds all frames in one file; leave the number out of the name",
                         path, frag_file_kind_of(options->format)->name);
    if (options->open_ended && options->format == FRAG_FILE_APNG)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: an APNG starts with its number of frames, so give that number", path);
    if (!(options->fps >= MIN_FPS && options->fps <= MAX_FPS))
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s: %g frames a second: give %g to %g", path,
                         options->fps, MIN_FPS, MAX_FPS);
    return FRAG_OK;
}

static frag_status check_held_frame(const frag_write_options *options, const char *path,
                                    frag_error *error) {
    if ((int64_t)options->width * options->height <= FRAG_MAX_PIXELS) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_LIMIT,
                     "%s: size %dx%d: a frame of %s is held in memory, so it may have at most %d "
                     "pixels; for more, use png",
                     path, options->width, options->height,
                     frag_file_kind_of(options->format)->name, FRAG_MAX_PIXELS);
}

static frag_status choose_format(frag_write_options *options, const char *path, bool numbered,
                                 frag_error *error) {
    if (!options->format) FRAG_TRY(frag_file_format_from_path(&options->format, path, error));
    bool shared = options->frames > 1 && !numbered && strcmp(path, "-") != 0;
    if (shared && options->format == FRAG_FILE_PNG) options->format = FRAG_FILE_APNG;

    const frag_file_kind *kind = frag_file_kind_of(options->format);
    if (!kind) return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s: unknown file format", path);
    if (!kind->codec)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s: %s holds sound, not pictures", path,
                         kind->name);
    if (options->quality && !(kind->traits & FRAG_FILE_LOSSY))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: %s takes no quality; that is for jpg, webp, gif, mp4, webm and mov",
                         path, kind->name);
    if (options->quality == 0) options->quality = FRAG_USUAL_QUALITY;
    if (!(kind->traits & FRAG_FILE_SOUND)) options->sound = NULL;
    if (shared && !(kind->traits & (FRAG_FILE_SERIES | FRAG_FILE_TIMED)))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: %s holds one frame; number the files, as in f%%04d.%s", path,
                         kind->name, kind->name);
    if (options->depth == 16 && kind->stores == FRAG_STORES_BYTES)
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: %s is written with 8 bits a sample; for 16, use png", path,
                         kind->name);
    if (kind->codec->holds_frames) FRAG_TRY(check_held_frame(options, path, error));
    return kind->traits & FRAG_FILE_TIMED ? check_movie(options, path, numbered, error) : FRAG_OK;
}

static frag_status resolve_options(frag_write_options *options, const char *path, bool numbered,
                                   frag_error *error) {
    if (!path || !*path) return frag_fail(error, FRAG_ERROR_ARGUMENT, "the output's path is empty");
    if (options->depth == 0) options->depth = 8;
    if (options->frames == 0) options->frames = 1;
    if (options->fps == 0) options->fps = 60;
    FRAG_TRY(check_numbers(options, error));
    FRAG_TRY(frag_cpu_resolve(&options->cpu, error));
    return choose_format(options, path, numbered, error);
}

static frag_status open_file(frag_writer *writer, frag_error *error) {
    frag_encoder *encoder = &writer->encoder;
    bool literal = encoder->options.literal_path;
    int number = encoder->options.first_frame + encoder->frame;
    char path[FRAG_MAX_PATH];
    if (!literal) FRAG_TRY(frag_frame_path(path, writer->pattern, number, error));
    FRAG_TRY(frag_output_open(&encoder->output, literal ? writer->pattern : path, error));
    return writer->codec->open ? writer->codec->open(encoder, error) : FRAG_OK;
}

static frag_status close_file(frag_writer *writer, frag_error *error) {
    if (writer->codec->close) FRAG_TRY(writer->codec->close(&writer->encoder, error));
    return frag_output_close(&writer->encoder.output, error);
}

static frag_status commit_file(frag_writer *writer, frag_error *error) {
    FRAG_TRY(close_file(writer, error));
    return frag_output_install(&writer->encoder.output, false, error);
}

static frag_status encode_band(void *user, const frag_band *band, frag_error *error) {
    const frag_writer *writer = user;
    const frag_encoder *encoder = &writer->encoder;
    const frag_write_options *options = &encoder->options;
    const int rows = band->image.height;
    const int lacking = frag_int_min(encoder->sink.band_rows, options->height - band->y) - rows;
    const bool may_lack = encoder->sink.short_first && band->y == 0 && rows > 0;
    if (band->image.width != options->width || lacking < 0 || lacking > may_lack ||
        band->image.format != encoder->sink.format ||
        band->last != (band->y + rows == options->height))
        return frag_fail(error, FRAG_ERROR_ARGUMENT,
                         "%s: the writer was opened for frames of %dx%d", writer->pattern,
                         options->width, options->height);
    return writer->codec->encode(encoder, band, error);
}

static frag_status write_in_order(frag_writer *writer, const frag_band *band, frag_error *error) {
    frag_encoder *encoder = &writer->encoder;
    if (encoder->frame == encoder->options.frames)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s: more frames than the %d announced",
                         writer->pattern, encoder->frame);
    if (writer->failed || band->y != writer->next_row)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s: an earlier frame is unfinished",
                         writer->pattern);
    if (!encoder->output.file.open) FRAG_TRY(open_file(writer, error));
    FRAG_TRY(writer->codec->write(encoder, band, error));
    writer->next_row = band->last ? 0 : band->y + band->image.height;
    if (band->last && writer->numbered) FRAG_TRY(commit_file(writer, error));
    encoder->frame += band->last;
    return FRAG_OK;
}

static frag_status write_band(void *user, const frag_band *band, frag_error *error) {
    frag_writer *writer = user;
    frag_status status = write_in_order(writer, band, error);
    writer->failed = status != FRAG_OK;
    return status;
}

/* A band and what is made from it should fit in a core's own cache. */
static void plan_sink(frag_writer *writer) {
    enum { BAND_BYTES = 256 << 10 };
    frag_encoder *encoder = &writer->encoder;
    bool floats = frag_file_kind_of(encoder->options.format)->stores == FRAG_STORES_FLOATS;
    frag_format integers = encoder->options.depth == 16 ? FRAG_RGBA16 : FRAG_RGBA8;
    encoder->sink = (frag_sink){
        .format = floats ? FRAG_RGBA32F : integers,
        .linear = floats,
        .encode = encode_band,
        .write = write_band,
        .user = writer,
        .short_first = true,
    };
    frag_encoder_cut_bands(encoder, BAND_BYTES);
    writer->codec->plan(encoder);
}

/* Shaders work in blocks of up to 8 rows, which cost the same half full. */
void frag_encoder_cut_bands(frag_encoder *encoder, int bytes) {
    enum { BLOCK_ROWS = 8 };
    const int row_size = encoder->options.width * (int)frag_pixel_size(encoder->sink.format);
    const int height = encoder->options.height;
    const int blocks = frag_div_up(height, BLOCK_ROWS);
    const int bands = frag_div_up(blocks, frag_int_max(bytes / row_size / BLOCK_ROWS, 1));
    encoder->sink.band_rows = frag_int_min(BLOCK_ROWS * frag_div_up(blocks, bands), height);
}

frag_status frag_writer_open(frag_writer **opened, const char *path,
                             const frag_write_options *options, frag_error *error) {
    *opened = NULL;
    frag_write_options resolved = options ? *options : (frag_write_options){0};
    bool numbered = path && !resolved.literal_path && frag_path_is_sequence(path);
    FRAG_TRY(resolve_options(&resolved, path, numbered, error));
    size_t path_size = strlen(path) + 1;
    frag_writer *writer = calloc(1, sizeof *writer + path_size);
    if (!writer) return frag_fail_memory(error);

    const frag_file_kind *kind = frag_file_kind_of(resolved.format);
    memcpy(writer->pattern, path, path_size);
    writer->numbered = numbered;
    writer->codec = kind->codec;
    writer->encoder.options = resolved;
    writer->encoder.output.cancel = resolved.cancel;
    writer->encoder.channels = kind->channels ? kind->channels : resolved.opaque ? 3 : 4;
    plan_sink(writer);

    frag_status status = open_file(writer, error);
    if (status == FRAG_OK)
        *opened = writer;
    else
        frag_writer_abandon(writer);
    return status;
}

const frag_sink *frag_writer_sink(frag_writer *writer) { return &writer->encoder.sink; }

static frag_status complete(frag_writer *writer, frag_error *error) {
    const frag_encoder *encoder = &writer->encoder;
    const bool enough = encoder->options.open_ended ? encoder->frame > 0 && writer->next_row == 0
                                                    : encoder->frame == encoder->options.frames;
    if (!enough)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s: only %d of %d frames were written",
                         writer->pattern, encoder->frame, encoder->options.frames);
    return writer->numbered ? FRAG_OK : close_file(writer, error);
}

static frag_status install_all(frag_writer *const writers[], int count, frag_error *error) {
    for (int i = 0; i < count; i++) {
        frag_status status = frag_output_install(&writers[i]->encoder.output, i < count - 1, error);
        if (status == FRAG_OK) continue;
        while (i-- > 0)
            if (!writers[i]->numbered) frag_output_revoke(&writers[i]->encoder.output);
        return status;
    }
    return FRAG_OK;
}

frag_status frag_writers_finish(frag_writer *const writers[], int count, frag_error *error) {
    frag_status status = FRAG_OK;
    for (int i = 0; i < count && status == FRAG_OK; i++) status = complete(writers[i], error);
    if (status == FRAG_OK) status = install_all(writers, count, error);
    for (int i = 0; i < count; i++) frag_writer_abandon(writers[i]);
    return status;
}

frag_status frag_writer_finish(frag_writer *writer, frag_error *error) {
    return frag_writers_finish(&writer, 1, error);
}

void frag_writer_abandon(frag_writer *writer) {
    if (!writer) return;
    if (writer->codec->release) writer->codec->release(&writer->encoder);
    frag_output_discard(&writer->encoder.output);
    free(writer);
}

frag_status frag_image_save(const frag_image *image, const char *path,
                            const frag_write_options *options, frag_error *error) {
    FRAG_TRY(frag_image_check(image, error));
    frag_write_options single = options ? *options : (frag_write_options){0};
    single.width = image->width;
    single.height = image->height;
    single.opaque = image->opaque;
    single.literal_path = true;
    single.frames = 1;

    frag_writer *writer;
    FRAG_TRY(frag_writer_open(&writer, path, &single, error));
    frag_status status = frag_sink_feed(frag_writer_sink(writer), image, single.cpu, error);
    if (status == FRAG_OK) return frag_writer_finish(writer, error);
    frag_writer_abandon(writer);
    return status;
}
