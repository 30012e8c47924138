/* The pictures that a failing test leaves beside its golden. A user's own file may have the same
 * name, so each gets a hidden receipt with its checksum, and only a file that matches is removed.
 */
#ifndef TOOLS_EVIDENCE_H
#define TOOLS_EVIDENCE_H

#include <softfrag.h>

/* Writes the receipt for a file that has just been made. */
frag_status claim_evidence(const char *path, frag_error *error);

/* Removes the receipt, and the file if it is still the one that was claimed. */
frag_status clear_evidence(const char *path, frag_error *error);

#endif
