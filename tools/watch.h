#ifndef TOOLS_WATCH_H
#define TOOLS_WATCH_H

#include "request.h"

/* A number that changes when a file that the shader may be built from is saved: the shader itself,
 * and any source in its folder or an -I folder, or a few levels below. 0 if the shader is no file.
 */
uint64_t sources_stamp(const request *asked);

#endif
