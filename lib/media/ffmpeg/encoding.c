#include "media/ffmpeg/encoding.h"

#include "core/text.h"

#include <math.h>

static bool is_prores(const frag_write_options *options) {
    return options->format == FRAG_FILE_MOV && !options->opaque;
}

static bool is_h264(const frag_write_options *options) {
    return options->format == FRAG_FILE_MP4 ||
           (options->format == FRAG_FILE_MOV && options->opaque);
}

frag_planes frag_planes_to_encode(const frag_write_options *options) {
    frag_planes planes = {options->width, options->height, options->depth == 16 ? 10 : 8,
                          .alpha = !options->opaque, .matrix = FRAG_BT709};
    if (is_h264(options)) { /* in 4:2:0 it needs even sides */
        planes.width += planes.width % 2;
        planes.height += planes.height % 2;
        planes.alpha = false;
    }
    if (is_h264(options) || options->format == FRAG_FILE_WEBM) planes.shift_x = planes.shift_y = 1;
    if (is_prores(options)) planes.depth = 10;
    if (options->format == FRAG_FILE_EXR) planes.depth = 32;
    if (options->format == FRAG_FILE_JPEG)
        planes = (frag_planes){planes.width, planes.height, 8, .full_range = true};
    planes.packed = options->format == FRAG_FILE_GIF || options->format == FRAG_FILE_WEBP;
    return planes;
}

/* Interpolates an encoder's own setting between its values at quality 1, the default and 100. */
static int setting(const frag_write_options *options, int worst, int usual, int best) {
    const int quality = options->quality, from_usual = quality - FRAG_USUAL_QUALITY;
    return usual + (from_usual < 0 ? (usual - worst) * from_usual / (FRAG_USUAL_QUALITY - 1)
                                   : (best - usual) * from_usual / (100 - FRAG_USUAL_QUALITY));
}

/* Players guess the colours of an untagged video. From 7.1 ffmpeg takes the tags from the frames,
 * where setparams puts them, and before that from options. */
static void add_bt709_tags(frag_ffmpeg *run) {
    frag_ffmpeg_add(run,
                    "-vf setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
                    " -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv");
}

/* Other encoders have no constant quality, so they get about the rate that libx264 would use on a
 * busy picture. That doubles with every six steps. */
static frag_status add_h264(frag_ffmpeg *run, const frag_write_options *options,
                            frag_error *error) {
    const char *encoder;
    FRAG_TRY(frag_find_h264_encoder(&encoder, options->depth == 16, run->name, run->stop, error));
    const int crf = setting(options, 45, 18, 4), steps = 48 - crf;
    const double pixels = (double)options->width * options->height * options->fps;
    const double rate = ldexp(pixels * (6 + steps % 6) / 6, steps / 6 - 7);
    if (strcmp(encoder, "libx264") == 0)
        frag_ffmpeg_add(run, "-c:v libx264 -crf %d", crf);
    else
        frag_ffmpeg_add(run, "-c:v %s -b:v %lld", encoder, (long long)fmin(fmax(rate, 1e5), 5e8));
    return FRAG_OK;
}

static frag_status add_video(frag_ffmpeg *run, const frag_write_options *options, bool seekable,
                             frag_error *error) {
    add_bt709_tags(run);
    if (options->format == FRAG_FILE_WEBM) {
        frag_ffmpeg_add(run, "-c:v libvpx-vp9 -crf %d -b:v 0 -row-mt 1 -cpu-used 4 -f webm",
                        setting(options, 63, 24, 4));
        return FRAG_OK;
    }
    if (is_prores(options))
        frag_ffmpeg_add(run, "-c:v prores_ks -profile:v 4444 -qscale:v %d",
                        setting(options, 32, 4, 1));
    else
        FRAG_TRY(add_h264(run, options, error));
    frag_ffmpeg_add(run, "-movflags %s -f %s",
                    seekable ? "+faststart" : "+frag_keyframe+empty_moov",
                    options->format == FRAG_FILE_MOV ? "mov" : "mp4");
    return FRAG_OK;
}

/* Browsers slow down anything over 50 fps. With one palette for the whole clip, ffmpeg would hold
 * every frame in memory. */
static void add_gif(frag_ffmpeg *run, const frag_write_options *options) {
    frag_ffmpeg_add(run,
                    "-vf %ssplit[a][b];[a]palettegen=stats_mode=single:max_colors=%d[p];"
                    "[b][p]paletteuse=new=1 -f gif",
                    options->fps > 50 && options->frames > 1 ? "fps=50:round=up," : "",
                    setting(options, 4, 256, 256));
    /* In cropping a frame to what shows, ffmpeg overlooks the last row and column. */
    if (!options->opaque) frag_ffmpeg_add(run, "-gifflags -offsetting");
}

/* OpenEXR's colours are multiplied by alpha. Newer versions of ffmpeg do that themselves unless one
 * of their filters has, so we must not. */
static void add_still(frag_ffmpeg *run, const frag_write_options *options) {
    if (options->format == FRAG_FILE_JPEG)
        frag_ffmpeg_add(run, "-vf setsar=1 -c:v mjpeg -qmin 1 -qscale:v %d",
                        setting(options, 31, 3, 1));
    else if (options->format == FRAG_FILE_WEBP)
        frag_ffmpeg_add(run, "-pix_fmt bgra -c:v libwebp -lossless %d -quality %d",
                        options->quality == 100, options->quality == 100 ? 75 : options->quality);
    else
        frag_ffmpeg_add(run, "%s -c:v exr -compression zip16 -format %s",
                        options->opaque ? "" : "-vf premultiply=inplace=1",
                        options->depth == 16 ? "half" : "float");
    frag_ffmpeg_add(run, "-f image2pipe");
}

static frag_status add_encoder(frag_ffmpeg *run, const frag_write_options *options, bool seekable,
                               frag_error *error) {
    switch (options->format) {
    case FRAG_FILE_MP4:
    case FRAG_FILE_WEBM:
    case FRAG_FILE_MOV: return add_video(run, options, seekable, error);
    case FRAG_FILE_GIF: add_gif(run, options); return FRAG_OK;
    default: add_still(run, options); return FRAG_OK;
    }
}

frag_status frag_encoding_start(frag_encoding *encoding, const frag_write_options *options,
                                const frag_output *output, frag_error *error) {
    const frag_planes planes = frag_planes_to_encode(options);
    frag_ffmpeg *run = &encoding->run;
    frag_encoding_release(encoding);
    frag_ffmpeg_begin(run, output->name, output->cancel, false);
    frag_ffmpeg_add(run, "-f rawvideo -pixel_format %s -video_size %dx%d -framerate %s -i pipe:0",
                    frag_planes_name_of(&planes).text, planes.width, planes.height,
                    frag_decimal_of(options->fps, 17).text);
    if (options->sound) FRAG_TRY(frag_encoding_add_sound(encoding, options, error));
    FRAG_TRY(add_encoder(run, options, output->temporary[0], error));
    frag_ffmpeg_add(run, "-y %s", output->temporary[0] ? "" : "pipe:1");
    if (output->temporary[0]) frag_ffmpeg_add_path(run, output->temporary);
    return frag_ffmpeg_start(run, &output->file, error);
}

void frag_encoding_release(frag_encoding *encoding) {
    frag_ffmpeg_release(&encoding->run);
    if (*encoding->wav) frag_remove_file(encoding->wav);
    if (*encoding->folder) frag_remove_folder(encoding->folder);
    *encoding->wav = *encoding->folder = '\0';
}
