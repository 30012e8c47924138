/* A video's sound. If that is one file's, ffmpeg reads the file itself, which keeps its rate and
 * its channels. Anything else goes by way of a temporary WAV file, as a process has only one input.
 */
#include "media/ffmpeg/encoding.h"

#include "media/sound/file.h"
#include "media/timing.h"

/* How much of an endless sound a video of unknown length gets, in seconds. */
enum { ENDLESS = 3600 };

static bool fits_container(const char *codec, frag_file_format format) {
    if (format != FRAG_FILE_WEBM) return strcmp(codec, "aac") == 0;
    return strcmp(codec, "opus") == 0 || strcmp(codec, "vorbis") == 0;
}

static frag_status add_wav(frag_encoding *encoding, const frag_write_options *options,
                           double duration, frag_error *error) {
    if (!options->open_ended && duration > FRAG_MAX_SOUND_SECONDS)
        return frag_fail(error, FRAG_ERROR_LIMIT, "%s: its sound may last at most %d seconds",
                         encoding->run.name, FRAG_MAX_SOUND_SECONDS);
    char folder[FRAG_MAX_PATH];
    if (!frag_make_temporary_folder(folder))
        return frag_fail_errno(error, "cannot create %s", folder);
    memcpy(encoding->folder, folder, sizeof folder);
    snprintf(encoding->wav, sizeof encoding->wav, "%.4000s/sound.wav", folder);
    if (options->open_ended) {
        const double length = (double)options->sound->length / FRAG_SAMPLE_RATE;
        duration =
            length < FRAG_MAX_SOUND_SECONDS ? fmax(length - options->sound_start, 1) : ENDLESS;
    }
    const frag_wav_options wav = {options->sound_start, duration, .cancel = options->cancel};
    FRAG_TRY(frag_sound_save(options->sound, encoding->wav, &wav, error));
    frag_ffmpeg_add_input(&encoding->run, encoding->wav, "wav");
    return FRAG_OK;
}

frag_status frag_encoding_add_sound(frag_encoding *encoding, const frag_write_options *options,
                                    frag_error *error) {
    frag_ffmpeg *run = &encoding->run;
    const frag_probe *file = frag_sound_probe(options->sound);
    const double duration = options->frames / options->fps, start = options->sound_start;
    bool copies = false;
    if (file && start >= 0 && start < file->sound_duration - 1 / options->fps) {
        const long long skipped = frag_microseconds(file->origin - file->start + start);
        if (skipped > 100) frag_ffmpeg_add(run, "-ss %lldus", skipped);
        if (!options->open_ended) frag_ffmpeg_add(run, "-t %lldus", frag_microseconds(duration));
        frag_ffmpeg_add_input(run, file->path, file->container->demuxers);
        copies = skipped <= 100 && !options->open_ended &&
                 fits_container(file->sound_codec, options->format);
    } else {
        FRAG_TRY(add_wav(encoding, options, duration, error));
    }
    frag_ffmpeg_add(run, "-map 0:v -map 1:a:0 -map_metadata -1 -map_chapters -1");
    if (copies)
        frag_ffmpeg_add(run, "-c:a copy");
    else
        frag_ffmpeg_add(run,
                        "-af aresample=async=1:first_pts=0,"
                        "aformat=channel_layouts=mono|stereo|5.1|7.1%s -c:a %s -b:a 192k",
                        options->open_ended ? ",apad -shortest" : "",
                        options->format == FRAG_FILE_WEBM ? "libopus" : "aac");
    return FRAG_OK;
}
