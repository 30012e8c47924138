#include "image/runs.h"

#include "image/byte_lanes.h"

/* Bit i says that byte i of these 64 is the same as the one before. */
LANE_FN uint64_t repeats(const uint8_t *data) {
    uint64_t bits = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < 64; at += VBYTES)
        bits |= equal_bits(load_bytes(data + at), load_bytes(data + at - 1)) << at;
    return bits;
}

/* Keeps the bits that end `shortest` set ones. `earlier` has each step's word from last time. */
LANE_FN uint64_t long_repeats(uint64_t bits, uint64_t *earlier, uint32_t shortest) {
#pragma GCC unroll 8
    for (uint32_t reach = 1; reach < shortest; reach *= 2) {
        uint64_t carried = *earlier >> (64 - reach);
        *earlier++ = bits;
        bits &= bits << reach | carried;
    }
    return bits;
}

/* Notes where each set bit is, in a member of successive runs, and returns the place for the next.
 * It always writes two: most words have no more, and so take the same branches. */
LANE_FN char *note(char *member, uint64_t bits, uint32_t base) {
    char *end = member + sizeof(frag_match) * (size_t)__builtin_popcountll(bits);
    do {
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++, member += sizeof(frag_match), bits &= bits - 1)
            *(uint32_t *)member = base + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
    } while (bits);
    return end;
}

LANE_FN size_t list_runs(frag_match *runs, const uint8_t *data, uint32_t size, uint32_t shortest) {
    uint64_t earlier[8] = {0}, inside = 0, valid = ~(uint64_t)1; /* byte 0 repeats nothing */
    char *starts = (char *)&runs->start, *ends = (char *)&runs->end;
    for (uint32_t at = 0, quiet = 0; at <= size; at += 64, valid = UINT64_MAX) {
        if (size - at < 64) valid &= ((uint64_t)1 << (size - at)) - 1;
        uint64_t bits = repeats(data + at) & valid;
        /* Deep inside a run, nothing changes. */
        quiet = (quiet + 1) & -(uint32_t)(bits == UINT64_MAX);
        if (quiet > 4) continue;
        bits = long_repeats(bits, earlier, shortest);
        uint64_t before = bits << 1 | inside;
        inside = bits >> 63;
        starts = note(starts, bits & ~before, at - (shortest - 1));
        ends = note(ends, before & ~bits, at);
    }
    size_t count = (size_t)(starts - (char *)runs) / sizeof *runs;
    for (size_t i = 0; i < count; i++) runs[i].distance = 1;
    return count;
}

LANE_ENTRY(size_t, find_runs, frag_match *runs, const uint8_t *data, uint32_t size,
           frag_runs kind) {
    return kind == FRAG_LONG_RUNS ? list_runs(runs, data, size, FRAG_LONG_RUNS)
                                  : list_runs(runs, data, size, FRAG_SHORT_RUNS);
}

#if FRAG_LAST_TARGET
size_t frag_find_runs(frag_match *runs, const uint8_t *data, uint32_t size, frag_runs kind,
                      frag_isa isa) {
    return frag_dispatch(isa, find_runs)(runs, data, size, kind);
}
#endif
