/* The shader library, in the order that its parts build on each other. Like them, this has no
 * include guard: it is read once for each number of lanes. */
#include <softfrag/lanes/common.h>

#include <softfrag/lanes/math.h>

#if FRAG_LANES == 1
#include <softfrag/lanes/overloads.h>
#endif

#include <softfrag/lanes/precise.h>

#include <softfrag/lanes/vector.h>

#include <softfrag/lanes/random.h>

#include <softfrag/lanes/sampling.h>
