/* Lane shaders: per-pixel code over one native vector, with a pixel in each lane.
 *
 *     #include <softfrag/lanes.h>      after every other header
 *     #define helper LANES(helper)     for each file-scope name of your own
 *     ...
 *     #include FRAG_NEXT_TARGET        the file's last line
 *
 * That last line reads the file again, and each time this header switches to the next instruction
 * set. So a plain `cc -O2` builds them all, and the engine picks one at run time.
 *
 * Defining FRAG_ONLY_TARGET as one of the numbers below builds just that one. */
#include <softfrag/shader.h>

#ifndef FRAG_TARGET
#define FRAG_PORTABLE 1 /* as in frag_isa */
#define FRAG_AVX2 2
#define FRAG_AVX512 3
#define FRAG_NEON 4

/* LANES(name) is this instruction set's copy of a name, and FRAG_EACH_TARGET(name) initialises a
 * table of all the copies, indexed by frag_isa. Use that where FRAG_LAST_TARGET is true. */
#define LANES(name) FRAG_JOIN(name##_, FRAG_TARGET_NAME)
/* clang-format off */
#if defined(FRAG_ONLY_TARGET)
#define FRAG_TARGET FRAG_ONLY_TARGET
#define FRAG_EACH_TARGET(name) {[FRAG_TARGET] = FRAG_JOIN(name##_, FRAG_TARGET_NAME)}
#elif defined(__x86_64__)
#define FRAG_TARGET FRAG_AVX512
#define FRAG_EACH_TARGET(name) {0, name##_portable, name##_avx2, name##_avx512, 0}
#elif defined(__aarch64__)
#define FRAG_TARGET FRAG_NEON
#define FRAG_EACH_TARGET(name) {0, name##_portable, 0, 0, name##_neon}
#else
#define FRAG_TARGET FRAG_PORTABLE
#define FRAG_EACH_TARGET(name) {0, name##_portable, 0, 0, 0}
#endif
/* clang-format on */
#else
#include <softfrag/lanes/end.h>
#if FRAG_TARGET == FRAG_AVX512
#undef FRAG_TARGET
#define FRAG_TARGET FRAG_AVX2
#else
#undef FRAG_TARGET
#define FRAG_TARGET FRAG_PORTABLE
#endif
#endif

#undef FRAG_LAST_TARGET
#undef FRAG_NEXT_TARGET
#undef FRAG_ONCE
#if defined(FRAG_ONLY_TARGET) || FRAG_TARGET == FRAG_PORTABLE
#define FRAG_LAST_TARGET 1
#define FRAG_NEXT_TARGET "softfrag/lanes/end.h"
#define FRAG_ONCE(...) __VA_ARGS__ /* for what a file may define only once */
#else
#define FRAG_LAST_TARGET 0
#ifdef __FILE_NAME__
#define FRAG_NEXT_TARGET __FILE_NAME__
#else
#define FRAG_NEXT_TARGET __FILE__ /* GCC before 12: a source in another folder needs -I. */
#endif
#define FRAG_ONCE(...)
#endif

#undef FRAG_TARGET_NAME
#undef FRAG_LANES
#undef FRAG_SUFFIX
#define FRAG_SUFFIX FRAG_JOIN(_, FRAG_TARGET_NAME)
#if FRAG_TARGET == FRAG_AVX512
#include <softfrag/lanes/avx512.h>
#elif FRAG_TARGET == FRAG_AVX2
#include <softfrag/lanes/avx2.h>
#elif FRAG_TARGET == FRAG_NEON
#include <softfrag/lanes/neon.h>
#else
#include <softfrag/lanes/portable.h>
#endif

#include <softfrag/lanes/library.h>

#include <softfrag/lanes/pixels.h>

#include <softfrag/lanes/entry.h>

#include <softfrag/lanes/cells.h>
