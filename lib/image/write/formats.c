/* The file formats, and their names. */
#include "image/write/encoder.h"

#include "core/error.h"
#include "core/text.h"
#include "core/util.h"

#include <string.h>

enum { VIDEO = FRAG_FILE_TIMED | FRAG_FILE_SOUND | FRAG_FILE_LOSSY };

static const frag_file_kind kinds[] = {
    [FRAG_FILE_PNG] = {"png", &frag_png_codec, 0, FRAG_STORES_INTEGERS, 0},
    [FRAG_FILE_APNG] = {"apng", &frag_png_codec, 0, FRAG_STORES_INTEGERS, FRAG_FILE_TIMED},
    [FRAG_FILE_PPM] = {"ppm", &frag_plain_codec, 3, FRAG_STORES_INTEGERS, FRAG_FILE_SERIES},
    [FRAG_FILE_PAM] = {"pam", &frag_plain_codec, 0, FRAG_STORES_INTEGERS, FRAG_FILE_SERIES},
    [FRAG_FILE_PFM] = {"pfm", &frag_pfm_codec, 3, FRAG_STORES_FLOATS, 0},
    [FRAG_FILE_HDR] = {"hdr", &frag_hdr_codec, 3, FRAG_STORES_FLOATS, 0},
    [FRAG_FILE_RGB] = {"rgb", &frag_plain_codec, 3, FRAG_STORES_INTEGERS, FRAG_FILE_SERIES},
    [FRAG_FILE_RGBA] = {"rgba", &frag_plain_codec, 4, FRAG_STORES_INTEGERS, FRAG_FILE_SERIES},
    [FRAG_FILE_MP4] = {"mp4", &frag_ffmpeg_codec, 3, FRAG_STORES_INTEGERS, VIDEO},
    [FRAG_FILE_WEBM] = {"webm", &frag_ffmpeg_codec, 0, FRAG_STORES_INTEGERS, VIDEO},
    [FRAG_FILE_MOV] = {"mov", &frag_ffmpeg_codec, 0, FRAG_STORES_INTEGERS, VIDEO},
    [FRAG_FILE_GIF] = {"gif", &frag_ffmpeg_codec, 0, FRAG_STORES_BYTES, VIDEO - FRAG_FILE_SOUND},
    [FRAG_FILE_JPEG] = {"jpg", &frag_ffmpeg_codec, 3, FRAG_STORES_BYTES, FRAG_FILE_LOSSY},
    [FRAG_FILE_WEBP] = {"webp", &frag_ffmpeg_codec, 0, FRAG_STORES_BYTES, FRAG_FILE_LOSSY},
    [FRAG_FILE_EXR] = {"exr", &frag_ffmpeg_codec, 0, FRAG_STORES_FLOATS, 0},
    [FRAG_FILE_Y4M] = {"y4m", &frag_y4m_codec, 3, FRAG_STORES_INTEGERS, FRAG_FILE_TIMED},
    [FRAG_FILE_WAV] = {"wav", .traits = FRAG_FILE_SOUND},
};
#define NAMES \
    "png, apng, jpg, webp, ppm, pam, pfm, hdr, exr, rgb, rgba, mp4, webm, mov, gif, y4m or wav"

const frag_file_kind *frag_file_kind_of(frag_file_format format) {
    return format > FRAG_FILE_AUTO && (int)format < FRAG_COUNT(kinds) ? &kinds[format] : NULL;
}

unsigned frag_file_format_traits(frag_file_format format) {
    const frag_file_kind *kind = frag_file_kind_of(format);
    return kind ? kind->traits : 0;
}

static frag_file_format find(const char *name) {
    if (frag_same_letters(name, "jpeg")) return FRAG_FILE_JPEG;
    for (int format = FRAG_FILE_PNG; format < FRAG_COUNT(kinds); format++)
        if (frag_same_letters(name, kinds[format].name)) return (frag_file_format)format;
    return FRAG_FILE_AUTO;
}

frag_status frag_file_format_from_name(frag_file_format *format, const char *name,
                                       frag_error *error) {
    *format = find(name);
    if (*format != FRAG_FILE_AUTO) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT, "unknown format '%s': use " NAMES, name);
}

frag_status frag_file_format_from_path(frag_file_format *format, const char *path,
                                       frag_error *error) {
    const char *dot = strrchr(path, '.');
    *format = strcmp(path, "-") == 0 ? FRAG_FILE_PNG : find(dot ? dot + 1 : "");
    if (*format != FRAG_FILE_AUTO) return FRAG_OK;
    return frag_fail(error, FRAG_ERROR_ARGUMENT,
                     "%s: not an extension that can be written; use " NAMES ", or name the format",
                     path);
}
