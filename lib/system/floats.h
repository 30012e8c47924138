/* How this thread rounds. */
#ifndef FRAG_SYSTEM_FLOATS_H
#define FRAG_SYSTEM_FLOATS_H

#ifdef _WIN32
typedef unsigned frag_floats;
#else
#include <fenv.h>
typedef fenv_t frag_floats;
#endif

/* Makes this thread round to nearest with denormals on, whatever the host program has set, until
 * frag_floats_leave. The tasks of a parallel loop run that way already. */
frag_floats frag_floats_enter(void);
void frag_floats_leave(const frag_floats *saved);

#endif
