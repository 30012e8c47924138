/* The shader library at one lane, for plain callbacks: vfloat is float, and vec3 is frag_vec3.
 *
 * Like <tgmath.h>, this makes GLSL's names macros (sin, floor, mix, select and so on), so shader
 * code on floats cannot reach libm, whose last bits differ between machines. Doubles and integers
 * keep their types: see lanes/overloads.h. Include it after other headers.
 * Each function also has a full name, such as frag_sin, that means one lane even in a lane shader.
 */
#ifndef SOFTFRAG_SHADER_H
#define SOFTFRAG_SHADER_H

#include <softfrag/descriptor.h>

#ifdef FRAG_BARE /* which only `softfrag port` 0.1.0 defined */
#error "another version of softfrag ported this file: run `softfrag port` again"
#endif

#include <math.h> /* these declare names that are about to become macros */
#include <stdlib.h>

#include <softfrag/lanes/strict.h>

#define FRAG_PASTE(a, b) a##b
#define FRAG_JOIN(a, b) FRAG_PASTE(a, b)

/* The library is read once for one lane and once for each instruction set. FRAG_(name) is the name
 * of this reading's copy. */
#define FRAG_(name) FRAG_JOIN(frag_##name, FRAG_SUFFIX)
#define LANE_FN static inline __attribute__((always_inline, unused))

#define FRAG_SUFFIX
#define FRAG_LANES 1
#include <softfrag/lanes/one.h>
#include <softfrag/lanes/operators.h>

#include <softfrag/lanes/library.h>

#endif
