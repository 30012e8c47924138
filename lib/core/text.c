#include "core/text.h"

#include "core/util.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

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

/* Levenshtein's distance, ignoring case. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int row[LONGEST_NAME + 1];
    for (int j = 0; j <= b_length; j++) row[j] = j;
    for (int i = 0; i < a_length; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < b_length; j++) {
            int replaced =
                diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            diagonal = row[j + 1];
            row[j + 1] = frag_int_min(replaced, frag_int_min(row[j], diagonal) + 1);
        }
    }
    return row[b_length];
}

void frag_suggest(frag_suggestion *suggestion, const char *candidate) {
    int typed = (int)strnlen(suggestion->word, LONGEST_NAME);
    int length = (int)strnlen(candidate, LONGEST_NAME);
    int distance = edit_distance(suggestion->word, typed, candidate, length);
    bool close = distance <= frag_int_max(typed, length) / 2 ||
                 (typed >= 3 && strncmp(suggestion->word, candidate, (size_t)typed) == 0);
    if (close && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
}
