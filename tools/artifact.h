/* The pictures that a failing test leaves beside its golden. A user's own file may have the same
 * name, so each gets a hidden receipt with its checksum, and only a file that matches is removed.
 */
#ifndef TOOLS_ARTIFACT_H
#define TOOLS_ARTIFACT_H

#include <softfrag.h>

/* Writes the receipt for a file that has just been made. */
frag_status record_artifact(const char *path, frag_error *error);

/* Removes the receipt, and the file if it is still the one that was recorded. */
frag_status remove_artifact(const char *path, frag_error *error);

#endif
