#include "core/text.h"

#include "core/error.h"
#include "core/util.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

char *frag_put_utf8(char *to, uint32_t character) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *to++ = (char)(leads[more] | character >> 6 * more);
    while (more--) *to++ = (char)(0x80 | (character >> 6 * more & 0x3f));
    return to;
}

char *frag_strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

/* `wide` starts with its byte-order mark. Its padding completes a last unit that lacks a byte, as
 * after `echo >>`. */
static frag_status from_utf16(frag_bytes *text, frag_bytes wide, const char *path,
                              frag_error *error) {
    const bool big_endian = wide.data[0] == '\xfe';
    wide.size += wide.size % 2;
    for (size_t i = 0; big_endian && i < wide.size; i += 2)
        memcpy(wide.data + i, (char[]){wide.data[i + 1], wide.data[i]}, 2);
    char *narrow = calloc(wide.size / 2 * 3 + FRAG_FILE_PADDING, 1);
    ptrdiff_t size = narrow ? frag_utf8_from_utf16(narrow, wide.data + 2, wide.size - 2) : -1;
    *text = size < 0 ? (frag_bytes){0} : (frag_bytes){narrow, (size_t)size};
    if (size >= 0) return FRAG_OK;
    int cause = errno;
    free(narrow);
    if (cause == ENOMEM) return frag_fail_memory(error);
    return frag_fail(error, cause == EILSEQ ? FRAG_ERROR_DATA : FRAG_ERROR_UNSUPPORTED,
                     "%s: %s; save it as UTF-8", path,
                     cause == EILSEQ ? "its UTF-16 is damaged"
                                     : "this system cannot convert UTF-16");
}

frag_status frag_text_read(const char *path, size_t limit, frag_bytes *text, frag_error *error) {
    FRAG_TRY(frag_file_read(path, limit, text, error));
    frag_bytes file = *text;
    frag_status status = FRAG_OK;
    if (memcmp(file.data, "\xfe\xff", 2) == 0 || memcmp(file.data, "\xff\xfe", 2) == 0) {
        status = from_utf16(text, file, path, error);
        free(file.data);
    } else if (memcmp(file.data, "\xef\xbb\xbf", 3) == 0) {
        text->size -= 3;
        memmove(file.data, file.data + 3, text->size + FRAG_FILE_PADDING);
    }
    return status;
}

enum { LONGEST_NAME = 64 };

static bool same_letter(char a, char b) { return frag_lower(a) == frag_lower(b); }

/* How many letters must be added, dropped, changed or swapped with the next, ignoring case. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            int *best = &cost[i][j];
            *best = i + j;
            if (i == 0 || j == 0) continue;
            *best = frag_int_min(cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]),
                                 frag_int_min(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                *best = frag_int_min(*best, cost[i - 2][j - 2] + 1);
        }
    return cost[a_length][b_length];
}

void frag_suggest(frag_suggestion *suggestion, const char *candidate) {
    int typed = (int)strnlen(suggestion->word, LONGEST_NAME);
    int length = (int)strnlen(candidate, LONGEST_NAME);
    int distance = edit_distance(suggestion->word, typed, candidate, length);
    bool close = distance <= frag_int_max(typed, length) / 3 ||
                 (typed >= 3 && strncmp(suggestion->word, candidate, (size_t)typed) == 0);
    if (close && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
}
