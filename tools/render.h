#ifndef TOOLS_RENDER_H
#define TOOLS_RENDER_H

#include "file_set.h"
#include "request.h"

/* Does what `softfrag render` does with the request. The files that it reads join `inputs`. */
frag_status render_request(const request *asked, file_set *inputs, frag_error *error);

#endif
