/* Video and GIF, by piping raw frames to ffmpeg. */
#include "image/write/encoder.h"

#include "core/error.h"
#include "core/text.h"

#include <string.h>

/* Left alone, ffmpeg converts by BT.601 and tags nothing, and players then assume BT.709. From 7.1
 * it takes the tags from the frames, where setparams puts them, and before that from options. */
#define TO_BT709                                                                           \
    "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+bicubic,format=yuv420p," \
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
#define BT709_TAGS "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv"

typedef struct command {
    char text[1024];
    char output[sizeof "file:" + FRAG_MAX_PATH];
    char *words[64];
} command;

/* The filters and the encoder's options. No word here has a space in it. */
static void print_encoding(const frag_encoder *encoder, char *text, size_t size) {
    const frag_write_options *options = &encoder->options;
    if (options->format == FRAG_FILE_GIF) {
        /* Browsers slow down anything over 50 fps. With one palette for the whole clip, ffmpeg
         * would hold every frame in memory. */
        snprintf(text, size,
                 "-vf %ssplit[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1",
                 options->fps > 50 && options->frames > 1 ? "fps=50:round=up," : "");
    } else if (options->format == FRAG_FILE_WEBM) {
        snprintf(text, size,
                 "-vf " TO_BT709 " " BT709_TAGS
                 " -c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -cpu-used 4");
    } else {
        /* H.264 in 4:2:0 needs even sides, so an odd one repeats its last row or column. */
        int right = options->width % 2, bottom = options->height % 2;
        snprintf(text, size,
                 "-vf pad=iw+%d:ih+%d,fillborders=right=%d:bottom=%d:mode=smear," TO_BT709
                 " " BT709_TAGS " -c:v libx264 -crf 18 -movflags %s",
                 right, bottom, right, bottom,
                 encoder->output.temporary[0] ? "+faststart" : "+frag_keyframe+empty_moov");
    }
}

static void build_command(const frag_encoder *encoder, command *run) {
    const frag_write_options *options = &encoder->options;
    char encoding[512], *rest;
    print_encoding(encoder, encoding, sizeof encoding);
    snprintf(run->text, sizeof run->text,
             FRAG_FFMPEG " -f rawvideo -pixel_format rgb24 -video_size %dx%d "
                         "-framerate %s -i pipe:0 %s -f %s -y",
             options->width, options->height, frag_decimal_of(options->fps, 17).text, encoding,
             frag_file_kind_of(options->format)->name);

    char **word = run->words;
    for (*word = strtok_r(run->text, " ", &rest); *word;) *++word = strtok_r(NULL, " ", &rest);
    /* The prefix keeps a path from being taken for an option or a protocol. */
    const char *path = encoder->output.temporary;
    snprintf(run->output, sizeof run->output, "%s%s", *path ? "file:" : "pipe:1", path);
    word[0] = run->output;
    word[1] = NULL;
}

static frag_status start(frag_encoder *encoder, frag_error *error) {
    command run;
    build_command(encoder, &run);
    return frag_ffmpeg_start(&encoder->ffmpeg, run.words, &encoder->output, error);
}

static frag_status write_band(frag_encoder *encoder, const frag_band *band, frag_error *error) {
    size_t size = frag_encoder_row_size(encoder) * (size_t)band->image.height;
    return frag_ffmpeg_feed(&encoder->ffmpeg, band->scratch, size, error);
}

static frag_status finish(frag_encoder *encoder, frag_error *error) {
    const frag_output *output = &encoder->output;
    FRAG_TRY(frag_ffmpeg_finish(&encoder->ffmpeg, error));
    if (!output->temporary[0] || frag_stat(output->temporary).size > 0) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_SYSTEM,
                     "%s: ffmpeg wrote nothing; check that the one on PATH works", output->name);
}

static void release(frag_encoder *encoder) { frag_ffmpeg_release(&encoder->ffmpeg); }

const frag_codec frag_video_codec = {
    .plan = frag_pack_plan,
    .open = start,
    .encode = frag_pack_band,
    .write = write_band,
    .close = finish,
    .release = release,
};
