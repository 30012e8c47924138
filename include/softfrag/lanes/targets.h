/* The instruction sets that lane code is compiled for. The Makefile reads this file too. */
#ifndef SOFTFRAG_LANES_TARGETS_H
#define SOFTFRAG_LANES_TARGETS_H

#define FRAG_PORTABLE 1 /* as in frag_isa */
#define FRAG_AVX2 2
#define FRAG_AVX512 3
#define FRAG_NEON 4

#define FRAG_FEATURES_avx2 "avx2,fma,bmi,bmi2,pclmul"
#define FRAG_FEATURES_avx512 "avx512f,avx512bw,avx512dq,avx512vl,avx2,fma,bmi,bmi2,pclmul"

/* FRAG_TARGETS(f, x) is f(number, name, x) for each one that this architecture has. */
#if defined(__x86_64__)
#define FRAG_WIDEST_TARGET FRAG_AVX512
#define FRAG_TARGETS(f, x) \
    f(FRAG_PORTABLE, portable, x) f(FRAG_AVX2, avx2, x) f(FRAG_AVX512, avx512, x)
#elif defined(__aarch64__)
#define FRAG_WIDEST_TARGET FRAG_NEON
#define FRAG_TARGETS(f, x) f(FRAG_PORTABLE, portable, x) f(FRAG_NEON, neon, x)
#else
#define FRAG_WIDEST_TARGET FRAG_PORTABLE
#define FRAG_TARGETS(f, x) f(FRAG_PORTABLE, portable, x)
#endif

#endif
