/* What a path names. */
#ifndef FRAG_CORE_PATH_H
#define FRAG_CORE_PATH_H

#include "system/path.h"

/* Whether `path` exists and, with links and ".." resolved, lies under `folder`. */
bool frag_path_is_under(const char *path, const char *folder);

/* These two fail with ENAMETOOLONG. The first puts `name` in place of the path's base name, or of
 * all of it if `name` is absolute. */
bool frag_path_beside(char path[FRAG_MAX_PATH], const char *name);

/* Unlike frag_real_path, this also follows a link to a file that does not exist yet. Call it only
 * once frag_stat has shown that the links make no loop. */
bool frag_follow_links(char path[FRAG_MAX_PATH]);

#endif
