#include "media/planes/planes.h"

#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

frag_yuv_scale frag_yuv_scale_of(const frag_planes *planes) {
    static const float shares[][3] = {[FRAG_BT601] = {0.299f, 0.587f, 0.114f},
                                      [FRAG_BT709] = {0.2126f, 0.7152f, 0.0722f},
                                      [FRAG_BT2020] = {0.2627f, 0.678f, 0.0593f}};
    const float *share = shares[planes->matrix];
    const float step = (float)(1 << (planes->depth - 8)), top = 256 * step - 1;
    const bool full = planes->full_range;
    return (frag_yuv_scale){share[0],
                            share[1],
                            share[2],
                            .black = full ? 0 : 16 * step,
                            .luma_range = full ? top : 219 * step,
                            .neutral = 128 * step,
                            .chroma_range = full ? top : 224 * step,
                            .opaque = top};
}

bool frag_planes_parse(frag_planes *planes, const char *name) {
    if (strncmp(name, "yuv", 3) != 0) return false;
    const char variant = name[3], *rest = name + 3 + (variant == 'a' || variant == 'j');
    const int shifts = strlen(rest) < 4 ? -1 : frag_find_word("444p|422p|420p", rest, 4);
    if (shifts < 0) return false;
    char *end;
    const long depth = rest[4] ? strtol(rest + 4, &end, 10) : 8;
    if (rest[4] && (depth < 9 || depth > 16 || strcmp(end, "le") != 0)) return false;
    planes->depth = (int)depth;
    planes->alpha = variant == 'a';
    planes->full_range |= variant == 'j';
    planes->shift_x = shifts > 0;
    planes->shift_y = shifts > 1;
    return true;
}

frag_planes_name frag_planes_name_of(const frag_planes *planes) {
    static const char *const packed[2][2] = {{"rgb24", "rgba"}, {"rgb48le", "rgba64le"}};
    frag_planes_name name;
    const bool deep = planes->depth > 8;
    if (planes->packed)
        snprintf(name.text, sizeof name.text, "%s", packed[deep][planes->alpha]);
    else if (planes->depth == 32)
        snprintf(name.text, sizeof name.text, "gbr%spf32le", planes->alpha ? "a" : "");
    else
        snprintf(name.text, sizeof name.text, "yuv%s%dp%.0d%s",
                 planes->alpha                 ? "a"
                 : planes->full_range && !deep ? "j"
                                               : "",
                 planes->shift_y ? 420 : 444 - 22 * planes->shift_x, deep ? planes->depth : 0,
                 deep ? "le" : "");
    return name;
}
