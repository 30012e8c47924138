/* Lane shaders: per-pixel code over one native vector, with a pixel in each lane.
 *
 *     #include <softfrag/lanes.h>      after every other header
 *     #define helper LANES(helper)     for each file-scope name of your own
 *     ...
 *     #include FRAG_NEXT_TARGET        the file's last line
 *
 * That last line reads the file again, and each time this header switches to the next instruction
 * set. So a plain `cc -O2` builds them all, and the engine picks one at run time.
 * lanes/dispatch.h has the other ways to build such a file. */
#include <softfrag/shader.h>

#include <softfrag/lanes/dispatch.h>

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
