/* A profile is cut into APP2 segments, each with its number from 1 and their count. */
#include "image/jpeg/icc.h"

#include "image/jpeg/jpeg.h"

enum { MOST_PIECES = 255 };

/* Returns how many there should be. */
static int find_pieces(frag_cursor in, frag_cursor pieces[1 + MOST_PIECES]) {
    int count = 0;
    for (int marker; frag_jpeg_next_marker(&in, &marker, NULL) == FRAG_OK && marker != JPEG_SOS;) {
        frag_cursor segment;
        if (jpeg_stands_alone(marker)) continue;
        if (frag_jpeg_take_segment(&in, &segment, NULL) != FRAG_OK) break;
        if (marker != JPEG_APP0 + 2 || !FRAG_CURSOR_MATCH(&segment, "ICC_PROFILE\0")) continue;
        const uint8_t *numbers = frag_cursor_take(&segment, 2);
        if (numbers) pieces[numbers[0]] = segment, count = numbers[1];
    }
    return count;
}

size_t frag_jpeg_profile(uint8_t *to, frag_cursor in) {
    if (!FRAG_CURSOR_MATCH(&in, "\xff\xd8")) return 0;
    frag_cursor pieces[1 + MOST_PIECES] = {0};
    int count = find_pieces(in, pieces);
    size_t size = 0;
    for (const frag_cursor *piece = pieces + 1; piece <= pieces + count; piece++) {
        if (!piece->at) return 0;
        if (to) memcpy(to + size, piece->at, frag_cursor_left(piece));
        size += frag_cursor_left(piece);
    }
    return size;
}
