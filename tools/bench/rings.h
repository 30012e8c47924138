#ifndef BENCH_RINGS_H
#define BENCH_RINGS_H

#include <softfrag/descriptor.h>

extern const frag_shader bench_rings;

#endif
