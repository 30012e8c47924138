/* Catches a compiler that changed the arithmetic in ways that strict.h cannot forbid. */

/* Each product here loses its last bit unless it is fused, in a vector or in a 2D rotation. */
LANE_FN bool FRAG_(keeps_arithmetic)(void) {
    static const volatile float hidden[2] = {1 + 0x1p-12f, 1 + 0x1p-11f};
    float a = hidden[0], b = hidden[0], c = hidden[0], d = hidden[0], square = hidden[1];
    vfloat wide = lanes(a) * b - square;
    volatile frag_vec2 turned = {a * b - c * d, a * d + c * -b};
    return !any(wide != 0) && turned.x == 0 && turned.y == 0 && (a + 0x1p24f) - 0x1p24f != a;
}

#define FRAG_CANARY_ENTRY \
    LANE_ENTRY(bool, frag_canary, void) { return FRAG_(keeps_arithmetic)(); }
