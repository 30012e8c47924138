/* Four lanes of 64-bit Arm. One-line assembly spares every shader the parsing of <arm_neon.h>, and
 * GCC and Clang share no builtins here. */
#define FRAG_TARGET_NAME neon
#define FRAG_LANES 4
#include <softfrag/lanes/wide.h>

#include <softfrag/lanes/plain.h>

LANE_FN bool FRAG_(any)(vmask mask) {
    __asm__("umaxv %s0, %0.4s" : "+w"(mask));
    return mask[0] != 0;
}

LANE_FN vfloat FRAG_(fma)(vfloat a, vfloat b, vfloat c) {
    __asm__("fmla %0.4s, %1.4s, %2.4s" : "+w"(c) : "w"(a), "w"(b));
    return c;
}

LANE_FN vfloat FRAG_(sqrt)(vfloat x) {
    __asm__("fsqrt %0.4s, %1.4s" : "=w"(x) : "w"(x));
    return x;
}

LANE_FN vfloat FRAG_(round)(vfloat x) {
    __asm__("frintn %0.4s, %1.4s" : "=w"(x) : "w"(x));
    return x;
}

LANE_FN vfloat FRAG_(floor)(vfloat x) {
    __asm__("frintm %0.4s, %1.4s" : "=w"(x) : "w"(x));
    return x;
}
