#ifndef FRAG_TEXTURE_SAMPLERS_H
#define FRAG_TEXTURE_SAMPLERS_H

#include <softfrag/samplers.h>

extern const frag_samplers frag_library_samplers;

#endif
