#include <softfrag/sound.h>

#include "core/cpu.h"
#include "core/error.h"
#include "image/write/output.h"
#include "media/timing.h"

#include <stdlib.h>
#include <string.h>

/* Enough for a sound shader to keep many threads busy. */
enum { CHUNK = 1 << 17 };

typedef struct wav_header {
    char riff[4];
    uint32_t rest;
    char wave_fmt[8];
    uint32_t format_size;
    uint16_t kind, channels;
    uint32_t rate, bytes_per_second;
    uint16_t step, depth;
    char data[4];
    uint32_t size;
} wav_header;
_Static_assert(sizeof(wav_header) == 44, "the struct is the file's layout");

/* A size that does not fit is given as unknown, and readers then go by the file's. */
static wav_header header_for(int64_t count, int depth) {
    const uint16_t step = (uint16_t)(2 * depth / 8);
    const bool fits = count * step <= UINT32_MAX - 36;
    const uint32_t size = fits ? (uint32_t)(count * step) : UINT32_MAX;
    wav_header header = {.rest = fits ? size + 36 : size,
                         .format_size = 16,
                         .kind = depth == 32 ? 3 : 1,
                         .channels = 2,
                         .rate = FRAG_SAMPLE_RATE,
                         .bytes_per_second = FRAG_SAMPLE_RATE * (uint32_t)step,
                         .step = step,
                         .depth = (uint16_t)depth,
                         .size = size};
    memcpy(header.riff, "RIFF", 4);
    memcpy(header.wave_fmt, "WAVEfmt ", 8);
    memcpy(header.data, "data", 4);
    return header;
}

/* Adding the constant rounds to the nearest level. */
static int16_t level_of(float x) {
    const float level = x >= 1 ? 32767 : x <= -1 ? -32768 : (x * 32768 + 0x1.8p23f) - 0x1.8p23f;
    return (int16_t)(level < 32767 ? level : 32767);
}

static void narrow(frag_vec2 *samples, int count) {
    const frag_floats saved = frag_floats_enter();
    for (int i = 0; i < count; i++) {
        const int16_t levels[] = {level_of(samples[i].x), level_of(samples[i].y)};
        memcpy((char *)samples + (size_t)i * sizeof levels, levels, sizeof levels);
    }
    frag_floats_leave(&saved);
}

static frag_status write_file(frag_output *output, const frag_sound *sound,
                              const frag_wav_options *options, frag_vec2 *chunk,
                              frag_error *error) {
    const int64_t first = frag_sample_at(options->start);
    const int64_t end =
        options->duration > 0 ? frag_sample_at(options->start + options->duration) : sound->length;
    const wav_header header = header_for(end > first ? end - first : 0, options->depth);
    FRAG_TRY(frag_output_write(output, &header, sizeof header, error));
    for (int64_t at = first; at < end; at += CHUNK) {
        const int count = end - at < CHUNK ? (int)(end - at) : CHUNK;
        if (frag_is_stopped(options->cancel))
            return frag_fail(error, FRAG_ERROR_CANCELLED, "%s: cancelled", output->name);
        FRAG_TRY(frag_sound_read(sound, at, count, chunk, options->cancel, error));
        if (options->depth == 16) narrow(chunk, count);
        FRAG_TRY(frag_output_write(output, chunk, (size_t)count * header.step, error));
    }
    return frag_output_commit(output, error);
}

frag_status frag_sound_save(const frag_sound *sound, const char *path,
                            const frag_wav_options *given, frag_error *error) {
    frag_wav_options options = given ? *given : (frag_wav_options){0};
    if (options.depth == 0) options.depth = 16;
    if (!path || !*path) return frag_fail(error, FRAG_ERROR_ARGUMENT, "the output's path is empty");
    if (options.depth != 16 && options.depth != 32)
        return frag_fail(error, FRAG_ERROR_ARGUMENT, "%s: WAV has 16 or 32 bits a sample, not %d",
                         path, options.depth);
    if (!(fabs(options.start) <= 1e9 && options.duration >= 0 &&
          options.duration <= FRAG_MAX_SOUND_SECONDS))
        return frag_fail(error, FRAG_ERROR_LIMIT, "%s: a sound may last at most %d seconds", path,
                         FRAG_MAX_SOUND_SECONDS);
    frag_vec2 *chunk = malloc(CHUNK * sizeof *chunk);
    if (!chunk) return frag_fail_memory(error);
    frag_output output = {.cancel = options.cancel};
    frag_status status = frag_output_open(&output, path, error);
    if (status == FRAG_OK) status = write_file(&output, sound, &options, chunk, error);
    frag_output_discard(&output);
    free(chunk);
    return status;
}
