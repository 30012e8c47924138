/* The sine worked out in double precision and rounded to binary32, for any argument. The sine
 * hashes turn on its last bit. It costs about ten times as much as sin. */
#define precise_sin(x) FRAG_(precise_sin)(lanes(x))

#undef FRAG_CONVERT
#if FRAG_LANES == 1
typedef double FRAG_(vdouble);
typedef uint64_t FRAG_(vulong);
#define FRAG_CONVERT(x, type) ((type)(x))
#else
typedef double FRAG_(vdouble) __attribute__((vector_size(8 * FRAG_LANES)));
typedef uint64_t FRAG_(vulong) __attribute__((vector_size(8 * FRAG_LANES)));
#define FRAG_CONVERT(x, type) __builtin_convertvector(x, type)
#endif

LANE_FN vfloat FRAG_(sine_in_doubles)(vfloat x, int piece_count) {
    /* 1 / pi in pieces of 26 bits, so that each product with a float is exact. */
    static const double pieces[8] = {0x145f306p-26,  0x3727220p-52,  0x2a53f84p-78,
                                     0x3abe8fap-104, 0x269bb81p-130, 0x2db14acp-156,
                                     0x3278872p-182, 0x020ff28p-208};
    static const double taylor[10] = {1 / 51090942171709440000.0,
                                      -1 / 121645100408832000.0,
                                      1 / 355687428096000.0,
                                      -1 / 1307674368000.0,
                                      1 / 6227020800.0,
                                      -1 / 39916800.0,
                                      1 / 362880.0,
                                      -1 / 5040.0,
                                      1 / 120.0,
                                      -1 / 6.0};

    /* Work out x / pi. Its whole part is dropped as it appears, and only its parity is kept. */
    vfloat size = abs(x);
    FRAG_(vdouble) ratio = {0};
    FRAG_(vulong) odd = {0};
    float only_even = 0x1p50f; /* from here up, a piece adds an even number too large to keep */
#pragma GCC unroll 8
    for (int i = 0; i < piece_count; i++) {
        vfloat factor = i < 3 ? select(size < only_even, size, 0) : size;
        ratio += FRAG_CONVERT(factor, FRAG_(vdouble)) * pieces[i];
        union {
            FRAG_(vdouble) value;
            FRAG_(vulong) bits;
        } rounded = {ratio + 0x1.8p52};
        ratio -= rounded.value - 0x1.8p52;
        odd ^= rounded.bits;
        only_even *= 0x1p26f;
    }

    FRAG_(vdouble) r = ratio * 3.14159265358979323846, square = r * r, p = {0};
#pragma GCC unroll 10
    for (int i = 0; i < 10; i++) p = (p + taylor[i]) * square;
    vuint sine = as_uint(FRAG_CONVERT(r + r * p, vfloat));
    return flip_sign(as_float(sine ^ FRAG_CONVERT(odd, vuint) << 31), x);
}

/* For every float below 2^21, three pieces give the same result as eight. */
LANE_FN vfloat FRAG_(precise_sin)(vfloat x) {
    if (__builtin_expect(all(abs(x) < 0x1p21f), 1)) return FRAG_(sine_in_doubles)(x, 3);
    return FRAG_(sine_in_doubles)(x, 8);
}
