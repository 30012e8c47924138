/* Masks where a comparison gives a whole vector, as on all but AVX-512. See operators.h. */
typedef vmask vbool;

LANE_FN vbool FRAG_(is_less)(vfloat a, vfloat b) { return a < b; }
LANE_FN vbool FRAG_(is_at_most)(vfloat a, vfloat b) { return a <= b; }
LANE_FN vbool FRAG_(is_equal)(vfloat a, vfloat b) { return a == b; }
LANE_FN vbool FRAG_(is_less_int)(vint a, vint b) { return a < b; }
LANE_FN vbool FRAG_(is_equal_word)(vuint a, vuint b) { return a == b; }
LANE_FN vbool FRAG_(to_bool)(vmask mask) { return mask; }
LANE_FN vmask FRAG_(to_mask)(vbool test) { return test; }
LANE_FN vmask FRAG_(none)(vmask mask) { return mask == 0; }
