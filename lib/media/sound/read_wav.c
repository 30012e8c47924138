/* WAV files that need no conversion: mono or stereo at our rate, as integers or floats. */
#include "media/sound/file.h"

#include "system/threads.h"

#include <stdlib.h>

enum { WAV_INTEGERS = 1, WAV_FLOATS = 3, WAV_EXTENSIBLE = 0xfffe };

typedef struct wav_format {
    int kind, channels, bytes; /* a sample of one channel */
    uint32_t rate;
} wav_format;

typedef struct wav_file {
    frag_istream in;
    char name[FRAG_MAX_PATH];
    frag_mutex lock;
    wav_format format;
    uint64_t start; /* of the samples */
} wav_file;

static float sample_at(const wav_format *format, const uint8_t *at) {
    const uint32_t word = frag_load_le32(at) << (32 - 8 * format->bytes);
    float value;
    memcpy(&value, &word, sizeof value);
    if (format->kind == WAV_FLOATS) return value;
    return (float)(int32_t)(format->bytes == 1 ? word ^ 0x80000000U : word) * 0x1p-31f;
}

static frag_status read_samples(void *user, int64_t first, int count, frag_vec2 *samples,
                                frag_stop stop, frag_error *error) {
    (void)stop;
    wav_file *file = user;
    const wav_format *format = &file->format;
    const size_t step = (size_t)format->channels * (size_t)format->bytes,
                 size = (size_t)count * step;
    frag_mutex_lock(&file->lock);
    frag_istream_seek(&file->in, file->start + (uint64_t)first * step);
    frag_cursor bytes = frag_istream_peek(&file->in, size);
    frag_status status =
        frag_cursor_left(&bytes) == size ? FRAG_OK : frag_istream_fail_cut(&file->in, error);
    for (int i = 0; status == FRAG_OK && i < count; i++, bytes.at += step)
        samples[i] = (frag_vec2){sample_at(format, bytes.at),
                                 sample_at(format, bytes.at + step - format->bytes)};
    frag_mutex_unlock(&file->lock);
    return status;
}

static void free_file(void *user) {
    wav_file *file = user;
    frag_istream_close(&file->in);
    frag_mutex_destroy(&file->lock);
    free(file);
}

static wav_format read_format(frag_cursor chunk) {
    if (frag_cursor_left(&chunk) < 16) return (wav_format){0};
    const uint8_t *at = chunk.at;
    const bool extended = frag_load_le16(at) == WAV_EXTENSIBLE && frag_cursor_left(&chunk) >= 26;
    const int channels = frag_load_le16(at + 2), bytes = frag_load_le16(at + 14) / 8;
    if (frag_load_le16(at + 12) != channels * bytes) return (wav_format){0};
    return (wav_format){frag_load_le16(at + (extended ? 24 : 0)), channels, bytes,
                        frag_load_le32(at + 4)};
}

static bool is_plain(wav_format format) {
    const bool known = format.kind == WAV_FLOATS
                           ? format.bytes == 4
                           : format.kind == WAV_INTEGERS && format.bytes >= 1 && format.bytes <= 4;
    return known && format.rate == FRAG_SAMPLE_RATE &&
           (format.channels == 1 || format.channels == 2);
}

/* Stops at the start of the samples, and returns their size; or -1. */
static int64_t find_samples(frag_istream *in, wav_format *format) {
    uint8_t header[12];
    if (frag_istream_read(in, header, 12) < 12 || memcmp(header, "RIFF", 4) != 0 ||
        memcmp(header + 8, "WAVE", 4) != 0)
        return -1;
    while (frag_istream_read(in, header, 8) == 8 && header[0] != 0) {
        const uint32_t size = frag_load_le32(header + 4);
        if (memcmp(header, "data", 4) == 0) return size;
        if (memcmp(header, "fmt ", 4) == 0)
            *format = read_format(frag_istream_peek(in, size < 40 ? size : 40));
        frag_istream_skip(in, (uint64_t)size + size % 2);
    }
    return -1;
}

frag_status frag_wav_open(frag_sound *sound, frag_istream *in, frag_error *error) {
    wav_format format = {0};
    int64_t size = find_samples(in, &format);
    if (size < 0 || !is_plain(format)) return FRAG_OK;
    const int64_t left = (int64_t)(in->size - in->position);
    /* The size is a placeholder in a file that was written to a pipe, or is over 4 GiB. */
    if (size == 0 || size == UINT32_MAX || (size > left && size >= 0x7fff0000)) size = left;
    if (size > left) return frag_istream_fail_cut(in, error);
    wav_file *file = malloc(sizeof *file);
    if (!file) return frag_fail_memory(error);
    *file = (wav_file){*in, .lock = FRAG_MUTEX_INIT, .format = format, .start = in->position};
    snprintf(file->name, sizeof file->name, "%s", in->name);
    file->in.name = file->name;
    file->in.stop = (frag_stop){0};
    *in = (frag_istream){0};
    *sound = (frag_sound){read_samples, free_file, file, size / format.channels / format.bytes};
    return FRAG_OK;
}
