#ifndef TOOLS_RENDER_H
#define TOOLS_RENDER_H

#include "request.h"

/* Does what `softfrag render` does with the request. */
frag_status render_request(const request *asked, frag_error *error);

#endif
