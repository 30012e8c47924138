/* All that the public headers need to know about the compiler and the system. */
#ifndef SOFTFRAG_PLATFORM_H
#define SOFTFRAG_PLATFORM_H

#ifdef __cplusplus
#define FRAG_EXTERN extern "C"
#else
#define FRAG_EXTERN extern
#endif

/* MSVC links only the DLL. MinGW links either library, and finds a DLL's variables by itself. */
#if defined(_WIN32) && defined(FRAG_EXPORTING)
#define FRAG_API FRAG_EXTERN __declspec(dllexport)
#elif defined(_MSC_VER)
#define FRAG_API FRAG_EXTERN __declspec(dllimport)
#elif defined(_WIN32)
#define FRAG_API FRAG_EXTERN
#else
#define FRAG_API FRAG_EXTERN __attribute__((visibility("default")))
#endif

/* Has the compiler check the format that is argument number `at`. To MinGW's GCC, plain printf
 * means Microsoft's, which has no %zu. */
#if defined(_MSC_VER)
#define FRAG_FORMAT(at, first)
#elif defined(__MINGW32__) && !defined(__clang__)
#define FRAG_FORMAT(at, first) __attribute__((format(gnu_printf, at, first)))
#else
#define FRAG_FORMAT(at, first) __attribute__((format(printf, at, first)))
#endif
#define FRAG_PRINTF(at) FRAG_FORMAT(at, (at) + 1)
#define FRAG_VPRINTF(at) FRAG_FORMAT(at, 0)

/* MinGW's fmaf rounds more than once. */
#if defined(__MINGW32__) && !defined(__FMA__)
#define FRAG_HAS_EXACT_FMAF 0
#else
#define FRAG_HAS_EXACT_FMAF 1
#endif

/* On Windows GCC spills AVX vectors with aligned moves to a stack that it has not aligned (its bug
 * 54412). These assembler macros make the moves unaligned, with no option for users to forget. */
#if defined(__MINGW32__) && !defined(__clang__)
#define FRAG_RESPELL(from, to) ".macro " from " operands:vararg\n" to " \\operands\n.endm\n"
/* clang-format off */
#define FRAG_MEND_SPILLS                                                                    \
    __asm__(".ifndef .Lfrag_mended\n.set .Lfrag_mended, 1\n"                                \
            FRAG_RESPELL("vmovaps", "vmovups") FRAG_RESPELL("vmovapd", "vmovupd")           \
            FRAG_RESPELL("vmovdqa", "vmovdqu") FRAG_RESPELL("vmovdqa32", "vmovdqu32")       \
            FRAG_RESPELL("vmovdqa64", "vmovdqu64") ".endif");
/* clang-format on */
#else
#define FRAG_MEND_SPILLS
#endif

/* zig has no run-time library behind __builtin_cpu_supports on macOS. Apple's Clang has. */
#if defined(__APPLE__) && !defined(__apple_build_version__)
#define FRAG_HAS_CPU_SUPPORTS 0
#else
#define FRAG_HAS_CPU_SUPPORTS 1
#endif

#endif
