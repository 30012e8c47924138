#include "core/text.h"

#include "core/error.h"
#include "core/util.h"

#include <stdlib.h>
#include <string.h>

char *frag_put_utf8(char *to, uint32_t character) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *to++ = (char)(leads[more] | character >> 6 * more);
    while (more--) *to++ = (char)(0x80 | (character >> 6 * more & 0x3f));
    return to;
}

static uint32_t unit_at(const char *at, bool big_endian) {
    return (uint32_t)(uint8_t)at[!big_endian] << 8 | (uint8_t)at[big_endian];
}

/* A unit becomes at most three bytes. The file's padding ends a pair that is cut short. */
static frag_bytes from_utf16(frag_bytes wide, bool big_endian) {
    char *start = calloc(wide.size / 2 * 3 + FRAG_FILE_PADDING, 1), *to = start;
    if (!start) return (frag_bytes){0};
    for (size_t i = 2; i < wide.size; i += 2) {
        uint32_t unit = unit_at(wide.data + i, big_endian);
        uint32_t next = unit_at(wide.data + i + 2, big_endian);
        if (unit >> 10 == 0x36 && next >> 10 == 0x37) {
            unit = 0x10000 + ((unit & 0x3ff) << 10 | (next & 0x3ff));
            i += 2;
        }
        to = frag_put_utf8(to, unit);
    }
    return (frag_bytes){start, (size_t)(to - start)};
}

frag_status frag_text_read(const char *path, size_t limit, frag_bytes *text, frag_error *error) {
    FRAG_TRY(frag_file_read(path, limit, text, error));
    frag_bytes file = *text;
    bool big_endian = memcmp(file.data, "\xfe\xff", 2) == 0;
    if (big_endian || memcmp(file.data, "\xff\xfe", 2) == 0) {
        *text = from_utf16(file, big_endian);
        free(file.data);
    } else if (memcmp(file.data, "\xef\xbb\xbf", 3) == 0) {
        text->size -= 3;
        memmove(file.data, file.data + 3, text->size + FRAG_FILE_PADDING);
    }
    return text->data ? FRAG_OK : frag_fail_memory(error);
}

locale_t frag_locale_enter(void) { return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); }

void frag_locale_leave(locale_t previous) {
    locale_t ours = uselocale(previous);
    if (ours != previous) freelocale(ours);
}

double frag_strtod(const char *text, char **end) {
    locale_t host = frag_locale_enter();
    double value = strtod(text, end);
    frag_locale_leave(host);
    return value;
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
