/* The primitives that vector extensions can say for any number of lanes. one.h describes them. */
#include <softfrag/lanes/calls.h>

typedef float vfloat __attribute__((vector_size(4 * FRAG_LANES)));
typedef int32_t vint __attribute__((vector_size(4 * FRAG_LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * FRAG_LANES)));
typedef int16_t FRAG_(halves) __attribute__((vector_size(4 * FRAG_LANES)));  /* two a lane */
typedef uint16_t FRAG_(narrow) __attribute__((vector_size(2 * FRAG_LANES))); /* one a lane */
typedef float frag_four_floats __attribute__((vector_size(16)));

/* Clang drops an instruction set's builtin some releases after it gains a generic one. */
#if defined(__clang__)
#define FRAG_HAS_GENERIC(name) __has_builtin(__builtin_elementwise_##name)
#else
#define FRAG_HAS_GENERIC(name) 0
#endif

#if defined(__clang__)
LANE_FN __attribute__((overloadable)) vfloat FRAG_(widen)(vfloat x) { return x; }
LANE_FN __attribute__((overloadable)) vfloat FRAG_(widen)(float x) {
    return (vfloat)lanes_uint(frag_as_uint(x));
}
#endif

LANE_FN vuint FRAG_(as_uint)(vfloat x) { return (vuint)x; }
LANE_FN vfloat FRAG_(as_float)(vuint bits) { return (vfloat)bits; }
LANE_FN vfloat FRAG_(to_float)(vint n) { return __builtin_convertvector(n, vfloat); }
LANE_FN vint FRAG_(to_index)(vfloat x) { return __builtin_convertvector(x, vint); }
LANE_FN float FRAG_(first)(vfloat x) { return x[0]; }

/* In this form GCC and Clang both see a blend. Each instruction set defines `select`. */
LANE_FN vint FRAG_(select_int)(vmask mask, vint yes, vint no) {
    return (mask & yes) | (~mask & no);
}

LANE_FN vfloat FRAG_(select_by_mask)(vmask mask, vfloat yes, vfloat no) {
    return (vfloat)select_int(mask, (vint)yes, (vint)no);
}

/* FRAG_EACH_LANE(f) is f(0), f(1) and so on, to spell out a vector or a shuffle. */
#define FRAG_4_LANES(f, from) f((from) + 0), f((from) + 1), f((from) + 2), f((from) + 3)
#define FRAG_LANES_4(f) FRAG_4_LANES(f, 0)
#define FRAG_LANES_8(f) FRAG_LANES_4(f), FRAG_4_LANES(f, 4)
#define FRAG_LANES_16(f) FRAG_LANES_8(f), FRAG_4_LANES(f, 8), FRAG_4_LANES(f, 12)
#define FRAG_EACH_LANE(f) FRAG_JOIN(FRAG_LANES_, FRAG_LANES)(f)
#define FRAG_SAME_LANE(i) (i)
#define lane_index() ((vint){FRAG_EACH_LANE(FRAG_SAME_LANE)})

/* The same for each group of four lanes. */
#define FRAG_QUADS_4(f) f(0)
#define FRAG_QUADS_8(f) f(0), f(1)
#define FRAG_QUADS_16(f) f(0), f(1), f(2), f(3)
#define FRAG_EACH_QUAD(f) FRAG_JOIN(FRAG_QUADS_, FRAG_LANES)(f)

/* Lane i of the result is lane from(i) of a, or of b from FRAG_LANES up. `from` is a macro. */
#define shuffle(a, b, from) FRAG_SHUFFLE(vint, a, b, FRAG_EACH_LANE(from))
#if defined(__clang__)
#define FRAG_SHUFFLE(indices, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define FRAG_SHUFFLE(indices, a, b, ...) __builtin_shuffle(a, b, (indices){__VA_ARGS__})
#endif

/* One whole vector, at any alignment. */
#define load_lanes(from) FRAG_(load_lanes)(from)
#define store_lanes(to, words) FRAG_(store_lanes)(to, words)

LANE_FN vuint FRAG_(load_lanes)(const void *from) {
    vuint words;
    __builtin_memcpy(&words, from, sizeof words);
    return words;
}

LANE_FN void FRAG_(store_lanes)(void *to, vuint words) {
    __builtin_memcpy(to, &words, sizeof words);
}

/* Each instruction set also supplies these:
 * mask_bits(mask)         an unsigned with bit i set where lane i is true
 * pack_bytes(r, g, b, a)  the four rounded, as the bytes of a word; no input exceeds 255, and a
 *                         negative one or a NaN gives 0
 *
 * And these, for texels.h and the samplers:
 * join_quads(a...)        one frag_four_floats for each four lanes, laid end to end
 * dot_halves(a, b)        the products of each lane's low halves and of its high halves, added;
 *                         each factor is below 2^15, and each product below 2^16
 *
 * And with more than four lanes:
 * load_eights(from, step) eight words from `from`, then from `step` bytes further for more lanes
 * permute(a, b, index)    lane i is word index[i] of a and b laid end to end
 * from_float16(narrow)    16-bit floats, widened
 * to_float16(x)           the reverse, rounding to even */
#define mask_bits(mask) FRAG_(mask_bits)(mask)
#define pack_bytes(r, g, b, a) FRAG_(pack_bytes)(r, g, b, a)
#define join_quads(...) FRAG_(join_quads)(__VA_ARGS__)
