/* Refusing harmful outputs. Every command follows one rule: it collects the files that
 * it reads, however they came to be read, and then writes none of them. */
#ifndef TOOLS_SAFEGUARDS_H
#define TOOLS_SAFEGUARDS_H

#include "file_set.h"

/* Between these two, each file that the library is asked for joins the set, with its colour tag. An
 * interrupt or the time limit ends a wait for a pipe. */
void collect_inputs(file_set *inputs);
void stop_collecting(void);

/* Refuses an output that would replace one of the inputs. */
frag_status refuse_overwrite(const file_set *inputs, const char *output, frag_error *error);

/* Refuses "-" where standard output is a terminal. `output` may be NULL. */
frag_status refuse_terminal(const char *output, frag_error *error);

#endif
