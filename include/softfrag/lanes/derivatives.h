/* Differences across a quad, for shaders with FRAG_SHADER_QUADS. */
#define dfdx(x) FRAG_(dfdx)(lanes(x))
#define dfdy(x) FRAG_(dfdy)(lanes(x))
#define fwidth(x) FRAG_(fwidth)(lanes(x))

#define FRAG_LEFT(i) ((i) & ~1)
#define FRAG_RIGHT(i) ((i) | 1)
#define FRAG_LOWER(i) ((i) & ~2)
#define FRAG_UPPER(i) ((i) | 2)

LANE_FN vfloat FRAG_(dfdx)(vfloat x) {
    return FRAG_SUB(shuffle(x, x, FRAG_RIGHT), shuffle(x, x, FRAG_LEFT));
}
LANE_FN vfloat FRAG_(dfdy)(vfloat x) {
    return FRAG_SUB(shuffle(x, x, FRAG_UPPER), shuffle(x, x, FRAG_LOWER));
}
LANE_FN vfloat FRAG_(fwidth)(vfloat x) { return FRAG_ADD(abs(dfdx(x)), abs(dfdy(x))); }

/* A derivative must not see what an idle lane happens to hold, so those copy a neighbour. */
#define FRAG_BESIDE(i) ((i) ^ 1)
#define FRAG_OVER(i) ((i) ^ 2)

LANE_FN vfloat FRAG_(fill_quads)(vfloat x, vbool running) {
    vmask own = to_mask(running), in_row = FRAG_OR(own, shuffle(own, own, FRAG_BESIDE));
    x = either(running, x, shuffle(x, x, FRAG_BESIDE));
    return either(to_bool(in_row), x, shuffle(x, x, FRAG_OVER));
}
