/* Differences across a quad, for shaders with FRAG_SHADER_QUADS. */
#define dfdx(x) FRAG_(dfdx)(lanes(x))
#define dfdy(x) FRAG_(dfdy)(lanes(x))
#define fwidth(x) FRAG_(fwidth)(lanes(x))

#define FRAG_LEFT(i) ((i) & ~1)
#define FRAG_RIGHT(i) ((i) | 1)
#define FRAG_LOWER(i) ((i) & ~2)
#define FRAG_UPPER(i) ((i) | 2)
#define FRAG_BESIDE(i) ((i) ^ 1)
#define FRAG_OVER(i) ((i) ^ 2)

LANE_FN vfloat FRAG_(dfdx)(vfloat x) {
    return FRAG_SUB(shuffle(x, x, FRAG_RIGHT), shuffle(x, x, FRAG_LEFT));
}
LANE_FN vfloat FRAG_(dfdy)(vfloat x) {
    return FRAG_SUB(shuffle(x, x, FRAG_UPPER), shuffle(x, x, FRAG_LOWER));
}
LANE_FN vfloat FRAG_(fwidth)(vfloat x) { return FRAG_ADD(abs(dfdx(x)), abs(dfdy(x))); }
