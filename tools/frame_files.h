/* The files that a render would write, and those of them that exist already. */
#ifndef TOOLS_FRAME_FILES_H
#define TOOLS_FRAME_FILES_H

#include "file_set.h"
#include "request.h"

/* False if --skip-existing leaves the frame out. */
bool is_frame_wanted(const request *asked, int frame);

/* Refuses a job if any of its frames would replace one of the inputs. */
frag_status check_frame_paths(const request *asked, const frag_program *program,
                              const frag_job *job, const file_set *inputs, frag_error *error);

#endif
