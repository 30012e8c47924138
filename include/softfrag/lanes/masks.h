/* vbool where a comparison gives a whole vector, as on all but AVX-512. one.h describes it. */
typedef vmask vbool;

LANE_FN vbool FRAG_(is_less)(vfloat a, vfloat b) { return a < b; }
LANE_FN vbool FRAG_(is_at_most)(vfloat a, vfloat b) { return a <= b; }
LANE_FN vbool FRAG_(is_equal)(vfloat a, vfloat b) { return a == b; }
LANE_FN vbool FRAG_(is_less_int)(vint a, vint b) { return a < b; }
LANE_FN vbool FRAG_(is_less_word)(vuint a, vuint b) { return a < b; }
LANE_FN vbool FRAG_(is_equal_word)(vuint a, vuint b) { return a == b; }
LANE_FN vbool FRAG_(to_bool)(vmask mask) { return mask; }
LANE_FN vmask FRAG_(to_mask)(vbool test) { return test; }
LANE_FN bool FRAG_(some)(vbool test) { return any(test); }
