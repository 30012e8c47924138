/* Finding a file that a model names, as it was named on the machine that exported it. */
#ifndef FRAG_RASTER_MESH_FIND_H
#define FRAG_RASTER_MESH_FIND_H

#include <softfrag/files.h>

/* Looks for a regular file under the folder `root`, starting beside the file `referrer`. */
bool frag_find_model_file(char found[FRAG_MAX_PATH], const char *name, const char *referrer,
                          const char *root);

#endif
