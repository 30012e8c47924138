#include "image/read/exif.h"

frag_orientation frag_exif_orientation(frag_cursor in) {
    enum { ORIENTATION_TAG = 0x112, ENTRY_SIZE = 12 };
    static const frag_orientation by_value[9] = {
        [2] = {.from_right = true},
        [3] = {.from_right = true, .from_bottom = true},
        [4] = {.from_bottom = true},
        [5] = {.by_columns = true},
        [6] = {.by_columns = true, .from_right = true},
        [7] = {.by_columns = true, .from_right = true, .from_bottom = true},
        [8] = {.by_columns = true, .from_bottom = true},
    };
    if (frag_cursor_left(&in) < 8) return by_value[1];
    bool big = in.at[0] == 'M';
    int (*load16)(const uint8_t *) = big ? frag_load_be16 : frag_load_le16;
    uint32_t offset = (big ? frag_load_be32 : frag_load_le32)(in.at + 4);
    if (!frag_cursor_take(&in, offset)) return by_value[1];
    const uint8_t *count = frag_cursor_take(&in, 2), *entry;
    for (int i = 0; count && i < load16(count) && (entry = frag_cursor_take(&in, ENTRY_SIZE)); i++)
        if (load16(entry) == ORIENTATION_TAG && load16(entry + 8) <= 8)
            return by_value[load16(entry + 8)];
    return by_value[1];
}
