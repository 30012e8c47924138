/* OpenGL's comparison functions, for shadow samplers and for the depth and stencil tests. */

LANE_FN vmask passes(frag_comparison test, vfloat value, vfloat stored) {
    if (test == FRAG_IF_LESS) return value < stored;
    if (test == FRAG_IF_LESS_EQUAL) return value <= stored;
    return ((value < stored) & (test & FRAG_IF_LESS ? -1 : 0)) |
           ((value == stored) & (test & FRAG_IF_EQUAL ? -1 : 0)) |
           ((value > stored) & (test & FRAG_IF_GREATER ? -1 : 0));
}
