/* Holds the compiler to the arithmetic that the source spells out, for the rest of the file. What
 * pragmas cannot reach, such as Clang's -ffp-contract=fast, the canary catches at run time. */
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "softfrag shaders need IEEE 754 arithmetic: build without -ffast-math and -Ofast"
#endif
#if __FLT_EVAL_METHOD__ == 1 || __FLT_EVAL_METHOD__ == 2
#error "softfrag shaders need floats without excess precision: build with -msse2 -mfpmath=sse"
#endif

FRAG_MEND_SPILLS

#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#define FRAG_PRAGMA(words) _Pragma(#words)
#define FRAG_TARGET_PUSH(features) \
    FRAG_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define FRAG_TARGET_POP _Pragma("clang attribute pop")
#else
/* GCC's auto-vectoriser fuses a 2D rotation even with contraction off. */
#pragma GCC optimize("fp-contract=off", "no-tree-loop-vectorize", "no-tree-slp-vectorize")
#define FRAG_PRAGMA(words) _Pragma(#words)
#define FRAG_TARGET_PUSH(features) _Pragma("GCC push_options") FRAG_PRAGMA(GCC target(features))
#define FRAG_TARGET_POP _Pragma("GCC pop_options")
#endif
