/* The lines, words and numbers of Wavefront's text files. */
#ifndef FRAG_RASTER_MESH_SCANNER_H
#define FRAG_RASTER_MESH_SCANNER_H

#include "core/text.h"
#include "core/util.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct span {
    const char *at, *end;
} span;

typedef struct scanner {
    const char *at, *end;
    int line;
} scanner;

/* The arguments for "%.*s". */
#define QUOTED(w) frag_int_min((int)((w).end - (w).at), 40), (w).at

static inline bool ends_line(char c) { return c == '\n' || c == '\r'; }
static inline bool is_blank(char c) { return (unsigned char)c <= ' ' && !ends_line(c); }
static inline bool is_empty(span w) { return w.at == w.end; }
static inline bool at_digit(const span *w) {
    return w->at < w->end && *w->at >= '0' && *w->at <= '9';
}

static inline bool take(span *w, char c) {
    if (is_empty(*w) || *w->at != c) return false;
    w->at++;
    return true;
}

static inline bool is_word(span w, const char *text) {
    return (size_t)(w.end - w.at) == strlen(text) && memcmp(w.at, text, strlen(text)) == 0;
}

static inline void next_line(scanner *s) {
    while (s->at < s->end && !ends_line(*s->at)) s->at++;
    if (s->end - s->at >= 2 && s->at[0] == '\r' && s->at[1] == '\n') s->at++;
    if (s->at < s->end) s->at++;
    s->line++;
}

/* A backslash at the end of a line joins the next line to it. */
static inline bool at_continuation(span w) {
    for (w.at++; !is_empty(w) && is_blank(*w.at);) w.at++;
    return is_empty(w) || ends_line(*w.at);
}

static inline bool at_word_end(span w) {
    return is_empty(w) || (unsigned char)*w.at <= ' ' || *w.at == '#' ||
           (*w.at == '\\' && at_continuation(w));
}

static inline span rest_of(const scanner *s) { return (span){s->at, s->end}; }

/* Moves to the statement's next word, if there is one. */
static inline bool find_word(scanner *s) {
    for (;; next_line(s)) {
        span w = rest_of(s);
        while (!is_empty(w) && is_blank(*w.at)) w.at++;
        s->at = w.at;
        if (!at_word_end(w)) return true;
        if (is_empty(w) || *w.at != '\\') return false;
    }
}

static inline span word_here(const scanner *s) {
    span w = rest_of(s);
    while (!at_word_end(w)) w.at++;
    return (span){s->at, w.at};
}

static inline bool take_minus(span *w) { return !take(w, '+') && take(w, '-'); }

/* Stops counting at a billion, which is more than any file has of anything. */
static inline bool take_integer(span *w, int *value) {
    bool negative = take_minus(w), any = at_digit(w);
    int size = 0;
    for (; at_digit(w); w->at++) size = size < 100000000 ? size * 10 + (*w->at - '0') : 1000000000;
    *value = negative ? -size : size;
    return any;
}

static inline double times_power_of_ten(double x, int exponent) {
    static const double small[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    int left = frag_int_min(abs(exponent), 255);
    double power = small[left % 10];
    for (; left >= 10; left -= 10) power *= 1e10;
    return exponent < 0 ? x / power : x * power;
}

/* Appends to `value`, and returns how many digits had no room. Those cannot show in a float. */
static inline int take_digits(span *w, int64_t *value) {
    for (; at_digit(w) && *value < 100000000000000000; w->at++)
        *value = *value * 10 + (*w->at - '0');
    const char *full = w->at;
    while (at_digit(w)) w->at++;
    return (int)(w->at - full);
}

static inline bool take_prefix(span *w, const char *prefix) {
    span rest = *w;
    for (; *prefix; prefix++)
        if (is_empty(rest) || frag_lower(*rest.at++) != *prefix) return false;
    *w = rest;
    return true;
}

/* NaN and infinity, as C libraries print them: nan, -nan(ind), Infinity, or Microsoft's 1.#QNAN. */
static inline bool take_non_finite(scanner *s, double *value) {
    static const char *const spellings[] = {"nan", "inf", "1.#qnan", "1.#snan", "1.#ind", "1.#inf"};
    span w = rest_of(s);
    take_minus(&w);
    for (int i = 0; i < FRAG_COUNT(spellings); i++) {
        if (!take_prefix(&w, spellings[i])) continue;
        s->at = w.at;
        s->at = word_here(s).end;
        *value = (double)NAN;
        return true;
    }
    return false;
}

/* Numbers are most of the file. This is several times as fast as strtod, and needs neither the C
 * locale nor a terminator. It takes a whole word, or nothing. What fits no float becomes NaN. */
static inline bool take_number(scanner *s, double *value) {
    span w = rest_of(s);
    const bool negative = take_minus(&w);
    bool any = at_digit(&w);
    int64_t digits = 0;
    int scale = take_digits(&w, &digits), exponent = 0;
    if (take(&w, '.')) {
        const char *fraction = w.at;
        any |= at_digit(&w);
        scale += take_digits(&w, &digits);
        scale -= (int)(w.at - fraction);
    }
    if ((take(&w, 'e') || take(&w, 'E')) && !take_integer(&w, &exponent)) return false;
    double size = times_power_of_ten((double)digits, scale + exponent);
    if ((!any || (!is_empty(w) && *w.at == '#')) && take_non_finite(s, value)) return true;
    if (!any || !at_word_end(w)) return false;
    *value = size > (double)FLT_MAX ? (double)NAN : negative ? -size : size;
    s->at = w.at;
    return true;
}

/* Moves past the line's first word, which is empty if it has none. Files that were joined together
 * have a byte order mark in the middle too. */
static inline span take_keyword(scanner *s) {
    if (s->end - s->at >= 3 && memcmp(s->at, "\xef\xbb\xbf", 3) == 0) s->at += 3;
    if (!find_word(s)) return (span){s->at, s->at};
    const span keyword = word_here(s);
    s->at = keyword.end;
    return keyword;
}

/* The rest of the line, less any quotes around it. Names hold spaces, and some exporters number
 * them as in "Material #25", so here a comment needs a space on both sides of its #. */
static inline span take_name(scanner *s) {
    while (s->at < s->end && is_blank(*s->at)) s->at++;
    span name = {s->at, s->at};
    for (; s->at < s->end && !ends_line(*s->at); s->at++) {
        const bool spaced = s->at + 1 == s->end || (unsigned char)s->at[1] <= ' ';
        if (*s->at == '#' && spaced && is_blank(s->at[-1])) break;
        if (!is_blank(*s->at)) name.end = s->at + 1;
    }
    if (name.end - name.at >= 2 && *name.at == '"' && name.end[-1] == '"') name.at++, name.end--;
    return name;
}

#endif
