/* The portable code's primitives on x86-64. A processor that gets them has no fused multiply-add,
 * and libm takes 30 ns a lane to imitate one. */
typedef double frag_two_doubles __attribute__((vector_size(16)));
typedef double frag_four_doubles __attribute__((vector_size(32)));

#define FRAG_HALF_OF(four, which) ((frag_two_doubles){(four)[2 * (which)], (four)[2 * (which) + 1]})
#define FRAG_LOW_WORD(i) (2 * (i))

LANE_FN bool FRAG_(any)(vmask mask) { return __builtin_ia32_movmskps((vfloat)mask) != 0; }

#if FRAG_HAS_GENERIC(sqrt)
#define frag_sqrt_portable __builtin_elementwise_sqrt
#else
#define frag_sqrt_portable __builtin_ia32_sqrtps
#endif

/* The sum cut towards zero, with the last bit set if anything was lost. Rounding that to a float
 * gives what rounding the exact sum would. */
LANE_FN frag_two_doubles frag_add_to_odd(frag_two_doubles a, frag_two_doubles b) {
    typedef uint64_t bits __attribute__((vector_size(16)));
    frag_two_doubles sum = a + b, b_part = sum - a, lost = (a - (sum - b_part)) + (b - b_part);
    bits too_large = (bits)(lost * sum < 0), too_small = (bits)(lost * sum > 0);
    return (frag_two_doubles)(((bits)sum + too_large) | (too_large | too_small) >> 63);
}

/* A product of floats is exact as a double. Rounding the sum twice can only go wrong where the
 * double lies halfway between two floats, which its last 29 bits show unless they are denormal. */
static __attribute__((noinline, const, unused)) vfloat FRAG_(fma)(vfloat a, vfloat b, vfloat c) {
    frag_four_doubles product = __builtin_convertvector(a, frag_four_doubles) *
                                __builtin_convertvector(b, frag_four_doubles);
    frag_four_doubles addend = __builtin_convertvector(c, frag_four_doubles),
                      sum = product + addend;
    vfloat rounded = __builtin_convertvector(sum, vfloat);
    vuint ends = shuffle((vuint)FRAG_HALF_OF(sum, 0), (vuint)FRAG_HALF_OF(sum, 1), FRAG_LOW_WORD);
    vmask halfway = ends << 3 == 0x80000000U, tiny = (as_uint(rounded) << 1) - 1 < 0x1000000U;
    if (!any(halfway | tiny)) return rounded;

    frag_two_doubles low = frag_add_to_odd(FRAG_HALF_OF(product, 0), FRAG_HALF_OF(addend, 0));
    frag_two_doubles high = frag_add_to_odd(FRAG_HALF_OF(product, 1), FRAG_HALF_OF(addend, 1));
    return __builtin_convertvector((frag_four_doubles){low[0], low[1], high[0], high[1]}, vfloat);
}
