/* Integer helpers that every part needs. */
#ifndef FRAG_CORE_UTIL_H
#define FRAG_CORE_UTIL_H

#include <stddef.h>

#define FRAG_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { FRAG_CACHE_LINE = 64 };

static inline int frag_int_min(int a, int b) { return a < b ? a : b; }
static inline int frag_int_max(int a, int b) { return a > b ? a : b; }
static inline int frag_int_clamp(int x, int low, int high) {
    return frag_int_min(frag_int_max(x, low), high);
}
static inline int frag_div_up(int a, int b) { return (a + b - 1) / b; }
static inline size_t frag_round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

#endif
